import { basename } from "node:path";
import { InputError } from "../../core/errors.ts";
import { inFile } from "../../core/problems.ts";
import { columnOfArray } from "../datasets/choose-array.ts";
import { allDiffer, countRangeOf, formsGroups } from "../datasets/grouping.ts";
import { roleOf } from "../datasets/names.ts";
import type { GivenLabels, ReadingOptions } from "../datasets/options.ts";
import { findSplit, isSplitColumn, sideOfValue } from "../datasets/split.ts";
import { subjectsByName, subjectsIn, theOnly } from "../datasets/subjects.ts";
import { arraysWithAxes } from "../formats/array.ts";
import { checkLimit } from "../formats/limits.ts";
import { findColumns, type TextColumn, titleOf } from "../tables/columns.ts";
import { type DataTable, filledTable, uprighted } from "../tables/table.ts";
import { textRowsOf } from "../tables/table-body.ts";
import { layoutOfList } from "../tables/table-layout.ts";
import { type Contents, loadContents } from "./load-contents.ts";

/** Finds the labels in a file of any format. */
export const loadLabels = (path: string, options: ReadingOptions): Promise<GivenLabels> =>
  inFile(path, async () => labelsOf(await loadContents(path), basename(path), options));

function labelsOf(contents: Contents, file: string, options: ReadingOptions): GivenLabels {
  const all =
    "tables" in contents ? textColumnsOf(filledTable(contents)) : arraysWithAxes(contents, 1).map(columnOfArray);
  const splits = all.filter((column) => isSplitColumn(column, options));
  const columns = all.filter((column) => !splits.includes(column));
  if (columns.length === 0) {
    const [unreadable] = "unreadable" in contents ? contents.unreadable : [];
    throw new InputError(unreadable?.reason ?? "holds no list of labels. Give one name or number for each sample.");
  }
  const chosen = findColumns(columns, options.subjectColumn, "--subject-column");
  const found = chosen.length ? subjectsIn(chosen) : subjectsByName(columns);
  const repeating = columns.filter(({ texts }) => formsGroups(texts));
  const labels = found?.labels ?? (theOnly(repeating) ?? columns[columns.length - 1]).texts;
  const unique = columns.filter(({ texts }) => texts !== labels && texts.length === labels.length && allDiffer(texts));
  const keys =
    unique.find(({ role }) => role === "file") ?? unique.find(({ texts }) => /\D/.test(texts[0])) ?? unique.at(-1);
  const split = findSplit(splits, keys?.texts, options);
  return { source: file, labels, keys, split: split && { ...split, source: `${split.source} in ${file}` } };
}

function textColumnsOf(source: DataTable): TextColumn[] {
  const table = uprighted(source);
  const layout = layoutOfList(table);
  const names = layout.names.filter((name) => name !== undefined);
  const cut = textRowsOf(table, layout).map(({ cells }) => cells);
  const rows = table.separator === " " && names.length <= 1 ? rejoined(cut) : cut;
  const width = countRangeOf(rows.map(({ length }) => length)).most;
  checkLimit("cells", width * rows.length);
  return Array.from({ length: width }, (_, j) => {
    const name = names[j] || undefined;
    const texts = rows.map((row) => row[j] ?? "");
    return { title: titleOf(j + 1, name), name, position: j + 1, role: roleOf(name ?? ""), width: 0, texts };
  });
}

/** Spaces may lie within a name, "Ann Lee", or after a file name, "1.png Ann Lee". */
function rejoined(rows: string[][]): string[][] {
  const isUnique = (j: number): boolean => allDiffer(rows.map((row) => row.at(j)));
  if (rows.every((row) => row.length <= 1)) return rows;
  const side = rows[0].findIndex((_, j) => rows.every((row) => sideOfValue(row.at(j - rows[0].length) ?? "")));
  if (side >= 0) {
    const at = side - rows[0].length;
    return rejoined(rows.map((row) => row.toSpliced(at, 1))).map((row, i) => [...row, rows[i].at(at) ?? ""]);
  }
  if (isUnique(0)) return rows.map((row) => [row[0], row.slice(1).join(" ")]);
  const allNumbers = rows.every((row) => row.every((cell) => /^\d+$/.test(cell)));
  return isUnique(-1) || allNumbers ? rows : rows.map((row) => [row.join(" ")]);
}
