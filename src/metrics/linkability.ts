/** Can codes under different keys be told to be one person's? `mated` are those that are, `nonMated` those that are not. */
import { countAt, quantile } from "./distribution.ts";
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

export interface Bins {
  readonly centres: readonly number[];
  indexOf(distance: number): number;
}

/** A bin for each whole distance; for real distances, equal bins, the outer two taking the farthest 0.1%. */
export function binsFor(...all: Scores[]): Bins {
  const { steps } = all[0];
  const tail = steps > 0 ? 0 : 0.001;
  const low = Math.min(...all.map((scores) => quantile(scores, tail)));
  const high = Math.max(...all.map((scores) => quantile(scores, 1 - tail)));
  const width = steps > 0 ? 1 / steps : (high - low) / (REAL_BINS - 1) || 1;
  const count = Math.round((high - low) / width) + 1;
  return {
    centres: Array.from({ length: count }, (_, k) => low + k * width),
    indexOf: (distance: number): number => Math.max(0, Math.min(count - 1, Math.round((distance - low) / width))),
  };
}

function countsIn(bins: Bins, scores: Scores): Float64Array {
  const counts = new Float64Array(bins.centres.length);
  for (const [k, distance] of scores.values.entries()) counts[bins.indexOf(distance)] += countAt(scores, k);
  return counts;
}

function normalised(counts: Float64Array): Float64Array {
  const total = counts.reduce((sum, count) => sum + count, 0);
  return counts.map((count) => count / (total || 1));
}

export const sharesIn = (bins: Bins, scores: Scores): Float64Array => normalised(countsIn(bins, scores));

/** For each group that has a part in the scores, the shares without it. */
function sharesWithout(bins: Bins, scores: Scores): Map<number, Float64Array> {
  const all = countsIn(bins, scores);
  const rest = new Map<number, Float64Array>();
  scores.eachShare((group, index, count) => {
    const counts = rest.get(group) ?? all.slice();
    rest.set(group, counts);
    const bin = bins.indexOf(scores.values[index]);
    counts[bin] = Math.max(0, counts[bin] - count);
  });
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
