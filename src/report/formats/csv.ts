import Papa from "papaparse";
import { cellText, printed, type Table, type TableCell } from "../tables/table.ts";
import { plain } from "../text.ts";

export type CsvField = string | number | boolean | null | undefined;

/** What a spreadsheet would run. A negative number is safe. */
const FORMULA = /^(?!-[\d.]+(e[-+]\d+)?%?$)\s*[=+\-@]/;

export function csv(rows: CsvField[][]): string {
  const data = rows.map((row) => row.map((value) => (typeof value === "string" ? plain(value) : value)));
  return `${Papa.unparse(data, { escapeFormulae: FORMULA, newline: "\n" })}\n`;
}

const PARTS: [suffix: string, read: (cell: TableCell) => string | undefined][] = [
  ["", cellText],
  [" (95% interval)", ({ interval }) => interval],
  [" (note)", ({ footnotes }) => footnotes?.join(" ")],
];

/** A table as it is shown. Intervals and footnotes get columns of their own. */
export function csvTable(table: Table): string {
  const [corner, ...titles] = printed(table).fullColumns;
  const columns = titles.flatMap((title, index) =>
    PARTS.map(([suffix, read]) => [
      title + suffix,
      ...table.rows.map(({ cells }) => cells[index] && read(cells[index])),
    ]).filter(([, ...texts], part) => part === 0 || texts.some(Boolean)),
  );
  const labels = [corner, ...table.rows.map(({ label }) => label)];
  return csv(labels.map((label, row) => [label, ...columns.map((column) => column[row])]));
}
