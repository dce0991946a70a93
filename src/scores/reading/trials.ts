/** Finds the score of each trial in a list, as for Kaldi, VoxCeleb and IJB. */

import { InputError } from "../../core/errors.ts";
import { quoted } from "../../core/problems.ts";
import { counted } from "../../core/wording.ts";
import { areEqual, firstOfEach } from "../../data/datasets/grouping.ts";
import { plainName } from "../../data/datasets/names.ts";
import type { Names } from "../../data/tables/columns.ts";
import { areLabels } from "../../data/tables/score-words.ts";
import type { Comparisons, NamedScores, ScoreValues } from "../comparisons.ts";
import { subjectsOf } from "../subjects.ts";
import { concatenated, countDifferent, indicesWhere, picked } from "../typed-lists.ts";
import { countsRows } from "./score-column.ts";

/** A column of the scores' file, and the column of the list that names the same things. */
type Link = readonly [scored: Names, listed: Names];

/** Kaldi writes id10270/x6u/001.wav as id10270-x6u-001. */
const looseName = (name: string): string => name.replace(/\.[a-z]\w{1,3}$/i, "").replace(/[_/\\]/g, "-");

function shareNames(a: Names, b: Names): boolean {
  const known = new Set(b.values.map(looseName));
  return a.values.some((name) => known.has(looseName(name)));
}

/** Without row numbers, and without a column of labels or decisions. */
const pairColumns = (columns: readonly Names[]): Names[] =>
  columns.filter(
    ({ field, values }) => columns.length === 2 || !(countsRows(field) || (values.length <= 2 && areLabels(values))),
  );

/** By title where both files have titles; else in order, among the columns that share names with the other file. */
function linksBetween(scored: readonly Names[], listed: readonly Names[]): Link[] {
  const titleOf = ({ field }: Names): string => plainName(field.name ?? "");
  const byTitle = scored.flatMap((a) =>
    listed.filter((b) => titleOf(a) && titleOf(a) === titleOf(b)).map((b): Link => [a, b]),
  );
  if (byTitle.length === Math.min(scored.length, listed.length)) return byTitle;
  if (scored.length === listed.length) return scored.map((a, k) => [a, listed[k]]);
  const ours = scored.filter((a) => listed.some((b) => shareNames(a, b)));
  const theirs = listed.filter((b) => scored.some((a) => shareNames(a, b)));
  return ours.length === theirs.length ? ours.map((a, k) => [a, theirs[k]]) : [];
}

export function requireOneEach(scores: ScoreValues, { length }: Uint8Array): void {
  if (scores.length === length) return;
  throw new InputError(
    `has ${counted(scores.length, "score")} but ${counted(length, "label")}. Give one for each score.`,
  );
}

/** The list's trials with their scores: by pair if both files name the pairs, else by position. */
export function matchTrials(scored: NamedScores, list: Comparisons): Comparisons {
  const { scores, conditions = list.conditions } = scored;
  const reading = `scores in ${scored.reading}; ${list.reading} of the list, matched by`;
  const [ours, theirs] = [scored.names, list.names].map(pairColumns);
  if (ours.length === 0 || theirs.length === 0) {
    requireOneEach(scores, list.isGenuine);
    return { ...list, scores, conditions, reading: `${reading} position` };
  }
  const lines = linesOfTrials(scores, linksBetween(ours, theirs), list.isGenuine.length);
  if (!lines) return { ...list, scores, conditions, reading: `${reading} pair` };
  const unused = scores.length - countDifferent(lines);
  const leftOut = unused > 0 ? `, leaving out ${counted(unused, "score")} that it lacks or that repeat` : "";
  const own = scored.conditions && { ...scored.conditions, codes: picked(scored.conditions.codes, lines) };
  return {
    ...list,
    scores: picked(scores, lines),
    conditions: own ?? conditions,
    reading: `${reading} pair${leftOut}`,
  };
}

/** For each trial, the line of its score. Undefined where the two files are in one order. */
function linesOfTrials(scores: ScoreValues, links: readonly Link[], trials: number): Int32Array | undefined {
  const byPosition = scores.length === trials ? ", or give --by-position if the files are in one order" : "";
  if (links.length === 0)
    throw new InputError(`does not name its pairs as the list of trials does. Use the same names${byPosition}.`);
  const pairAt = (file: 0 | 1, line: number): string =>
    quoted(links.map((link) => link[file].values[link[file].codes[line]]).join(" "));
  const isLoose = links.some(([a, b]) => !b.values.includes(a.values[0]) && !a.values.includes(b.values[0]));
  const numbered = links.map(([a, b]) => subjectsOf(a, b, isLoose ? looseName : undefined));
  if (numbered.every(([a, b]) => areEqual(a, b))) return undefined;

  // With the trials listed after the scores, the first line that has a trial's names holds its score.
  const keys = numbered.map(([a, b]) => concatenated(Int32Array, a, b));
  const hashes = keys.reduce((before, key) => before.map((hash, i) => Math.imul(hash, 0x85ebca6b) + key[i]));
  const firsts = firstOfEach(hashes, (line, other) => keys.every((key) => key[line] === key[other]));
  const again = scores.findIndex((score, line) => !Object.is(score, scores[firsts[line]]));
  if (again >= 0) {
    const both = `${scores[firsts[again]]} and ${scores[again]}`;
    throw new InputError(`gives ${pairAt(0, again)} two scores, ${both}. Remove one${byPosition}.`);
  }
  const lines = firsts.subarray(scores.length);
  const missing = indicesWhere(trials, (trial) => lines[trial] >= scores.length);
  if (missing.length === 0) return lines;
  throw new InputError(
    `has no score for ${missing.length} of the ${trials} trials, such as ${pairAt(1, missing[0])}. Add them, with nan where a comparison failed${byPosition}.`,
  );
}
