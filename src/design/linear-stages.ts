/** Fits the stages that multiply centred samples by a matrix: reducing, whitening and weighing. */
import { meanOf } from "../core/lists.ts";
import { copyMatrix, dot, type Matrix, selectRows } from "../core/matrix.ts";
import { remembered } from "../core/remembered.ts";
import type { Training } from "../core/training.ts";
import {
  addToDiagonal,
  columnDots,
  identity,
  rowNorms,
  scaleRows,
  stackRows,
  subtract,
  times,
} from "../maths/inference/algebra.ts";
import { orthonormal } from "../maths/inference/prior.ts";
import { covarianceOf, diagonalOf } from "../maths/inference/shrinkage.ts";
import { whiten } from "../maths/kernels/inference.ts";
import { multiply, packColumns, packVectors } from "../maths/kernels/linear.ts";
import { streamFor } from "../maths/random/stream.ts";
import type { StageOf } from "../schemes/stages/stage.ts";
import { subjectMeans } from "../study/setup/fitted-before.ts";

const ITERATIONS = 3;

/** Keeps the directions in which the samples vary most, found by subspace iteration (Halko, Martinsson and Tropp). */
export function fitReduction(centred: Matrix, directions: number): StageOf<"linear"> {
  const forth = packVectors(centred);
  const back = packColumns(centred);
  const data = streamFor("reduce").normal(directions * centred.columns);
  let axes: Matrix = { rows: directions, columns: centred.columns, data };
  for (let step = 0; step < ITERATIONS; step++) axes = orthonormal(multiply(orthonormal(multiply(axes, forth)), back));
  // Once more, since one pass in float32 leaves the weakest axes askew.
  return { kind: "linear", matrix: orthonormal(axes) };
}

/**
 * Each sample less its subject's mean. Those longer than the median are cut to it and all are scaled back to the
 * same total variance, so that a few bad captures do not decide the directions.
 */
function deviations({ features, labels }: Training, means: Matrix): Matrix {
  const raw = subtract(features, selectRows(means, labels));
  const lengths = rowNorms(raw);
  const varying = lengths.filter((length) => length > 0).sort();
  if (varying.length === 0) return raw;
  const cut = lengths.map((length) => Math.min(length, varying[varying.length >> 1]));
  // A subject's mean takes one degree of freedom from their samples.
  const gain = Math.sqrt((dot(lengths, lengths) / dot(cut, cut)) * (raw.rows / (raw.rows - means.rows)));
  const factors = cut.map((length, i) => (gain * length) / (lengths[i] || 1));
  return scaleRows(raw, factors);
}

/**
 * The share of the variation between people that is whitened too. It keeps a few directions, such as the kind of
 * sensor, from outweighing all the others and making everyone who shares them look alike.
 */
const BETWEEN_SHARE = 0.05;

/** inverse(L), where L L' is the covariance. */
const inverseRoot = (covariance: Matrix): Matrix => whiten(covariance, identity(covariance.rows));

/** In units of `scale`, which keeps float32 products in range. Every shrinkage starts from it. */
const variationOf = remembered((centred: Training): { covariance: Matrix; scale: number } => {
  const { data } = centred.features;
  const scale = Math.sqrt(dot(data, data) / data.length) || 1;
  const means = subjectMeans(centred);
  const weighted = (rows: Matrix, share: number): Matrix => times(Math.sqrt(share / rows.rows) / scale, rows);
  const within = weighted(deviations(centred, means), 1 - BETWEEN_SHARE);
  return { covariance: columnDots(stackRows([within, weighted(means, BETWEEN_SHARE)])), scale };
});

/**
 * Turns down the directions in which one person's samples vary, until they vary alike in all. A few people's
 * covariance is noisy, so the share `shrinkage` of it is taken to be the same in every direction.
 */
export function fitWhitening(centred: Training, shrinkage: number): StageOf<"linear"> {
  const { covariance, scale } = variationOf(centred);
  const shrunk = addToDiagonal(times(1 - shrinkage, covariance), shrinkage * meanOf(diagonalOf(covariance)));
  return { kind: "linear", matrix: times(1 / scale, inverseRoot(shrunk)) };
}

/** Multiplies a direction of variance v by (v + floor) / (v + floor + noise). */
export function wienerFilter(covariance: Matrix, noise: number, floor = 0): Matrix {
  const root = inverseRoot(addToDiagonal(copyMatrix(covariance), floor + noise));
  return addToDiagonal(times(-noise, columnDots(root)), 1);
}

const betweenPeople = remembered((whitened: Training) => covarianceOf(subjectMeans(whitened)));

/**
 * Turns down the directions in which people hardly differ, by Wiener's (b + floor) / (b + floor + 1) where their means
 * have variance b. The floor allows for people who differ in ways that these did not.
 */
export function fitWeighing(whitened: Training, floor: number): StageOf<"linear"> {
  return { kind: "linear", matrix: wienerFilter(betweenPeople(whitened), 1, floor) };
}
