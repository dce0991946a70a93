import type { Codes } from "../../core/codes.ts";
import { createMatrix, type Matrix } from "../../core/matrix.ts";
import { wasm } from "./generated/linear.ts";
import { bytesOf, lazyWorkspace, type Workspace } from "./workspace.ts";

/** Vectors laid out for the kernels, 8 to a panel and zero-padded: element j of vector i is at `indexIn(i, j)`. */
export interface Vectors {
  readonly count: number;
  readonly length: number;
  /** `length`, rounded up to a multiple of 16. */
  readonly paddedLength: number;
  readonly panels: Float32Array;
}

export const LANES = 8;
/** Few enough that a batch stays in the second-level cache while a whole key passes over it. */
export const ROWS_AT_ONCE = 96;

const workspace = lazyWorkspace(wasm);

export const roundUp = (value: number, step: number): number => Math.ceil(value / step) * step;

/** The kernels take rows of this length, padded with zeros. */
export const padded = (length: number): number => roundUp(length, 16);

export const indexIn = (paddedLength: number, i: number, j: number): number =>
  (i & -LANES) * paddedLength + j * LANES + (i & 7);

/** Element j of vector i is read from `data[i * apart + j * step]`. A panel is written in order, a line at a time. */
function packed(data: Float32Array, count: number, length: number, apart: number, step: number): Vectors {
  const paddedLength = padded(length);
  const panels = new Float32Array(roundUp(count, LANES) * paddedLength);
  for (let first = 0; first < count; first += LANES) {
    const lanes = Math.min(LANES, count - first);
    for (let j = 0; j < length; j++) {
      const from = first * apart + j * step;
      const to = first * paddedLength + j * LANES;
      for (let lane = 0; lane < lanes; lane++) panels[to + lane] = data[from + lane * apart];
    }
  }
  return { count, length, paddedLength, panels };
}

/** One vector for each row. */
export const packVectors = ({ rows, columns, data }: Matrix): Vectors => packed(data, rows, columns, columns, 1);

/** One vector for each column. */
export const packColumns = ({ rows, columns, data }: Matrix): Vectors => packed(data, columns, rows, 1, columns);

/** One vector a row. */
export function unpackVectors({ count, length, paddedLength, panels }: Vectors): Matrix {
  const matrix = createMatrix(count, length);
  for (let i = 0; i < count; i++) {
    for (let j = 0; j < length; j++) matrix.data[i * length + j] = panels[indexIn(paddedLength, i, j)];
  }
  return matrix;
}

/** Element (r, i) is the float32 dot product of row r and vector i, summed in index order. */
export function multiply(rows: Matrix, { count, paddedLength, panels }: Vectors): Matrix {
  const width = roundUp(count, LANES);
  const space = workspace();
  const [key] = space.begin(panels);
  const product = createMatrix(rows.rows, count);
  return inBatches(space, rows, product, { outRow: width * 4 }, (staged, batch, out) =>
    space.kernels.multiply(staged, batch, paddedLength, key, width / LANES, out),
  );
}

/** Copies `count` rows between arrays whose rows may differ in width, as much of each as fits. */
export function copyRows<T extends Float32Array | Uint8Array>(
  source: T,
  sourceWidth: number,
  target: T,
  targetWidth: number,
  count: number,
): void {
  const width = Math.min(sourceWidth, targetWidth);
  if (sourceWidth === targetWidth) target.set(source.subarray(0, count * width));
  else {
    for (let r = 0; r < count; r++) {
      target.set(source.subarray(r * sourceWidth, r * sourceWidth + width), r * targetWidth);
    }
  }
}

export const bytesPerCode = ({ stride, data }: Codes): number => stride * data.BYTES_PER_ELEMENT;

/**
 * Fills `answers`, one for each row, by staging `most` rows at a time, padded to `width`. Call it after `begin`. `run`
 * writes an answer every `outRow` bytes, and has room on both sides for a whole number of eights of rows.
 */
export function inBatches<Answers extends Codes | Matrix>(
  space: Workspace<unknown>,
  rows: Matrix,
  answers: Answers,
  layout: { readonly width?: number; readonly outRow?: number; readonly most?: number },
  run: (staged: number, count: number, out: number, outRow: number) => void,
): Answers {
  const answerBytes = "stride" in answers ? bytesPerCode(answers) : answers.columns * 4;
  const { width = padded(rows.columns), outRow = answerBytes, most = ROWS_AT_ONCE } = layout;
  const room = roundUp(Math.min(most, rows.rows), 8);
  const staged = space.zeros(room * width * 4);
  const out = space.reserve(room * outRow);
  const input = space.view(Float32Array, staged, room * width);
  const output = space.view(Uint8Array, out, room * outRow);
  for (let first = 0; first < rows.rows; first += most) {
    const count = Math.min(most, rows.rows - first);
    copyRows(rows.data.subarray(first * rows.columns), rows.columns, input, width, count);
    run(staged, count, out, outRow);
    copyRows(output, outRow, bytesOf(answers.data).subarray(first * answerBytes), answerBytes, count);
  }
  return answers;
}
