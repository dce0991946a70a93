/** Every table and figure, listed once. The page shows those of one view, the files and the terminal those of all. */
import type { Result, Results } from "../study/results/results.ts";
import { designTables } from "./design/table.ts";
import { cmcFigure, comparedDet, tradeOffFigures } from "./figures/accuracy.ts";
import { attackFigures } from "./figures/attacks.ts";
import type { Figure } from "./figures/chart.ts";
import { differenceFigure, paretoFigure } from "./figures/comparison.ts";
import { distanceFigure, linkabilityFigure, revocabilityFigure, unprotectedFigure } from "./figures/distributions.ts";
import { accuracySeriesFigures, effortFigures, sizeFigures, sweepFigure } from "./figures/trends.ts";
import { datasetLabel, pathOf, resultLabel, sweepLabel } from "./labels.ts";
import { bestResults, distinct, familyOf, groupBy } from "./lookup.ts";
import { allSizesTable, comparisonTable, sweepTable } from "./tables/comparison.ts";
import { detailTable } from "./tables/details.ts";
import { accuracyTable, differenceTables, furtherMetricTable, multiplicityTable } from "./tables/metrics.ts";
import { nineMetricTable } from "./tables/nine-metrics.ts";
import { rankingTable } from "./tables/ranking.ts";
import { hasRows, type Table } from "./tables/table.ts";
import { gridTable, reasonTable, requirementTable, threatTable, verdictTable } from "./tables/verdicts.ts";
import { type View, viewAt } from "./view.ts";

/** What a figure was measured on: in words, and as the folders of its file. */
interface Scope {
  subject: string;
  folders: string[];
}

export type Plate = Figure & Scope;
export type Exhibit = Table | Plate;
type Source<Kind> = (view: View) => Kind | Kind[] | undefined;

export interface Section {
  id: string;
  title: string;
  followsSlider?: boolean;
  /** Closed on the page until it is asked for. */
  isFolded?: boolean;
  sources: Source<Exhibit>[];
}

export const isTable = (exhibit: Exhibit): exhibit is Table => "rows" in exhibit;

/** A table without rows, or a figure without points, is left out. */
const isFilled = (exhibit: Exhibit): boolean =>
  isTable(exhibit) ? hasRows(exhibit) : !!exhibit.tiles || exhibit.traces.some(({ points }) => points.length > 0);

export const exhibitsIn = ({ sources }: Section, view: View): Exhibit[] =>
  sources.flatMap((source) => source(view) ?? []).filter(isFilled);

const SCOPES = {
  dataset: (results, { dataset }) => ({ subject: datasetLabel(results, dataset), folders: [dataset] }),
  family: (results, result): Scope => SCOPES.scheme(results, { ...result, scheme: familyOf(result) }),
  scheme: (results, result) => ({ subject: sweepLabel(results, result), folders: [result.dataset, result.scheme] }),
  result: (results, result) => ({ subject: resultLabel(results, result), folders: pathOf(result) }),
} satisfies Record<string, (results: Results, result: Result) => Scope>;

function figuresOf(scope: keyof typeof SCOPES, ...sources: Source<Figure>[]): (view: View) => Plate[] {
  return (view: View): Plate[] => {
    const figures = sources.flatMap((source) => source(view) ?? []);
    return figures.map((figure) => ({ ...figure, ...SCOPES[scope](view.results, view.result) }));
  };
}

/** Some curves are measured only at a scheme's longest code, which then stands in for the chosen one. */
function effortExhibits(view: View): Exhibit[] {
  const longest = viewAt(view.results, view.sweep.at(-1) ?? view.result);
  const curves = [view, longest].flatMap(figuresOf("result", effortFigures)).filter(isFilled);
  const table = multiplicityTable(longest);
  return [...groupBy(curves, ({ name }) => name).map(([first]) => first), ...(table ? [table] : [])];
}

const COMPARISON: Source<Exhibit>[] = [
  ({ results, peers }) => threatTable(results, peers),
  rankingTable,
  figuresOf("dataset", comparedDet, paretoFigure),
  ({ results, peers }) => comparisonTable(results, peers),
];
const ATTACKS = [figuresOf("result", attackFigures, distanceFigure)];
const ACCURACY = [
  accuracyTable,
  figuresOf("result", tradeOffFigures, cmcFigure, accuracySeriesFigures),
  figuresOf("dataset", unprotectedFigure),
];
const EFFORT = [figuresOf("result", linkabilityFigure, revocabilityFigure), effortExhibits];
const SIZES = [figuresOf("scheme", sizeFigures), ({ results, sweep }: View) => furtherMetricTable(results, sweep)];
const DIFFERENCES = [figuresOf("result", differenceFigure), differenceTables];

export const SECTIONS: Section[] = [
  { id: "verdicts", title: "The answer", sources: [gridTable, ({ results }) => requirementTable(results)] },
  { id: "findings", title: "Findings", sources: [] },
  { id: "evidence", title: "Reasons", sources: [reasonTable] },
  { id: "design", title: "The design", sources: [({ results }) => designTables(results)] },
  { id: "sweep", title: "Settings", sources: [figuresOf("family", sweepFigure), sweepTable] },
  { id: "comparison", title: "Schemes compared", sources: COMPARISON },
  { id: "attacks", title: "Attacks", followsSlider: true, sources: ATTACKS },
  { id: "nine-metrics", title: "The nine metrics", followsSlider: true, sources: [nineMetricTable] },
  { id: "metrics", title: "Every metric", followsSlider: true, sources: [detailTable] },
  { id: "accuracy", title: "Accuracy", followsSlider: true, sources: ACCURACY },
  { id: "effort", title: "Linking and effort", sources: EFFORT },
  { id: "sizes", title: "Code size", isFolded: true, sources: SIZES },
  { id: "differences", title: "Differences", isFolded: true, sources: DIFFERENCES },
  { id: "all-verdicts", title: "All results", isFolded: true, sources: [verdictTable, allSizesTable] },
];

/** What the page would show for each scheme's best result, or for every result: each once, section by section. */
export function exhibitsOf(results: Results, everyResult: boolean): Exhibit[] {
  // The best come first, so that what they share with the others is drawn as for them.
  const shown = distinct([...bestResults(results), ...(everyResult ? results.results : [])]);
  const views = shown.map((result) => viewAt(results, result));
  const all = SECTIONS.flatMap((section) => views.flatMap((view) => exhibitsIn(section, view)));
  return groupBy(all, (each) => [each.name, isTable(each) || each.folders]).map(([first]) => first);
}
