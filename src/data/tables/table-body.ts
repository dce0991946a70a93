/** The one pass over a table's rows. */

import { InputError } from "../../core/errors.ts";
import { sum } from "../../core/lists.ts";
import { quoted } from "../../core/problems.ts";
import { checkLimit, LIMITS } from "../formats/limits.ts";
import { type Cell, isMissing, isNumeric, labelOf, NO_VALUE, numberOf } from "./cells.ts";
import type { Field, Names } from "./columns.ts";
import type { DataTable, Row } from "./table.ts";
import { isComment, type Layout } from "./table-layout.ts";

const TOTAL = /^(grand )?(totals?|sum|mean|average):?$/i;

/** Hears of comments, repeated headers and a last row of totals. */
type OnSkip = (row: Row, reason: string) => void;

/** The rows of data. */
function* bodyOf(table: DataTable, { head, header }: Layout, onSkip?: OnSkip): Generator<Row> {
  const isTotal = ({ cells }: Row): boolean => TOTAL.test(String(cells.find((cell) => cell !== "")));
  // A row that repeats a header of numbers is data.
  const titles = header?.cells.every(isNumeric) ? undefined : header?.cells;
  let last: Row | undefined;
  let beforeLast: Row | undefined;
  for (const row of table.rows()) {
    if (row.line < head[0].line) continue;
    if (!table.names && isComment(row)) onSkip?.(row, "a comment");
    else if (row.cells.length === titles?.length && titles.every((cell, j) => cell === row.cells[j]))
      onSkip?.(row, "the header again");
    else {
      if (last) yield last;
      beforeLast = last;
      last = row;
    }
  }
  if (last && isTotal(last) && beforeLast && !isTotal(beforeLast)) onSkip?.(last, "a row of totals");
  else if (last) yield last;
}

export interface TextRow {
  readonly line: number;
  readonly cells: string[];
}

/** For lists whose rows may differ in length. */
export function textRowsOf(table: DataTable, layout: Layout): TextRow[] {
  const rows: TextRow[] = [];
  for (const { line, cells } of bodyOf(table, layout))
    checkLimit("samples", rows.push({ line, cells: cells.map(labelOf) }));
  return rows;
}

const MOST_OPTIONAL_NAMES = 1_000_000;

/** Gathers one column's names, and keeps each different text once. An optional column is given up if it has too many. */
export function nameCollector(field: Field, mostRows: number, isOptional: boolean) {
  const values: string[] = [];
  const known = new Map<Cell | bigint, number>();
  const codes = new Int32Array(mostRows);
  const isGivenUp = (): boolean => isOptional && values.length > MOST_OPTIONAL_NAMES;
  let last: Cell | bigint | undefined;
  function learn(cell: Cell | bigint): number {
    const text = labelOf(cell);
    const code = known.get(text) ?? values.push(text) - 1;
    checkLimit("samples", code);
    known.set(text, code);
    if (typeof cell !== "object") known.set(cell, code);
    return code;
  }
  return {
    add(cell: Cell | bigint, row: number): void {
      if (isGivenUp()) return;
      codes[row] = cell === last ? codes[row - 1] : (known.get(cell) ?? learn(cell));
      last = cell;
    },
    finish: (rows: number): Names[] => (isGivenUp() ? [] : [{ field, values, codes: codes.subarray(0, rows) }]),
  };
}

interface ColumnRequest<Numbers extends Field, Values> {
  /** A column's `width` is the length of the vector in each of its cells. */
  readonly numbers: readonly (Numbers & { readonly width?: number })[];
  readonly names: readonly Field[];
  /** Names that would only help, and are left out if nearly all differ. */
  readonly optional?: readonly Field[];
  readonly Values: new (length: number) => Values;
  readonly rowLimit: "samples" | "values";
  /** The values of a cell that is not one finite number. */
  irregular(cell: Cell, field: Numbers, row: string): readonly number[];
  /** Mends a row that is longer or shorter than the others, if it can. */
  refit?(row: Row): Row;
  readonly onSkip?: OnSkip;
}

export interface ColumnValues<Values> {
  /** Row by row. */
  readonly values: Values;
  readonly names: readonly Names[];
  placeOfRow(row: number): string;
}

export function readColumns<Numbers extends Field, Values extends Float32Array | Float64Array>(
  table: DataTable,
  layout: Layout,
  request: ColumnRequest<Numbers, Values>,
): ColumnValues<Values> & { readonly rows: number } {
  const { numbers, names, optional = [] } = request;
  const { unit, mostRows } = table;
  const indexOf = ({ position = 1 }: Field): number => position - 1;
  const numbersAt = numbers.map(indexOf);
  const namesAt = [...names, ...optional].map(indexOf);
  const collectors = [...names, ...optional].map((field) => nameCollector(field, mostRows, optional.includes(field)));
  const widths = numbers.map(({ width = 1 }) => width);
  const rowWidth = sum(widths);
  // Memory that is never written to costs nothing, so a generous bound is harmless.
  const values = new request.Values(Math.min(mostRows * rowWidth, LIMITS.values));
  const lines = new Int32Array(mostRows);
  const most = layout.names.length;
  // Under titles, a row may end in empty cells. Otherwise nothing shows which cell a short row lacks.
  const fewest = layout.names.some(Boolean) && table.separator !== " " ? 0 : (numbers.at(-1)?.position ?? 0);
  let rows = 0;
  let at = 0;
  for (const row of bodyOf(table, layout, request.onSkip)) {
    const { line, cells } = row.cells.length === most ? row : (request.refit?.(row) ?? row);
    if (cells.length > most || cells.length < fewest) {
      const cause = `${unit} ${line} has ${cells.length} cells where the others have ${most}`;
      throw new InputError(`${cause}. Correct or remove it.`);
    }
    if (rows % 1000 === 0) checkLimit(request.rowLimit, rows + 1);
    if (at + rowWidth > values.length) checkLimit("values", at + rowWidth);
    for (let k = 0; k < numbersAt.length; k++) {
      const cell = cells[numbersAt[k]] ?? "";
      const value = widths[k] === 1 ? numberOf(cell, layout.decimalComma) : Number.NaN;
      if (Number.isFinite(value)) values[at] = value;
      else values.set(request.irregular(cell, numbers[k], `${unit} ${line}`), at);
      at += widths[k];
    }
    for (let k = 0; k < namesAt.length; k++) collectors[k].add(cells[namesAt[k]] ?? "", rows);
    lines[rows++] = line;
  }
  return {
    rows,
    values: (at * 2 < values.length ? values.slice(0, at) : values.subarray(0, at)) as Values,
    names: collectors.flatMap(({ finish }) => finish(rows)),
    placeOfRow: (row) => `${unit} ${lines[row]}`,
  };
}

/** The finite number in a cell. */
export function requireNumber(cell: Cell, decimalComma: boolean, place: string, remedy = "Correct it"): number {
  const value = numberOf(cell, decimalComma);
  if (Number.isFinite(value)) return value;
  if (cell === NO_VALUE)
    throw new InputError(
      `${place} is a formula without a stored value. Open the workbook in Excel or LibreOffice, and save it.`,
    );
  const shown = cell === "" ? "empty" : quoted(String(cell));
  if (cell === "" || isMissing(cell) || !Number.isNaN(value)) {
    throw new InputError(`${place} is ${shown}. Fill in a finite number or remove that row.`);
  }
  throw new InputError(
    `${place} is ${shown}, which is not read as a number. ${adviceFor(cell, decimalComma) ?? remedy}.`,
  );
}

function adviceFor(cell: Cell, decimalComma: boolean): string | undefined {
  if (cell === "...") return "NumPy shortened the vector when it printed it: save vector.tolist()";
  if (/^\d\d:\d\d:/.test(String(cell))) return "It is a time: format such cells as numbers, or remove the column";
  if (!isNumeric(cell)) return undefined;
  return `Write plain numbers, with a decimal ${decimalComma ? "comma" : "point"} and no thousands separators`;
}
