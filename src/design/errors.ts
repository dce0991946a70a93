/** Counts of trials by distance, and the threshold at which they do least harm. */
import { codeRange } from "../core/codes.ts";
import { range, spreadOver, sum } from "../core/lists.ts";
import { type Matrix, rowOf, selectRows } from "../core/matrix.ts";
import { mapMatrix, rowDots } from "../maths/inference/algebra.ts";
import { bitDistances } from "../maths/kernels/distances.ts";
import type { Vectors } from "../maths/kernels/linear.ts";
import { projectionBits } from "../maths/kernels/projection.ts";
import { toUnitLength } from "../schemes/stages/stage.ts";
import { ATTACKS, type FoldTrials } from "./folds.ts";

/** A row for genuine attempts, then one for each attack. Element d counts the distances of d / steps. */
export type Counts = Float64Array[];

export interface Targets {
  readonly maxFrr?: number;
  /** For strangers who meet the account's key. When both are given, this one sets the threshold. */
  readonly maxFar?: number;
  /** Without either, the two rates are balanced, as far as this FRR allows. */
  readonly balancedUpTo?: number;
}

const MISSES_TARGET = Number.POSITIVE_INFINITY;

export interface Errors {
  /** The largest accepted distance, in steps. */
  readonly threshold: number;
  readonly frr: number;
  /** The strongest attack's share of accepted attempts. */
  readonly attack: number;
  /** What the search minimises: the worse of the two or, when only the FRR has a target, the attack. */
  readonly error: number;
}

/** Angles are counted in this many steps to the half turn. */
const STEPS = 512;

export const noCounts = (steps = STEPS): Counts =>
  Array.from({ length: 1 + ATTACKS.length }, () => new Float64Array(steps + 1));

/** Counts every attempt's distance, from 0 to 1, to a sample of `subject`. An attempt never meets `itself`. */
function countAttempts(counts: Counts, trials: FoldTrials, subject: number, distances: ArrayLike<number>, itself = -1) {
  const { owners, attacks } = trials;
  const steps = counts[0].length - 1;
  for (let i = 0; i < owners.length; i++) {
    if (i !== itself) counts[owners[i] === subject ? 0 : 1 + attacks[i]][Math.round(distances[i] * steps)]++;
  }
}

function acceptedShares(row: Float64Array): Float64Array {
  const accepted = row.slice();
  for (let d = 1; d < row.length; d++) accepted[d] += accepted[d - 1];
  return accepted.map((count) => count / accepted[row.length - 1]);
}

/** Below this many attempts, a rate is read from the tail's slope and not from the count. */
const FEWEST_COUNTED = 10;

/** Few people show no rare events, so the tail goes on falling by the factor that it does from 100 attempts to 10. */
function withTail(row: Float64Array): Float64Array {
  const shares = acceptedShares(row);
  const total = sum(row);
  const reaching = (count: number): number => shares.findIndex((share) => share >= Math.min(1, count / total));
  const near = reaching(FEWEST_COUNTED);
  const far = reaching(10 * FEWEST_COUNTED);
  if (far === near) return shares;
  const fallAStep = (shares[near] / shares[far]) ** (1 / (far - near));
  return shares.map((share, d) => (d < near ? Math.max(share, shares[near] * fallAStep ** (near - d)) : share));
}

/** The threshold aims this far below `maxFar`. A few look-alikes decide a rare rate, so it varies much among groups. */
const FAR_MARGIN = 4;

/** Where several thresholds are as good, as in a gap between the classes, it takes the middle one. */
export function leastErrors(counts: Counts, { maxFrr, maxFar, balancedUpTo = 1 }: Targets = {}): Errors {
  const [genuine, ...attacks] = counts.map(acceptedShares);
  const strangers = maxFar === undefined ? attacks[0] : withTail(counts[1]);
  function errorAt(threshold: number, frr: number, attack: number): number {
    const worse = Math.max(frr, attack);
    if (maxFar !== undefined) return strangers[threshold] > maxFar / FAR_MARGIN ? MISSES_TARGET : worse;
    // 1 - 0.95 is a little over 0.05.
    if (frr > (maxFrr ?? balancedUpTo) + 1e-12) return MISSES_TARGET;
    return maxFrr === undefined ? worse : attack;
  }
  const points = Array.from(genuine, (accepted, threshold): Errors => {
    const frr = 1 - accepted;
    const attack = attacks.reduce((most, shares) => Math.max(most, shares[threshold]), 0);
    return { threshold, frr, attack, error: errorAt(threshold, frr, attack) };
  });
  const least = points.reduce((smallest, { error }) => Math.min(smallest, error), 1);
  const best = points.filter(({ error }) => error === least);
  // When no threshold meets the target, the strictest comes nearest.
  return best[(best.length - 1) >> 1] ?? { ...points[0], error: 1 };
}

const MOST_STAND_INS = 200;
/** The noise is cut off at this many standard deviations. */
const SPREADS = 6;

const shareOfHalfTurn = (cosine: number): number => Math.acos(Math.max(-1, Math.min(1, cosine || 0))) / Math.PI;

/**
 * A recipe's errors without any key. Two samples at an angle a differ in each bit with probability a / pi
 * (Charikar 2002), so one product of matrices stands for every key at once.
 */
export function countAngles(trials: FoldTrials): Counts {
  const { owners, anyMayEnrol } = trials;
  const counts = noCounts();
  const attempts = toUnitLength(trials.attempts);
  const anglesFrom = (units: Matrix): Matrix => mapMatrix(rowDots(units, attempts), shareOfHalfTurn);
  const fromReferences = anglesFrom(toUnitLength(trials.references));
  for (let k = 0; k < fromReferences.rows; k++) countAttempts(counts, trials, k, rowOf(fromReferences, k));
  if (anyMayEnrol) {
    // Probes stand in as references too, or a few unlucky first samples would choose the recipe.
    const probes = spreadOver(owners.indexOf(-1), MOST_STAND_INS);
    const fromProbes = anglesFrom(selectRows(attempts, probes));
    for (const [k, probe] of probes.entries())
      countAttempts(counts, trials, owners[probe], rowOf(fromProbes, k), probe);
  }
  return counts;
}

function addScaled(sums: Float64Array, start: number, factor: number, values: Float64Array): void {
  for (let k = 0; k < values.length; k++) sums[start + k] += factor * values[k];
}

/** Gives a function that spreads each distance p as a code of `bits` bits would, with variance p (1 - p) / bits. */
export function codeNoise(bits: number): (counts: Counts) => Counts {
  const bells = range(0, STEPS + 1).map((d) => {
    const spread = Math.sqrt((d * (STEPS - d)) / bits) || 1 / SPREADS;
    const low = Math.max(0, Math.ceil(d - SPREADS * spread));
    const high = Math.min(STEPS, Math.floor(d + SPREADS * spread));
    const heights = Float64Array.from(range(low, high + 1), (at) => Math.exp(-(((at - d) / spread) ** 2) / 2));
    const total = sum(heights);
    return { low, weights: heights.map((height) => height / total) };
  });
  return (counts) =>
    counts.map((row) => {
      const noisy = new Float64Array(row.length);
      for (let d = 0; d <= STEPS; d++) if (row[d] > 0) addScaled(noisy, bells[d].low, row[d], bells[d].weights);
      return noisy;
    });
}

/** The errors under a real key. */
export function countCodes(counts: Counts, trials: FoldTrials, vectors: Vectors): void {
  const [references, attempts] = [trials.references, trials.attempts].map((rows) => projectionBits(rows, vectors, 0));
  const distances = bitDistances(vectors.count);
  for (let k = 0; k < references.count; k++) {
    countAttempts(counts, trials, k, distances(codeRange(references, k, k + 1), attempts));
  }
}
