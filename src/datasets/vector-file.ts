import { InputError } from "../core/errors.ts";
import type { StoredArray } from "../formats/array.ts";
import { isNumeric, listOf } from "../formats/cells.ts";
import type { Contents } from "../formats/contents.ts";
import { checkLimit } from "../formats/limits.ts";
import { chooseArray, FEATURE_NAME } from "./from-arrays.ts";
import { chooseTable } from "./from-table.ts";
import { bodyOf, requireNumber } from "./table-body.ts";
import { isComment, layoutOf } from "./table-layout.ts";

/** One sample's features: an array with one axis, a row of numbers or a column of them. */
export function vectorOf(contents: Contents, variable?: string): Float32Array {
  if ("arrays" in contents) {
    const { values } = chooseArray(
      contents,
      ({ shape }: StoredArray) => shape.length === 1,
      FEATURE_NAME,
      { what: "sample's vector", remedy: "Save one sample in each file, with one axis" },
      variable,
    );
    checkLimit("featureLength", values.length);
    return Float32Array.from(values as ArrayLike<number>, Number);
  }
  const table = chooseTable(contents, variable);
  const layout = layoutOf(table);
  const rows = [...bodyOf(table, layout)];
  if (rows.length > 1 && rows.some(({ cells }) => cells.filter(isNumeric).length > 1)) {
    throw new InputError(
      "holds a table, where one sample's vector is expected. Write one row or one column of numbers.",
    );
  }
  // Above a column of numbers, a line with digits is more likely a damaged number than a title.
  const above = rows.length > 1 ? [...layout.skipped, ...(layout.header ? [layout.header] : [])] : [];
  const doubtful = above.filter(
    (row) => !isComment(row) && row.cells.length === 1 && /^\S*\d\S*$/.test(String(row.cells[0])),
  );
  const numbers = [...doubtful, ...rows].flatMap(({ line, cells }) => {
    const items = cells.flatMap((cell) => listOf(cell) ?? [cell]);
    return items.map((cell, j) =>
      requireNumber(cell, layout.decimalComma, () => `${table.unit} ${line}, item ${j + 1}`),
    );
  });
  return Float32Array.from(numbers);
}
