import readWorkbook from "read-excel-file/universal";
import type { Zlib } from "./array.ts";
import { checkLimit } from "./limits.ts";
import { asDamage } from "./problems.ts";
import { cellOf, rowOfCells, type Table, type TableFile } from "./table.ts";
import { expandedSize, zipEntries } from "./zip.ts";

export async function readXlsx(bytes: Uint8Array, zlib: Zlib): Promise<TableFile> {
  const entries = zipEntries(bytes, zlib);
  checkLimit("workbookBytes", expandedSize(entries));
  // The library verifies neither checksums nor declared sizes.
  for (const entry of entries) {
    const content = entry.read();
    if (entry.name.includes("worksheets/")) checkLimit("cells", spanOf(new TextDecoder().decode(content)));
  }
  try {
    const sheets = await readWorkbook(new Uint8Array(bytes).buffer);
    const tables = sheets.map(({ sheet, data }): Table => {
      const rows = data.flatMap((cells, i) => rowOfCells(i + 1, cells.map(cellOf)) ?? []);
      return { format: "XLSX", name: sheet, unit: "row", mostRows: rows.length, rows: () => rows };
    });
    return { tables };
  } catch (error) {
    throw asDamage("an XLSX workbook", error);
  }
}

/** The library fills in every cell up to the furthest one, so a stray cell in a far corner would exhaust memory. */
function spanOf(xml: string): number {
  let [rows, columns] = [0, 0];
  for (const [, letters, row] of xml.matchAll(/<(?:\w+:)?c (?:[^<>]* )?r="([A-Z]+)(\d+)"[^<>/]*>/g)) {
    rows = Math.max(rows, Number(row));
    columns = Math.max(
      columns,
      [...letters].reduce((column, letter) => column * 26 + letter.charCodeAt(0) - 64, 0),
    );
  }
  return rows * columns;
}
