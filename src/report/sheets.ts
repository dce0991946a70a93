/** Tables for programs and spreadsheets: one header line, full precision, and an empty cell for what has no value. */
import { thresholdText } from "../core/wording.ts";
import type { Estimate, Metric, Result, Results, Verdict } from "../study/results/results.ts";
import { estimateIn, PARTS, READINGS, type ReadingName, readingOf } from "./estimates.ts";
import { type CsvField, csv } from "./formats/csv.ts";
import { datasetRecordOf, distinct, isSameChoice, nineOf } from "./lookup.ts";
import { ACCURACY_MEASURES } from "./tables/metrics.ts";
import { keysOf, verdictsOf } from "./verdict-words.ts";

type Fields = Record<string, CsvField>;

/** As it is printed, because a spreadsheet that keeps 15 figures could round it down past a distance. */
const thresholdField = (threshold: number): number => Number(thresholdText(threshold));

const picked = <Name extends string>(source: Partial<Record<Name, CsvField>>, names: Name[]): Fields =>
  Object.fromEntries(names.map((name) => [name, source[name]]));

function readingFields(estimate: Estimate, name: ReadingName = "value"): Fields {
  const { value, interval: [low, high] = [] } = readingOf(estimate, name);
  return name === "value" ? { value, low, high } : { [name]: value, [`${name}Low`]: low, [`${name}High`]: high };
}

const allFields = (estimate: Estimate): Fields => ({
  ...Object.assign({}, ...READINGS.map((name) => readingFields(estimate, name))),
  ...picked(estimate, ["successes", "attempts", "subjects", "exact", "floor"]),
  sd: estimate.repeats?.sd,
  ...picked(estimate, ["attacker", "reason"]),
});

const partRows = (id: string, metric: Metric, more: Fields = {}): Fields[] =>
  PARTS.flatMap((part) => {
    const estimate = estimateIn(metric, part);
    return estimate ? { metric: part === "itself" ? id : `${id}.${part}`, ...more, ...allFields(estimate) } : [];
  });

const verdictRows = (verdicts: Verdict[], results: Results): Fields[] =>
  verdicts.map((verdict) => ({
    ...picked(verdict, ["property", "level", "metric", "value", "needs", "summary", "leaked"]),
    keys: keysOf(results),
  }));

function nineMetrics({ template, threshold, metrics }: Result, results: Results): Fields[] {
  const nine = nineOf(results);
  const attacks = nine.filter(({ kind }) => kind === "attack");
  const row: Fields = {
    templateBits: template.sizeInBits,
    threshold: thresholdField(threshold.value),
    ...Object.fromEntries(nine.map(({ id }) => [id, metrics[id]?.value])),
    thresholdWorstInGap: thresholdField(threshold.worstInGap),
    ...Object.fromEntries(attacks.map(({ id }) => [`${id}WorstInGap`, metrics[id]?.worstInGap])),
    frr: threshold.frr,
    far: threshold.far,
    thresholdOfEachRepeat: threshold.repeats?.values.map(thresholdText).join(" "),
  };
  return nine.length > 0 ? [row] : [];
}

function adviceRows({ advice, template }: Result): Fields[] {
  if (!advice) return [];
  const {
    maxFrr,
    frr,
    far,
    stolenKeyAccess,
    interval: [low, high] = [],
    metric,
    stolenKeyFar,
    accessWithoutKey,
  } = advice;
  const size = { templateBits: template.sizeInBits, nominalBits: template.nominalBits };
  const errors = { maxFrr, threshold: thresholdField(advice.threshold), frr, far };
  return [{ ...size, ...errors, stolenKeyAccess, low, high, metric, stolenKeyFar, accessWithoutKey }];
}

/** As --require calls it. */
const cellName = ({ leaked, property }: Verdict): string => (leaked ? `${leaked}.${property}` : property);

/** Everything about a result in one row. */
function summaryRows(result: Result, results: Results): Fields[] {
  const { template, threshold, metrics, advice, varied = {} } = result;
  const { ranking = [] } = datasetRecordOf(results, result).recommendation ?? {};
  const rank = 1 + ranking.findIndex((choice) => isSameChoice(choice, result));
  const figures: Fields = {
    rank: rank || undefined,
    templateBits: template.sizeInBits,
    threshold: thresholdField(threshold.value),
    ...picked(threshold, ["frr", "far", "stolenKeyFar"]),
    openedAtMaxFrr: advice?.stolenKeyAccess,
    ...Object.fromEntries(results.definitions.map(({ id }) => [id, metrics[id]?.value])),
    keys: keysOf(results),
    ...Object.fromEntries(verdictsOf(result).map((verdict) => [cellName(verdict), verdict.level])),
  };
  const isTaken = (name: string): boolean =>
    name in figures || ["dataset", "scheme", "bits", "synthetic"].includes(name);
  const options = Object.entries(varied).map(([name, value]) => [isTaken(name) ? `varied.${name}` : name, value]);
  return [{ ...Object.fromEntries(options), ...figures }];
}

const SHEETS: Record<string, (result: Result, results: Results) => Fields[]> = {
  summary: summaryRows,
  "nine-metrics": nineMetrics,
  metrics: ({ metrics }) => Object.entries(metrics).flatMap(([id, metric]) => partRows(id, metric)),
  accuracy: (result) =>
    Object.entries(result.accuracy).flatMap(([name, accuracy]) =>
      ACCURACY_MEASURES.flatMap(([metric, , read]) => {
        const estimate = accuracy && read(accuracy);
        return estimate ? { case: name, metric, ...readingFields(estimate), reason: estimate.reason } : [];
      }),
    ),
  series: ({ series }) =>
    Object.entries(series).flatMap(([id, points = []]) =>
      points.flatMap(({ x, metric }) => partRows(id, metric, { x })),
    ),
  differences: ({ differences }) =>
    Object.entries(differences?.metrics ?? {}).map(([metric, estimate]) => ({
      baseline: differences?.scheme,
      baselineBits: differences?.bits,
      metric,
      ...readingFields(estimate),
      reason: estimate.reason,
    })),
  attackers: ({ metrics }) =>
    Object.entries(metrics).flatMap(([metric, { attackers = [] }]) =>
      attackers.map(({ name, value }) => ({ metric, attacker: name, value })),
    ),
  verdicts: ({ verdicts }, results) => verdictRows(verdicts, results),
  threats: ({ threats = [] }, results) => verdictRows(threats, results),
  advice: adviceRows,
};

/** Contents by name; a sheet with no rows is left out. */
export function sheetsOf(results: Results): [name: string, content: string][] {
  return Object.entries(SHEETS).flatMap(([name, rowsOf]) => {
    const rows = results.results.flatMap((result) => {
      const { dataset, scheme, bits } = result;
      const { synthetic } = datasetRecordOf(results, result);
      return rowsOf(result, results).map((fields): Fields => ({ dataset, scheme, bits, ...fields, synthetic }));
    });
    // Only some results may have been varied, so the longest rows set the order.
    const longestFirst = rows.map(Object.keys).sort((a, b) => b.length - a.length);
    const columns = distinct(longestFirst.flat());
    const lines = rows.map((row) => columns.map((column) => row[column]));
    return rows.length > 0 ? [[name, csv([columns, ...lines])]] : [];
  });
}
