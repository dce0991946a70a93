import { InputError } from "../core/errors.ts";
import { isFraction, isMissing, isNumber, isNumeric, labelOf, listOf, numberOf } from "../formats/cells.ts";
import { quoted } from "../formats/problems.ts";
import type { Cell, Row, Table } from "../formats/table.ts";
import { roleOf } from "./names.ts";

/** Where a table's data starts and what its columns are called. */
export interface Layout {
  readonly header?: Row;
  /** One for each column. "" where the header has a gap, and undefined without a header. */
  readonly names: readonly (string | undefined)[];
  /** The first rows of data, from which the kind of each column is judged. */
  readonly head: readonly Row[];
  /** Titles and units above the data. */
  readonly skipped: readonly Row[];
  readonly decimalComma: boolean;
}

const [HEAD_ROWS, HEAD_CELLS, FEWEST_HEAD_ROWS] = [500, 30_000, 24];

export const isComment = ({ cells: [first] }: Row): boolean =>
  typeof first === "string" && /^([#%](\s|$)|##|```|sep=)/.test(first);

const numbersIn = ({ cells }: Row): number => cells.filter(isNumeric).length;
const filledIn = ({ cells }: Row): number => cells.filter((cell) => cell !== "").length;
const median = (values: readonly number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1];

export const textOf = ({ cells }: Row): string =>
  cells
    .filter((cell) => cell !== "")
    .slice(0, 12)
    .join(" ");

/** `isTitle` recognises a word that only a header would hold. */
export function layoutOf(
  table: Table,
  header: boolean | undefined,
  isTitle = (word: string): boolean => roleOf(word) !== undefined,
): Layout {
  const top = topRows(table);
  const plain = top.filter((row) => !isComment(row));
  const withNumbers = plain.filter((row) => numbersIn(row) > 0);
  if (withNumbers.length === 0) {
    const cause = plain.length
      ? `has no row of numbers (${table.unit} ${plain[0].line} is ${quoted(textOf(plain[0]))})`
      : "is empty";
    throw new InputError(`${cause}. Check that it is the right file and that it was saved whole.`);
  }
  if (table.names) return { names: [...table.names], head: top, skipped: [], decimalComma: false };
  const [numbers, width] = [median(withNumbers.map(numbersIn)), median(withNumbers.map(({ cells }) => cells.length))];
  // A damaged first sample must be refused, not taken for a title.
  const isData = (row: Row, i: number): boolean => {
    const [first] = row.cells;
    const repeated = first !== "" && first === plain[i + 1]?.cells[0] && numbersIn(plain[i + 1]) > 0;
    return numbersIn(row) * 2 > numbers || repeated || (isNumber(first) && row.cells.every(isNumber));
  };
  let start = plain.findIndex(isData);
  const titles = (row: Row, below: readonly Row[]): number =>
    row.cells.filter(
      (cell, j) =>
        typeof cell === "string" && !isNumeric(cell) && isTitle(cell) && below.every(({ cells }) => cells[j] !== cell),
    ).length;
  const data = plain.slice(start);
  const above = top.slice(0, top.indexOf(data[0])).map(uncommented);
  const fitting = above.filter(
    (row) => row.cells.length >= width - 1 && filledIn(row) * 2 >= width && !/^(```|sep=)/.test(String(row.cells[0])),
  );
  const titled = above.filter(
    (row) =>
      titles(row, data) > 0 &&
      (fitting.includes(row) ||
        (row.cells.length > 1 &&
          table.separator !== " " &&
          roleOf(String(row.cells[0])) === "subject" &&
          numbersIn(row) === 0)),
  );
  const exact = (rows: readonly Row[]): Row[] =>
    table.separator === " " ? rows.filter(({ cells }) => cells.length <= width) : [...rows];
  const variety = (row: Row): number => new Set(row.cells).size;
  let names: Row | undefined = exact(titled.length ? titled : fitting).findLast((row, _, all) =>
    all.every((other) => variety(other) <= variety(row)),
  );
  if (header === false) {
    if (names && plain.some(({ line }) => line === names?.line))
      start = plain.findIndex(({ line }) => line === names?.line);
    names = undefined;
  } else if (
    !titled.length &&
    data.length > 1 &&
    ((header && !names) || titles(data[0], data.slice(1)) > 0 || numbersItsColumns(table, data))
  ) {
    names = data[0];
    start++;
  }
  // Below the header, only a row of units or pandas' index name is not a sample.
  const isSample = (row: Row): boolean =>
    names !== undefined &&
    row.line > names.line &&
    (numbersIn(row) > 0 || (filledIn(row) * 2 <= width && titles(row, data) === 0 && !row.cells.some(isUnit)));
  const early = plain.slice(0, start).findIndex(isSample);
  const head = plain.slice(early >= 0 ? early : start);
  return {
    header: names,
    names: namesOf(names, head, width),
    head,
    skipped: top.filter((row) => row.line < head[0].line && row.line !== names?.line),
    decimalComma: usesDecimalComma(table, head),
  };
}

const isUnit = (cell: Cell): boolean => /^([[(].*[\])]|\p{L}{1,2}|%|units?)$/iu.test(String(cell));

function topRows(table: Table): Row[] {
  const rows: Row[] = [];
  let cells = 0;
  for (const row of table.rows()) {
    rows.push(row);
    if (isComment(row)) continue;
    cells += row.cells.reduce((sum: number, cell) => sum + (listOf(cell)?.length ?? 1), 0);
    if (rows.length >= HEAD_ROWS || (cells > HEAD_CELLS && rows.length >= FEWEST_HEAD_ROWS)) break;
  }
  return rows;
}

/** numpy.savetxt writes its header as a comment. */
function uncommented(row: Row): Row {
  const [first, ...rest] = row.cells;
  if (typeof first !== "string" || !/^[#%]/.test(first)) return row;
  const name = first.replace(/^[#%]+\s*/, "");
  return { ...row, cells: name ? [name, ...rest] : rest };
}

/** pandas names columns 0, 1, 2... when it is given no names. */
function numbersItsColumns(table: Table, [first, ...below]: readonly Row[]): boolean {
  const counts = ({ cells }: Row): boolean => {
    const numbers = cells.filter(isNumber);
    return (
      numbers.length >= 2 &&
      Number(numbers[0]) <= 1 &&
      numbers.every((cell, j) => /^\d+$/.test(String(cell)) && Number(cell) === Number(numbers[0]) + j)
    );
  };
  const recurs = (cell: Cell, j: number): boolean =>
    cell !== "" && !isNumber(cell) && below.some(({ cells }) => cells[j] === cell);
  if (!counts(first) || below.some(counts) || first.cells.some(recurs)) return false;
  if (first.cells[0] === "" || first.cells.length >= 8 || below.some(({ cells }) => cells.some(isFraction)))
    return true;
  throw new InputError(
    `${table.unit} ${first.line} could be column numbers or a sample. Give --header or --no-header.`,
  );
}

function namesOf(header: Row | undefined, head: readonly Row[], width: number): (string | undefined)[] {
  const names = header?.cells.map(labelOf) ?? [];
  // R's write.table gives its row names no title.
  if (header && names.length === width - 1 && new Set(head.map(({ cells }) => cells[0])).size === head.length)
    names.unshift("");
  return Array.from({ length: Math.max(width, names.length) }, (_, j) => names[j]);
}

/** 1,234 alone could be a thousand, so it takes a cell such as 0,5 or a file with semicolons. */
function usesDecimalComma({ separator }: Table, head: readonly Row[]): boolean {
  const numbers = head.flatMap(
    ({ cells }) => cells.filter((cell) => typeof cell === "string" && isNumber(cell)) as string[],
  );
  const commas = numbers.filter((cell) => cell.includes(","));
  const points = numbers.filter((cell) => cell.includes("."));
  if (commas.length <= points.length) return false;
  return commas.some((cell) => !/^\D?[1-9]\d{0,2},\d{3}$/.test(cell)) || (separator === ";" && points.length === 0);
}

const TOTAL = /^(grand )?(totals?|sum|mean|average):?$/i;

/** The rows of data. `onSkip` hears of comments, repeated headers and a last row of totals. */
export function* bodyOf(
  table: Table,
  { head, header }: Layout,
  onSkip: (row: Row, reason: string) => void,
): Generator<Row> {
  const isTotal = ({ cells }: Row): boolean => TOTAL.test(String(cells.find((cell) => cell !== "")));
  const repeatsHeader = ({ cells }: Row): boolean =>
    header !== undefined && cells.length === header.cells.length && header.cells.every((cell, j) => cell === cells[j]);
  let [last, beforeLast]: (Row | undefined)[] = [];
  for (const row of table.rows()) {
    if (row.line < head[0].line) continue;
    if (!table.names && isComment(row)) onSkip(row, "a comment");
    else if (repeatsHeader(row)) onSkip(row, "the header again");
    else {
      if (last) yield last;
      beforeLast = last;
      last = row;
    }
  }
  if (last && isTotal(last) && !(beforeLast && isTotal(beforeLast))) onSkip(last, "a row of totals");
  else if (last) yield last;
}

/** The value of a cell that has to be a number. `place` is only called for an error. */
export function requireNumber(
  cell: Cell | undefined,
  decimalComma: boolean,
  place: () => string,
  remedy = "Correct it",
): number {
  const value = numberOf(cell ?? "", decimalComma);
  if (!Number.isNaN(value)) return value;
  if ((!cell && cell !== 0) || cell === "" || isMissing(cell)) {
    throw new InputError(
      `${place()} is ${cell === undefined || cell === "" ? "empty" : quoted(String(cell))}. Fill in a finite number or remove that row.`,
    );
  }
  const style = `Write plain numbers, with a decimal ${decimalComma ? "comma" : "point"} and no thousands separators`;
  const advice =
    cell === "..."
      ? "NumPy shortened the vector when it printed it: save vector.tolist()"
      : isNumeric(cell)
        ? style
        : remedy;
  throw new InputError(`${place()} is ${quoted(String(cell))}, which is not read as a number. ${advice}.`);
}
