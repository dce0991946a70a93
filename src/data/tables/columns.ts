// Columns, and how users name them.

import { InputError } from "../../core/errors.ts";
import { firstFew, quoted } from "../../core/problems.ts";
import { plainName, type Role } from "../datasets/names.ts";
import { type Cell, isFraction, isNumeric } from "./cells.ts";
import type { Row } from "./table.ts";

/** How a table's column, a matrix's column or an array is known. */
export interface Heading {
  /** For messages: `column "rep"`, `column 2`, `array "y"`. */
  readonly title: string;
  readonly name?: string;
  /** From 1. An array beside the matrix has none. */
  readonly position?: number;
}

/** A column before it is read, as its title and its first rows show it. */
export interface Field extends Heading {
  /** Its first cells that are not empty. */
  readonly head: readonly Cell[];
  readonly kind: "text" | "whole" | "fraction";
}

export function fieldOf(heading: Heading, cells: readonly Cell[]): Field {
  const head = cells.filter((cell) => cell !== "");
  if (head.filter(isNumeric).length * 2 < Math.max(1, head.length)) return { ...heading, head, kind: "text" };
  return { ...heading, head, kind: head.some(isFraction) ? "fraction" : "whole" };
}

export function fieldsOf(names: readonly (string | undefined)[], head: readonly Row[]): Field[] {
  return names.map((name, j) => {
    const title = titleOf(j + 1, isNumeric(name ?? "") ? undefined : name);
    const cells = head.map((row) => row.cells[j] ?? "");
    return fieldOf({ title, name, position: j + 1 }, cells);
  });
}

/** A column read as text. Row i holds `values[codes[i]]`. */
export interface Names {
  readonly field: Field;
  readonly values: readonly string[];
  readonly codes: Int32Array;
}

export const textsOf = ({ values, codes }: Names): string[] => Array.from(codes, (code) => values[code]);

/** A column of a data set. */
export interface Column extends Heading {
  readonly role?: Role;
  /** How many of the matrix's columns it fills: 0 for text, more than 1 for a vector in each cell. */
  readonly width: number;
  /** Why a column of numbers is no feature, where its role does not say. */
  readonly reason?: string;
  /** Its values as names. Kept for text, and for whole numbers near either edge, which may be labels or counters. */
  readonly texts?: readonly string[];
}

export type TextColumn = Column & { readonly texts: readonly string[] };

export const hasTexts = (column: Column): column is TextColumn => column.texts !== undefined;

export const withRoles = (columns: readonly TextColumn[], ...roles: (Role | undefined)[]): TextColumn[] =>
  roles.flatMap((wanted) => columns.filter(({ role }) => role === wanted));

/** Labels, sample numbers and row numbers sit within this many columns of either end. */
const EDGE = 3;

export const isNearEdge = (index: number, count: number): boolean => index < EDGE || index >= count - EDGE;

export const titleOf = (position: number, name?: string): string => `column ${name ? quoted(name) : position}`;

export const titlesOf = (columns: readonly Heading[]): string => firstFew(columns.map(({ title }) => title));

export type Named = Omit<Heading, "title">;
type Wanted = string | number;

/** What to type after a flag to mean this column. A shell would act on most signs, even between quotes. */
export function handleOf({ name = "", position }: Named): string {
  if (/^[\p{L}\p{N}_][\p{L}\p{N}_./-]*$/u.test(name)) return name;
  return position ? String(position) : quoted(name);
}

/** The question that is asked wherever several columns, arrays or sheets could be `what`. */
export function whichOf(what: string, candidates: readonly Heading[], flag: string, otherwise = ""): InputError {
  const [first, second, third] = candidates;
  const choices = third ? `any of ${titlesOf(candidates)}` : `${first.title} or ${second.title}`;
  return new InputError(`the ${what} could be in ${choices}. Choose, as in ${flag} ${handleOf(first)}${otherwise}.`);
}

/** A name as it is wins over one that differs in letter case or punctuation. */
export const itemNamed = <Item extends Named>(items: readonly Item[], wanted: string): Item | undefined =>
  items.find(({ name }) => name === wanted) ??
  items.find(({ name }) => name && plainName(wanted) && plainName(name) === plainName(wanted));

/** By its name, its position from 1, or "last". */
export function findColumn<T extends Named>(columns: readonly T[], wanted: Wanted, flag: string): T {
  const text = String(wanted).trim();
  const byPosition = text === "last" ? columns.at(-1) : columns.find(({ position }) => String(position) === text);
  const found = typeof wanted === "number" ? byPosition : (itemNamed(columns, text) ?? byPosition);
  if (found) return found;
  const names = columns.flatMap(({ name }) => (name ? [quoted(name)] : []));
  const choices = names.length
    ? `one of ${firstFew(names, 8)}, or a position`
    : `a position from 1 to ${columns.length}`;
  throw new InputError(`has no column ${quoted(text)} for ${flag}. Give ${choices}.`);
}

/** One column, or several with commas between them, such as "person,finger". */
export function findColumns<T extends Named>(columns: readonly T[], wanted: Wanted | undefined, flag: string): T[] {
  if (wanted === undefined) return [];
  const isOne = typeof wanted === "number" || columns.some(({ name }) => name === wanted);
  return (isOne ? [wanted] : wanted.split(",")).map((each) => findColumn(columns, each, flag));
}
