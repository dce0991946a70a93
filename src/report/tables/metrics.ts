/** Measures against what they were measured on: code sizes, or numbers of stolen templates. */
import { decimal, formatCount, percent } from "../../core/wording.ts";
import type { Accuracy, Estimate, Metric, Result, Results } from "../../study/results/results.ts";
import { type Spelling, spellingOf } from "../../study/results/spelling.ts";
import { CASE_TITLES, CASES, type CaseId } from "../curves.ts";
import { estimateIn, PARTS, partLabel } from "../estimates.ts";
import { datasetLabel, lengthLabel, metricLabel, pathOf, resultLabel, sizeLabel, sweepLabel } from "../labels.ts";
import { comparedMetrics, distinct, excludesZero, inReadingOrder, isOfTheNine, sweeps, withRole } from "../lookup.ts";
import type { View } from "../view.ts";
import { gapCell, heading, readingCell, rowIfAny, valueCell } from "./cells.ts";
import { settingNotes, termNotes, zeroNotes } from "./notes.ts";
import { numberCell, type Table, type TableCell, type TableRow, withoutBlankColumns } from "./table.ts";

const PAIRED_NOTE =
  "Each scheme at its own threshold, against the baseline of the nearest template size. Rates differ by percentage " +
  "points. Intervals are paired by subject.";

/** One for each column. */
type Across = (Metric | undefined)[];
type Reader = (metric: Metric) => number | undefined;

function detailRow(label: string, metrics: Across, spell: Spelling, read: Reader): TableRow[] {
  const cells = metrics.map((metric) => numberCell(metric && read(metric), spell));
  return rowIfAny("detail", label, cells);
}

function rowsOf(results: Results, title: string, metrics: Across, spell: Spelling): TableRow[] {
  // A lax threshold lets an attack and its control in alike, so these are shown at the strict one too.
  const hasControl = metrics.some((metric) => metric?.control);
  const parts = PARTS.flatMap((part) => {
    const estimates = metrics.map((metric) => estimateIn(metric, part));
    const values = estimates.map((each) => valueCell(each, spell));
    const laxest = estimates.map((each) => gapCell(each, spell));
    const strict = hasControl ? estimates.map((each) => readingCell(each, "atStolenKeyEer")) : [];
    const of = part === "itself" ? "" : `${part}, `;
    return [
      ...(part === "itself" ? rowIfAny("main", title, values) : rowIfAny("detail", partLabel(results, part), values)),
      ...rowIfAny("detail", `${of}worst in gap`, laxest),
      ...rowIfAny("detail", `${of}at the stolen-key EER`, strict),
    ];
  });
  // Costly attacks run on a sample of the subjects. A named attacker's footnote gives the count already.
  const everyone = Math.min(...results.datasets.map(({ subjects }) => subjects));
  const victims: Reader = ({ attacker, subjects = everyone }) =>
    !attacker && subjects < everyone ? subjects : undefined;
  return [
    ...parts,
    ...detailRow("SD of repeats", metrics, spell, ({ repeats }) => repeats?.sd),
    ...detailRow("binomial tail", metrics, spell, ({ exact }) => exact),
    ...detailRow("noise floor", metrics, spell, ({ floor }) => floor),
    ...detailRow("victims", metrics, formatCount, victims),
  ];
}

function attackerRows(metrics: Across, spell: Spelling): TableRow[] {
  const names = distinct(metrics.flatMap((metric) => metric?.attackers?.map(({ name }) => name) ?? []));
  return (names.length > 1 ? names : []).flatMap((name) =>
    detailRow(`by ${name}`, metrics, spell, ({ attackers }) => attackers?.find((each) => each.name === name)?.value),
  );
}

/** One of the nine recurs among the further metrics if it has accounts opened, an exact value or a floor to show. */
const hasMore = ({ metrics }: Result, id: string): boolean =>
  (metrics[id]?.floor ?? metrics[id]?.exact ?? metrics[id]?.opened) !== undefined;

/** A brief one has only the metrics that --metrics names, and no attacker's score. */
export function furtherMetricTable(results: Results, sweep: Result[], isBrief = false): Table {
  const named = [results.options.metrics].flat().map((name) => String(name).toLowerCase());
  const shown = inReadingOrder(results).filter((each) => {
    if (isBrief) return !isOfTheNine(each) && named.includes(each.id.toLowerCase());
    return !isOfTheNine(each) || sweep.some((result) => hasMore(result, each.id));
  });
  const rows = shown.flatMap((each) => {
    const metrics = sweep.map((result) => result.metrics[each.id]);
    const spell = spellingOf(each, results.results);
    return [...rowsOf(results, metricLabel(each), metrics, spell), ...(isBrief ? [] : attackerRows(metrics, spell))];
  });
  return {
    name: ["further-metrics", sweep[0].dataset, sweep[0].scheme],
    title: `Further metrics: ${sweepLabel(results, sweep[0])}`,
    columns: ["Metric", ...sweep.map(sizeLabel)],
    rows,
    notes: [...termNotes(rows), ...zeroNotes(sweep, shown), ...settingNotes(sweep)],
  };
}

/** What inversion gains from several of one person's templates. */
export function multiplicityTable({ results, result }: View): Table | undefined {
  const first = withRole(results, "inversion")[0]?.series?.[0];
  const counts = (first && result.series[first.id]?.map(({ x }) => x)) ?? [];
  if (!first || counts.length === 0) return undefined;
  const alike = results.definitions.flatMap(({ series = [] }) => series.filter(({ x }) => x === first.x));
  const rows = alike.flatMap(({ id, y, kind }) => {
    const metrics = counts.map((count) => result.series[id]?.find(({ x }) => x === count)?.metric);
    return rowsOf(results, y, metrics, kind === "rate" ? percent : decimal);
  });
  return {
    name: ["multiplicity", ...pathOf(result)],
    title: `Inversion from several templates: ${resultLabel(results, result)}`,
    columns: [first.x, ...counts.map(String)],
    rows,
    notes: ["Attempts are made after the victim has enrolled again under a new key.", ...termNotes(rows)],
  };
}

function differenceTable(results: Results, sweep: Result[]): Table | undefined {
  const [{ dataset, scheme, differences }] = sweep;
  if (!differences) return undefined;
  const marked = (cell: TableCell, interval: Estimate["interval"]): TableCell =>
    excludesZero(interval) ? { ...cell, footnotes: [...(cell.footnotes ?? []), "The interval excludes 0."] } : cell;
  const rows = comparedMetrics(results).flatMap((definition) => {
    const estimates = sweep.map((result) => result.differences?.metrics[definition.id]);
    const spell = spellingOf(definition, results.results);
    const values = estimates.map((each) => marked(valueCell(each, spell), each?.interval));
    const strict = estimates.map((each) => marked(readingCell(each, "atStolenKeyEer"), each?.atStolenKeyEerInterval));
    const main = rowIfAny("main", metricLabel(definition), values);
    return [...main, ...rowIfAny("detail", "at the stolen-key EER", strict)];
  });
  const baselines = sweep.map((result) => numberCell(result.differences?.bits, formatCount));
  return {
    name: ["differences", dataset, scheme],
    title: `${scheme} minus ${differences.scheme} on ${datasetLabel(results, dataset)}`,
    columns: ["Metric", ...sweep.map(lengthLabel)],
    rows: [...rowIfAny("main", "Length of the baseline", baselines), ...rows],
    notes: [PAIRED_NOTE, ...termNotes(rows)],
  };
}

export const differenceTables = ({ results, ofDataset }: View): Table[] =>
  sweeps(ofDataset).flatMap((sweep) => differenceTable(results, sweep) ?? []);

type Measure = [id: string, title: string, read: (accuracy: Accuracy) => Estimate | undefined, spell: Spelling];

export const ACCURACY_MEASURES: Measure[] = [
  ["eer", "EER", ({ eer }) => eer, percent],
  ["errorArea", "Error area", ({ errorArea }) => errorArea, percent],
  ["dPrime", "d′", ({ dPrime }) => dPrime, decimal],
  ...[0.01, 0.001, 0.0001, 0].map(
    (far): Measure => [`frrAtFar${far}`, `FRR at FAR ${percent(far)}`, ({ frrAtFar }) => frrAtFar[far], percent],
  ),
  ["rank1", "Rank 1", ({ rank1 }) => rank1, percent],
];

const MEASURES_NOTE =
  "EER: the error rate where FAR and FRR meet. Error area: the chance that an impostor is nearer than a genuine " +
  "attempt. d′: how many standard deviations lie between the two. Rank 1: how often the nearest reference is the " +
  "right one.";

export function accuracyTable({ results, result: { dataset, scheme }, sweep }: View): Table {
  const rowOf = (label: string, accuracy: Accuracy | undefined): TableRow[] => {
    const cells = ACCURACY_MEASURES.map(([, , read, spell]) => valueCell(accuracy && read(accuracy), spell));
    return rowIfAny("main", label, cells);
  };
  const rowsOf = (id: CaseId): TableRow[] => {
    if (sweep.length === 1 || id === "unprotected") return rowOf(CASE_TITLES[id], sweep[0].accuracy[id]);
    const rows = sweep.toReversed().flatMap((result) => rowOf(sizeLabel(result), result.accuracy[id]));
    return rows.length > 0 ? [heading(CASE_TITLES[id]), ...rows] : [];
  };
  const size = sweep.length === 1 ? `, ${sizeLabel(sweep[0])}` : "";
  return withoutBlankColumns({
    name: ["accuracy", dataset, scheme],
    title: `${scheme}${size}: accuracy on ${datasetLabel(results, dataset)}`,
    columns: ["Case", ...ACCURACY_MEASURES.map(([, title]) => title)],
    rows: CASES.flatMap(rowsOf),
    notes: [MEASURES_NOTE, ...settingNotes(sweep)],
  });
}
