/**
 * Ridge regression from codes to features. With L L' the codes' covariance, the estimate is a sum of one term for each
 * position, and a term depends only on the positions before it. So one fit serves every prefix of the code.
 */
import { type Codes, createCodes } from "../core/codes.ts";
import { range } from "../core/lists.ts";
import { columnMoments, createMatrix, type Matrix, rowOf, rowRange } from "../core/matrix.ts";
import { remembered } from "../core/remembered.ts";
import { centre, identity, mapMatrix, rowDots, transpose } from "../maths/inference/algebra.ts";
import { disagreements, sumsByBit } from "../maths/kernels/code-counts.ts";
import { whiten } from "../maths/kernels/inference.ts";
import { multiply, packColumns, packVectors, type Vectors } from "../maths/kernels/linear.ts";
import { bitsForSymbol, symbolsAsBits, valuesOf } from "./template-values.ts";

/** Regressors in one fit. A longer code is fitted in blocks, whose estimates are averaged. */
const BLOCK = 1024;
/** The ridge, in samples' worth of a regressor's own variance. Bits are coarse, so they need far more. */
const RIDGE = { bits: 256, reals: 0.5 };
/** With few samples, the ridge stops at this share of that variance. */
const MOST_RIDGE = 0.5;

/** One code for each bit, with a position for each of the codes. */
function transposedBits({ count, length, stride, data }: Codes): Codes {
  const turned = createCodes("bits", length, count);
  const out = turned.data;
  const width = turned.stride;
  for (let i = 0; i < count; i++) {
    for (let j = 0; j < length; j++)
      out[j * width + (i >> 5)] |= ((data[i * stride + (j >> 5)] >> (j & 31)) & 1) << (i & 31);
  }
  return turned;
}

/** Sums of products about the means: among the regressors, and of each with each feature. */
interface Moments {
  readonly mean: Float64Array;
  /** What each regressor was divided by. */
  readonly scale: Float64Array;
  readonly gram: Matrix;
  readonly cross: Matrix;
}

const meanOfRows: (rows: Matrix) => Float64Array = remembered((rows) => columnMoments(rows).mean);

const centredColumnsOf: (rows: Matrix) => Vectors = remembered((rows) => packColumns(centre(rows, meanOfRows(rows))));

function bitMoments(bits: Codes, targets: Matrix): Moments {
  const { count, length } = bits;
  const unequal = disagreements([transposedBits(bits), createCodes("bits", 1, count)]);
  const ones = Float64Array.from(rowOf(unequal, length).subarray(0, length));
  const gram = createMatrix(length, length);
  for (let j = 0; j < length; j++) {
    for (let k = 0; k < length; k++) {
      gram.data[j * length + k] =
        (ones[j] + ones[k] - unequal.data[j * (length + 1) + k]) / 2 - (ones[j] * ones[k]) / count;
    }
  }
  const cross = sumsByBit(bits, targets, meanOfRows(targets));
  return { mean: ones.map((set) => set / count), scale: ones.map(() => 1), gram, cross };
}

function realMoments(codes: Codes, targets: Matrix): Moments {
  const values = valuesOf(codes);
  const { mean, spread } = columnMoments(values);
  const scale = spread.map((value) => value || 1);
  const columns = transpose(mapMatrix(values, (value, _, j) => (value - mean[j]) / scale[j]));
  return { mean, scale, gram: rowDots(columns, columns), cross: multiply(columns, centredColumnsOf(targets)) };
}

/** For each `run` codes in turn, the estimate from their mean, as a step from the features' mean. */
type BlockFit = (regressors: Codes, run: number) => Matrix;

function blocksOf(regressors: Codes): Codes[] {
  const { kind, length, data } = regressors;
  return range(0, Math.ceil(length / BLOCK)).map((k) => ({
    ...regressors,
    length: Math.min(BLOCK, length - k * BLOCK),
    data: data.subarray(k * (kind === "bits" ? BLOCK / 32 : BLOCK)),
  }));
}

/** Gives inverse(L) and the terms, inverse(L) times the cross products. */
function whitened({ gram, cross }: Moments, { kind, count }: Codes): Record<"whitening" | "terms", Vectors> {
  const isReal = kind === "reals";
  const ridge = Math.min(MOST_RIDGE, RIDGE[isReal ? "reals" : "bits"] / count);
  const size = gram.rows;
  const width = size + cross.columns;
  const sides = createMatrix(size, width);
  for (let j = 0; j < size; j++) {
    // The last term silences a regressor that hardly ever changes.
    gram.data[j * size + j] += gram.data[j * size + j] * ridge + (isReal ? 0 : 1);
    sides.data[j * width + j] = 1;
    sides.data.set(rowOf(cross, j), j * width + size);
  }
  const solved = transpose(whiten(gram, sides));
  return { whitening: packColumns(rowRange(solved, 0, size)), terms: packVectors(rowRange(solved, size, width)) };
}

function fitBlock(block: Codes, targets: Matrix): BlockFit {
  const moments = (block.kind === "reals" ? realMoments : bitMoments)(block, targets);
  const { mean, scale } = moments;
  const { whitening, terms } = whitened(moments, block);
  return (regressors, run) => {
    const { rows, columns: known, data } = valuesOf(regressors);
    const averaged = createMatrix(rows / run, mean.length);
    for (let i = 0; i < rows; i++) {
      const to = Math.floor(i / run) * mean.length;
      for (let j = 0; j < known; j++) averaged.data[to + j] += (data[i * known + j] - mean[j]) / (scale[j] * run);
    }
    const weights = multiply(averaged, whitening);
    for (let i = 0; i < weights.rows; i++) rowOf(weights, i).fill(0, known);
    return multiply(weights, terms);
  };
}

export class CodeRegression {
  /** Of the features that it was fitted on. */
  readonly mean: Float32Array;
  private readonly regressorsOf: (codes: Codes) => Codes;
  private readonly fits: readonly BlockFit[];
  private readonly toSteps: (fitted: Matrix) => Matrix;

  /** Code i is that of row i. */
  constructor(codes: Codes, alphabet: number, features: Matrix) {
    const each = bitsForSymbol(codes.length, alphabet);
    this.mean = Float32Array.from(meanOfRows(features));
    this.regressorsOf = (given) => (given.kind === "symbols" ? symbolsAsBits(given, alphabet, each) : given);
    // For a few very long rows, it takes far less memory to fit each row's weight in the estimate than each feature.
    const byRow = features.rows < BLOCK && features.columns > BLOCK;
    const targets = byRow ? identity(features.rows) : features;
    this.toSteps = (fitted) => (byRow ? multiply(fitted, centredColumnsOf(features)) : fitted);
    this.fits = blocksOf(this.regressorsOf(codes)).map((block) => fitBlock(block, targets));
  }

  /** Each block's estimate, as in `BlockFit`. The codes may be prefixes of those that it was fitted on. */
  estimates(codes: Codes, run = 1): Matrix[] {
    return blocksOf(this.regressorsOf(codes)).map((block, k) => this.toSteps(this.fits[k](block, run)));
  }
}
