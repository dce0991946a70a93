import { strToU8, zipSync } from "fflate";
import readWorkbook from "read-excel-file/universal";
import { sum } from "../../core/lists.ts";
import { decoding } from "../../core/problems.ts";
import { checkLimit } from "../formats/limits.ts";
import type { ZipEntry } from "../formats/zip.ts";
import { type Cell, NO_VALUE } from "./cells.ts";
import { cellOf, type TableFile, tableOfCells } from "./table.ts";

/** Programs that cannot calculate write these. The library would return them as empty cells. */
const FORMULA_WITHOUT_VALUE =
  /<c (?![^<>]*t="str")(?:[^<>]* )?r="(\w+)"[^<>/]*>\s*<f[^<>]*(?:\/>|>[^<>]*<\/f>)\s*(?:<v ?\/>|<v><\/v>)?\s*<\/c>/g;

export async function readXlsx(entries: readonly ZipEntry[]): Promise<TableFile> {
  checkLimit("workbookBytes", sum(entries.map(({ size }) => size)));
  // The library verifies neither checksums nor declared sizes, so it is given the parts as they were checked here.
  const parts = entries.map(({ name, read }): [string, Uint8Array] => {
    if (!name.includes("worksheets/")) return [name, read()];
    const xml = new TextDecoder().decode(read());
    checkLimit("cells", spanOf(xml));
    const marked = xml.replace(FORMULA_WITHOUT_VALUE, `<c r="$1" t="inlineStr"><is><t>${NO_VALUE}</t></is></c>`);
    return [name, strToU8(marked)];
  });
  const checked = zipSync(Object.fromEntries(parts), { level: 0 }).buffer as ArrayBuffer;
  const sheets = await decoding("an XLSX workbook", async () => readWorkbook(checked));
  // A chart sheet has no data.
  const tables = sheets.map(({ sheet, data = [] }) => {
    const grid = data.map((cells) => cells.map(cellOfSheet));
    return tableOfCells(grid, { format: "XLSX", name: sheet, unit: "row" });
  });
  return { tables };
}

/** A number that is formatted as a time, such as ss.000, comes as a date near Excel's day 0. */
const cellOfSheet = (value: unknown): Cell =>
  value instanceof Date && value.getUTCFullYear() < 1950 ? value.toJSON().slice(-13, -1) : cellOf(value);

/** The library fills in every cell up to the furthest one, so a stray cell in a far corner would exhaust memory. */
function spanOf(xml: string): number {
  let rows = 0;
  let columns = 0;
  for (const [, letters, row] of xml.matchAll(/<(?:\w+:)?c (?:[^<>]* )?r="([A-Z]+)(\d+)"[^<>/]*>/g)) {
    rows = Math.max(rows, Number(row));
    const column = [...letters].reduce((before, letter) => before * 26 + letter.charCodeAt(0) - 64, 0);
    columns = Math.max(columns, column);
  }
  return rows * columns;
}
