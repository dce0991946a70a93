import { InputError } from "../core/errors.ts";
import type { StoredArray } from "../formats/array.ts";
import { isNumeric, listOf } from "../formats/cells.ts";
import type { Contents } from "../formats/contents.ts";
import { checkLimit } from "../formats/limits.ts";
import { chooseArray, FEATURE_NAME } from "./from-arrays.ts";
import { chooseTable } from "./from-table.ts";
import { bodyOf, layoutOf, requireNumber } from "./table-layout.ts";

/** One sample's features: an array with one axis, a row of numbers or a column of them. */
export function vectorOf(contents: Contents, variable?: string): Float32Array {
  if ("arrays" in contents) {
    const { values } = chooseArray(
      contents,
      ({ shape }: StoredArray) => shape.length === 1,
      FEATURE_NAME,
      "one sample's vector",
      variable,
    );
    checkLimit("featureLength", values.length);
    return Float32Array.from(values as ArrayLike<number>, Number);
  }
  const table = chooseTable(contents, variable);
  const layout = layoutOf(table, undefined);
  const rows = [...bodyOf(table, layout, () => {})];
  const bad =
    layout.header?.cells.length === 1 && !/^[\p{L}\s_]+$/u.test(String(layout.header.cells[0])) ? [layout.header] : [];
  if (rows.length > 1 && rows.some(({ cells }) => cells.filter(isNumeric).length > 1)) {
    throw new InputError(
      "holds a table, where one sample's vector is expected. Write one row or one column of numbers.",
    );
  }
  const numbers = [...bad, ...rows].flatMap(({ line, cells }) =>
    cells
      .flatMap((cell) => listOf(cell) ?? [cell])
      .map((cell, j) => requireNumber(cell, layout.decimalComma, () => `${table.unit} ${line}, item ${j + 1}`)),
  );
  return Float32Array.from(numbers);
}
