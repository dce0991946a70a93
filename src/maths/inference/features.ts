/** A person's most plausible features, given inequalities on them and other people's samples. */
import { meanOf, sum } from "../../core/lists.ts";
import { columnMoments, type Matrix } from "../../core/matrix.ts";
import { remembered } from "../../core/remembered.ts";
import { multiply, packVectors } from "../kernels/linear.ts";
import { directionsOf, logarithmsOf, oneRow, rowNorms, withNorm } from "./algebra.ts";
import { type Prior, priorOf, truncated } from "./prior.ts";
import { posteriorMean } from "./propagation.ts";
import type { Inequalities, ScaledPrior } from "./sites.ts";

export type FeatureEstimate = (inequalities: Inequalities) => Float32Array;

/** A first pass only finds where to linearise a log-normal prior, so it makes one sweep with this many factors. */
const ROUGH_RANK = 32;
const NEIGHBOURS = 16;
const ROUNDING = 1e-6;

/** The Gaussian that x = exp(u) follows near the point `at`, where x is about at (1 + u - log at). */
function linearised({ mean, factors, tail }: Prior, at: Float32Array): ScaledPrior {
  return {
    mean: at.map((x, j) => x * (1 + mean[j] - Math.log(x))),
    factors,
    scale: at,
    tail: tail.map((variance, j) => variance * at[j] ** 2),
  };
}

/** Whether the features, one by one, are likelier under log-normal laws than under normal ones (Box and Cox). */
export function looksLogNormal(samples: Matrix): boolean {
  if (!samples.data.every((value) => value > 0)) return false;
  const plain = columnMoments(samples);
  const logs = columnMoments(logarithmsOf(samples));
  const gain = (spread: number, j: number): number => Math.log(spread / logs.spread[j]) - logs.mean[j];
  return sum(plain.spread.map(gain).filter(Number.isFinite)) > 0;
}

/** Positive features, such as energies and durations, vary in proportion to their size. */
function logNormalEstimate(samples: Matrix): FeatureEstimate {
  const prior = priorOf(logarithmsOf(samples));
  const median = prior.mean.map(Math.exp);
  const roughPrior = linearised(truncated(prior, ROUGH_RANK), median);
  return (inequalities) => {
    const rough = posteriorMean(roughPrior, inequalities, 1);
    const at = median.map((x, j) => x * Math.exp(Math.max(-1, Math.min(1, rough[j] / x - 1))));
    return posteriorMean(linearised(prior, at), inequalities);
  };
}

export function normalEstimate(samples: Matrix): FeatureEstimate {
  const prior = priorOf(samples);
  return (inequalities) => posteriorMean(prior, inequalities);
}

/** For inequalities with bounds, which tell the features' size too. */
export const featureEstimate: (population: Matrix) => FeatureEstimate = remembered((population) =>
  (looksLogNormal(population) ? logNormalEstimate : normalEstimate)(population),
);

/** Gives a direction the mean length of the samples that point most nearly its way. */
export const featureScaleOf: (population: Matrix) => (direction: Float32Array) => Float32Array = remembered(
  (population) => {
    const norms = rowNorms(population);
    const areEqual = norms.every((length) => Math.abs(length - norms[0]) <= ROUNDING * length);
    const directions = packVectors(directionsOf(population));
    return (direction) => {
      if (areEqual) return withNorm(direction, norms[0]);
      const cosines = multiply(oneRow(direction), directions).data;
      const least = cosines.toSorted()[Math.max(0, cosines.length - NEIGHBOURS)];
      return withNorm(direction, meanOf(norms.filter((_, i) => cosines[i] >= least)));
    };
  },
);

/** For inequalities without bounds, which tell only a direction. The prior is then on samples of length 1. */
export function directionEstimate(population: Matrix): (rows: Inequalities["rows"]) => Float32Array {
  const estimate = featureEstimate(directionsOf(population));
  const scale = featureScaleOf(population);
  return (rows) => scale(estimate({ rows }));
}
