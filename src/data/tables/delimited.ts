import Papa from "papaparse";
import { InputError } from "../../core/errors.ts";
import { checkLimit } from "../formats/limits.ts";
import { countLines, linesOf, type Source } from "../formats/source.ts";
import { isNumber, listOf, unwrapped } from "./cells.ts";
import { type DataTable, type Row, rowOfCells } from "./table.ts";

const SPACES = " ";
const FORMATS: Record<string, string> = {
  "\t": "TSV",
  ";": "CSV with semicolons",
  ",": "CSV",
  "|": "text with bars",
  [SPACES]: "text",
};
const SAMPLED_LINES = 200;
const SAMPLED_CHARACTERS = 100_000;

/** CSV, TSV and their kin. The content decides the separator, since a file's ending is often wrong. */
export function readDelimited(source: Source): DataTable {
  const sample = sampleLines(source);
  // The commas and spaces in tensor(0.9, device='cpu') would pass for separators.
  const clean = sample.some((line) => unwrapped(line) !== line) ? unwrapped : (line: string): string => line;
  const separator = separatorOf(sample.map(clean));
  const mostRows = countLines(source);
  const rows = (): Iterable<Row> => rowsOf(linesOf(source), clean, separator, mostRows);
  return { format: FORMATS[separator], unit: "line", separator, mostRows, rows };
}

function sampleLines(source: Source): string[] {
  const lines: string[] = [];
  let characters = 0;
  for (const line of linesOf(source)) {
    if (/\S/.test(line) && !/^[#%] /.test(line)) lines.push(line.slice(0, SAMPLED_CHARACTERS).trim());
    characters += line.length;
    if (lines.length >= SAMPLED_LINES || (characters > SAMPLED_CHARACTERS && lines.length >= 8)) break;
  }
  return lines;
}

/** The separator that leaves the most digits in cells that are numbers. */
function separatorOf(lines: readonly string[]): string {
  if (isDecimalCommaColumn(lines)) return SPACES;
  // Quoted text is set aside first, since it may hold any separator and run over several lines, past the last here.
  const bare = lines
    .join("\n")
    .replace(/"[^"]*"|"(?:\w+\()?\[[^"]*$|\[[^[\]]*\]/g, (text) => (/^"?[-[\d]/.test(text) ? "00" : "x"));
  const records = bare.split("\n");
  const numeric = records.filter((record) => /\d/.test(record));
  const telling = numeric.length > records.length / 2 ? numeric : records;
  let best = SPACES;
  let most = -1;
  for (const separator of Object.keys(FORMATS)) {
    if (telling.filter((record) => record.includes(separator)).length <= telling.length / 2) continue;
    const cells = telling.flatMap((record) => record.split(separator === SPACES ? /\s+/ : separator));
    const numbers = cells.filter((cell) => isNumber(cell.trim()) || listOf(cell));
    // Spaces also occur inside names such as "Subject 1", so they need a wide lead.
    const digits = numbers.join("").replace(/\D/g, "").length / (separator === SPACES ? 2 : 1);
    if (digits > most) best = separator;
    most = Math.max(most, digits);
  }
  return best;
}

/** "17,45" could be two cells. A title without a comma, "0,45" throughout or one "17,045" shows that it is not. */
function isDecimalCommaColumn(lines: readonly string[]): boolean {
  const titled = /^[^\d,]+$/.test(lines[0] ?? "");
  const body = lines.slice(titled ? 1 : 0);
  if (!body.every((line) => /^-?\d+(,\d+(e[-+]?\d+)?)?$/i.test(line))) return false;
  return titled || body.some((line) => /,0\d/.test(line)) || body.every((line) => /^(-?0,|-?[01]$)/.test(line));
}

function* rowsOf(
  lines: Iterable<string>,
  clean: typeof unwrapped,
  separator: string,
  mostLines: number,
): Generator<Row> {
  let line = 0;
  let first = 0;
  let open = "";
  for (const text of lines) {
    if (++line > mostLines) throw new InputError("grew while it was read. Wait until it is complete.");
    if (open) {
      open += `\n${text}`;
      checkLimit("lineLength", open.length);
      if (text.split('"').length % 2) continue;
    } else first = line;
    const cells = cellsOf(clean(open || text), separator);
    if (!cells && open) break;
    open = cells ? "" : text;
    const row = cells && rowOfCells(first, cells);
    if (row) yield row;
  }
  if (open) throw new InputError(`line ${first} opens a quotation that is not closed. Close or remove the quote.`);
}

/** Undefined when a quoted cell goes on in the next line. */
function cellsOf(record: string, separator: string): string[] | undefined {
  const hasQuote = record.includes('"');
  const hasList = record.includes("[");
  if (separator === SPACES) {
    if (!hasQuote && !hasList) return record.match(/\S+/g) ?? [];
    return (record.match(/"[^"]*"|\[[^[\]]*\]|\S+/g) ?? []).map(unquoted);
  }
  let cells: string[];
  if (hasQuote && !record.startsWith("# ")) {
    const tight = record.replaceAll(`${separator} "`, `${separator}"`).trimEnd();
    const { data, errors } = Papa.parse<string[]>(tight, { delimiter: separator, newline: "\n" });
    if (errors.length || data.length !== 1) return undefined;
    cells = data[0];
  } else cells = record.split(separator);
  for (let j = 0; j < cells.length; j++) cells[j] = cells[j].trim();
  return hasList ? joinLists(cells) : cells;
}

const unquoted = (cell: string): string => cell.replace(/^"(.*)"$/, "$1").trim();

/** A vector that was written without quotes has been cut at its commas. */
function joinLists(cells: readonly string[]): string[] {
  const joined: string[] = [];
  let start = -1;
  for (const cell of cells) {
    if (cell.startsWith("[")) start = joined.length;
    joined.push(cell);
    if (start < 0 || !cell.includes("]")) continue;
    joined.push(joined.splice(start).join(","));
    start = -1;
  }
  return joined;
}
