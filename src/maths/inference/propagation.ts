/** The mean of a Gaussian, given inequalities on its linear projections. The sites are fitted one at a time. */
import { batchesOf, range } from "../../core/lists.ts";
import { dot, type Matrix } from "../../core/matrix.ts";
import { remembered } from "../../core/remembered.ts";
import { type Belief, beginInference } from "../kernels/inference.ts";
import { multiply, packVectors, type Vectors } from "../kernels/linear.ts";
import { columnSquares } from "./algebra.ts";
import { isFlat, meanUnderFlatPrior } from "./flat-prior.ts";
import { type Inequalities, type ScaledPrior, type Site, siteFor } from "./sites.ts";

const SWEEPS = 2;
/** An inequality that holds by this many standard deviations tells next to nothing, and is passed over. */
const SETTLED = 2.5;
/** Inequalities are screened this many at a time, by the largest variance among the last few that were fitted. */
const BATCH = 64;
const LAST_FEW = 16;

/** An inequality y + noise >= 0, where y is `margin` plus one of the belief's projections. */
interface Watched {
  readonly row: number;
  readonly margin: number;
  readonly noise: number;
  site: Site;
}

const UNFITTED: Site = { precision: 0, shift: 0, pull: 0, lead: 0 };

/** Fits the site of projection k against all the others. Gives the variance that they leave to it. */
function refit(belief: Belief, k: number, watched: Watched): number {
  const { margin, noise, site: old } = watched;
  const [projection, variance] = belief.look(k);
  const mean = margin + projection;
  const kept = 1 - old.precision * variance;
  if (!(kept > 0 && variance >= 0 && variance + noise > 0)) return variance;
  const site = siteFor((mean - old.shift * variance) / kept, variance / kept, noise);
  const added = site.precision - old.precision;
  const gain = 1 / (1 + added * variance);
  belief.update(gain * (site.shift - old.shift - added * mean), gain * added);
  watched.site = site;
  return variance / kept;
}

const formsOf: (factors: Matrix) => { packed: Vectors; variances: Float32Array } = remembered((factors) => ({
  packed: packVectors(factors),
  variances: Float32Array.from(columnSquares(factors)),
}));

/** The factors are solved for jointly. The tail counts as independent noise, and is then read from the pulls. */
export function posteriorMean(prior: ScaledPrior, inequalities: Inequalities, sweeps: number = SWEEPS): Float32Array {
  if (inequalities.rows.areRandom && isFlat(prior)) return meanUnderFlatPrior(prior, inequalities);
  const { rows, bounds, noise } = inequalities;
  const { factors, scale = new Float32Array(rows.columns).fill(1) } = prior;
  const { packed, variances } = formsOf(factors);
  const { productsOf, beliefAbout } = beginInference();
  const byRow = productsOf(rows);
  const byFactor = productsOf(factors);
  const belief = beliefAbout(factors.rows);
  const factorsStep = (): Float32Array => byFactor.combine(belief.mean()).map((value, j) => value * scale[j]);
  const margins = byRow.dots(prior.mean).map((value, i) => value - (bounds?.[i] ?? 0));
  const tailNoise = byRow.weightedSquares(prior.tail);
  const allNoise = tailNoise.map((variance, i) => variance + (noise?.[i] ?? 0));

  // A projection's exact variance is the costly part. It is about a share of its `size`, much the same for each row.
  const sizes = byRow.weightedSquares(variances.map((variance, j) => variance * scale[j] ** 2));
  const watched: Watched[] = [];
  const shares: number[] = [];
  for (const batch of batchesOf(range(0, rows.rows), BATCH)) {
    const steps = byRow.dots(factorsStep(), batch);
    const share = Math.max(...shares.slice(-LAST_FEW));
    const holds = (i: number, k: number): boolean =>
      margins[i] + steps[k] > SETTLED * Math.sqrt(share * sizes[i] + allNoise[i]);
    const open = watched.length > 0 ? batch.filter((i, k) => !holds(i, k)) : batch;
    belief.watch(multiply(byRow.select(open, scale), packed));
    for (const row of open) {
      const next = { row, margin: margins[row], noise: allNoise[row], site: UNFITTED };
      shares.push(refit(belief, watched.length, next) / sizes[row]);
      watched.push(next);
    }
  }
  for (let sweep = 1; sweep < sweeps; sweep++) {
    for (const [k, each] of watched.entries()) if (each.site.lead <= SETTLED) refit(belief, k, each);
  }

  // Rows that overlap each pull the tail as if alone, so its step is scaled to move them as far as they asked.
  const pulls = new Float64Array(rows.rows);
  for (const { row, site } of watched) pulls[row] = site.pull;
  const tail = byRow.combine(pulls).map((pull, j) => pull * prior.tail[j]);
  const moved = byRow.dots(tail);
  const asked = pulls.map((pull, i) => pull * tailNoise[i]);
  const step = Math.max(0, Math.min(1, dot(moved, asked) / (dot(moved, moved) || 1)));
  return factorsStep().map((value, j) => prior.mean[j] + value + step * tail[j]);
}
