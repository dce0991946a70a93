/** A table's columns, or arrays side by side, as files of scores and labels hold them. */

import { InputError } from "../../core/errors.ts";
import { range } from "../../core/lists.ts";
import { firstFew } from "../../core/problems.ts";
import { titleOfArray, unreadableError } from "../datasets/choose-array.ts";
import { type ArrayFile, describeShape, isText, type StoredArray, squeezed, stridesOf } from "../formats/array.ts";
import type { Contents } from "../loading/load-contents.ts";
import { type Cell, isNumeric } from "./cells.ts";
import { type Field, fieldOf, fieldsOf, titleOf } from "./columns.ts";
import { type DataTable, filledTable, type Row, uprighted } from "./table.ts";
import { type ColumnValues, nameCollector, readColumns, requireNumber } from "./table-body.ts";
import { headLength, type Layout, layoutOfList, median, numbersIn } from "./table-layout.ts";

export type ListedValues = ColumnValues<Float64Array | Float32Array>;

export interface Listing {
  readonly fields: readonly Field[];
  /** In one pass. A number that is missing is NaN. Optional names are left out if nearly all differ. */
  read(numbers: readonly Field[], names?: readonly Field[], optional?: readonly Field[]): ListedValues;
}

/** More columns of numbers than this are a matrix. */
export const WIDEST_LIST = 8;

const FAILED = /^([-+]?nan|none|null|n\/?a|<na>)$/i;

export function listingOfTable(table: DataTable, layout: Layout): Listing {
  const refit = closingUpNames(table, layout);
  const fields = fieldsOf(layout.names, layout.head.map(refit));
  function read(numbers: readonly Field[], names: readonly Field[] = [], optional?: readonly Field[]): ListedValues {
    // pandas leaves a missing number's cell empty.
    const mayBeEmpty = numbers.length > 1 || (fields.length > 1 && layout.names.some(Boolean));
    function irregular(cell: Cell, { title }: Field, row: string): number[] {
      if (FAILED.test(String(cell)) || (cell === "" && mayBeEmpty)) return [Number.NaN];
      const place = fields.length > 1 ? `${row}, ${title}` : row;
      const mayBeHeader = !layout.header && row === `${table.unit} ${layout.head[0].line}`;
      const remedy = mayBeHeader ? "Give --header if that row names the columns" : "Correct it";
      return [requireNumber(cell, layout.decimalComma, place, `${remedy}, or write nan if the comparison failed`)];
    }
    const request = { numbers, names, optional, Values: Float64Array, rowLimit: "values", irregular, refit } as const;
    return readColumns(table, layout, request);
  }
  return { fields, read };
}

/** A name may hold spaces, so without a header the columns after it are counted from the right. */
function closingUpNames({ separator }: DataTable, { header, head, names }: Layout): (row: Row) => Row {
  const usualNumbers = median(head.map(numbersIn));
  const startsWithName = separator === " " && !header && names.length > 1 && !isNumeric(head[0].cells[0]);
  return (row) => {
    const { line, cells } = row;
    if (!startsWithName || cells.length === 1 || numbersIn(row) !== usualNumbers) return row;
    return { line, cells: names.map((_, j) => (j === 0 ? cells[0] : (cells.at(j - names.length) ?? ""))) };
  };
}

/** A file of labels or trials, in any format. */
export function listingOfLabels(contents: Contents): Listing {
  if ("arrays" in contents) return listingOfArrays(contents);
  const table = uprighted(filledTable(contents));
  return listingOfTable(table, layoutOfList(table));
}

/** A vector, or a matrix's column. */
interface ArrayField extends Field {
  readonly array: StoredArray;
  readonly length: number;
  at(row: number): string | number | bigint;
}

/** Each vector, and each column of a matrix of numbers. */
export function listingOfArrays({ arrays, unreadable }: ArrayFile): Listing {
  const all = arrays.map(squeezed);
  // Single numbers and wide matrices beside a list are no part of it.
  const lists = all.filter(({ shape: [length = 1, width = 1] }) => length > 1 && width <= WIDEST_LIST);
  const fields = (lists.length ? lists : all).flatMap(fieldsOfArray);
  if (fields.length === 0) {
    if (unreadable.length) throw unreadableError(unreadable[0]);
    const held = firstFew(arrays.map(({ shape }) => describeShape(shape)));
    throw new InputError(`holds no list (its arrays are ${held || "none"}). Save an array with one axis.`);
  }
  function read(numbers: ArrayField[], wanted: ArrayField[] = [], optional: ArrayField[] = []): ListedValues {
    const names = [...wanted, ...optional].flatMap((field) => {
      const { add, finish } = nameCollector(field, field.length, optional.includes(field));
      for (let row = 0; row < field.length; row++) add(field.at(row), row);
      return finish(field.length);
    });
    const values = numbers.length ? numbersInRows(numbers) : new Float64Array(0);
    return { values, names, placeOfRow: (row) => `item ${row + 1}` };
  }
  return { fields, read };
}

function fieldsOfArray(array: StoredArray): ArrayField[] {
  const { name, shape, values } = array;
  const [length = 1, width = 1] = shape;
  if (shape.length > 2 || (width > 1 && isText(values))) return [];
  const [down = 1, across = 0] = stridesOf(array);
  return range(0, width).map((j) => {
    if (length === 0) throw new InputError(`${titleOfArray(name)} holds no numbers. Save it again.`);
    const at: ArrayField["at"] = (row) => values[row * down + j * across];
    const head = range(0, Math.min(length, headLength(width))).map(at);
    const heading = width > 1 ? { title: titleOf(j + 1), position: j + 1 } : { title: titleOfArray(name), name };
    return { ...fieldOf(heading, isText(values) ? head.map(String) : head.map(Number)), array, length, at };
  });
}

/** Floats that are stored row by row are not copied. */
function numbersInRows(fields: readonly ArrayField[]): Float64Array | Float32Array {
  const [{ array, length, title }] = fields;
  const { values } = array;
  if (isText(values)) throw new InputError(`${title} holds no numbers. Save the scores as numbers.`);
  const isAll = values.length === length * fields.length && (fields.length === 1 || !array.columnMajor);
  if (isAll && (values instanceof Float64Array || values instanceof Float32Array)) return values;
  const numbers = new Float64Array(length * fields.length);
  for (let row = 0, at = 0; row < length; row++) for (const field of fields) numbers[at++] = Number(field.at(row));
  return numbers;
}
