/** How distances are spread: histograms from their cumulative counts, and the plot of linkability. */
import { decimal } from "../../core/wording.ts";
import type { Estimate, Result } from "../../study/results/results.ts";
import { acceptedCountAt, type Curve, casesOf, curveOf, curveSpanOf, indexAt, stolenKeyCurve } from "../curves.ts";
import { withRole } from "../lookup.ts";
import type { View } from "../view.ts";
import { thresholdGuides } from "./attacks.ts";
import { axisOver, heightsOf, sharesOver } from "./axes.ts";
import { type Figure, firstRepeatNote, type Guide, type Point, type Style, type Trace, type Words } from "./chart.ts";
import { BLUE, GREEN, INK, VERMILION } from "./styles.ts";

const FEWEST_BINS = 16;
const MOST_BINS = 72;

/** For the genuine scores, the impostors', and a third kind. */
const STYLES: Style[] = [{ colour: BLUE }, { colour: GREEN, dash: "2 1.5" }, { colour: VERMILION, dash: "5 2" }];

/** In that order, by their labels. */
type Scores = Record<string, Curve | undefined>;

/** Thresholds of real distances are a selection, so the count between two of them is interpolated. */
function countBelow(curve: Curve, edge: number): number {
  const { thresholds, counts } = curve;
  const at = indexAt(thresholds, edge);
  if (at < 0 || at === counts.length - 1) return acceptedCountAt(curve, edge);
  const part = (edge - thresholds[at]) / (thresholds[at + 1] - thresholds[at]);
  return counts[at] + part * (counts[at + 1] - counts[at]);
}

/** Each bin holds equally many multiples of `unit`, or the bars would alternate. */
function wholeEdges([low, high]: number[], bins: number, unit: number): number[] {
  const values = Math.round((high - low) / unit) + 1;
  const each = Math.ceil(values / bins);
  return Array.from({ length: Math.ceil(values / each) + 1 }, (_, index) => low + (index * each - 0.5) * unit);
}

const evenEdges = ([low, high]: number[], bins: number): number[] =>
  Array.from({ length: bins + 1 }, (_, index) =>
    index === bins && high > low ? high : low + ((high - low || 1) * index) / bins,
  );

/** The left edge and the height of each bar. With `unit`, distances are its multiples. */
export function histogram(curve: Curve, span: number[], bins: number, unit?: number): Point[] {
  const edges = unit ? wholeEdges(span, bins, unit) : evenEdges(span, bins);
  const countTo = unit ? acceptedCountAt : countBelow;
  const below = edges.map((edge, index) => (index === 0 ? 0 : countTo(curve, edge)));
  const inBar = (index: number): number => (below[index + 1] ?? below[index]) - below[index];
  const bars = edges.map((x, index) => ({ x, y: inBar(index) / curve.attempts }));
  const first = bars.findIndex(({ y }) => y > 0);
  const used = bars.slice(first, bars.findLastIndex(({ y }) => y > 0) + 2);
  return used.length > 0 ? [{ x: used[0].x, y: 0 }, ...used] : [];
}

function histograms(label: string, scores: Scores, unit?: number, guides: Guide[] = []): Omit<Figure, keyof Words> {
  const curves = Object.values(scores).flatMap((curve) => curve ?? []);
  const span = curveSpanOf(curves);
  // The square-root rule, for the genuine scores over the part of the axis that it covers.
  const [low, high] = curveSpanOf(curves.slice(0, 1));
  const wanted = (Math.sqrt(curves[0].attempts) * (span[1] - span[0])) / (high - low) || 0;
  const bins = Math.round(Math.min(MOST_BINS, Math.max(FEWEST_BINS, wanted)));
  const traces = Object.entries(scores).flatMap(([label, curve], kind): Trace[] =>
    curve ? [{ ...STYLES[kind], label, points: histogram(curve, span, bins, unit), join: "area" }] : [],
  );
  const points = traces.flatMap((trace) => trace.points);
  const distances = [...points, ...guides].map(({ x }) => (span[0] >= 0 ? Math.max(0, x) : x));
  return { x: axisOver(label, distances), y: sharesOver("Share of scores", heightsOf(points)), traces, guides };
}

function unitOf({ bits, template, curves }: Result): number | undefined {
  const whole = curves.thresholds.filter((each) => Math.abs(each * bits - Math.round(each * bits)) < 0.01);
  // Operating thresholds may lie between whole distances.
  return template.kind !== "reals" && whole.length >= curves.thresholds.length - 3 ? 1 / bits : undefined;
}

export function distanceFigure(view: View): Figure | undefined {
  const { result } = view;
  if (result.threshold.yesOrNo) return undefined;
  const scores = {
    Genuine: curveOf(result.curves, "genuine"),
    "Impostor, own key": curveOf(result.curves, "impostor"),
    "Impostor, stolen key": stolenKeyCurve(result),
  };
  return {
    name: "distances",
    title: "Distances between codes",
    caption: "Impostors with the stolen key show how much of the separation is due to the biometric itself.",
    ...histograms("Distance", scores, unitOf(result), thresholdGuides(view)),
    note: firstRepeatNote(result),
  };
}

/** The three distributions that show whether a new key makes the owner's old template as strange as anyone's. */
export function revocabilityFigure({ result }: View): Figure | undefined {
  if (!result.revocability) return undefined;
  const { genuine, impostor, otherKeys } = result.revocability;
  const scores = Object.entries({ Genuine: genuine, Impostor: impostor, "Same person, other keys": otherKeys }).map(
    ([name, { mean, sd, curve }]) => [`${name}: ${decimal(mean)} ± ${decimal(sd)}`, curveOf(result.curves, curve)],
  );
  return {
    name: "revocability",
    title: "Revocability: distances, with mean ± SD",
    caption: "A template can be revoked when the same person under other keys is as far from it as an impostor.",
    ...histograms("Distance", Object.fromEntries(scores), unitOf(result)),
    note: firstRepeatNote(result),
  };
}

export function unprotectedFigure({ results, result }: View): Figure | undefined {
  const unprotected = casesOf(results, result).find(({ id }) => id === "unprotected");
  if (!unprotected) return undefined;
  const plot = histograms("Distance between features", {
    Genuine: unprotected.genuine,
    Impostor: unprotected.impostor,
  });
  const caption = "The same pairs, compared by their features.";
  return { name: "unprotected-distances", title: "Distances without protection", caption, ...plot };
}

/** A bar around each distance, as wide as the closest two are apart. */
function barsOf(distances: number[], shares: number[]): Point[] {
  const gaps = distances.slice(1).map((distance, index) => distance - distances[index]);
  const width = gaps.length > 0 ? Math.min(...gaps) : 0.01;
  return distances.flatMap((x, index) => [
    ...(index === 0 ? [{ x: x - width / 2, y: 0 }] : []),
    { x: x - width / 2, y: shares[index] },
    ...(gaps[index] < 1.5 * width ? [] : [{ x: x + width / 2, y: 0 }]),
  ]);
}

/** The bars of two kinds of score, from one person and from two: each kind's shares, by its label. */
export function barTraces(distances: number[], kinds: Record<string, number[]>): Trace[] {
  return Object.entries(kinds).map(([label, shares], kind) => {
    const style = kind === 0 ? { colour: BLUE } : { colour: VERMILION, dash: "3 1.5" };
    return { ...style, label, points: barsOf(distances, shares), join: "area" };
  });
}

/** In thinner bins a score or two would send D(s) to 1, even for a scheme that cannot be linked. */
const THINNEST_BIN = 0.001;

/** The plot of Gomez-Barrero et al. (2018): both distributions, and D(s) over them. */
export function linkabilityPlot(linkability: NonNullable<Result["linkability"]>, system?: Estimate): Figure {
  const { distances, mated, nonMated, local } = linkability;
  const points = distances.flatMap((x, k) => (mated[k] + nonMated[k] >= THINNEST_BIN ? { x, y: local[k] } : []));
  const { value, floor } = system ?? {};
  const noise = floor === undefined ? "" : `, noise floor ${decimal(floor)}`;
  const overall = typeof value === "number" ? `: overall ${decimal(value)}${noise}` : "";
  const bars = barTraces(distances, { "Mated: one person": mated, "Non-mated: two people": nonMated });
  const edges = bars[0].points.map(({ x }) => Math.max(0, x));
  return {
    name: "linkability",
    title: "Linkability of codes under different keys",
    caption:
      "D(s) is 0 where a distance gives no sign that two codes are of one person, and 1 where it proves it. " +
      "It is not drawn in the far tails, where it would rest on a few scores.",
    x: axisOver("Distance s between two codes", edges),
    y: sharesOver("Share of scores", [0, ...mated, ...nonMated]),
    rightY: { label: "Local linkability D(s)", domain: [0, 1] },
    traces: [...bars, { label: `D(s)${overall}`, points, join: "line", colour: INK, onRightAxis: true }],
  };
}

export function linkabilityFigure({ results, result }: View): Figure | undefined {
  const metric: Estimate | undefined = result.metrics[withRole(results, "linkability")[0]?.id];
  const system = metric?.repeats ? { value: metric.repeats.values[0] } : metric;
  return result.linkability && { ...linkabilityPlot(result.linkability, system), note: firstRepeatNote(result) };
}
