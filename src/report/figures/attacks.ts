/** The paper's Figures 2 and 3, and the same for the attackers that it does not have. */
import type { MetricDefinition, Result, Results } from "../../evaluation/results.ts";
import { attackCurve, type Curve, curveOf, spanOf } from "../curves.ts";
import { metricLabel } from "../study.ts";
import { formatNumber } from "../text.ts";
import { axisOver, rateAxis } from "./axes.ts";
import type { Figure, Guide, Point, Trace } from "./chart.ts";
import { companion, GREY, INK, lineStyle } from "./styles.ts";

export const attacksOf = (study: Results, paper: boolean): MetricDefinition[] =>
  study.definitions.filter((definition) => definition.kind === "attack" && definition.paper === paper);

export function thresholdGuides({ threshold: { gap } }: Result, threshold: number): Guide[] {
  return [
    { label: `Threshold ${formatNumber(threshold)}`, x: threshold, colour: INK },
    ...(gap ? [{ label: "Gap: no FAR, no FRR", x: gap[0], to: gap[1], colour: GREY }] : []),
  ];
}

const rising = ({ thresholds, counts, attempts }: Curve): Point[] => [
  { x: thresholds[0], y: 0 },
  ...thresholds.map((x, index) => ({ x, y: counts[index] / attempts })),
];

/** From edge to edge of any axis. */
function stepsOf(curve: Curve): Point[] {
  const points = rising(curve);
  return [{ x: -Infinity, y: 0 }, ...points, { x: Infinity, y: points[points.length - 1].y }];
}

export function attackFigures(study: Results, result: Result, threshold: number): Figure[] {
  const genuine = curveOf(result.curves, "genuine");
  if (!genuine) return [];
  const rejections = stepsOf(genuine).map(({ x, y }) => ({ x, y: 1 - y }));
  const frr: Trace = { label: "Genuine rejected (FRR)", points: rejections, join: "steps", colour: INK, dash: "5 2" };
  const strict = result.threshold.stolenKeyEer;

  return [true, false].flatMap((paper) => {
    const shown = attacksOf(study, paper).flatMap((definition) => {
      const metric = result.metrics[definition.id];
      const curve = attackCurve(result, metric);
      return curve ? { label: metricLabel(definition), curve, control: attackCurve(result, metric.control) } : [];
    });
    if (shown.length === 0) return [];
    const traces = shown.flatMap(({ label, curve, control }, index): Trace[] => {
      // Among controls, a broken line means a control and nothing else.
      const style = paper ? lineStyle(index) : { colour: lineStyle(index).colour };
      const attack: Trace = { ...style, label, points: stepsOf(curve), join: "steps" };
      if (!control) return [attack];
      return [attack, { ...companion(style), label: "its control", points: stepsOf(control), join: "steps" }];
    });
    const curves = shown.flatMap(({ curve, control }) => (control ? [curve, control] : [curve]));
    const guides = thresholdGuides(result, threshold);
    if (!paper && strict !== undefined) {
      guides.push({ label: "Stolen-key EER threshold", x: strict, colour: INK, dash: "1.5 2.5" });
    }
    return {
      name: paper ? "attacks" : "further-attacks",
      title: `${paper ? "The paper's attacks" : "Better-informed attacks"} against the threshold`,
      caption: paper
        ? "A safe threshold lies to the right of the falling FRR curve and to the left of every rising attack."
        : "A control is the same attack made from a stranger's code; the lead over it is what the code gave away.",
      chart: {
        x: axisOver("Decision threshold (distance)", [0, threshold, ...spanOf([genuine, ...curves])]),
        y: rateAxis("Share of attempts"),
        traces: [...traces, frr],
        guides,
      },
    };
  });
}
