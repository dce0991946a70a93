import { InputError } from "../core/errors.ts";
import { isFraction, isNumeric, labelOf, listOf, numberOf } from "../formats/cells.ts";
import { quoted } from "../formats/problems.ts";
import type { Cell, Row, Table, TableFile } from "../formats/table.ts";
import { titleOf } from "./columns.ts";
import { chooseTable } from "./from-table.ts";
import { isScoreTitle, type ScoreColumn } from "./scores.ts";
import { bodyOf, isComment, layoutOf, requireNumber, textOf } from "./table-layout.ts";

export function scoreColumnsOfTables(file: TableFile): ScoreColumn[] {
  const table = uprighted(chooseTable(file));
  const layout = layoutOf(table, undefined, isScoreTitle);
  const { names, head, header, skipped, decimalComma } = layout;
  const { unit, separator } = table;
  // Any other line above the scores may be a score that failed.
  const titled =
    header?.cells.some((cell) => isScoreTitle(String(cell))) ||
    (header && /^[^\d]*$|^0$/.test(textOf(header)) && header.cells.length > 1);
  const stray = [...skipped, ...(header ? [header] : [])].find(
    (row) =>
      !titled && !isComment(row) && !/score|similarit|distance|^[#%]/i.test(textOf(row)) && !isCommented(table, row),
  );
  if (stray)
    throw new InputError(
      `${unit} ${stray.line} is ${quoted(textOf(stray))}, which is not a score. Remove it, or start it with "# ".`,
    );
  if (
    separator === "," &&
    !header &&
    head.every(({ cells }) => cells.length === 2 && cells.every((cell) => /^\d+$/.test(String(cell)))) &&
    ![0, 1].some((j) => head.every(({ cells }) => /^[01]$/.test(String(cells[j]))))
  ) {
    throw new InputError(
      `${unit} ${head[0].line} could be one score with a decimal comma, or a name and a score. Put "score" or "name,score" above it.`,
    );
  }
  // Names may hold spaces, so without a header the columns after a name are counted from the right.
  const ragged = separator === " " && !header && !isNumeric(head[0].cells[0]);
  const cellAt = ({ cells }: Row, j: number): Cell | undefined =>
    ragged && j > 0 ? (cells.length > 1 ? cells.at(j - names.length) : undefined) : cells[j];
  const twoLists = names.filter((name) => name && isScoreTitle(name)).length === 2;

  return names.map((written, j) => {
    const name = written || undefined;
    const title = titleOf(j + 1, name);
    const cells = head.map((row) => cellAt(row, j) ?? "").filter((cell) => cell !== "");
    const kind =
      cells.filter(isNumeric).length * 2 <= cells.length ? "text" : cells.some(isFraction) ? "fraction" : "whole";
    function forEachCell(visit: (cell: Cell, place: () => string) => void): void {
      let line = 0;
      const place = (): string => `${unit} ${line}${names.length > 1 ? `, ${title}` : ""}`;
      for (const row of bodyOf(table, layout, () => {})) {
        line = row.line;
        if (row.cells.length > names.length && !ragged) {
          throw new InputError(
            `${unit} ${line} has ${row.cells.length} cells where the others have ${names.length}. Correct or remove it.`,
          );
        }
        visit(cellAt(row, j) ?? "", place);
      }
    }
    function scores(): Float64Array {
      const values = new Float64Array(table.mostRows);
      // Beside a longer list of impostor scores, the genuine ones end early.
      const mayEnd = twoLists && separator !== " " && /gen|imp|mate|tar/i.test(name ?? "");
      let [count, gap]: [number, string?] = [0];
      forEachCell((cell, place) => {
        if (cell === "" && mayEnd) gap ??= place();
        else {
          if (gap) requireNumber("", false, () => gap ?? "");
          const value = numberOf(cell, decimalComma);
          values[count++] = Number.isFinite(value)
            ? value
            : requireNumber(Number.isNaN(value) ? cell : "infinity", decimalComma, place);
        }
      });
      return values.subarray(0, count);
    }
    const forEachLabel: ScoreColumn["forEachLabel"] = (visit) =>
      forEachCell((cell, place) => visit(labelOf(cell), place));
    return { title, name, position: j + 1, head: cells.map(labelOf), kind, scores, forEachLabel };
  });
}

/** The layout strips the mark from a header that was written as a comment. */
function isCommented(table: Table, { line }: Row): boolean {
  for (const row of table.rows()) if (row.line === line) return isComment(row);
  return false;
}

/** All the scores on one line become one on each. */
function uprighted(table: Table): Table {
  const [first, second] = table.rows();
  const cells = first?.cells.flatMap((cell) => listOf(cell) ?? [cell]) ?? [];
  if (second || cells.length < 3 || !isNumeric(cells[0])) return table;
  const rows = cells.map((cell, j) => ({ line: j + 1, cells: [cell] }));
  return { format: table.format, unit: "column", mostRows: rows.length, rows: () => rows };
}
