/** What other people's samples say about the victim's: a Gaussian of low rank plus a diagonal tail. */
import { sum } from "../../core/lists.ts";
import { columnMoments, copyMatrix, createMatrix, dot, type Matrix, rowRange } from "../../core/matrix.ts";
import { remembered } from "../../core/remembered.ts";
import { whiten } from "../kernels/inference.ts";
import { multiply, packColumns, packVectors } from "../kernels/linear.ts";
import { type RandomStream, streamFor } from "../random/stream.ts";
import {
  centre,
  columnSquares,
  mapMatrix,
  product,
  rowDots,
  scaleColumns,
  stackRows,
  subtract,
  times,
  unitRows,
} from "./algebra.ts";
import { chooseShrinkage, covarianceOf, diagonal, mix, spherical, TARGETS } from "./shrinkage.ts";

/** x = mean + sum of z_k factors_k + e, for standard normal z and independent e_j of variance tail_j. */
export interface Prior {
  readonly mean: Float32Array;
  /** One a row, roughly from the strongest to the weakest. */
  readonly factors: Matrix;
  readonly tail: Float32Array;
}

/** Gives each row times a covariance. */
type Covariance = (rows: Matrix) => Matrix;

/** Up to this many features, the covariance is formed in full and may keep its full rank. */
const LONGEST_DENSE = 512;
const RANK_WHEN_LONG = 256;
const BLOCK = 16;
/** Factors are added until they leave this share of the variance to the tail. */
const TAIL_SHARE = 0.02;
/** No feature is taken as certain: each has at least this share of the mean variance. */
const LEAST_VARIANCE = 1e-4;
/** Spreads within this factor of the median are taken to be in one unit. */
const UNEVEN = 3;

export function orthonormal(rows: Matrix): Matrix {
  const units = unitRows(rows);
  return whiten(rowDots(units, units), units);
}

/** A Nystrom approximation, grown a block at a time along the strongest directions that are left. */
function factorise(covariance: Covariance, variances: Float64Array, mostRank: number): Omit<Prior, "mean"> {
  const n = variances.length;
  const random = streamFor("factors");
  const left = variances.slice();
  let factors = createMatrix(0, n);
  do {
    const forth = packVectors(factors);
    const back = packColumns(factors);
    const unexplained: Covariance = (rows) =>
      factors.rows === 0 ? covariance(rows) : subtract(covariance(rows), multiply(multiply(rows, forth), back));
    const count = Math.min(BLOCK, mostRank - factors.rows);
    let directions: Matrix = { rows: count, columns: n, data: random.normal(count * n) };
    for (let step = 0; step < 2; step++) directions = orthonormal(unexplained(directions));
    const images = unexplained(directions);
    const block = whiten(rowDots(images, directions), images);
    for (const [j, explained] of columnSquares(block).entries()) left[j] -= explained;
    factors = stackRows([factors, block]);
  } while (factors.rows < mostRank && sum(left) > TAIL_SHARE * sum(variances));
  return { factors, tail: Float32Array.from(left, (variance) => Math.max(0, variance)) };
}

function shortPrior(centred: Matrix): Omit<Prior, "mean"> {
  const n = centred.columns;
  const { target, amount } = chooseShrinkage(centred, TARGETS);
  const sample = covarianceOf(centred);
  const shrunk = mix(sample, target(sample), amount);
  const packed = packVectors(shrunk);
  const variances = new Float64Array(n).map((_, j) => shrunk.data[j * n + j]);
  return factorise((rows) => multiply(rows, packed), variances, n);
}

/** The covariance is never formed. Evenly spaced features choose the shrinkage, all of which goes to the tail. */
function longPrior(centred: Matrix): Omit<Prior, "mean"> {
  const { rows: count, columns: n, data } = centred;
  const spaced = mapMatrix(
    createMatrix(count, LONGEST_DENSE),
    (_, i, j) => data[i * n + Math.floor((j * n) / LONGEST_DENSE)],
  );
  const { target, amount } = chooseShrinkage(spaced, [spherical, diagonal]);
  const variances = columnSquares(centred).map((squares) => squares / count);
  const scaled = times(Math.sqrt((1 - amount) / count), centred);
  const forth = packVectors(scaled);
  const back = packColumns(scaled);
  const { factors, tail } = factorise(
    (rows) => multiply(multiply(rows, forth), back),
    variances.map((variance) => (1 - amount) * variance),
    Math.min(count, RANK_WHEN_LONG),
  );
  const average = sum(variances) / n;
  return { factors, tail: tail.map((left, j) => left + amount * (target === diagonal ? variances[j] : average)) };
}

/** Shrinks the mean towards 0, as James and Stein would, by how little the two halves of the rows agree on it. */
function trustedMean(samples: Matrix, mean: Float64Array): Float32Array {
  const half = samples.rows >> 1;
  const a = columnMoments(rowRange(samples, 0, half)).mean;
  const b = columnMoments(rowRange(samples, half, samples.rows)).mean;
  const trust = half === 0 ? 1 : Math.max(0, Math.min(1, dot(a, b) / (dot(mean, mean) || 1)));
  return Float32Array.from(mean, (value) => trust * value);
}

/** Moves all but the strongest factors into the tail, as a solver's cost grows with the square of their number. */
export function truncated({ mean, factors, tail }: Prior, most: number): Prior {
  const rank = Math.min(most, factors.rows);
  const weaker = columnSquares(rowRange(factors, rank, factors.rows));
  return { mean, factors: rowRange(factors, 0, rank), tail: tail.map((variance, j) => variance + weaker[j]) };
}

/** Draws from the prior, less its mean. */
export function stepsUnder({ factors, tail }: Prior, count: number, random: RandomStream): Matrix {
  const weights = { rows: count, columns: factors.rows, data: random.normal(count * factors.rows) };
  const steps = product(weights, factors);
  const noise = random.normal(steps.data.length);
  const spread = tail.map(Math.sqrt);
  for (let at = 0; at < noise.length; at += spread.length) {
    for (let j = 0; j < spread.length; j++) steps.data[at + j] += spread[j] * noise[at + j];
  }
  return steps;
}

/**
 * What to divide each feature by, so that its spread comes within a few times the median one. Otherwise one feature in
 * a large unit would be all that a prior, a length or a cosine is about.
 */
export const featureUnitsOf: (samples: Matrix) => Float32Array = remembered((samples) => {
  const { spread } = columnMoments(samples);
  const varying = spread.filter((value) => value > 0).sort();
  const median = varying[(varying.length - 1) >> 1];
  const evened = (value: number): number => Math.max(median / UNEVEN, Math.min(median * UNEVEN, value));
  return Float32Array.from(spread, (value) => (value > 0 ? value / evened(value) : 1));
});

export function inUnits(rows: Matrix, units: Float32Array): Matrix {
  const factors = units.map((unit) => 1 / unit);
  return units.every((unit) => unit === 1) ? rows : scaleColumns(copyMatrix(rows), factors);
}

/** Fitted once for each matrix, from its values alone. */
export const priorOf: (samples: Matrix) => Prior = remembered((given) => {
  const units = featureUnitsOf(given);
  const samples = inUnits(given, units);
  const { mean, spread } = columnMoments(samples);
  // Working at unit scale keeps float32 products in range. Equal samples leave only their size to go by.
  const scale = Math.sqrt((dot(spread, spread) || dot(mean, mean)) / samples.columns) || 1;
  const centred = times(1 / scale, centre(samples, mean));
  const { factors, tail } = (samples.columns <= LONGEST_DENSE ? shortPrior : longPrior)(centred);
  return {
    mean: trustedMean(samples, mean).map((value, j) => value * units[j]),
    factors: scaleColumns(times(scale, factors), units),
    tail: tail.map((variance, j) => (variance + LEAST_VARIANCE) * (scale * units[j]) ** 2),
  };
});
