/**
 * Expectation propagation where people vary about equally in many directions, as face embeddings do, and the rows meet
 * those directions at random. All projections then keep the same share of their variance (Opper and Winther, 2001). So no
 * covariance has to be kept: all sites are refitted at once, and the mean follows by conjugate gradients.
 */
import { sum } from "../../core/lists.ts";
import { dot } from "../../core/matrix.ts";
import { remembered } from "../../core/remembered.ts";
import { beginInference } from "../kernels/inference.ts";
import { columnSquares, rowNorms } from "./algebra.ts";
import { type Inequalities, type ScaledPrior, siteFor } from "./sites.ts";

/** The variance must be spread as evenly as over this many equal directions. */
const FEWEST_DIRECTIONS = 64;
const MOST_SWEEPS = 20;
const STEPS_A_SWEEP = 3;
/** It ends when a sweep moves the mean by less than this share of its remaining uncertainty. */
const STILL = 0.05;

/** The variance of each feature, and the share of their sum that each factor and then each feature's tail holds. */
const spectrumOf = remembered(({ factors, tail }: ScaledPrior) => {
  const variances = Float32Array.from(columnSquares(factors), (variance, j) => variance + tail[j]);
  const total = sum(variances);
  const parts = [...rowNorms(factors).map((length) => length ** 2), ...tail];
  return { variances, shares: Float64Array.from(parts, (variance) => variance / total) };
});

export function isFlat(prior: ScaledPrior): boolean {
  if (prior.scale) return false;
  const { shares } = spectrumOf(prior);
  return dot(shares, shares) < 1 / FEWEST_DIRECTIONS;
}

/** The share of a projection's variance that is left, when each one's site has this precision for each unit of it. */
function shareLeft(shares: Float64Array, precisions: Float64Array, start: number): number {
  let left = start;
  for (let round = 0; round < 3; round++) {
    const information = precisions.reduce((total, precision) => total + precision / (1 + precision * left), 0);
    left = shares.reduce((total, share) => total + share / (1 + information * share), 0);
  }
  return left;
}

function addScaled(target: Float64Array, factor: number, step: Float64Array): void {
  for (let j = 0; j < target.length; j++) target[j] += factor * step[j];
}

export function meanUnderFlatPrior(prior: ScaledPrior, { rows, bounds, noise }: Inequalities): Float32Array {
  const { variances, shares } = spectrumOf(prior);
  const rank = prior.factors.rows;
  const { productsOf } = beginInference();
  const byRow = productsOf(rows);
  const byFactor = productsOf(prior.factors);
  const tail = prior.tail.map(Math.sqrt);
  // The unknowns are standard normal weights: of the factors, and then of the tail.
  const stepOf = (weights: Float64Array): Float32Array =>
    byFactor.combine(weights).map((value, j) => value + tail[j] * weights[rank + j]);
  const pullOnWeights = (pulls: Float64Array): Float64Array => {
    const onFeatures = byRow.combine(pulls);
    const onFactors = byFactor.dots(onFeatures);
    return shares.map((_, k) => (k < rank ? onFactors[k] : onFeatures[k - rank] * tail[k - rank]));
  };

  const sizes = byRow.weightedSquares(variances);
  const margins = byRow.dots(prior.mean).map((value, i) => value - (bounds?.[i] ?? 0));
  const weights = new Float64Array(shares.length);
  const precisions = new Float64Array(rows.rows);
  const pulls = new Float64Array(rows.rows);
  let left = 1;
  for (let sweep = 0; sweep < MOST_SWEEPS; sweep++) {
    for (let i = 0; i < rows.rows; i++) {
      if (sizes[i] === 0) continue;
      const variance = left * sizes[i];
      const { precision, shift } = siteFor(margins[i] - variance * pulls[i], variance, noise?.[i] ?? 0);
      precisions[i] = precision;
      pulls[i] = shift - precision * margins[i];
    }
    const perUnit = precisions.map((precision, i) => precision * sizes[i]);
    left = shareLeft(shares, perUnit, left);

    const before = weights.slice();
    const stiffness = sum(perUnit);
    const direction = new Float64Array(shares.length);
    let lastFit = Number.POSITIVE_INFINITY;
    for (let step = 0; step < STEPS_A_SWEEP; step++) {
      const residual = pullOnWeights(pulls);
      addScaled(residual, -1, weights);
      const evened = residual.map((value, k) => value / (1 + stiffness * shares[k]));
      const fit = dot(residual, evened);
      if (!(fit > 0)) break;
      addScaled(evened, fit / lastFit, direction);
      direction.set(evened);
      const moved = byRow.dots(stepOf(direction));
      const resisted = moved.map((value, i) => value * precisions[i]);
      const length = fit / (dot(direction, direction) + dot(moved, resisted));
      addScaled(weights, length, direction);
      addScaled(margins, length, moved);
      addScaled(pulls, -length, resisted);
      lastFit = fit;
    }
    if (sum(shares.map((share, k) => share * (weights[k] - before[k]) ** 2)) < STILL ** 2 * left) break;
  }
  return stepOf(weights).map((step, j) => prior.mean[j] + step);
}
