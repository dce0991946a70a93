import { InputError } from "../../core/errors.ts";
import { checkLimit } from "../formats/limits.ts";
import { signatureOf } from "../formats/numbers.ts";
import { type Cell, listOf, unwrapped } from "./cells.ts";

export interface Row {
  /** From 1, as an editor or a spreadsheet shows it. */
  readonly line: number;
  /** Trimmed, and without the empty cells at the end. There is at least one. */
  readonly cells: readonly Cell[];
}

/** A text file, a sheet or a Parquet file, before anything is known about its rows and columns. */
export interface DataTable {
  readonly format: string;
  /** A sheet's name. */
  readonly name?: string;
  /** The format's own word for a row. */
  readonly unit: "line" | "row" | "column";
  /** Set when the format itself names the columns. */
  readonly names?: readonly string[];
  readonly separator?: string;
  /** An upper bound, for setting memory aside. */
  readonly mostRows: number;
  /** Starts again at each call, so that a large file is never held as cells. */
  rows(): Iterable<Row>;
}

export interface TableFile {
  readonly tables: readonly DataTable[];
}

/** Undefined for an empty row. It takes over `cells`. */
export function rowOfCells(line: number, cells: Cell[]): Row | undefined {
  while (cells[cells.length - 1] === "") cells.pop();
  return cells.length ? { line, cells } : undefined;
}

/** A record of nulls is a sample with nothing in it, and is refused as such. */
export const rowOfRecord = (line: number, values: readonly unknown[]): Row =>
  rowOfCells(line, values.map(cellOf)) ?? { line, cells: [""] };

/** For a table that is held whole. */
export function tableOfCells(grid: Cell[][], known: Omit<DataTable, "mostRows" | "rows">): DataTable {
  const rows = grid.flatMap((cells, i) => rowOfCells(i + 1, cells) ?? []);
  return { ...known, mostRows: rows.length, rows: () => rows };
}

/** From the values that spreadsheet and Parquet libraries return. */
export function cellOf(value: unknown): Cell {
  if (typeof value === "number") return value;
  if (value === null || value === undefined) return "";
  if (value instanceof Date) return value.toJSON() ?? "";
  if (value instanceof Uint8Array) return textOfBytes(value);
  if (
    Array.isArray(value) &&
    (typeof value[0] !== "string" || /^(-?\d*\.\d+(e.\d+)?|NaN|-?Infinity)$/.test(value[0]))
  ) {
    const items = value.flat(3).map((item) => (typeof item === "object" ? Number.NaN : Number(item)));
    return items.length === 1 ? items[0] : items;
  }
  return typeof value === "object" ? "(object)" : unwrapped(String(value).trim());
}

/** Bytes that are not text are shown in hexadecimal, so that different ids stay different. */
function textOfBytes(bytes: Uint8Array): string {
  const text = new TextDecoder().decode(bytes);
  if (!/[\p{Cc}\ufffd]/u.test(text) && text === text.trim()) return text;
  return `0x${signatureOf(bytes, bytes.length)}`;
}

export function transposed(table: DataTable): DataTable {
  const columns: Cell[][] = [];
  let count = 0;
  const add = (cells: readonly Cell[]): void => {
    checkLimit("cells", (count + 1) * Math.max(cells.length, columns.length));
    while (columns.length < cells.length) columns.push(new Array(count).fill(""));
    for (const [j, column] of columns.entries()) column.push(cells[j] ?? "");
    count++;
  };
  if (table.names) add(table.names);
  for (const row of table.rows()) add(row.cells.flatMap((cell) => listOf(cell) ?? [cell]));
  const format = `${table.format}, features x samples`;
  return tableOfCells(columns, { format, unit: "column", separator: table.separator });
}

/** All the values on one line become one on each. */
export function uprighted(table: DataTable): DataTable {
  const [first, second] = table.rows();
  return first && !second && !table.names ? transposed(table) : table;
}

/** Of a list of labels, trials or pairs: the first sheet that holds anything. */
export function filledTable({ tables }: TableFile): DataTable {
  const table = tables.find(({ mostRows }) => mostRows > 0);
  if (!table) throw new InputError("is empty. Check that it is the right file and that it was saved whole.");
  return table;
}
