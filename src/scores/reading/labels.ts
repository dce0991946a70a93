/** What tells genuine from impostor: a column of labels, or two columns of subjects. */

import { InputError } from "../../core/errors.ts";
import { range } from "../../core/lists.ts";
import { firstFew, quoted } from "../../core/problems.ts";
import { areEqual } from "../../data/datasets/grouping.ts";
import { plainName } from "../../data/datasets/names.ts";
import { labelOf } from "../../data/tables/cells.ts";
import { type Field, findColumns, handleOf, type Names, titlesOf, whichOf } from "../../data/tables/columns.ts";
import type { ListedValues, Listing } from "../../data/tables/listing.ts";
import {
  areLabels,
  hasLabelTitle,
  IMPOSTOR_WORDS,
  isNamed,
  meaningOf,
  SCORE,
  SUBJECT,
  TRUTH,
} from "../../data/tables/score-words.ts";
import { type Comparisons, hasBothKinds, NEITHER } from "../comparisons.ts";
import { agreementOf, eachTwoOf, type SubjectPairs, subjectsInNames, subjectsOf } from "../subjects.ts";
import { picked } from "../typed-lists.ts";
import type { ScoreOptions } from "./options.ts";

interface Labels {
  readonly isGenuine: Uint8Array;
  /** One column of labels, or two of subjects. */
  readonly from: readonly Names[];
  readonly subjects?: SubjectPairs;
}

const MOST_NAME_COLUMNS = 5;
const ATTACK_TYPE = /^probeattacktype$/;
/** bob writes claimed_id real_id test_label score, or the same with model_label second. */
const BOB_SUBJECTS: Record<number, string> = { 4: "1,2", 5: "1,3" };

/** The columns that could hold labels or names. */
export const nameFields = (fields: readonly Field[], scores?: Field): Field[] =>
  fields.filter((field) => field !== scores && field.kind !== "fraction" && !isNamed(field, SCORE));

/** Reads the labels, the `scores` if any, and the names beside them: all with `needsNames`, or else the likely ones. */
export function readLabelled(listing: Listing, options: ScoreOptions, scores?: Field, needsNames = false): Comparisons {
  const { fields } = listing;
  const open = nameFields(fields, scores);
  const given = findColumns(fields, options.labelColumn, "--label-column");
  if (given.length > 2)
    throw new InputError("--label-column names more than two columns. Give one, or two to compare.");
  const isTold = (options.genuineLabel ?? options.impostorLabel) !== undefined;
  const chosen = given.length ? given : titledLabels(open, isTold);
  const rest = open.filter((field) => !chosen.includes(field));
  const mayHelp = (field: Field, k: number): boolean =>
    k < MOST_NAME_COLUMNS || isNamed(field, SUBJECT) || (chosen.length === 0 && (isTold || areLabels(field.head)));
  const hints = rest.filter((field, k) => isNamed(field, ATTACK_TYPE) || (chosen.length < 2 && mayHelp(field, k)));
  const numbers = scores ? [scores] : [];
  const read = needsNames ? listing.read(numbers, [...chosen, ...rest]) : listing.read(numbers, chosen, hints);
  refuseAttacks(read);
  const isBobs = scores?.position === fields.length && fields.every(({ name }) => !name);
  const { isGenuine, from, subjects } = chosen.length
    ? labelsIn(read.names.slice(0, chosen.length), read, options)
    : labelsByContent(read, options, isBobs ? fields.length : 0);
  const [first, second] = from.map(({ field }) => field);
  const inOrder = fields.flatMap((field) => read.names.filter((each) => each.field === field));
  const names = inOrder.filter(({ field }) => second || field !== first);
  const reading = second ? `genuine where ${first.title} equals ${second.title}` : `labels in ${first.title}`;
  const spellings = subjects && from.flatMap(({ values }) => values);
  const comparisons = { scores: read.values, isGenuine, subjects, spellings, names, reading };
  if (!second && given.length === 0 && !isGenuine.includes(NEITHER) && mayBeDecisions(from[0], comparisons)) {
    throw new InputError(
      `${first.title} looks like what a system decided, which would show no errors. If it is the truth, give --label-column ${handleOf(first)}; if not, give the true labels with --labels FILE.`,
    );
  }
  return comparisons;
}

const isAmong = (label: string, given: string): boolean =>
  [given, ...given.split(",")].some((each) => labelOf(each).toLowerCase() === label.toLowerCase());

function holdsLabels(cells: Field["head"], { genuineLabel, impostorLabel }: ScoreOptions): boolean {
  const given = genuineLabel ?? impostorLabel;
  return given === undefined ? areLabels(cells) : cells.some((cell) => isAmong(labelOf(cell), given));
}

const placeOf = ({ field, codes }: Names, code: number, read: ListedValues): string =>
  `${read.placeOfRow(codes.indexOf(code))}, ${field.title}`;

/** In bob's files a spoof carries its victim's id, so it would count as genuine. */
function refuseAttacks(read: ListedValues): void {
  for (const names of read.names.filter(({ field }) => isNamed(field, ATTACK_TYPE))) {
    const attack = names.values.findIndex((text) => !/^(none|nan|)$/i.test(text));
    if (attack < 0) continue;
    throw new InputError(
      `${placeOf(names, attack, read)} marks a presentation attack, which is neither genuine nor an impostor's. Remove such rows.`,
    );
  }
}

/** The label columns that titles settle, if any. */
function titledLabels(open: readonly Field[], isTold: boolean): Field[] {
  const titled = open.filter(hasLabelTitle);
  const fitting = titled.filter(({ head }) => isTold || areLabels(head));
  const subjects = open.filter((field) => isNamed(field, SUBJECT));
  // Labels come first even with a third kind among them, such as spoofs, which equal subjects would pass as genuine.
  const hasLabels = fitting.length > 0 || titled.some(({ head }) => head.some((cell) => areLabels([cell])));
  if (!hasLabels && !isTold && subjects.length === 2) return subjects;
  const found = fitting.length ? fitting : titled;
  if (found.length <= 1) return found;
  throw whichOf("true labels", found, "--label-column");
}

function labelsIn(from: readonly Names[], read: ListedValues, options: ScoreOptions): Labels {
  const titles = titlesOf(from.map(({ field }) => field));
  if (from.some(({ codes }) => codes.length !== from[0].codes.length))
    throw new InputError(`${titles} differ in length. Give both subjects of each score.`);
  const gappy = from.find(({ values }) => values.includes(""));
  if (gappy)
    throw new InputError(`${placeOf(gappy, gappy.values.indexOf(""), read)} is empty. Fill it in or remove that row.`);
  const labels = from.length === 2 ? equalityOf(from) : { from, isGenuine: meaningsOf(from[0], read, options) };
  if (hasBothKinds(labels.isGenuine)) return labels;
  const lacking = labels.isGenuine.includes(1) ? "impostor" : "genuine";
  throw new InputError(
    `${titles} marks no score as ${lacking}. Check --label-column, --genuine-label and --impostor-label.`,
  );
}

function equalityOf(from: readonly Names[]): Labels {
  const subjects = subjectsOf(from[0], from[1]);
  return { isGenuine: agreementOf(subjects), from, subjects };
}

function meaningsOf(names: Names, read: ListedValues, { genuineLabel, impostorLabel }: ScoreOptions): Uint8Array {
  const { field, values } = names;
  const usualMeaning = (label: string): boolean | undefined => meaningOf(label, isNamed(field, IMPOSTOR_WORDS));
  const isGenuineLabel = (label: string): boolean | undefined =>
    genuineLabel === undefined ? usualMeaning(label) : isAmong(label, genuineLabel);
  const firstOfKind = new Map<boolean | undefined, string>();
  const meanings = values.map((label, code) => {
    const meaning = isGenuineLabel(label);
    if (impostorLabel !== undefined) {
      if (isAmong(label, impostorLabel)) return 0;
      // Of two labels the other is genuine, as 0 is where 1 marks impostors. But "nontarget" never is.
      const isOther = genuineLabel === undefined && values.length === 2 && !isNamed({ name: label }, IMPOSTOR_WORDS);
      return meaning || isOther ? 1 : NEITHER;
    }
    // A third label is a typing error, or another kind of attempt such as a spoof.
    const rival = firstOfKind.get(meaning) ?? label;
    firstOfKind.set(meaning, rival);
    if (meaning !== undefined && plainName(rival) === plainName(label)) return Number(meaning);
    const impostors = values.find((value) => usualMeaning(value) === false) ?? rival;
    const cause =
      meaning === undefined ? "which is not known as genuine or impostor" : `where earlier rows have ${quoted(rival)}`;
    const hasThird = values.length > 2 && values.some(isGenuineLabel);
    const flag = hasThird ? `--impostor-label ${quoted(impostors)} to leave out other kinds` : "--genuine-label";
    throw new InputError(`${placeOf(names, code, read)} is ${quoted(label)}, ${cause}. Correct it, or give ${flag}.`);
  });
  return picked(Uint8Array.from(meanings), names.codes);
}

/** Without titles, a column of known labels or bob's layout is read, and only if nothing else gives other labels. */
function labelsByContent(read: ListedValues, options: ScoreOptions, bobWidth: number): Labels {
  const { names } = read;
  const handles = (from: readonly Names[]): string => from.map(({ field }) => handleOf(field)).join();
  const agreeing = (pairs: Names[][]): Labels[] =>
    pairs.map(equalityOf).filter(({ isGenuine }) => hasBothKinds(isGenuine));
  const pairs = eachTwoOf(names).filter(([a, b]) => a.codes.length === b.codes.length);
  const bob = agreeing(pairs.filter((pair) => handles(pair) === BOB_SUBJECTS[bobWidth]));
  const holding = names.filter(({ values }) => values.length > 1 && holdsLabels(values, options));
  const undecided = holding.filter(({ field }) => !isNamed(field, DECISION_TITLE));
  const marking = undecided.length ? undecided : holding;
  const decided = (labels: Labels): number =>
    Number(mayBeDecisions(labels.from[0], { ...labels, scores: read.values, names }));
  const marked = marking.map((each) => labelsIn([each], read, options)).sort((a, b) => decided(a) - decided(b));
  // In bob's layout, 0 and 1 could number the probes.
  const rivalsLabels = ({ from, isGenuine }: Labels): boolean =>
    marking[0].field.kind === "whole" &&
    from.every(({ field }) => field.kind === "text") &&
    isGenuine.some((same, i) => same > marked[0].isGenuine[i]);
  const others = pairs.filter((pair) => handles(pair) !== BOB_SUBJECTS[bobWidth]);
  const readings = marked.length ? [...marked, ...bob.filter(rivalsLabels)] : [...bob, ...agreeing(others)];
  const agree = readings.every(({ isGenuine }) => areEqual(isGenuine, readings[0].isGenuine));
  if (agree && marked.length + bob.length > 0) return readings[0];
  // Labels with a slip among them: reading them names the line.
  const nearly = names.filter(({ field, values }) => areLabels(field.head.slice(0, 2)) && values.length > 2);
  if (readings.length === 0 && nearly.length === 1) return labelsIn(nearly, read, options);
  const choices = readings.map(({ from, isGenuine }) => {
    const [impostor, genuine] = [0, 1].map((kind) => isGenuine.filter((each) => each === kind).length);
    return `--label-column ${handles(from)} (${genuine} genuine, ${impostor} impostor)`;
  });
  const named = choices.length
    ? `Give ${firstFew(choices, 3)}, where two columns are genuine if they are equal`
    : "Give --label-column and --genuine-label";
  throw new InputError(
    `has no column that tells genuine from impostor beyond doubt. ${named}; or a list of trials with --labels; or two files with --genuine and --impostor.`,
  );
}

type Listed = Pick<Comparisons, "scores" | "isGenuine" | "names">;

const DECISION_TITLE = /decision|^pred|predict|accept|result|ypred|verified/;
/** No system calls its own decisions so. */
const TRUTH_WORD = /genuine|impost|target|mated/i;
const FEWEST_TELLING_SCORES = 20;
const NEIGHBOURS = 5;
/** In an unbroken run of scores, one step in 286 is this many times the widest of the ten around it. */
const CLEAR_GAP = 3;

/** A system's own decisions, taken for the truth, would show that it makes no errors. */
function mayBeDecisions({ field, values }: Names, comparisons: Listed): boolean {
  // NIST's submissions write the decision beside the score, as t or f.
  const isNists = comparisons.scores.length > 0 && !field.name && values.every((value) => /^[tf]$/.test(value));
  if (isNists || isNamed(field, DECISION_TITLE)) return true;
  if (isNamed(field, TRUTH, TRUTH_WORD) || values.some((value) => TRUTH_WORD.test(value))) return false;
  return cutsOneRun(comparisons) && !subjectsInNames(comparisons.names, comparisons.isGenuine);
}

/** Whether a threshold gives every label, and lies where the scores show no gap. */
function cutsOneRun({ scores, isGenuine }: Listed): boolean {
  const least = [Infinity, Infinity];
  const most = [-Infinity, -Infinity];
  for (let i = 0; i < scores.length; i++) {
    if (scores[i] < least[isGenuine[i]]) least[isGenuine[i]] = scores[i];
    if (scores[i] > most[isGenuine[i]]) most[isGenuine[i]] = scores[i];
  }
  const gap = Math.max(least[1] - most[0], least[0] - most[1]);
  if (gap < 0 || scores.length < FEWEST_TELLING_SCORES) return false;
  const sorted = scores.toSorted().filter((score, k, all) => score !== all[k - 1]);
  const cut = sorted.indexOf(Math.min(most[0], most[1]));
  const steps = range(cut - NEIGHBOURS, cut + NEIGHBOURS + 1).filter((k) => k !== cut);
  return gap <= CLEAR_GAP * Math.max(...steps.map((k) => sorted[k + 1] - sorted[k] || 0));
}
