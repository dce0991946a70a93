/** The figures of `btpeval scores`. */
import { formatCount, percent } from "../../core/wording.ts";
import type { Bins } from "../../maths/statistics/bins.ts";
import { pointAt } from "../../maths/statistics/error-rates.ts";
import { localLinkability, sharesIn } from "../../maths/statistics/linkability.ts";
import type { ScoreAnalysis } from "../../scores/analysis.ts";
import type { LabelledScores } from "../../scores/comparisons.ts";
import { distancesOf, landmarksOf, type ScoreDistances } from "../../scores/distances.ts";
import { binsOf, linkabilityBins } from "../../scores/linkability.ts";
import { detAndRoc, thresholdTrace } from "../figures/accuracy.ts";
import { axisOver } from "../figures/axes.ts";
import type { Axis, Figure, Trace } from "../figures/chart.ts";
import { barTraces, linkabilityPlot } from "../figures/distributions.ts";
import { BLUE, INK } from "../figures/styles.ts";
import { type Drawing, drawFigure } from "../figures/svg.ts";
import { type FigureFormat, figureFiles } from "../writing/figure-formats.ts";
import { type Placed, placeFiles } from "../writing/output-folder.ts";

const CURVE_STEPS = 400;
const FEWEST_BARS = 16;
const MOST_BARS = 72;

function tradeOffFigures(
  distances: ScoreDistances,
  { genuine, impostor, eer, far, frr, threshold }: ScoreAnalysis,
): Figure[] {
  const points = landmarksOf(distances, CURVE_STEPS)
    .map((distance) => pointAt(distances.users, distances.impostors, distance))
    .map((point) => ({ x: point.far, y: point.frr }));
  const traces: Trace[] = [
    { label: `EER ${percent(eer)}`, points: [{ x: 0, y: 1 }, ...points], join: "line", colour: BLUE },
    thresholdTrace(threshold, [{ x: far, y: frr }]),
  ];
  return detAndRoc(traces, genuine, impostor);
}

/** The middle of each bin as a score, ascending, and each class's share of it. */
function histogramOf({ users, impostors, scoreAt }: ScoreDistances, bins: Bins): number[][] {
  const lists = [bins.centres.map(scoreAt), [...sharesIn(bins, users)], [...sharesIn(bins, impostors)]];
  return scoreAt(1) < 0 ? lists.map((list) => list.reverse()) : lists;
}

const axisUnder = (label: string, [{ points }]: Trace[], ...more: number[]): Axis =>
  axisOver(label, [...points.map(({ x }) => x), ...more]);

function distributionFigure(distances: ScoreDistances, analysis: ScoreAnalysis, name: string): Figure {
  const { genuine, impostor, threshold } = analysis;
  const bars = Math.round(Math.min(MOST_BARS, Math.max(FEWEST_BARS, 2 * Math.sqrt(genuine))));
  const [scores, users, impostors] = histogramOf(distances, binsOf(distances.users, distances.impostors, bars));
  const kinds = { [`Genuine (${formatCount(genuine)})`]: users, [`Impostor (${formatCount(impostor)})`]: impostors };
  const traces = barTraces(scores, kinds);
  return {
    name: "distributions",
    title: "Genuine and impostor scores",
    caption: "Each kind's bars add up to 1. Errors come from where they overlap.",
    x: axisUnder(name, traces, threshold),
    y: axisOver("Share of scores", [0, ...users, ...impostors]),
    traces,
    guides: [{ label: `Threshold ${threshold}`, x: threshold, colour: INK }],
  };
}

function linkabilityFigure(distances: ScoreDistances, { dSys, floor }: ScoreAnalysis, name: string): Figure {
  const [scores, mated, nonMated] = histogramOf(distances, linkabilityBins(distances.users, distances.impostors));
  const local = mated.map((share, k) => localLinkability(share, nonMated[k]));
  const figure = linkabilityPlot({ distances: scores, mated, nonMated, local }, { value: dSys, floor: floor.dSys });
  return { ...figure, x: axisUnder(`${name} s`, figure.traces) };
}

/** Into `folder`/figures, as SVG and in the other `formats`: all of them or none. `subject` says whose scores they show. */
export async function writeScoreFigures(
  { genuine, impostor }: LabelledScores,
  analysis: ScoreAnalysis,
  subject: string,
  folder: string,
  formats: FigureFormat[] = [],
): Promise<Placed> {
  const distances = distancesOf(genuine, impostor, analysis.direction);
  const name = analysis.direction === "similarity" ? "Similarity" : "Dissimilarity";
  const figures = [
    ...tradeOffFigures(distances, analysis),
    distributionFigure(distances, analysis, name),
    linkabilityFigure(distances, analysis, name),
  ];
  const drawings = figures.map((figure): [string, Drawing] => [`figures/${figure.name}`, drawFigure(figure, subject)]);
  return placeFiles(await figureFiles(drawings, formats), folder);
}
