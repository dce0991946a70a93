import { decimal, percent, thresholdText } from "../../core/wording.ts";
import type { MetricDefinition, Result, Results } from "../../study/results/results.ts";
import { spellingOf } from "../../study/results/spelling.ts";
import { acceptedAt, attackCurve, errorsAt } from "../curves.ts";
import { choiceLabel, lengthLabel, metricLabel, ruleLabel, sweepLabel } from "../labels.ts";
import { groupBy, nineOf, repeatsOf, sweeps } from "../lookup.ts";
import { sentence } from "../text.ts";
import { isSliderMoved, type View } from "../view.ts";
import { barCell, gapCell, heading, metricCell, rowIfAny, thresholdCell, valueCell } from "./cells.ts";
import { meanThresholdNotes, settingNotes, termNotes, zeroNotes } from "./notes.ts";
import { BLANK, numberCell, type Table, type TableRow } from "./table.ts";

const legendOf = (each: MetricDefinition): string => metricLabel(each) + (each.id === "A2" ? " (own-key FAR)" : "");

function mainRow(results: Results, result: Result): TableRow {
  const { value, frr } = result.threshold;
  const nine = nineOf(results).map((each) => metricCell(results, result, each));
  const cells = [thresholdCell(result, value), numberCell(frr, percent), ...nine];
  return { kind: "main", label: lengthLabel(result), cells };
}

function gapRows(results: Results, result: Result): TableRow[] {
  const cells = nineOf(results).map(({ id }) => gapCell(result.metrics[id]));
  const threshold = thresholdCell(result, result.threshold.worstInGap);
  return rowIfAny("detail", "laxest", cells).map((row) => ({ ...row, cells: [threshold, BLANK, ...cells] }));
}

const spreadRows = (results: Results, { threshold, metrics }: Result): TableRow[] =>
  rowIfAny("detail", "SD of repeats", [
    numberCell(threshold.repeats?.sd, decimal),
    BLANK,
    ...nineOf(results).map((each) => numberCell(metrics[each.id]?.repeats?.sd, spellingOf(each, results.results))),
  ]);

function sliderRows(view: View): TableRow[] {
  if (!isSliderMoved(view)) return [];
  const { results, result, threshold } = view;
  const rates = nineOf(results)
    .map(({ id }) => attackCurve(result, result.metrics[id]))
    .map((curve) => barCell(curve && acceptedAt(curve, threshold)));
  const cells = [{ text: thresholdText(threshold) }, barCell(errorsAt(results, result, threshold).frr), ...rates];
  return [{ kind: "detail", label: repeatsOf(result) > 1 ? "first repeat at the slider" : "at the slider", cells }];
}

/** A1 is a ratio of error areas. Where it comes with a caveat, the areas themselves say more. */
function areaNotes(shown: Result[]): string[] {
  const doubted = shown.filter(({ metrics }) => metrics.A1?.reason && metrics.A1.value !== null);
  return groupBy(doubted, ({ dataset }) => dataset).map((group) => {
    const area = (result: Result, id: "normal" | "unprotected"): string =>
      valueCell(result.accuracy[id].errorArea, percent).text;
    const areas = group.map((result) => `${area(result, "normal")} for ${choiceLabel(result)}`);
    return sentence(`The error areas behind A1: ${area(group[0], "unprotected")} unprotected; ${areas.join("; ")}`);
  });
}

/** The paper's Tables 1 and 2: sizes against A1 to A9. It has no rows when the study has none of them. */
function nineTable(results: Results, shown: Result[], rowsOf: (result: Result) => TableRow[], notes: string[]): Table {
  const nine = nineOf(results);
  const rows = sweeps(nine.length > 0 ? shown : []).flatMap((sweep) => [
    heading(sweepLabel(results, sweep[0])),
    ...sweep.toReversed().flatMap(rowsOf),
  ]);
  return {
    name: ["nine-metrics", shown[0].scheme],
    title: `Rosenberger's metrics${ruleLabel(shown)}`,
    columns: ["Size", "Threshold", "FRR", ...nine.map(({ id }) => id)],
    rows,
    notes: [[`${nine.map(legendOf).join("; ")}.`, ...termNotes(rows)].join(" "), ...notes],
  };
}

/** For the chosen scheme, on every data set. */
export function nineMetricTable(view: View): Table {
  const { results } = view;
  const shown = results.results.filter(({ scheme }) => scheme === view.result.scheme);
  const rowsOf = (result: Result): TableRow[] => {
    const rows = [mainRow(results, result), ...spreadRows(results, result), ...gapRows(results, result)];
    return result === view.result ? [...rows, ...sliderRows(view)].map((row) => ({ ...row, isChosen: true })) : rows;
  };
  const notes = [areaNotes(shown), zeroNotes(shown, nineOf(results)), meanThresholdNotes(shown), settingNotes(shown)];
  return nineTable(results, shown, rowsOf, notes.flat());
}

/** All of `shown` in one short table, which says more only of those that are `featured`. */
export function briefNineMetricTable(results: Results, shown: Result[], featured: Result[]): Table {
  const rowsOf = (result: Result): TableRow[] => [
    mainRow(results, result),
    ...(featured.includes(result) ? gapRows(results, result) : []),
  ];
  return nineTable(results, shown, rowsOf, areaNotes(featured));
}
