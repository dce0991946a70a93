/** A table for people to read, before it becomes terminal text, Markdown, LaTeX or HTML. */
import type { Result, Verdict } from "../../study/results/results.ts";
import type { Spelling } from "../../study/results/spelling.ts";
import { distinct } from "../lookup.ts";
import { formatInterval } from "../text.ts";

/** A row or a cell of the page, as it is when that result is chosen. */
export interface Link {
  result: Result;
  anchor: string;
}

export interface TableCell {
  text: string;
  /** Small print, for the formats that have room for it. */
  interval?: string;
  /** What a verdict rests on, printed after it. */
  evidence?: string;
  footnotes?: string[];
  /** Their letters, which `printed` gives out. */
  marks?: string;
  /** Words rather than numbers: it may wrap. */
  isProse?: boolean;
  /** A rate that the page also draws as a bar. */
  share?: number;
  /** The page draws the text as a badge of this level. */
  level?: Verdict["level"];
  link?: Link;
  anchor?: string;
  /** What `text` spells, for a format that sets numbers in its own way. */
  number?: { value: number; spell: Spelling };
  /** The best of its column. */
  isBest?: boolean;
}

export interface TableRow {
  /** A heading spans the table; a detail row belongs to the main row above it. */
  kind: "heading" | "main" | "detail";
  label: string;
  cells: TableCell[];
  /** For the page. */
  explanation?: string;
  isChosen?: boolean;
  anchor?: string;
}

export interface Table {
  /** The parts of its file name. */
  name: string[];
  title: string;
  /** The first is over the rows' labels. */
  columns: string[];
  /** For each column, a heading that it shares with its neighbours, or "". */
  groups?: string[];
  rows: TableRow[];
  notes: string[];
}

export const BLANK: TableCell = { text: "" };

export const proseCell = (text: string): TableCell => ({ text, isProse: true });

export const levelCell = (level: Verdict["level"]): TableCell => ({ text: level, level });

export function numberCell(value: number | undefined, spell: Spelling, interval?: [number, number]): TableCell {
  if (value === undefined) return BLANK;
  return { text: spell(value), interval: interval && formatInterval(interval, spell), number: { value, spell } };
}

export const cellText = ({ text, evidence }: TableCell): string => (evidence ? `${text}: ${evidence}` : text);

export function withoutBlankColumns(table: Table): Table {
  const isUsed = (_: unknown, column: number): boolean => table.rows.some(({ cells }) => cells[column]?.text);
  const [corner, ...columns] = table.columns;
  const groups = table.groups && ["", ...table.groups.slice(1).filter(isUsed)];
  const rows = table.rows.map((row) => ({ ...row, cells: row.cells.filter(isUsed) }));
  return { ...table, columns: [corner, ...columns.filter(isUsed)], groups, rows };
}

const mapCells = (rows: TableRow[], change: (cell: TableCell) => TableCell): TableRow[] =>
  rows.map((row) => ({ ...row, cells: row.cells.map(change) }));

export function without(part: "interval" | "evidence", table: Table): Table {
  return { ...table, rows: mapCells(table.rows, (cell) => ({ ...cell, [part]: undefined })) };
}

/** A table without rows is shown nowhere. */
export const hasRows = (table: Table | undefined): table is Table => table !== undefined && table.rows.length > 0;

export const hasIntervals = ({ rows }: Table): boolean => rows.some(({ cells }) => cells.some((cell) => cell.interval));

/** What every format needs beside the table itself. */
export interface PrintedTable extends Table {
  /** Each column's name after its group's, for the formats whose headings cannot span. */
  fullColumns: string[];
  /** The headings over the columns, each with the position of its first column and their number. */
  spans: { title: string; first: number; count: number }[];
  /** In reading order. */
  footnotes: [mark: string, text: string][];
}

const INTERVAL_NOTE = "Brackets are 95% intervals from resampling subjects.";

const letter = (index: number): string =>
  (index >= 26 ? letter(Math.floor(index / 26) - 1) : "") + String.fromCharCode(97 + (index % 26));

export function printed(table: Table): PrintedTable {
  const { columns, groups = [], rows, notes } = table;
  const texts = distinct(rows.flatMap((row) => row.cells.flatMap((cell) => cell.footnotes ?? [])));
  const markOf = (text: string): string => letter(texts.indexOf(text));
  const firsts = [...groups.keys()].filter((column) => groups[column] !== groups[column - 1]);
  return {
    ...table,
    rows: mapCells(rows, (cell) => ({ ...cell, marks: cell.footnotes?.map(markOf).join(",") })),
    notes: hasIntervals(table) ? [...notes, INTERVAL_NOTE] : notes,
    fullColumns: columns.map((column, index) => (groups[index] ? `${groups[index]}, ${column}` : column)),
    spans: firsts.map((first, k) => ({ title: groups[first], first, count: (firsts[k + 1] ?? groups.length) - first })),
    footnotes: texts.map((text) => [markOf(text), text]),
  };
}
