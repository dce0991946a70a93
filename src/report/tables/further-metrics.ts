import type { Estimate, MetricDefinition, Result, Results } from "../../evaluation/results.ts";
import {
  datasetLabel,
  differsInGap,
  distinct,
  inReadingOrder,
  isGuess,
  isOfTheNine,
  metricLabel,
  sizeLabel,
} from "../study.ts";
import { formatCount, formatNumber } from "../text.ts";
import { CONTROL_NOTE, STRICT_NOTE, settingNotes, zeroNotes } from "./notes.ts";
import { BLANK, type Cell, numberCell, type Row, rowIfAny, strictCell, type Table, valueCell } from "./table.ts";

const ARROW_NOTE = "x → y: x at the operating threshold, y at the laxest threshold that is also free of errors.";
const FLOOR_NOTE = "Noise floor: what the estimator gives when there is nothing to find.";

function valueAndGap(estimate: Estimate | undefined): Cell {
  const cell = valueCell(estimate);
  return estimate && differsInGap(estimate)
    ? { ...cell, text: `${cell.text} → ${formatNumber(estimate.worstInGap)}` }
    : cell;
}

function rowsOf(definition: MetricDefinition, results: Result[], subjects: number): Row[] {
  const metrics = results.map((result) => result.metrics[definition.id]);
  const controls = metrics.map((metric) => metric?.control);
  const floors = metrics.map((metric) => numberCell(metric?.floor));
  // A lax threshold lets an attack and its control in alike, so these are shown at the strict one too.
  const strict = controls.some(Boolean) ? metrics.map(strictCell) : [];
  const victims = metrics.map((metric) =>
    metric?.subjects !== undefined && (metric.control || metric.subjects < subjects)
      ? { text: formatCount(metric.subjects) }
      : BLANK,
  );
  return [
    ...rowIfAny("main", metricLabel(definition), metrics.map(valueAndGap)),
    ...rowIfAny("detail", "control", controls.map(valueAndGap)),
    ...rowIfAny("detail", "at the stolen-key EER", strict),
    ...rowIfAny("detail", "control at the stolen-key EER", controls.map(strictCell)),
    ...rowIfAny("detail", "noise floor", floors),
    ...rowIfAny("detail", "victims", victims),
  ];
}

/** What the nine leave out, a column per result of one data set. A4 and A7 recur, beside their guesses and floor. */
export function furtherMetricTables(study: Results, results: Result[]): Table[] {
  const needsCompany = ({ id }: MetricDefinition): boolean =>
    (id === "A4" && study.definitions.some(isGuess)) || results.some(({ metrics }) => metrics[id]?.floor !== undefined);
  const shown = inReadingOrder(study.definitions).filter((each) => !isOfTheNine(each) || needsCompany(each));
  const subjects = Math.max(...Object.values(results[0].metrics).map((metric) => metric.subjects ?? 0));
  const rows = shown.flatMap((definition) => rowsOf(definition, results, subjects));
  if (rows.length === 0) return [];

  const { dataset, scheme } = results[0];
  const oneScheme = distinct(results.map((result) => result.scheme)).length === 1;
  const hasRow = (label: string): boolean => rows.some((row) => row.label === label);
  const table: Table = {
    name: ["further-metrics", dataset, scheme],
    title: `${oneScheme ? `${scheme}: further` : "Further"} metrics on ${datasetLabel(study, dataset)}`,
    columns: ["Metric", ...results.map((result) => `${oneScheme ? "" : `${result.scheme} `}${sizeLabel(result)}`)],
    rows,
    notes: [
      ...(rows.some(({ cells }) => cells.some(({ text }) => text.includes("→"))) ? [ARROW_NOTE] : []),
      ...(hasRow("control") ? [CONTROL_NOTE] : []),
      ...(hasRow("at the stolen-key EER") ? [STRICT_NOTE] : []),
      ...(hasRow("noise floor") ? [FLOOR_NOTE] : []),
      ...zeroNotes(results, shown),
      ...settingNotes(results),
    ],
  };
  return [table];
}
