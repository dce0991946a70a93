/** Tables and paragraphs as fixed-width text. */
import { type Cell, footnotesOf, type Table } from "../tables/table.ts";
import { plain, shortened } from "../text.ts";

const GUTTER = "  ";
const LONGEST_LABEL = 48;

/** Breaks at spaces; lines after the first hang under the end of `lead`. */
export function paragraph(text: string, width: number, lead = ""): string[] {
  const room = Math.max(10, width - lead.length);
  const lines = plain(text).match(new RegExp(`\\S.{0,${room - 1}}(?= |$)|\\S{${room}}`, "gu")) ?? [];
  return lines.map((line, index) => (index === 0 ? lead : " ".repeat(lead.length)) + line.trimEnd());
}

/** The columns that fit beside the labels, then the next ones, and so on. */
function columnRuns(widths: number[], room: number): number[][] {
  const runs: number[][] = [];
  let left = 0;
  widths.forEach((width, column) => {
    if (width + GUTTER.length > left) {
      runs.push([]);
      left = room;
    }
    runs[runs.length - 1].push(column);
    left -= width + GUTTER.length;
  });
  return runs;
}

/** Without `table.notes`, which several tables may share. */
export function tableLines(table: Table, width: number, intervals = false): string[] {
  const { marksOf, list } = footnotesOf(table);
  const textOf = (cell: Cell): string =>
    [plain(cell.text), intervals && cell.interval, marksOf(cell) && `(${marksOf(cell)})`].filter(Boolean).join(" ");
  const labelRoom = Math.min(LONGEST_LABEL, Math.floor(width / 2));
  // A long header, such as "iom-grp, 128 symbols (512 bits)", is stacked.
  const [[corner], ...headers] = table.columns.map((column) =>
    plain(column)
      .split(/, | (?=\()/)
      .map((part) => shortened(part, labelRoom - GUTTER.length)),
  );
  const rows = table.rows.map(({ kind, label, cells }) => ({
    kind,
    label: kind === "heading" ? label : shortened(plain(kind === "detail" ? `  ${label}` : label), labelRoom),
    cells: cells.map(textOf),
  }));
  const body = rows.filter(({ kind }) => kind !== "heading");
  const labelWidth = Math.max(corner.length, ...body.map(({ label }) => label.length));
  const widths = headers.map((header, i) =>
    Math.max(...header.map(({ length }) => length), ...body.map(({ cells }) => cells[i].length)),
  );

  const blocks = columnRuns(widths, width - labelWidth).flatMap((run, index) => {
    const line = (label: string, cells: string[]): string =>
      [label.padEnd(labelWidth), ...run.map((column) => cells[column].padEnd(widths[column]))].join(GUTTER);
    const depth = Math.max(...run.map((column) => headers[column].length));
    const header = Array.from({ length: depth }, (_, row) =>
      line(
        row === 0 ? corner : "",
        headers.map((parts) => parts[row] ?? ""),
      ),
    );
    const lines = rows.flatMap(({ kind, label, cells }) =>
      kind === "heading" ? paragraph(`${label}:`, width) : line(label, cells),
    );
    return [...(index > 0 ? [""] : []), ...header, "─".repeat(header[0].length), ...lines].map((text) =>
      text.trimEnd(),
    );
  });
  const footnotes = list.flatMap(([mark, text]) => paragraph(text, width, `  (${mark}) `));
  return [...paragraph(table.title, width), ...blocks, ...footnotes];
}
