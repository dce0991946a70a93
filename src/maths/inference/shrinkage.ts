/** A few people's covariance is noisy, so it is mixed with a simpler one. Held-out rows choose which, and how much. */
import { meanOf } from "../../core/lists.ts";
import { columnMoments, copyMatrix, createMatrix, dot, type Matrix, rowRange } from "../../core/matrix.ts";
import { whiten } from "../kernels/inference.ts";
import { streamFor } from "../random/stream.ts";
import {
  addToDiagonal,
  blend,
  centre,
  columnDots,
  identity,
  product,
  rowDots,
  scaleColumns,
  scaleRows,
  stackRows,
  times,
} from "./algebra.ts";

/** Gives a simpler covariance, positive semi-definite and with the same trace. */
export type Target = (covariance: Matrix) => Matrix;

export interface Shrinkage {
  readonly target: Target;
  readonly amount: number;
}

const AMOUNTS: readonly number[] = [0.03, 0.1, 0.3, 0.6, 1];
const FOLDS = 4;
const MOST_PROJECTIONS = 96;
/** The noise on a projection, as a share of its variance. Signs never tell a projection exactly. */
const PROJECTION_NOISE = 0.005;

export const diagonalOf = ({ rows, data }: Matrix): Float32Array =>
  new Float32Array(rows).map((_, j) => data[j * rows + j]);

/** Unrelated features of one variance. */
export const spherical: Target = (covariance) => times(meanOf(diagonalOf(covariance)), identity(covariance.rows));

/** Unrelated features, each with its own variance. */
export const diagonal: Target = (covariance) => scaleColumns(identity(covariance.rows), diagonalOf(covariance));

/** A target that keeps the variances, and changes the correlations in place. */
const ofCorrelations =
  (change: (correlations: Matrix) => void): Target =>
  (covariance) => {
    const spread = diagonalOf(covariance).map(Math.sqrt);
    const bothWays = (matrix: Matrix, factors: Float32Array): Matrix =>
      scaleRows(scaleColumns(matrix, factors), Float64Array.from(factors));
    const inverse = spread.map((value) => 1 / (value || 1));
    const correlations = bothWays(copyMatrix(covariance), inverse);
    change(correlations);
    return bothWays(correlations, spread);
  };

/** Each correlation squared: strong ones stay and chance ones fade. */
const squared: Target = ofCorrelations(({ data }) => {
  for (let at = 0; at < data.length; at++) data[at] *= data[at];
});

/** Correlation depends on how far apart two features lie, as in a signal or a bank of filters. */
const stationary: Target = ofCorrelations(({ rows: n, data }) => {
  const byLag = new Float64Array(n);
  for (let i = 0; i < n; i++) for (let j = i; j < n; j++) byLag[j - i] += data[i * n + j];
  const correlations = byLag.map((total) => total / (byLag[0] || 1));
  for (let i = 0; i < n; i++) for (let j = 0; j < n; j++) data[i * n + j] = correlations[Math.abs(i - j)];
});

export const TARGETS: readonly Target[] = [spherical, diagonal, squared, stationary];

export const covarianceOf = (centred: Matrix): Matrix => times(1 / centred.rows, columnDots(centred));

export const mix = (a: Matrix, b: Matrix, amount: number): Matrix => blend(1 - amount, a, amount, b);

/**
 * For each target and amount, the squared error of rebuilding the held-out rows X from noisy projections P of them,
 * less a constant. Under a covariance C they are rebuilt as W P C, where W = X P' inverse(P C P' + noise). The error is
 * then <W, W (P C)(P C)' - 2 X (P C)'>, which needs only matrices as small as the number of projections.
 */
function heldOutErrors(known: Matrix, heldOut: Matrix, projections: Matrix, targets: readonly Target[]): number[] {
  const { mean } = columnMoments(known);
  const covariance = covarianceOf(centre(known, mean));
  const truth = centre(heldOut, mean);
  const seen = rowDots(truth, projections);
  const unit = identity(projections.rows);
  const project = (matrix: Matrix): Record<"cross" | "inner" | "gram" | "onTruth", Matrix> => {
    const cross = rowDots(projections, matrix);
    return { cross, inner: rowDots(projections, cross), gram: rowDots(cross, cross), onTruth: rowDots(truth, cross) };
  };
  const sample = project(covariance);
  const noise = PROJECTION_NOISE * meanOf(diagonalOf(sample.inner));
  return targets.flatMap((target) => {
    const simple = project(target(covariance));
    const between = rowDots(sample.cross, simple.cross);
    return AMOUNTS.map((amount) => {
      const whitening = whiten(addToDiagonal(mix(sample.inner, simple.inner, amount), noise), unit);
      const weights = product(rowDots(seen, whitening), whitening);
      // Only the symmetric part of `between` counts, so twice it stands for it and its transpose.
      const apart = blend((1 - amount) ** 2, sample.gram, amount ** 2, simple.gram);
      const gram = blend(1, apart, 2 * amount * (1 - amount), between);
      return dot(weights.data, blend(1, rowDots(weights, gram), -2, mix(sample.onTruth, simple.onTruth, amount)).data);
    });
  });
}

/** Folds are runs of rows, so that one person's samples, which lie together, seldom fall on both sides. */
export function chooseShrinkage(samples: Matrix, targets: readonly Target[]): Shrinkage {
  if (samples.rows < FOLDS) return { target: spherical, amount: 0.5 };
  const projections = createMatrix(Math.min(MOST_PROJECTIONS, Math.ceil(samples.columns / 2)), samples.columns);
  const errors = new Float64Array(targets.length * AMOUNTS.length);
  for (let fold = 0; fold < FOLDS; fold++) {
    projections.data.set(streamFor("shrinkage", fold).normal(projections.data.length));
    const [start, end] = [fold, fold + 1].map((edge) => Math.round((edge * samples.rows) / FOLDS));
    const known = stackRows([rowRange(samples, 0, start), rowRange(samples, end, samples.rows)]);
    for (const [k, error] of heldOutErrors(known, rowRange(samples, start, end), projections, targets).entries()) {
      errors[k] += error;
    }
  }
  const best = errors.indexOf(Math.min(...errors));
  return { target: targets[Math.floor(best / AMOUNTS.length)], amount: AMOUNTS[best % AMOUNTS.length] };
}
