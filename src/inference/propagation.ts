/** Expectation propagation (Minka 2001): the mean of a Gaussian, given inequalities on its linear projections. */
import { dot, type Matrix } from "../core/matrix.ts";
import { type Belief, beginInference } from "../kernels/inference.ts";
import { rowDots } from "./algebra.ts";
import type { Prior } from "./prior.ts";
import { millsRatio } from "./truncated-normal.ts";

/** For each i, <rows_i, x> + (Gaussian noise of variance noise_i) >= bounds_i. Both are 0 by default. */
export interface Inequalities {
  readonly rows: Matrix;
  readonly bounds?: ArrayLike<number>;
  readonly noise?: ArrayLike<number>;
}

const SWEEPS = 2;
/** An inequality that holds by this many standard deviations tells nothing, and is not looked at again. */
const SETTLED = 3;
/** One inequality never takes more than this share of a variance, so that contradictions cannot break the solver. */
const MOST_SHRINK = 0.99;

/**
 * Each inequality y_i + noise >= 0, with y_i = margins_i + projection i, is replaced by a Gaussian factor
 * exp(shift y - precision y^2 / 2), refitted in turn against all the others. Gives each one's pull on the mean.
 */
function propagate(belief: Belief, margins: Float64Array, noise: Float64Array, sweeps: number): Float64Array {
  const [precisions, shifts, pulls] = [0, 1, 2].map(() => new Float64Array(margins.length));
  const settled = new Uint8Array(margins.length);
  for (let sweep = 0; sweep < sweeps; sweep++) {
    for (let i = 0; i < margins.length; i++) {
      if (settled[i]) continue;
      const [projection, variance] = belief.look(i);
      const mean = margins[i] + projection;
      // The cavity: the belief about y_i without its own factor.
      const kept = 1 - precisions[i] * variance;
      const cavityVariance = variance / kept;
      const cavityMean = (mean - shifts[i] * variance) / kept;
      const total = cavityVariance + noise[i];
      if (!(kept > 0 && variance >= 0 && total > 0)) continue;
      const z = cavityMean / Math.sqrt(total);
      const ratio = millsRatio(z);
      const curvature = Math.min(MOST_SHRINK, ratio * (ratio + z)) / total;
      pulls[i] = ratio / Math.sqrt(total);
      const precision = curvature / (1 - curvature * cavityVariance);
      const shift = pulls[i] + precision * (cavityMean + cavityVariance * pulls[i]);
      const gain = 1 / (1 + (precision - precisions[i]) * variance);
      belief.update(
        gain * (shift - shifts[i] - (precision - precisions[i]) * mean),
        gain * (precision - precisions[i]),
      );
      [precisions[i], shifts[i], settled[i]] = [precision, shift, +(z > SETTLED)];
    }
  }
  return pulls;
}

/** The factors are solved for jointly. The tail counts as independent noise, and is then read from the pulls. */
export function posteriorMean(
  prior: Prior,
  { rows, bounds, noise }: Inequalities,
  sweeps: number = SWEEPS,
): Float32Array {
  const loadings = rowDots(rows, prior.factors);
  const { productsOf, beliefAbout } = beginInference();
  const [byRow, byFactor, belief] = [productsOf(rows), productsOf(prior.factors), beliefAbout(loadings)];
  const margins = byRow.dots(prior.mean).map((value, i) => value - (bounds?.[i] ?? 0));
  const tailNoise = byRow.weightedSquares(prior.tail);
  const pulls = propagate(
    belief,
    margins,
    tailNoise.map((variance, i) => variance + (noise?.[i] ?? 0)),
    sweeps,
  );

  // Rows that overlap each pull the tail as if alone, so its step is scaled to move them as far as they asked.
  const tail = byRow.combine(pulls).map((pull, j) => pull * prior.tail[j]);
  const moved = byRow.dots(tail);
  const asked = pulls.map((pull, i) => pull * tailNoise[i]);
  const step = Math.max(0, Math.min(1, dot(moved, asked) / (dot(moved, moved) || 1)));
  return byFactor.combine(belief.mean()).map((value, j) => prior.mean[j] + value + step * tail[j]);
}
