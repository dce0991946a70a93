import type { Numbers } from "./numbers.ts";

/** An array as NumPy, MATLAB or HDF5 stores it. */
export interface StoredArray {
  readonly name: string;
  readonly shape: readonly number[];
  /** The first index varies fastest. */
  readonly columnMajor?: boolean;
  readonly values: Numbers | readonly string[];
}

export interface Unreadable {
  readonly name: string;
  readonly reason: string;
}

export type Variable = StoredArray | Unreadable;

/** What an array file holds. An unreadable array matters only if nothing else will do. */
export interface ArrayFile {
  readonly format: string;
  readonly arrays: StoredArray[];
  readonly unreadable: Unreadable[];
  /** Arrays that were not needed, and so not read. */
  readonly skipped?: readonly { readonly name: string }[];
}

export const sizeOf = (shape: readonly number[]): number => shape.reduce((size, length) => size * length, 1);

export const isShape = (shape: readonly number[]): boolean =>
  shape.every((size) => Number.isInteger(size) && size >= 0);

export const describeShape = (shape: readonly number[]): string => shape.join(" x ");

export const isText = (values: StoredArray["values"]): values is readonly string[] => Array.isArray(values);

const SPELLINGS_OF_BITS = [
  [0, 1],
  [-1, 1],
  [0, 255],
];

/** By the first values, unless it is told to look at more. */
export function isBits(values: StoredArray["values"], count = 4096): boolean {
  if (isText(values)) return false;
  const first = values.subarray(0, count) as Float64Array;
  return SPELLINGS_OF_BITS.some(([zero, one]) =>
    first.every((value) => Number(value) === zero || Number(value) === one),
  );
}

/** Drops axes of length 1, which say nothing: MATLAB stores every vector as a matrix. */
export function squeezed(array: StoredArray): StoredArray {
  return { ...array, shape: array.shape.filter((length) => length !== 1) };
}

export function stridesOf({ shape, columnMajor }: StoredArray): number[] {
  return shape.map((_, axis) => sizeOf(columnMajor ? shape.slice(0, axis) : shape.slice(axis + 1)));
}

export const isReadable = (variable: Variable): variable is StoredArray => "values" in variable;

export function fileOf(format: string, variables: readonly Variable[]): ArrayFile {
  const unreadable = variables.filter((variable): variable is Unreadable => !isReadable(variable));
  return { format, arrays: variables.filter(isReadable), unreadable };
}

export const arraysWithAxes = ({ arrays }: ArrayFile, count: number): StoredArray[] =>
  arrays.map(squeezed).filter(({ shape }) => shape.length === count);
