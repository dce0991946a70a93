/** Several schemes on one data set. */
import { formatCount, percent, withinTries } from "../../core/wording.ts";
import type { Result } from "../../study/results/results.ts";
import { readingOf } from "../estimates.ts";
import { metricLabel } from "../labels.ts";
import { comparedMetrics, excludesZero, familyOf, groupBy, missesFrr } from "../lookup.ts";
import { FRONT_NOTE, isOnFront } from "../tables/ranking.ts";
import { shortened } from "../text.ts";
import type { View } from "../view.ts";
import { rateAxis, rowAxis, rowPoints, sharesOver } from "./axes.ts";
import type { Axis, Figure, Point, Trace } from "./chart.ts";
import { BLUE, companion, GREY, INK, pointStyle } from "./styles.ts";

const FRONT_STYLE = { colour: INK, dash: "2 3", marker: "ring", hollow: true } as const;

const pointOf = ({ template, advice }: Result): Point => ({
  x: template.sizeInBits,
  y: advice?.stolenKeyAccess ?? 0,
  yInterval: advice?.interval,
});

/** Powers of two from below the smallest template to above the largest. */
function sizeAxis(sizes: number[]): Axis {
  const low = Math.floor(Math.log2(Math.min(...sizes)) - 0.1);
  const high = Math.ceil(Math.log2(Math.max(...sizes)) + 0.1);
  const ticks = Array.from({ length: high - low + 1 }, (_, index) => 2 ** (low + index));
  return {
    label: "Template size (bits)",
    scale: "log",
    domain: [2 ** low, 2 ** high],
    ticks: ticks.map((bits) => [bits, bits < 10_000 ? formatCount(bits) : `2^${Math.log2(bits)}`]),
  };
}

export function paretoFigure({ results, ofDataset }: View): Figure | undefined {
  const all = ofDataset.filter(({ advice }) => advice).sort((a, b) => a.template.sizeInBits - b.template.sizeInBits);
  if (all.length < 2 || results.design) return undefined;
  const front = all.filter((result) => isOnFront(result, all));
  const schemes = groupBy(ofDataset, familyOf).flatMap((family, index): Trace[] => {
    const label = familyOf(family[0]);
    const missing = family.filter(missesFrr).map(pointOf);
    return [
      { ...pointStyle(index), label, points: family.filter((each) => !missesFrr(each)).map(pointOf), join: "none" },
      { ...companion(pointStyle(index)), label: `${label}, FRR too high`, points: missing, join: "none" },
    ];
  });
  return {
    name: "pareto",
    title: "Stolen-key access against template size",
    caption: `Accounts opened ${withinTries(results.options)}, with 95% intervals. Lower left is better. ${FRONT_NOTE}`,
    x: sizeAxis(all.map(({ template }) => template.sizeInBits)),
    y: rateAxis(`Opened at FRR ≤ ${percent(all[0].advice?.maxFrr ?? 0)}`),
    traces: [{ ...FRONT_STYLE, label: "Front", points: front.map(pointOf), join: "steps" }, ...schemes],
  };
}

/** Rates only: scores have scales of their own, and stay in the table. */
export function differenceFigure({ results, result: { differences, scheme } }: View): Figure | undefined {
  if (!differences) return undefined;
  const rows = comparedMetrics(results).flatMap((definition) => {
    const estimate = differences.metrics[definition.id];
    const isAttack = estimate?.atStolenKeyEer !== undefined;
    const { value, interval } = readingOf(estimate, isAttack ? "atStolenKeyEer" : "value");
    if (definition.kind === "score" || value === undefined) return [];
    return { label: metricLabel(definition), value, interval, isAttack };
  });
  const points = rowPoints(rows);
  const clear = points.filter(({ xInterval }) => excludesZero(xInterval));
  const others = points.filter((point) => !clear.includes(point));
  const baseline = `${shortened(differences.scheme, 20)}, length ${differences.bits}`;
  return {
    name: "differences",
    title: `${scheme} minus ${differences.scheme}`,
    caption: "Differences between rates, with 95% intervals paired by subject.",
    x: sharesOver(`Minus ${baseline}`, [0, ...rows.flatMap(({ value, interval }) => [value, ...(interval ?? [])])]),
    y: rowAxis(rows.map(({ label }) => label)),
    traces: [
      { label: "Interval excludes 0", points: clear, join: "none", colour: BLUE, marker: "circle" },
      { label: "No clear difference", points: others, join: "none", colour: GREY, marker: "circle", hollow: true },
    ],
    note: rows.some(({ isAttack }) => isAttack) ? "Attacks are at each scheme's stolen-key EER" : undefined,
    guides: [{ x: 0, colour: INK }],
    plotHeight: 13 * rows.length + 12,
  };
}
