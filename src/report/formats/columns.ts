/** Tables and paragraphs as fixed-width text. */
import { sum } from "../../core/lists.ts";
import { runsOf } from "../lookup.ts";
import type { PrintedTable, TableCell } from "../tables/table.ts";
import { plain, shortened } from "../text.ts";

const GUTTER = 2;
const LONGEST_LEVEL = "unclear".length;
const NARROWEST_LABELS = 30;

/** Breaks at spaces; lines after the first hang under the end of `lead`. */
export function paragraph(text: string, width: number, lead = ""): string[] {
  const room = Math.max(10, width - lead.length);
  const lines = plain(text).match(new RegExp(`\\S.{0,${room - 1}}(?= |$)|\\S{${room}}`, "gu")) ?? [];
  return lines.map((line, index) => (index === 0 ? lead : " ".repeat(lead.length)) + line.trimEnd());
}

function textOf({ text, evidence, interval, marks }: TableCell): string {
  const words = evidence ? `${text.padEnd(LONGEST_LEVEL)} ${evidence}` : text;
  return [plain(words), interval, marks && `(${marks})`].filter(Boolean).join(" ");
}

/** The header and the rows: one block, or several if the columns do not fit side by side. */
export function tableBlocks(table: PrintedTable, width: number): string[][] {
  const labelRoom = Math.max(NARROWEST_LABELS, Math.floor(width / 3));
  const rows = table.rows.map(({ kind, label, cells }) => ({
    kind,
    label:
      kind === "heading" ? paragraph(`${label}:`, width) : paragraph(label, labelRoom, kind === "detail" ? "  " : ""),
    cells: cells.map(textOf),
  }));
  const body = rows.filter(({ kind }) => kind !== "heading");
  const [corner, ...titles] = table.fullColumns.map(plain);
  const labelWidth = Math.max(corner.length, ...body.flatMap(({ label }) => label.map(({ length }) => length)));
  const cellWidths = titles.map((_, i) => Math.max(...body.map(({ cells }) => cells[i].length)));
  // A header that is wider than its cells, such as "iom-grp, 128 symbols (512 bits)", is stacked.
  const headers = titles.map((title, i) =>
    (title.length > cellWidths[i] ? title.split(/, | (?=\()/) : [title]).map((part) =>
      shortened(part, width - labelWidth - GUTTER),
    ),
  );
  const widths = headers.map((header, i) => Math.max(cellWidths[i], ...header.map(({ length }) => length)));
  // The columns that fit beside the labels, then the next ones, and so on.
  const runsWith = (gutter: number): number[][] =>
    runsOf([...widths.keys()], (run, next) => sum([...run, next].map((k) => widths[k] + gutter)) <= width - labelWidth);
  const gutter = runsWith(GUTTER).length > 1 && runsWith(1).length === 1 ? 1 : GUTTER;

  return runsWith(gutter).map((run) => {
    const line = (label: string, cells: string[]): string =>
      [label.padEnd(labelWidth), ...run.map((column) => cells[column].padEnd(widths[column]))].join(" ".repeat(gutter));
    const depth = Math.max(...run.map((column) => headers[column].length));
    const partsIn = (row: number): string[] => headers.map((parts) => parts[row] ?? "");
    const header = Array.from({ length: depth }, (_, row) => line(row === 0 ? corner : "", partsIn(row)));
    const lines = rows.flatMap(({ kind, label, cells }) =>
      kind === "heading" ? label : [line(label[0] ?? "", cells), ...label.slice(1).map((rest) => `  ${rest}`)],
    );
    return [...header, "─".repeat(header[0].length), ...lines].map((text) => text.trimEnd());
  });
}

/** Without `table.notes`, which several tables may share. */
export function tableLines(table: PrintedTable, width: number): string[] {
  const blocks = tableBlocks(table, width).flatMap((block, index) => (index > 0 ? ["", ...block] : block));
  const footnotes = table.footnotes.flatMap(([mark, text]) => paragraph(text, width, `  (${mark}) `));
  return [...paragraph(table.title, width), ...blocks, ...footnotes];
}
