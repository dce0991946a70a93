import { InputError } from "../../core/errors.ts";
import { inFile } from "../../core/problems.ts";
import type { MaskedArray } from "../datasets/axes.ts";
import { chooseArray, columnOfArray, masksBeside, roleOfArray, skipping } from "../datasets/choose-array.ts";
import { distinctCount } from "../datasets/grouping.ts";
import type { ReadingOptions } from "../datasets/options.ts";
import { type ArrayFile, type StoredArray, squeezed } from "../formats/array.ts";
import { samplesOfColumns } from "../tables/from-columns.ts";
import { columnsOfTable } from "../tables/from-table.ts";
import { type DataTable, type TableFile, uprighted } from "../tables/table.ts";
import { chooseTable } from "../tables/table-layout.ts";
import { loadContents } from "./load-contents.ts";

const SEVERAL = "holds samples of several subjects, or a split of its own. Join such files into one, and give that.";

/** What one file of a folder holds: a sample's vector or a matrix, with the mask beside it if there is one. */
export function loadValues(path: string, name: string, options: ReadingOptions): Promise<MaskedArray> {
  return inFile(path, async () => {
    const contents = await loadContents(path, skipping(options));
    const array = "arrays" in contents ? valuesOfArrays(contents, options) : valuesOfTable(contents, options);
    return { ...array, name, values: Float32Array.from(array.values as ArrayLike<number>, Number) };
  });
}

function valuesOfArrays(stored: ArrayFile, options: ReadingOptions): MaskedArray {
  const { variable, masks } = options;
  // A file of masks may call its only array so.
  const all = stored.arrays.length === 1 ? [{ ...stored.arrays[0], name: variable ?? "" }] : stored.arrays;
  const file = { ...stored, arrays: all.filter(({ name }) => name !== masks) };
  const array = chooseArray(file, ({ shape }) => shape.length > 0, "Save a sample's vector in each file", variable);
  const lists = file.arrays.filter(({ name }) => /subject|label|split/.test(roleOfArray(name) ?? ""));
  const varies = (list: StoredArray): boolean => distinctCount(columnOfArray(list).texts) > 1;
  if (array.shape.length > 1 && lists.some(varies)) throw new InputError(SEVERAL);
  return { ...array, mask: masksBeside({ ...stored, arrays: all }, array, options) };
}

function valuesOfTable(file: TableFile, { variable, axes, ...told }: ReadingOptions): StoredArray {
  const { header, ignoreColumns, keepColumns } = told;
  const options = { header, ignoreColumns, keepColumns, subjects: "unused" } as const;
  const read = columnsOfTable(uprighted(withoutCount(chooseTable(file, variable))), options);
  let { matrix } = read;
  // Numbers alone are all the sample's, even where they are whole and repeat, as the types of minutiae do.
  if (!axes?.includes("points") && read.columns.some(({ name, width }) => name || width === 0)) {
    const { features, labels = [], split, reading } = samplesOfColumns(read, options);
    if (split || (distinctCount(labels) > 1 && reading?.subjectsFrom?.startsWith('column "')))
      throw new InputError(SEVERAL);
    matrix = features;
  }
  return squeezed({ name: "", shape: [matrix.rows, matrix.columns], values: matrix.data });
}

/** A list of minutiae may start with their number. */
function withoutCount(table: DataTable): DataTable {
  const all = [...table.rows()];
  const isCounted = all[1]?.cells.length > 1 && all[0].cells.join() === String(all.length - 1);
  return { ...table, rows: () => all.slice(isCounted ? 1 : 0) };
}
