/** What score files are read into. */

import { InputError } from "../core/errors.ts";
import { sum } from "../core/lists.ts";
import { counted } from "../core/wording.ts";
import { similarLabels } from "../data/datasets/checks.ts";
import type { Warning } from "../data/datasets/dataset.ts";
import { distinctCount, groupedBy, inNaturalOrder } from "../data/datasets/grouping.ts";
import type { Names } from "../data/tables/columns.ts";
import { eachTwoOf, type SubjectPairs, subjectsInNames } from "./subjects.ts";
import { indicesWhere, picked } from "./typed-lists.ts";

/** NaN stands for a comparison that failed. */
export type ScoreValues = Float64Array | Float32Array;

export interface LabelledScores {
  readonly genuine: ScoreValues;
  readonly impostor: ScoreValues;
  /** Whose the scores are, where the files tell. */
  readonly subjects?: { readonly genuine: SubjectPairs; readonly impostor: SubjectPairs };
  /** How the files were understood, in a line for the user to check. */
  readonly reading?: string;
  readonly warnings?: readonly Warning[];
  /** With the option `by`: the scores under each condition, which may lack one kind. */
  readonly conditions?: ReadonlyMap<string, LabelledScores>;
}

/** In place of genuine or impostor, for a third kind of attempt. */
export const NEITHER = 2;

/** Both kinds, in the file's order. */
export interface Comparisons {
  readonly scores: ScoreValues;
  /** 1 or 0 for each score, or NEITHER until such scores are left out. */
  readonly isGenuine: Uint8Array;
  readonly subjects?: SubjectPairs;
  /** How the files write the subjects, where equal subjects make a score genuine. */
  readonly spellings?: readonly string[];
  /** The columns of names beside the scores. */
  readonly names: readonly Names[];
  /** The column that the option `by` names. */
  readonly conditions?: Names;
  readonly reading: string;
}

/** Scores without labels, with the names beside them. */
export type NamedScores = Pick<Comparisons, "scores" | "names" | "conditions" | "reading">;

export const hasBothKinds = (isGenuine: Uint8Array): boolean => isGenuine.includes(0) && isGenuine.includes(1);

/** `omitted` says what the others are, for the reading. */
export function keepingOnly(all: Comparisons, keeps: (index: number) => boolean, omitted: string): Comparisons {
  return { ...selection(all, indicesWhere(all.scores.length, keeps)), reading: `${all.reading}; without ${omitted}` };
}

function selection(all: Comparisons, indices: ArrayLike<number>): Comparisons {
  const keptNames = (names: Names): Names => ({ ...names, codes: picked(names.codes, indices) });
  return {
    ...all,
    scores: picked(all.scores, indices),
    isGenuine: picked(all.isGenuine, indices),
    subjects: all.subjects && [picked(all.subjects[0], indices), picked(all.subjects[1], indices)],
    names: all.names.map(keptNames),
    conditions: all.conditions && keptNames(all.conditions),
  };
}

const MOST_CONDITIONS = 1000;

function splitByCondition(all: Comparisons, { field, values, codes }: Names): Map<string, LabelledScores> {
  const count = distinctCount(values);
  if (count > MOST_CONDITIONS) {
    const cause = `${field.title} has ${count} values, and the limit for --by is ${MOST_CONDITIONS}`;
    throw new InputError(`${cause}. Name a column of conditions.`);
  }
  const groups = groupedBy(codes.keys(), (i) => values[codes[i]]);
  const lines = inNaturalOrder(groups, ([value]) => value);
  const bare = { ...all, names: [], spellings: [], conditions: undefined };
  return new Map(lines.map(([value, indices]) => [value, splitByKind(selection(bare, indices))]));
}

export function splitByKind({ scores, isGenuine, subjects, spellings, reading }: Comparisons): LabelledScores {
  const [impostor, genuine] = [0, 1].map((kind) => indicesWhere(scores.length, (i) => isGenuine[i] === kind));
  const both = { genuine: picked(scores, genuine), impostor: picked(scores, impostor), reading };
  if (!subjects) return both;
  const subjectsAt = (lines: Int32Array): SubjectPairs => [picked(subjects[0], lines), picked(subjects[1], lines)];
  const message = similarLabels(new Set(spellings));
  const warnings = message ? [{ code: "similar-labels", message }] : [];
  return { ...both, subjects: { genuine: subjectsAt(genuine), impostor: subjectsAt(impostor) }, warnings };
}

/** A list of every pair compares each sample with itself. Such lines have one name twice, and all have one score. */
function withoutSelfComparisons(comparisons: Comparisons): Comparisons {
  const { scores, isGenuine, names } = comparisons;
  const texts = names.filter(({ field, codes }) => field.kind === "text" && codes.length === scores.length);
  for (const [a, b] of eachTwoOf(texts)) {
    const isSelf = (i: number): boolean => a.values[a.codes[i]] === b.values[b.codes[i]];
    const first = isGenuine.findIndex((genuine, i) => genuine === 1 && isSelf(i));
    const isLikeFirst = (i: number): boolean => Math.abs(scores[i] - scores[first]) < 1e-3;
    if (first < 0 || isGenuine.some((genuine, i) => isSelf(i) && !(genuine && isLikeFirst(i)))) continue;
    const count = isGenuine.filter((_, i) => isSelf(i)).length;
    // Names that agree on every genuine line are subjects.
    if (count > 1 && count < sum(isGenuine))
      return keepingOnly(comparisons, (i) => !isSelf(i), counted(count, "self-comparison"));
  }
  return comparisons;
}

export function scoresOfList(listed: Comparisons): LabelledScores {
  const { isGenuine } = listed;
  const others = isGenuine.includes(NEITHER) ? isGenuine.filter((kind) => kind === NEITHER).length : 0;
  const isEither = (i: number): boolean => isGenuine[i] !== NEITHER;
  const twoKinds = others ? keepingOnly(listed, isEither, `${counted(others, "score")} with other labels`) : listed;
  const attempts = withoutSelfComparisons(twoKinds);
  const all = { ...attempts, subjects: attempts.subjects ?? subjectsInNames(attempts.names, attempts.isGenuine) };
  return { ...splitByKind(all), conditions: all.conditions && splitByCondition(all, all.conditions) };
}
