/** Several schemes on one data set. */
import type { Result, Results } from "../../evaluation/results.ts";
import { tradeOffs } from "../pareto.ts";
import { datasetLabel, distinct, groupBy, inReadingOrder, lengthLabel, metricLabel, titleOf } from "../study.ts";
import { formatCount } from "../text.ts";
import { STRICT_NOTE, settingNotes } from "./notes.ts";
import { BLANK, numberCell, type Row, rowIfAny, type Table, valueCell, withoutBlankColumns } from "./table.ts";

const FRONT_NOTE = "Front: no scheme of any size has both a lower stolen-key EER and a weaker strongest attack.";
const PAIRED_NOTE =
  "Each scheme at its own threshold, against the baseline of the nearest template size. Intervals are paired by " +
  "subject; * marks those that exclude 0.";

export function comparisonTables(study: Results, shown: Result[]): Table[] {
  if (distinct(shown.map(({ scheme }) => scheme)).length < 2) return [];
  const { dataset } = shown[0];
  const all = tradeOffs(study.results.filter((result) => result.dataset === dataset));
  const rowOf = (result: Result): Row => {
    const { scheme, template, accuracy, strongestAttack } = result;
    const onFront = all.find((each) => each.result === result)?.onFront;
    return {
      kind: "main",
      label: `${scheme}, ${lengthLabel(result)}`,
      cells: [
        { text: formatCount(Math.round(template.sizeInBits)) },
        valueCell(accuracy.normal.eer),
        valueCell(accuracy.stolenKey?.eer),
        strongestAttack ? { text: titleOf(study, strongestAttack.metric), isProse: true } : BLANK,
        numberCell(
          strongestAttack?.value,
          strongestAttack && result.metrics[strongestAttack.metric]?.atStolenKeyEerInterval,
        ),
        onFront === undefined ? BLANK : { text: onFront ? "yes" : "no" },
      ],
    };
  };
  const table: Table = {
    name: ["comparison", dataset],
    title: `The schemes side by side on ${datasetLabel(study, dataset)}`,
    columns: ["Scheme", "Template bits", "EER", "Stolen-key EER", "Strongest attack", "Success", "Front"],
    rows: shown.map(rowOf),
    notes: [
      ...(all.length > 0 ? [`The strongest attack is counted at the stolen-key EER. ${FRONT_NOTE}`, STRICT_NOTE] : []),
      ...settingNotes(shown),
    ],
  };
  return [withoutBlankColumns(table)];
}

/** A column per result of one data set. */
export function differenceTables(study: Results, shown: Result[]): Table[] {
  const compared = shown.flatMap(({ differences, ...result }) => (differences ? { ...result, differences } : []));
  return groupBy(compared, ({ differences }) => differences.scheme).map((results) => {
    const { dataset, scheme, differences } = results[0];
    const oneScheme = results.every((result) => result.scheme === scheme);
    const rows = inReadingOrder(study.definitions).flatMap((definition) => {
      const cells = results.map((result) => {
        const estimate = result.differences.metrics[definition.id];
        const cell = valueCell(estimate);
        const isClear = estimate?.interval && estimate.interval[0] * estimate.interval[1] > 0;
        return isClear ? { ...cell, text: `${cell.text}*` } : cell;
      });
      return rowIfAny("main", metricLabel(definition), cells);
    });
    const baselines = results.map((result) => ({ text: String(result.differences.bits) }));
    return {
      name: ["differences", dataset, scheme],
      title: `${oneScheme ? scheme : "Each scheme"} minus ${differences.scheme} on ${datasetLabel(study, dataset)}`,
      columns: ["Metric", ...results.map((result) => `${oneScheme ? "" : `${result.scheme} `}${lengthLabel(result)}`)],
      rows: [{ kind: "main", label: "Length of the baseline", cells: baselines }, ...rows],
      notes: [PAIRED_NOTE],
    };
  });
}
