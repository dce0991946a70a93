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
  for (const entry of entries) entry.read();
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
