import { InputError } from "../core/errors.ts";
import { firstNotFinite } from "../core/finite.ts";
import { inFile } from "../core/problems.ts";
import { plainName } from "../data/datasets/names.ts";
import { type Contents, loadContents } from "../data/loading/load-contents.ts";
import { type Field, findColumns } from "../data/tables/columns.ts";
import { type Listing, listingOfLabels } from "../data/tables/listing.ts";
import { type Comparisons, type LabelledScores, type ScoreValues, scoresOfList, splitByKind } from "./comparisons.ts";
import { nameFields, readLabelled } from "./reading/labels.ts";
import { matrixComparisons } from "./reading/matrix.ts";
import { MATRIX_KINDS, type ScoreOptions } from "./reading/options.ts";
import { conditionsIn, listingOfScores, scoreFieldOf } from "./reading/score-column.ts";
import { matchTrials, requireOneEach } from "./reading/trials.ts";
import { bothKinds, kindsInColumns, kindsInSheets, namedScoresOf } from "./reading/two-kinds.ts";

export type { LabelledScores, ScoreOptions };

function readFile<Value>(path: string, read: (contents: Contents) => Value | Promise<Value>): Promise<Value> {
  return inFile(path, async () => read(await loadContents(path)));
}

function refuseInfinite(scores: ScoreValues, noun: string): ScoreValues {
  const bad = firstNotFinite(scores) < 0 ? -1 : scores.findIndex((score) => Math.abs(score) === Infinity);
  if (bad < 0) return scores;
  throw new InputError(
    `${noun} ${bad + 1} is ${scores[bad]}. Replace it with a finite number, or NaN if the comparison failed.`,
  );
}

/** Scores of one kind, at least one, in file order. NaN stands for a comparison that failed. */
export function loadScores(path: string, options: ScoreOptions = {}): Promise<ScoreValues> {
  return readFile(path, (contents) => refuseInfinite(namedScoresOf(contents, options).scores, "score"));
}

/** A file of genuine scores and a file of impostor scores. An array's infinities are left for `analyseScores` to refuse. */
export async function loadScoreFiles(
  genuine: string,
  impostor: string,
  options: ScoreOptions = {},
): Promise<LabelledScores> {
  const read = (path: string) => readFile(path, (contents) => namedScoresOf(contents, options));
  return bothKinds(await read(genuine), await read(impostor));
}

/** Both kinds from one file: labelled in it or in `options.labels`, a column or array of each kind, or a matrix. */
export async function loadLabelledScores(path: string, options: ScoreOptions = {}): Promise<LabelledScores> {
  const labels = [options.labels ?? []].flat();
  if (labels.length > 2) throw new InputError("Give --labels once, or twice for a matrix's rows and columns.");
  if (options.matrix !== undefined && !MATRIX_KINDS.includes(options.matrix))
    throw new InputError(`The matrix option must be one of ${MATRIX_KINDS.join(", ")}.`);
  return readFile(path, async (contents) => {
    const scores = await labelledScoresOf(contents, options, labels);
    if (options.by !== undefined && !scores.conditions)
      throw new InputError("has no row for each comparison, and so no column of conditions. Leave out --by.");
    refuseInfinite(scores.genuine, "genuine score");
    refuseInfinite(scores.impostor, "impostor score");
    return scores;
  });
}

async function labelledScoresOf(contents: Contents, options: ScoreOptions, lists: string[]): Promise<LabelledScores> {
  const isUnlabelled = (options.labelColumn ?? options.impostorLabel) === undefined && lists.length === 0;
  const inSheets = isUnlabelled && kindsInSheets(contents, options);
  if (inSheets) return inSheets;
  const listing = listingOfScores(contents, options);
  const inMatrix = await matrixComparisons(contents, listing, options, lists);
  if (inMatrix) return splitByKind(inMatrix);
  if (lists.length) return scoresOfList(await trialComparisons(listing, options, lists[0]));
  return (isUnlabelled && kindsInColumns(listing, options)) || scoresOfList(labelledComparisons(listing, options));
}

function labelledComparisons(listing: Listing, options: ScoreOptions): Comparisons {
  const given = findColumns(listing.fields, options.labelColumn, "--label-column");
  const others = listing.fields.filter((field) => !given.includes(field));
  const column = scoreFieldOf(others, options.scoreColumn, given.length === 0);
  const labelled = readLabelled(listing, options, column);
  requireOneEach(labelled.scores, labelled.isGenuine);
  const conditions = conditionsIn(listing, options, labelled.scores.length);
  return { ...labelled, conditions, reading: `scores in ${column.title}; ${labelled.reading}` };
}

async function trialComparisons(listing: Listing, options: ScoreOptions, path: string): Promise<Comparisons> {
  const { fields, read } = listing;
  const column = scoreFieldOf(fields, options.scoreColumn);
  const mayNamePairs = ({ position, kind }: Field): boolean => position !== undefined || kind === "text";
  const pairs = options.byPosition ? [] : nameFields(fields, column).filter(mayNamePairs);
  const { values, names } = read([column], pairs);
  // --by means a column of the list, unless the scores have one of that name.
  const isOwn = fields.some(({ name }) => name && plainName(name) === plainName(String(options.by)));
  const own = isOwn ? conditionsIn(listing, options, values.length) : undefined;
  const trials = await readFile(path, (contents) => {
    const list = listingOfLabels(contents);
    const labelled = readLabelled(list, options, undefined, pairs.length > 0);
    return { ...labelled, conditions: own ?? conditionsIn(list, options, labelled.isGenuine.length) };
  });
  return matchTrials({ scores: values, names, conditions: own, reading: column.title }, trials);
}
