/** Ways of looking into a study's results that tables, figures and the page share. */
import type { DatasetRecord, Estimate, MetricDefinition, Result, Results } from "../study/results/results.ts";

export const isOfTheNine = ({ id }: MetricDefinition): boolean => /^A[1-9]$/.test(id);

export const nineOf = ({ definitions }: Results): MetricDefinition[] => definitions.filter(isOfTheNine);

export const withRole = ({ definitions }: Results, role: MetricDefinition["role"]): MetricDefinition[] =>
  definitions.filter((definition) => definition.role === role);

export const definitionById = ({ definitions }: Results, id: string | undefined): MetricDefinition | undefined =>
  definitions.find((definition) => definition.id === id);

/** Groups in order of first appearance. */
export function groupBy<Item>(items: Item[], keyOf: (item: Item) => unknown): Item[][] {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = JSON.stringify(keyOf(item));
    const group = groups.get(key) ?? [];
    group.push(item);
    groups.set(key, group);
  }
  return [...groups.values()];
}

/** Cuts a list into runs. An item starts a new one unless it `joins` the last. */
export function runsOf<Item>(items: Item[], joins: (run: Item[], item: Item, index: number) => boolean): Item[][] {
  const runs: Item[][] = [];
  for (const [index, item] of items.entries()) {
    const run = runs.at(-1);
    if (run && joins(run, item, index)) run.push(item);
    else runs.push([item]);
  }
  return runs;
}

export const distinct = <Item>(items: Item[]): Item[] => [...new Set(items)];

/** One list per data set and scheme, from the shortest code to the longest. */
export function sweeps(shown: Result[]): Result[][] {
  const groups = groupBy(shown, ({ dataset, scheme }) => [dataset, scheme]);
  return groups.map((sweep) => sweep.toSorted((a, b) => a.bits - b.bits));
}

export const datasetRecordOf = ({ datasets }: Results, result: Result): DatasetRecord =>
  datasets.filter(({ name }) => name === result.dataset)[0];

export const byDataset = ({ results }: Results): Result[][] => groupBy(results, ({ dataset }) => dataset);

type Choice = Pick<Result, "scheme" | "bits">;

export const isSameChoice = (a: Choice, b: Choice): boolean => a.scheme === b.scheme && a.bits === b.bits;

/** Results of one data set, from the one recommended down. Without a recommendation, each scheme's longest code first. */
export function ranked(results: Results, ofDataset: Result[]): Result[] {
  const { ranking = [] } = datasetRecordOf(results, ofDataset[0]).recommendation ?? {};
  const designed = ofDataset.filter(({ scheme }) => scheme === results.design?.scheme);
  const recommended = ranking.flatMap((choice) => ofDataset.filter((result) => isSameChoice(result, choice)));
  return distinct([...designed, ...recommended, ...sweeps(ofDataset).flatMap((sweep) => sweep.toReversed())]);
}

/** The scheme, whatever values --vary gave it. */
export const familyOf = ({ variedFrom, scheme }: Result): string => variedFrom ?? scheme;

/** Each scheme at its best size and setting, in the order that the schemes were given in. */
export const bestOfEach = (results: Results, ofDataset: Result[]): Result[] =>
  groupBy(ofDataset, familyOf).map((family) => ranked(results, family)[0]);

/** The same on every data set. */
export const bestResults = (results: Results): Result[] =>
  byDataset(results).flatMap((ofDataset) => bestOfEach(results, ofDataset));

/** Even the laxest threshold that it has rejects more than --max-frr. */
export const missesFrr = ({ advice }: Result): boolean => advice !== undefined && advice.frr > advice.maxFrr;

export const repeatsOf = (result: Result): number => result.threshold.repeats?.values.length ?? 1;

/** Table order, with all the guesses moved up behind the first. */
export function inReadingOrder(results: Results): MetricDefinition[] {
  const guesses = withRole(results, "guess");
  return distinct(results.definitions.flatMap((definition) => (definition === guesses[0] ? guesses : [definition])));
}

/** Without the unprotected system's metrics, which all schemes share. */
export const comparedMetrics = (results: Results): MetricDefinition[] =>
  inReadingOrder(results).filter(({ role }) => role !== "unprotected");

export const excludesZero = (interval: Estimate["interval"]): boolean =>
  interval !== undefined && (interval[0] > 0 || interval[1] < 0);
