/** A table for people to read, before it becomes terminal text, Markdown, LaTeX or HTML. */
import type { Estimate } from "../../evaluation/results.ts";
import { differsInGap, distinct } from "../study.ts";
import { formatInterval, formatNumber, sentence } from "../text.ts";

export interface Cell {
  text: string;
  /** Small print, for the formats that have room for it. */
  interval?: string;
  footnotes?: string[];
}

export interface Row {
  /** A heading spans the table; a detail row belongs to the main row above it. */
  kind: "heading" | "main" | "detail";
  label: string;
  cells: Cell[];
}

export interface Table {
  /** The parts of its file name. */
  name: string[];
  title: string;
  /** The first is over the rows' labels. */
  columns: string[];
  rows: Row[];
  notes: string[];
}

export const BLANK: Cell = { text: "" };

export const heading = (label: string): Row => ({ kind: "heading", label, cells: [] });

export function numberCell(value: number | undefined, interval?: [number, number]): Cell {
  return value === undefined ? BLANK : { text: formatNumber(value), interval: interval && formatInterval(interval) };
}

export function valueCell(estimate: Estimate | undefined): Cell {
  if (!estimate) return BLANK;
  const { value, interval, reason, attacker } = estimate;
  const footnotes = [reason, attacker && `Strongest attacker: ${attacker}`].flatMap((note) =>
    note ? sentence(note) : [],
  );
  return { ...(value === null ? { text: "n/a" } : numberCell(value, interval)), footnotes };
}

export const gapCell = (estimate: Estimate | undefined): Cell =>
  estimate && differsInGap(estimate) ? numberCell(estimate.worstInGap, estimate.worstInGapInterval) : BLANK;

/** No row at all when it has nothing to say. */
export const rowIfAny = (kind: Row["kind"], label: string, cells: Cell[]): Row[] =>
  cells.some(({ text }) => text !== "") ? [{ kind, label, cells }] : [];

const letter = (index: number): string =>
  (index >= 26 ? letter(Math.floor(index / 26) - 1) : "") + String.fromCharCode(97 + (index % 26));

/** Letters a table's footnotes in reading order. */
export function footnotesOf(table: Table): { marksOf: (cell: Cell) => string; list: [mark: string, text: string][] } {
  const texts = distinct(table.rows.flatMap((row) => row.cells.flatMap((cell) => cell.footnotes ?? [])));
  return {
    marksOf: (cell: Cell): string => (cell.footnotes ?? []).map((text) => letter(texts.indexOf(text))).join(","),
    list: texts.map((text, index) => [letter(index), text]),
  };
}
