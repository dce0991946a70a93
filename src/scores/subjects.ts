/** The subjects behind the two names of each comparison. */

import { spreadOver } from "../core/lists.ts";
import { areEqual } from "../data/datasets/grouping.ts";
import type { Names } from "../data/tables/columns.ts";
import { picked } from "./typed-lists.ts";

/** For each score, the subjects on its two sides, numbered from 0. */
export type SubjectPairs = readonly [first: Int32Array, second: Int32Array];

type Side = Pick<Names, "values" | "codes">;
type SubjectRule = (name: string) => string;

const PART = String.raw`[^-_/\\]*`;
const BREAK = String.raw`[-_/\\]`;
const MOST_LEADING_PARTS = 10;

const keeping = (pattern: string): SubjectRule => {
  const start = new RegExp(pattern);
  return (name) => start.exec(name)?.[0] ?? name;
};

/** The first parts of a name, as in id10270/x6u/001.wav, or all but the last, as in Ann_Lee_0001.jpg, or all of it. */
const RULES: readonly SubjectRule[] = [
  ...Array.from({ length: MOST_LEADING_PARTS }, (_, k) => keeping(`^${PART}(?:${BREAK}${PART}){${k}}`)),
  keeping(String.raw`^.*(?=[/\\])`),
  keeping(`^.*(?=${BREAK})`),
  (name) => name,
];

export const eachTwoOf = <Item>(items: readonly Item[]): [Item, Item][] =>
  items.flatMap((first, k) => items.slice(k + 1).map((second): [Item, Item] => [first, second]));

/** Numbered in the order of their names, so that the order of the lines does not matter. */
export function subjectsOf(first: Side, second: Side, rule: SubjectRule = (name) => name): SubjectPairs {
  const subjects = [first, second].map(({ values }) => values.map(rule));
  const numbers = new Map([...new Set(subjects.flat())].sort().map((subject, k) => [subject, k]));
  const [a, b] = subjects.map((side) => Int32Array.from(side, (subject) => numbers.get(subject) ?? 0));
  return [picked(a, first.codes), picked(b, second.codes)];
}

/** 1 where the two subjects are one. */
export function agreementOf([first, second]: SubjectPairs): Uint8Array {
  const same = new Uint8Array(first.length);
  for (let i = 0; i < same.length; i++) same[i] = first[i] === second[i] ? 1 : 0;
  return same;
}

/** The subjects that two of the columns name. A reading of the names counts only if it gives every label again. */
export function subjectsInNames(columns: readonly Side[], isGenuine: Uint8Array): SubjectPairs | undefined {
  const fitting = columns.filter(({ codes }) => codes.length === isGenuine.length);
  const firstOfKind = [isGenuine.indexOf(0), isGenuine.indexOf(1)];
  const sample = [...firstOfKind, ...spreadOver(isGenuine.length, 200)];
  for (const [a, b] of eachTwoOf(fitting)) {
    for (const rule of RULES) {
      const explains = (i: number): boolean =>
        Number(rule(a.values[a.codes[i]]) === rule(b.values[b.codes[i]])) === isGenuine[i];
      if (!sample.every(explains)) continue;
      const subjects = subjectsOf(a, b, rule);
      // With one subject in every genuine line, the columns may only share a blank such as "-".
      const varies = subjects[0].some((subject, i) => isGenuine[i] && subject !== subjects[0][firstOfKind[1]]);
      if (varies && areEqual(agreementOf(subjects), isGenuine)) return subjects;
    }
  }
  return undefined;
}
