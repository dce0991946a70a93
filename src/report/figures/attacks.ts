/** The paper's Figures 2 and 3, and the same for the attackers that it does not have. */
import { thresholdText } from "../../core/wording.ts";
import type { MetricDefinition, Result, Results } from "../../study/results/results.ts";
import { attackCurve, type Curve, curveOf, curveSpanOf, curveThresholds, strangersCurve } from "../curves.ts";
import { readingOf } from "../estimates.ts";
import { metricLabel } from "../labels.ts";
import type { View } from "../view.ts";
import { axisOver, rateAxis, rowAxis, rowPoints } from "./axes.ts";
import { type Figure, firstRepeatNote, type Guide, type Point, type Trace, type Words } from "./chart.ts";
import { BLUE, companion, GREY, INK, lineStyle } from "./styles.ts";

/** Attacks that share a figure; all of them in one could not be told apart. */
export interface MetricGroup extends Words {
  definitions: MetricDefinition[];
}

/** Other controls are left to the tables, since their figure needs broken lines for other things. */
const drawsControl = ({ property, leaked }: MetricDefinition): boolean =>
  property !== "unlinkability" && leaked !== "key-and-scores";

export function attackGroups(results: Results): MetricGroup[] {
  const attacks = results.definitions.filter(({ kind }) => kind === "attack");
  const further = attacks.filter(({ paper }) => !paper);
  const isInversion = (each: MetricDefinition): boolean =>
    drawsControl(each) && results.results.some(({ metrics }) => metrics[each.id]?.control);
  return [
    {
      name: "attacks",
      title: "Rosenberger's attacks",
      caption: "A safe threshold lies to the right of the falling FRR curve and to the left of every rising attack.",
      definitions: attacks.filter(({ paper }) => paper),
    },
    {
      name: "further-attacks",
      title: "Further attacks",
      caption: "Attackers who know more, or try harder, than Rosenberger's.",
      definitions: further.filter((each) => !isInversion(each)),
    },
    {
      name: "inversion-attacks",
      title: "Inversion attacks",
      caption:
        "A control is the same attack made from a stranger's code; the lead over it is what the code gave away. Each " +
        "threshold shows its best attacker, so a control can fall where another attacker, with another control, takes over.",
      definitions: further.filter(isInversion),
    },
  ];
}

/** From the last genuine distance to the first impostor's, when the classes separate. */
function gapOf({ results, result }: View): Guide[] {
  const { thresholds, accepted } = result.curves;
  const low = accepted.genuine.counts.indexOf(accepted.genuine.attempts);
  const high = strangersCurve(results, result)?.counts.findIndex((count) => count > 0) ?? -1;
  return low >= 0 && low < high
    ? [{ label: "Gap: FAR = FRR = 0", x: thresholds[low], to: thresholds[high], colour: GREY }]
    : [];
}

export const thresholdGuides = (view: View): Guide[] => [
  { label: `Threshold ${thresholdText(view.threshold)}`, x: view.threshold, colour: INK },
  ...gapOf(view),
];

/** A matcher that answers yes or no has no threshold to draw against, so each attack is one point. */
function ratePoints({ metrics, threshold }: Result, { name, title, definitions }: MetricGroup): Figure {
  const shown = definitions.filter(({ id }) => typeof metrics[id]?.value === "number");
  const attacks = rowPoints(shown.map(({ id }) => readingOf(metrics[id], "value")));
  const controls = rowPoints(shown.map(({ id }) => ({ value: metrics[id].control?.value ?? undefined })));
  return {
    name,
    title,
    caption: "The matcher answers only yes or no. Bars are 95% intervals.",
    x: rateAxis("Share of attempts accepted"),
    y: rowAxis(shown.map(metricLabel)),
    traces: [
      { label: "Control", points: controls, join: "none", colour: GREY, marker: "square", hollow: true },
      { label: "Attack", points: attacks, join: "none", colour: BLUE, marker: "circle" },
    ],
    guides: [{ label: "Genuine accepted", x: 1 - threshold.frr, colour: INK, dash: "5 2" }],
    plotHeight: 16 * shown.length + 12,
  };
}

/** From the left edge of any axis, and on to its right edge if the curve is known to have reached 1. */
function stepsOf({ thresholds, counts, attempts }: Curve): Point[] {
  return [
    { x: -Infinity, y: 0 },
    ...thresholds.map((x, index) => ({ x, y: counts[index] / attempts })),
    ...(counts[counts.length - 1] === attempts ? [{ x: Infinity, y: 1 }] : []),
  ];
}

export function attackFigures(view: View): Figure[] {
  const { results, result, threshold } = view;
  if (result.threshold.yesOrNo) return attackGroups(results).map((group) => ratePoints(result, group));
  const genuine = curveOf(result.curves, "genuine");
  if (!genuine) return [];
  const rejections = stepsOf(genuine).map(({ x, y }) => ({ x, y: 1 - y }));
  const frr: Trace = { label: "Genuine rejected (FRR)", points: rejections, join: "steps", colour: INK, dash: "5 2" };
  const strict = curveThresholds(result).stolenKeyEer;

  return attackGroups(results).flatMap(({ name, title, caption, definitions }) => {
    const shown = definitions.flatMap((definition, index) => {
      const metric = result.metrics[definition.id];
      const curve = attackCurve(result, metric);
      const control = drawsControl(definition) ? attackCurve(result, metric?.control) : undefined;
      return curve ? { index, label: metricLabel(definition), curve, control } : [];
    });
    if (shown.length === 0) return [];
    const traces = shown.flatMap(({ index, label, curve, control }): Trace[] => {
      const attack: Trace = { ...lineStyle(index), label, points: stepsOf(curve), join: "steps" };
      if (!control) return [attack];
      // Here a broken line means a control and nothing else.
      return [
        { ...attack, dash: undefined },
        { ...companion(attack), label: "its control", points: stepsOf(control), join: "steps" },
      ];
    });
    const curves = shown.flatMap(({ curve, control }) => (control ? [curve, control] : [curve]));
    const guides = thresholdGuides(view);
    if (!definitions[0].paper && strict !== undefined) {
      guides.push({ label: "Stolen-key EER threshold", x: strict, colour: INK, dash: "1.5 2.5" });
    }
    const x = axisOver("Decision threshold (distance)", [0, threshold, ...curveSpanOf([genuine, ...curves])]);
    const words = { name, title: `${title} against the threshold`, caption, note: firstRepeatNote(result) };
    return { ...words, x, y: rateAxis("Share of attempts"), traces: [...traces, frr], guides };
  });
}
