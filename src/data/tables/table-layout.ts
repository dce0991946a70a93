/** Where a table's data starts and what its columns are called: for features, scores, labels and pairs alike. */

import { InputError } from "../../core/errors.ts";
import { quoted } from "../../core/problems.ts";
import { allDiffer, distinctCount } from "../datasets/grouping.ts";
import { roleOf, sideOf, wordsOf } from "../datasets/names.ts";
import { bitsOf, type Cell, isFraction, isNumber, isNumeric, labelOf, listOf } from "./cells.ts";
import { itemNamed, titlesOf, whichOf } from "./columns.ts";
import { areLabels, isScoreTitle, isYesOrNo } from "./score-words.ts";
import type { DataTable, Row, TableFile } from "./table.ts";

export interface Layout {
  readonly header?: Row;
  /** One for each column. "" where the header has a gap, and undefined without a header. */
  readonly names: readonly (string | undefined)[];
  /** The first rows of data, from which the kind of each column is judged. */
  readonly head: readonly Row[];
  /** Comments, titles and units above the data. */
  readonly skipped: readonly Row[];
  readonly decimalComma: boolean;
}

/** Recognises a word that only a header would hold. */
type IsTitle = (word: string) => boolean;

const COMMENT = /^(?:[#%](?:\s|$)|##|```|sep=)/;
const HEAD_ROWS = 500;
const HEAD_CELLS = 30_000;
const FEWEST_HEAD_ROWS = 24;

/** How many rows to look at, when each holds `width` values. */
export const headLength = (width: number): number =>
  Math.min(HEAD_ROWS, Math.max(FEWEST_HEAD_ROWS, Math.ceil(HEAD_CELLS / width)));

export const isComment = ({ cells }: Row): boolean => typeof cells[0] === "string" && COMMENT.test(cells[0]);

export const numbersIn = ({ cells }: Row): number => cells.filter(isNumeric).length;
const filledIn = ({ cells }: Row): Cell[] => cells.filter((cell) => cell !== "");
export const textOf = (row: Row): string => filledIn(row).slice(0, 12).join(" ");
export const median = (values: readonly number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1];

const isColumnTitle: IsTitle = (word) => roleOf(word) !== undefined;

export const isListTitle: IsTitle = (title) =>
  isScoreTitle(title) || [title, ...wordsOf(title)].some((word) => roleOf(word) ?? sideOf(word));

/** A sheet of notes has few numbers beside a sheet of data. */
export function chooseTable({ tables }: TableFile, wanted?: string): DataTable {
  if (tables.length === 0) throw new InputError("has no sheet. Save it again.");
  const sheets = tables.map((table) => ({ ...table, title: quoted(table.name ?? "") }));
  if (wanted !== undefined && tables[0].name !== undefined) {
    const table = itemNamed(tables, wanted);
    if (table) return table;
    throw new InputError(`has no sheet ${quoted(wanted)}. Give --variable one of ${titlesOf(sheets)}.`);
  }
  if (tables.length === 1) return tables[0];
  const counts = tables.map((table) => [...table.rows()].filter(({ cells }) => cells.some(isNumeric)).length);
  const full = sheets.filter((_, i) => counts[i] >= 4);
  if (full.length > 1) throw whichOf("data", full, "--variable");
  return tables[counts.indexOf(Math.max(...counts))];
}

/** Of a table with numbers in each row. `hasHeader` is the user's word on it, if any. */
export function layoutOf(table: DataTable, hasHeader?: boolean, isTitle = isColumnTitle): Layout {
  const top = topRows(table);
  const rows = top.filter((row) => table.names || !isComment(row));
  const withNumbers = rows.filter((row) => numbersIn(row) > 0);
  if (withNumbers.length === 0) {
    const first = rows[0] && `${table.unit} ${rows[0].line} is ${quoted(textOf(rows[0]))}`;
    const cause = first ? `has no row of numbers (${first})` : "is empty";
    throw new InputError(`${cause}. Check that it is the right file and that it was saved whole.`);
  }
  if (table.names) return { names: table.names, head: top, skipped: [], decimalComma: false };

  const width = median(withNumbers.map(({ cells }) => cells.length));
  const data = rows.slice(firstSample(rows, median(withNumbers.map(numbersIn))));
  const isTitled = (row: Row): boolean => hasTitle(row, data, isTitle);
  const above = top.filter(({ line }) => line < data[0].line);
  const found = headerAmong(above, width, table, isTitled);
  function chooseHeader(): Row | undefined {
    if (data.length === 1 || (found && isTitled(found))) return found;
    return (hasHeader && !found) || isTitled(data[0]) || numbersItsColumns(table, data) ? data[0] : found;
  }
  const header = hasHeader === false ? undefined : chooseHeader();
  // Below the header, only a row of units is passed over: anything else may be a damaged sample, and is refused.
  const isSample = (row: Row): boolean => row.line >= data[0].line || !isUnits(row, data);
  const start = header
    ? rows.findIndex((row) => row.line > header.line && isSample(row))
    : rows.findIndex(({ line }) => line >= (found ?? data[0]).line);
  const head = rows.slice(start);
  const skipped = top.filter(({ line }) => line < head[0].line && line !== header?.line);
  return { header, names: namesOf(header, head, width), head, skipped, decimalComma: usesDecimalComma(table, head) };
}

/** Of a list of labels, trials or pairs, which need hold no number. Only its first row can be a header. */
export function layoutOfList(table: DataTable, isTitle = isListTitle): Layout {
  const rows = topRows(table).filter((row) => table.names || !isComment(row));
  if (rows.length === 0) throw new InputError("is empty. Check that it is the right file and that it was saved whole.");
  const [first, ...below] = rows;
  function isHeader(): boolean {
    if (first.cells[0] === "") return true;
    if (first.cells.some((cell, j) => isNumber(cell) || formOf(cell) === formOf(below[0].cells[j]))) return false;
    const isAboveNumbers = (j: number): boolean => below.every(({ cells }) => isNumber(cells[j] ?? ""));
    return hasTitle(first, below, isTitle) || first.cells.some((_, j) => isAboveNumbers(j));
  }
  const header = !table.names && below.length > 0 && isHeader() ? first : undefined;
  const head = header ? below : rows;
  const names = table.names ?? namesOf(header, [], median(head.map(({ cells }) => cells.length)));
  return { header, names, head, skipped: [], decimalComma: false };
}

function topRows(table: DataTable): Row[] {
  const rows: Row[] = [];
  let values = 0;
  for (const row of table.rows()) {
    rows.push(row);
    if (isComment(row)) continue;
    for (const cell of row.cells) values += (bitsOf(cell) ?? listOf(cell))?.length ?? 1;
    if (rows.length >= headLength(values / rows.length)) break;
  }
  return rows;
}

/** What a column's cells share, and its title does not: s1 and s12, a.png and b.png, target and nontarget. */
function formOf(cell: Cell = ""): string {
  const text = String(cell);
  if (/^\D{2}/.test(text) && areLabels([text])) return isYesOrNo(text) ? "yes" : "genuine";
  return text.replace(/^.+(?=\.[a-z]\w+$)/i, "").replace(/\d+/g, "0");
}

/** Whether a row's cell turns up again in its column, as a label does and a title does not. */
function recurs(row: Row, column: number, rows: readonly Row[]): boolean {
  const cell = row.cells[column];
  return cell !== "" && !isNumber(cell) && rows.some((other) => other.line > row.line && other.cells[column] === cell);
}

function hasTitle(row: Row, data: readonly Row[], isTitle: IsTitle): boolean {
  const next = data.find(({ line }) => line > row.line);
  const standsOut = (j: number): boolean => formOf(row.cells[j]) !== formOf(next?.cells[j]) && !recurs(row, j, data);
  return row.cells.some((cell, j) => !isNumeric(cell) && isTitle(String(cell)) && standsOut(j));
}

/** A row with few numbers is a title, unless it starts as the next does. R's header is one cell short. */
function firstSample(rows: readonly Row[], usualNumbers: number): number {
  return rows.findIndex((row, i) => {
    if (numbersIn(row) * 2 > usualNumbers || row.cells.every(isNumber)) return true;
    const next = rows[i + 1];
    if (!next || numbersIn(next) === 0 || (row.cells.length === next.cells.length - 1 && !numbersIn(row))) return false;
    return row.cells[0] !== "" && formOf(row.cells[0]) === formOf(next.cells[0]);
  });
}

/** Of the rows above the data that span it, the one with known titles, or else with the most different names. */
function headerAmong(above: Row[], width: number, table: DataTable, isTitled: (row: Row) => boolean): Row | undefined {
  const bySpaces = table.separator === " ";
  const isWorded = ({ cells }: Row): boolean => !cells.every(isNumber);
  const rows = above
    .filter(({ cells }) => !/^(```|sep=)/.test(String(cells[0])))
    .map(uncommented)
    .filter(isWorded);
  const spans = (row: Row): boolean =>
    row.cells.length >= width - 1 && filledIn(row).length * 2 >= width && !(bySpaces && row.cells.length > width);
  // As in "subject,features" above 513 cells.
  const isShort = (row: Row): boolean =>
    !bySpaces && row.cells.length > 1 && numbersIn(row) === 0 && roleOf(String(row.cells[0])) === "subject";
  const titled = rows.filter((row) => isTitled(row) && (spans(row) || isShort(row)));
  const candidates = titled.length ? titled : rows.filter(spans);
  return candidates.toSorted((a, b) => distinctCount(a.cells) - distinctCount(b.cells)).at(-1);
}

/** numpy.savetxt writes its header as a comment. */
function uncommented(row: Row): Row {
  const [first, ...rest] = row.cells;
  if (typeof first !== "string" || !/^[#%]/.test(first)) return row;
  const name = first.replace(/^[#%]+\s*/, "");
  return { ...row, cells: name ? [name, ...rest] : rest };
}

/** Words, not digits, above the numbers; or the name of pandas' index on a row of its own. */
function isUnits(row: Row, data: readonly Row[]): boolean {
  if (row.cells.some((cell, j) => isNumeric(cell) || recurs(row, j, data))) return false;
  const overNumbers = row.cells.filter((cell, j) => cell !== "" && isNumeric(data[0].cells[j] ?? ""));
  if (overNumbers.length === 0) return isColumnTitle(textOf(row));
  return !overNumbers.some((cell) => /\p{N}[.,．]|\p{N}{2}/u.test(String(cell)));
}

/** pandas names columns 0, 1, 2... when it is given no names, and leaves the corner above its index empty. */
function numbersItsColumns(table: DataTable, [first, ...below]: readonly Row[]): boolean {
  const numbers = first.cells.filter(isNumber);
  if (numbers.length < 2 || !numbers.every((cell) => /^\d+$/.test(String(cell)))) return false;
  const isAboveFractions = below.some(({ cells }) => cells.some(isFraction));
  const lacksCorner = isAboveFractions && below.every(({ cells }) => cells.length === first.cells.length + 1);
  if (lacksCorner || (first.cells[0] === "" && below.every(({ cells }) => cells[0] !== ""))) return true;
  const counts = ({ cells }: Row): boolean =>
    [0, 1].some((start) => cells.filter(isNumber).every((cell, j) => String(cell) === String(start + j)));
  const startsAlike = !isNumber(first.cells[0]) && formOf(first.cells[0]) === formOf(below[0].cells[0]);
  if (!counts(first) || startsAlike || first.cells.some((_, j) => recurs(first, j, below))) return false;
  if (below.some((row) => numbersIn(row) > 1 && counts(row))) return false;
  if (isAboveFractions || first.cells.length >= 8) return true;
  throw new InputError(
    `${table.unit} ${first.line} could be column numbers or a sample. Give --header or --no-header.`,
  );
}

function namesOf(header: Row | undefined, head: readonly Row[], width: number): (string | undefined)[] {
  const names = header?.cells.map(labelOf) ?? [];
  // R's write.table gives its row names no title.
  if (header && names.length === width - 1 && head.length > 0) {
    const starts = head.map(({ cells }) => labelOf(cells[0]));
    if (allDiffer(starts) || names.includes(starts[0])) names.unshift("");
  }
  return Array.from({ length: Math.max(width, names.length) }, (_, j) => names[j]);
}

/** 1,234 alone could be a thousand, so it takes a cell such as 0,5 or a file with semicolons. */
function usesDecimalComma({ separator }: DataTable, head: readonly Row[]): boolean {
  const texts = head.flatMap(({ cells }) => cells).filter((cell) => typeof cell === "string");
  const commas = texts.filter((cell) => cell.includes(",") && isNumber(cell));
  const points = commas.length ? texts.filter((cell) => cell.includes(".") && isNumber(cell)) : [];
  if (commas.length <= points.length) return false;
  return commas.some((cell) => !/^\D?[1-9]\d{0,2},\d{3}$/.test(cell)) || (separator === ";" && points.length === 0);
}
