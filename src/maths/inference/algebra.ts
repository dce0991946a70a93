/** Matrix steps that the priors and solvers share. */
import { sum } from "../../core/lists.ts";
import { copyMatrix, createMatrix, dot, type Matrix, rowOf } from "../../core/matrix.ts";
import { remembered } from "../../core/remembered.ts";
import { multiply, packColumns, packVectors } from "../kernels/linear.ts";

export const oneRow = (data: Float32Array): Matrix => ({ rows: 1, columns: data.length, data });

export const norm = (vector: ArrayLike<number>): number => Math.sqrt(dot(vector, vector));

/** A vector of zeros stays as it is. */
export function withNorm(vector: Float32Array, length: number): Float32Array {
  const factor = length / (norm(vector) || 1);
  return vector.map((value) => value * factor);
}

/** A call for each element is slow, so the commonest changes have loops of their own below. */
export function mapMatrix(matrix: Matrix, change: (value: number, row: number, column: number) => number): Matrix {
  const { rows, columns, data } = matrix;
  const changed = createMatrix(rows, columns);
  for (let i = 0, at = 0; i < rows; i++) {
    for (let j = 0; j < columns; j++, at++) changed.data[at] = change(data[at], i, j);
  }
  return changed;
}

/** Rows go sixteen at a time, so that each write fills a line of the processor's cache. */
export function transpose({ rows, columns, data }: Matrix): Matrix {
  const turned = new Float32Array(rows * columns);
  for (let first = 0; first < rows; first += 16) {
    const end = Math.min(rows, first + 16);
    for (let j = 0; j < columns; j++) {
      for (let i = first; i < end; i++) turned[j * rows + i] = data[i * columns + j];
    }
  }
  return { rows: columns, columns: rows, data: turned };
}

/** A B. */
export const product = (a: Matrix, b: Matrix): Matrix => multiply(a, packColumns(b));

/** A' A: element (j, k) is the dot product of columns j and k. */
export const columnDots = (a: Matrix): Matrix => product(transpose(a), a);

/** A B': element (i, k) is the dot product of row i of `a` and row k of `b`. */
export const rowDots = (a: Matrix, b: Matrix): Matrix => multiply(a, packVectors(b));

export function stackRows(matrices: readonly Matrix[]): Matrix {
  const stacked = createMatrix(sum(matrices.map(({ rows }) => rows)), matrices[0].columns);
  let offset = 0;
  for (const { data } of matrices) {
    stacked.data.set(data, offset);
    offset += data.length;
  }
  return stacked;
}

/** (`ofA` a) + (`ofB` b), for matrices of one shape. */
export function blend(ofA: number, a: Matrix, ofB: number, b: Matrix): Matrix {
  const blended = createMatrix(a.rows, a.columns);
  const data = blended.data;
  const first = a.data;
  const second = b.data;
  for (let at = 0; at < data.length; at++) data[at] = ofA * first[at] + ofB * second[at];
  return blended;
}

export const subtract = (a: Matrix, b: Matrix): Matrix => blend(1, a, -1, b);

export const times = (factor: number, matrix: Matrix): Matrix => blend(factor, matrix, 0, matrix);

/** Of matrices of one shape. */
export const meanMatrix = (matrices: readonly Matrix[]): Matrix =>
  matrices.reduce((mean, next, k) => blend(k / (k + 1), mean, 1 / (k + 1), next));

export function centre({ rows, columns, data }: Matrix, mean: ArrayLike<number>): Matrix {
  const centred = createMatrix(rows, columns);
  for (let at = 0; at < data.length; at += columns) {
    for (let j = 0; j < columns; j++) centred.data[at + j] = data[at + j] - mean[j];
  }
  return centred;
}

/** Adds to each element of the diagonal, in place. */
export function addToDiagonal(matrix: Matrix, amount: number): Matrix {
  for (let i = 0; i < matrix.rows; i++) matrix.data[i * matrix.columns + i] += amount;
  return matrix;
}

export const identity = (size: number): Matrix => addToDiagonal(createMatrix(size, size), 1);

/** Multiplies row i by factors_i, in place. */
export function scaleRows(matrix: Matrix, factors: Float64Array): Matrix {
  const { rows, columns, data } = matrix;
  for (let i = 0, at = 0; i < rows; i++) for (let j = 0; j < columns; j++, at++) data[at] *= factors[i];
  return matrix;
}

/** Multiplies column j by factors_j, in place. */
export function scaleColumns(matrix: Matrix, factors: Float32Array): Matrix {
  const { columns, data } = matrix;
  for (let at = 0; at < data.length; at += columns) for (let j = 0; j < columns; j++) data[at + j] *= factors[j];
  return matrix;
}

/** The sum of the squares in each column. */
export function columnSquares({ columns, data }: Matrix): Float64Array {
  const sums = new Float64Array(columns);
  for (let at = 0; at < data.length; at += columns) for (let j = 0; j < columns; j++) sums[j] += data[at + j] ** 2;
  return sums;
}

export function rowNorms(matrix: Matrix): Float64Array {
  return new Float64Array(matrix.rows).map((_, i) => norm(rowOf(matrix, i)));
}

export const unitRows = (matrix: Matrix): Matrix =>
  scaleRows(
    copyMatrix(matrix),
    rowNorms(matrix).map((length) => 1 / (length || 1)),
  );

/** A population's samples at length 1, worked out once for all the attackers that need them. */
export const directionsOf: (population: Matrix) => Matrix = remembered(unitRows);

/** A mean of unit vectors shorter than this is no guide to any one of them. */
export const WEAK_MEAN = 0.5;

/** A population's logarithms, worked out once so that one prior serves them all. */
export const logarithmsOf: (population: Matrix) => Matrix = remembered((rows) => ({
  ...rows,
  data: rows.data.map(Math.log),
}));

/** Indices from the smallest value to the largest; ties keep their order. */
export function ascending(values: ArrayLike<number>): number[] {
  return Array.from(values, (_, i) => i).sort((a, b) => values[a] - values[b]);
}
