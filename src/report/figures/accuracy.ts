/** DET, ROC and CMC curves without protection, with everyone's own key, and with the victim's key stolen. */
import { percent, thresholdText } from "../../core/wording.ts";
import type { Result } from "../../study/results/results.ts";
import { CASE_TITLES, CASES, type CaseId, type CurveCase, casesOf, curveThresholds, indexAt } from "../curves.ts";
import { choiceLabel } from "../labels.ts";
import { shortened } from "../text.ts";
import type { View } from "../view.ts";
import { errorAxis, rateAxis, sharesOver, ticksOf } from "./axes.ts";
import { type Figure, firstRepeatNote, type Point, type Style, type Trace } from "./chart.ts";
import { BLUE, companion, GREY, INK, lineStyle, VERMILION } from "./styles.ts";

const STYLES: Record<CaseId, Style> = {
  unprotected: { colour: GREY, dash: "2 2" },
  normal: { colour: BLUE },
  stolenKey: { colour: VERMILION, dash: "7 3" },
};

const withFigure = (title: string, name: string, value: number | null | undefined): string =>
  typeof value === "number" ? `${title}, ${name} ${percent(value)}` : title;

/** FAR and FRR at a position among the thresholds, which both curves share. */
const pointAt = ({ genuine, impostor }: CurveCase, position: number): Point => ({
  x: (impostor.counts[position] ?? 0) / impostor.attempts,
  y: (genuine.attempts - (genuine.counts[position] ?? 0)) / genuine.attempts,
});

/** A matcher that answers yes or no has one point, and no curve. */
function courseOf(result: Result, each: CurveCase): Pick<Trace, "points" | "join" | "marker"> {
  const { thresholds } = each.genuine;
  const isPoint = result.threshold.yesOrNo && each.id !== "unprotected";
  const positions = isPoint ? [indexAt(thresholds, curveThresholds(result).value)] : [-1, ...thresholds.keys()];
  const points = positions.map((position) => pointAt(each, position));
  return isPoint ? { points, join: "none", marker: "circle" } : { points, join: "line" };
}

function detAndRocOf(result: Result, traces: Trace[], cases: CurveCase[]): Figure[] {
  const most = (side: "genuine" | "impostor"): number => Math.max(...cases.map((each) => each[side].attempts));
  const note = firstRepeatNote(result);
  return detAndRoc(traces, most("genuine"), most("impostor")).map((figure) => ({ ...figure, note }));
}

export function thresholdTrace(threshold: string | number, points: Point[]): Trace {
  return { label: `Threshold ${threshold}`, points, join: "none", colour: INK, marker: "circle", hollow: true };
}

export function tradeOffFigures({ results, result, threshold }: View): Figure[] {
  const cases = casesOf(results, result);
  const curves = cases.map((each): Trace => {
    const course = courseOf(result, each);
    const { repeats, value } = result.accuracy[each.id]?.eer ?? {};
    const eer = course.join === "line" ? (repeats?.values[0] ?? value) : undefined;
    return { ...STYLES[each.id], label: withFigure(CASE_TITLES[each.id], "EER", eer), ...course };
  });
  const position = indexAt(result.curves.thresholds, threshold);
  const points = cases.filter(({ id }) => id !== "unprotected").map((each) => pointAt(each, position));
  const operating = result.threshold.yesOrNo ? [] : [thresholdTrace(thresholdText(threshold), points)];
  return detAndRocOf(result, [...curves, ...operating], cases);
}

export function comparedDet({ results, peers }: View): Figure {
  const all = peers.map((result) => casesOf(results, result));
  const traces = peers.flatMap((result, index) => {
    const style = lineStyle(index);
    const trace = (id: CaseId, label: string, look: Style): Trace[] =>
      all[index].flatMap((each) => (each.id === id ? { ...look, label, ...courseOf(result, each) } : []));
    return [
      ...(index === 0 ? trace("unprotected", CASE_TITLES.unprotected, { colour: INK, dash: "10 2 2 2" }) : []),
      ...trace("stolenKey", `${shortened(choiceLabel(result), 38)}, stolen key`, style),
      ...trace("normal", "own keys", companion(style)),
    ];
  });
  const [det] = detAndRocOf(peers[0], traces, all.flat());
  return { ...det, name: "det-schemes", title: "Detection error trade-off across schemes" };
}

/** The traces' points are FAR and FRR. The numbers of attempts set how far down the axes reach. */
export function detAndRoc(traces: Trace[], genuine: number, impostor: number): Figure[] {
  const det: Figure = {
    name: "det",
    title: "Detection error trade-off (DET)",
    caption: "Lower left is better. Rates beyond an axis, 0 among them, are drawn on its edge.",
    x: errorAxis("False accept rate", "deviate", impostor),
    y: errorAxis("False reject rate", "deviate", genuine),
    traces,
  };
  const roc: Figure = {
    name: "roc",
    title: "Receiver operating characteristic (ROC)",
    caption: "Upper left is better. A false accept rate of 0 is drawn on the left edge.",
    x: errorAxis("False accept rate", "log", impostor),
    y: rateAxis("Genuine accept rate"),
    traces: traces.map((trace) => ({ ...trace, points: trace.points.map(({ x, y }) => ({ x, y: 1 - y })) })),
  };
  return [det, roc];
}

export function cmcFigure({ result }: View): Figure | undefined {
  const traces = CASES.flatMap((id): Trace[] => {
    const { cmc = [], rank1 } = result.accuracy[id] ?? {};
    const points = cmc.map((y, index) => ({ x: index + 1, y }));
    const label = withFigure(CASE_TITLES[id], "rank 1:", rank1?.value);
    return points.length > 1 ? [{ ...STYLES[id], label, points, join: "line" }] : [];
  });
  if (result.accuracy.normal.cmc.length < 2) return undefined;
  const gallery = Math.max(...traces.map(({ points }) => points.length));
  const ranks = ticksOf({ label: "", domain: [1, gallery] }).map(([rank]) => rank);
  const ticks = [1, ...ranks.filter((rank) => rank > 1 && Number.isInteger(rank))];
  return {
    name: "cmc",
    title: "Cumulative match characteristic (CMC)",
    caption: `How often the right person is among the nearest references, in a gallery of ${gallery}.`,
    x: { label: "Rank", domain: [1, gallery], ticks: ticks.map((rank) => [rank, String(rank)]) },
    y: sharesOver("Share of probes identified", [0.9, 1, ...traces.map(({ points }) => points[0].y)]),
    traces,
  };
}
