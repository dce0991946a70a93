/** Expectation propagation (Minka 2001) puts a Gaussian factor, or site, in the place of each inequality. */
import type { Rows } from "../kernels/inference.ts";
import type { Prior } from "./prior.ts";

/** For each i, <rows_i, x> + (Gaussian noise of variance noise_i) >= bounds_i. Both are 0 by default. */
export interface Inequalities {
  /** `areRandom` says that they point in unrelated, random directions, as a key's vectors do. That allows a quicker solver. */
  readonly rows: Rows & { readonly areRandom?: boolean };
  readonly bounds?: ArrayLike<number>;
  readonly noise?: ArrayLike<number>;
}

/** A prior whose factors are each multiplied by `scale`, feature by feature. */
export interface ScaledPrior extends Prior {
  readonly scale?: Float32Array;
}

/** The factor exp(shift y - precision y^2 / 2), for the inequality y + noise >= 0. */
export interface Site {
  readonly precision: number;
  readonly shift: number;
  /** On the mean. */
  readonly pull: number;
  /** By how many standard deviations the inequality would hold without it. */
  readonly lead: number;
}

/** One inequality never takes more than this share of a variance, so that contradictions cannot break the solver. */
const MOST_SHRINK = 0.99;

/** phi(z) / Phi(z): the mean of a standard normal value that is known to exceed -z. */
export function millsRatio(z: number): number {
  if (z > 8) return 0;
  if (z < -3) {
    // Laplace's continued fraction.
    let ratio = -z;
    for (let k = 24; k > 0; k--) ratio = k / ratio - z;
    return ratio;
  }
  // Phi(z) / phi(z) = 1 / (2 phi(z)) + z + z^3 / 3 + z^5 / (3 5) + ...
  let inverse = Math.sqrt(Math.PI / 2) * Math.exp((z * z) / 2);
  for (let k = 3, term = z; Math.abs(term) > 1e-10 * Math.abs(inverse); k += 2) {
    inverse += term;
    term *= (z * z) / k;
  }
  return 1 / inverse;
}

/** Given the cavity: the mean and variance of y under all the other sites. */
export function siteFor(mean: number, variance: number, noise: number): Site {
  const total = variance + noise;
  const lead = mean / Math.sqrt(total);
  const ratio = millsRatio(lead);
  const curvature = Math.min(MOST_SHRINK, ratio * (ratio + lead)) / total;
  const pull = ratio / Math.sqrt(total);
  const precision = curvature / (1 - curvature * variance);
  return { precision, shift: pull + precision * (mean + variance * pull), pull, lead };
}
