/** Checks the text of a results.json that may have been edited, cut short or written by another version. */
import { InputError } from "../core/errors.ts";
import { asDamage, damaged } from "../core/problems.ts";
import { type Curves, type Results, resultsSchema } from "../study/results/results.ts";
import { pathOf } from "./labels.ts";
import { distinct, groupBy } from "./lookup.ts";

const FORMAT = "a results.json of btpeval";

function curvesProblem({ thresholds, accepted }: Curves): string | undefined {
  if (!(accepted.genuine?.attempts > 0 && accepted.impostor?.attempts > 0)) return "lacks genuine or impostor counts";
  const isAscending = thresholds.length > 0 && !thresholds.some((each, index) => each < thresholds[index - 1]);
  if (!isAscending) return "needs ascending thresholds";
  const isWhole = Object.values(accepted).every(({ counts }) => counts.length === thresholds.length);
  return isWhole ? undefined : "needs a count for each threshold";
}

/** The first fault that the schema cannot see. */
function problemOf({ datasets, results }: Results): string | undefined {
  const names = datasets.map(({ name }) => name);
  if (results.length === 0) return "it holds no results";
  if (distinct(names).length < names.length) return "two data sets have one name";
  if (groupBy(results, pathOf).length < results.length) return "two results have the same data set, scheme and size";
  for (const [index, { unprotected }] of datasets.entries()) {
    const problem = unprotected && curvesProblem(unprotected);
    if (problem) return `datasets.${index}.unprotected ${problem}`;
  }
  for (const [index, { dataset, curves }] of results.entries()) {
    if (!names.includes(dataset)) return `results.${index}.dataset is not among the datasets`;
    if (curvesProblem(curves)) return `results.${index}.curves ${curvesProblem(curves)}`;
  }
  return undefined;
}

export function parseResults(text: string): Results {
  let data: { schemaVersion?: unknown } | null;
  try {
    data = JSON.parse(text);
  } catch (error) {
    throw asDamage(FORMAT, error);
  }
  const version = data?.schemaVersion;
  if (typeof version === "number" && version > resultsSchema.shape.schemaVersion.value) {
    throw new InputError(`has schemaVersion ${version}, which this btpeval is too old to read. Update btpeval.`);
  }
  const [issue] = resultsSchema.safeParse(data).error?.issues ?? [];
  if (issue) throw damaged(FORMAT, `${issue.path.join(".") || "top level"}: ${issue.message}`);
  // The data itself rather than zod's copy, which would drop the fields that later versions add.
  const problem = problemOf(data as Results);
  if (problem) throw damaged(FORMAT, problem);
  return data as Results;
}
