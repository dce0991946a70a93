/** Can codes under different keys be told to be one person's? `mated` are those that are, `nonMated` those that are not. */
import { countAtMost, type Distribution, firstIndex, quantile } from "./distribution.ts";
import { gapBetween } from "./error-rates.ts";
import type { Scores } from "./scores.ts";
import type { Statistic } from "./statistic.ts";
import { GROUPS } from "./tally.ts";

type Shares = ArrayLike<number>;
export type LinkMeasure = (mated: Shares, nonMated: Shares) => number;

const REAL_BINS = 64;

/** D(s) of Gomez-Barrero et al. (2018), with prior odds of 1. */
export const localLinkability = (mated: number, nonMated: number): number =>
  mated > nonMated ? (mated - nonMated) / (mated + nonMated) : 0;

export const systemLinkability: LinkMeasure = (mated, nonMated) => {
  let sum = 0;
  for (let k = 0; k < mated.length; k++) sum += mated[k] * localLinkability(mated[k], nonMated[k]);
  return Math.min(1, sum);
};

/** In bits (Otroshi Shahreza et al., 2023). */
export const maximalLeakage: LinkMeasure = (mated, nonMated) => {
  let sum = 0;
  for (let k = 0; k < mated.length; k++) sum += Math.max(mated[k], nonMated[k]);
  return Math.min(1, Math.max(0, Math.log2(sum)));
};

/** Bin k holds the distances above `tops[k - 1]`, up to `tops[k]`. The last top is Infinity. */
export interface Bins {
  readonly centres: readonly number[];
  readonly tops: readonly number[];
}

/** A bin around each of these ascending distances. */
export function binsAround(centres: readonly number[]): Bins {
  return { centres, tops: centres.map((centre, k) => (centre + (centres[k + 1] ?? Number.POSITIVE_INFINITY)) / 2) };
}

/** Equal bins, the outer two also taking the farthest 0.1%. No bin spans a gap between the classes. */
export function equalBins(mated: Distribution, nonMated: Distribution): Bins {
  const low = Math.min(quantile(mated, 0.001), quantile(nonMated, 0.001));
  const high = Math.max(quantile(mated, 0.999), quantile(nonMated, 0.999));
  const count = high > low ? REAL_BINS : 1;
  const { centres, tops } = binsAround(
    Array.from({ length: count }, (_, k) => low + ((high - low) * k) / (REAL_BINS - 1)),
  );
  const gap = gapBetween(mated, nonMated);
  const spanning = gap
    ? Math.min(
        count - 2,
        firstIndex(count, (k) => tops[k] >= gap[0]),
      )
    : -1;
  return {
    centres,
    tops: tops.map((top, k) => (gap && k === spanning && (top >= gap[1] || top < gap[0]) ? gap[0] : top)),
  };
}

/** A bin for each whole distance, when distances are whole. */
export function binsFor(mated: Scores, nonMated: Scores): Bins {
  const { steps } = mated;
  if (steps === 0) return equalBins(mated, nonMated);
  const [low, high] = [
    Math.min(mated.values[0], nonMated.values[0]),
    Math.max(quantile(mated, 1), quantile(nonMated, 1)),
  ];
  const first = Math.round(low * steps);
  return binsAround(Array.from({ length: Math.round(high * steps) - first + 1 }, (_, k) => (first + k) / steps));
}

function countsIn({ tops }: Bins, distribution: Distribution): Float64Array {
  const upTo = tops.map((top) => countAtMost(distribution, top));
  return Float64Array.from(upTo, (count, k) => count - (upTo[k - 1] ?? 0));
}

export function normalised(counts: Float64Array): Float64Array {
  const total = counts.reduce((sum, count) => sum + count, 0);
  return counts.map((count) => count / (total || 1));
}

export const sharesIn = (bins: Bins, distribution: Distribution): Float64Array =>
  normalised(countsIn(bins, distribution));

/** For each group that has a part in the scores, the shares without it. */
function sharesWithout(bins: Bins, scores: Scores): Map<number, Float64Array> {
  const all = countsIn(bins, scores);
  const binOf = scores.values.map((distance) => firstIndex(all.length, (k) => bins.tops[k] >= distance));
  const rest = new Map<number, Float64Array>();
  for (const { triples, places } of scores.sides) {
    for (let k = 0; k < places.length; k++) {
      const [group, bin] = [triples[3 * k], binOf[places[k]]];
      const counts = rest.get(group) ?? all.slice();
      rest.set(group, counts);
      counts[bin] = Math.max(0, counts[bin] - triples[3 * k + 2]);
    }
  }
  return new Map([...rest].map(([group, counts]) => [group, normalised(counts)]));
}

export function linkability(measure: LinkMeasure, bins: Bins, mated: Scores, nonMated: Scores): Statistic {
  const [a, c] = [sharesIn(bins, mated), sharesIn(bins, nonMated)];
  const value = measure(a, c);
  const matedWithout = sharesWithout(bins, mated);
  const nonMatedWithout = sharesWithout(bins, nonMated);
  const deviations = new Float64Array(GROUPS);
  for (const [group, shares] of nonMatedWithout)
    deviations[group] = value - measure(matedWithout.get(group) ?? a, shares);
  return { value, deviations, groups: nonMatedWithout.size, subjects: mated.subjects, form: [0, 1] };
}
