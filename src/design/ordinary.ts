/** Fits what a designed scheme needs to tell ordinary samples from those that it must refuse. */
import tQuantile from "@stdlib/stats-base-dists-t-quantile";
import { meanOf } from "../core/lists.ts";
import { columnMoments, createMatrix, type Matrix, matrixOfRows, meanRow } from "../core/matrix.ts";
import { identity, mapMatrix, product, rowDots, stackRows, subtract, times } from "../maths/inference/algebra.ts";
import { quantile } from "../maths/statistics/distribution.ts";
import type { Limits } from "../schemes/designed/file.ts";
import type { Trait, Traits } from "../schemes/designed/refusal.ts";
import { applyStages, type Stage, toUnitLength } from "../schemes/stages/stage.ts";
import { fitReduction, wienerFilter } from "./linear-stages.ts";

/** Of the features' spread. */
const SMALL_SHIFT = 0.1;
/** A direction is unfamiliar when it holds less than this share of an average one's variance. */
const UNFAMILIAR = 0.005;
const MOST_FAMILIAR = 256;

/** Its product with a vector of length 1 keeps the part that lies where the samples vary. */
function familiarDirections(staged: Matrix): Matrix {
  const units = toUnitLength(staged);
  const isLong = units.columns > MOST_FAMILIAR;
  const axes = isLong ? fitReduction(units, Math.min(MOST_FAMILIAR, units.rows)).matrix : identity(units.columns);
  const coordinates = rowDots(axes, units);
  const moments = times(units.columns / units.rows, rowDots(coordinates, coordinates));
  return product(wienerFilter(moments, UNFAMILIAR), axes);
}

/** The directions of `traitsOf`, from the samples that the stages were fitted on. */
export function fitDirections(stages: readonly Stage[], samples: Matrix): Matrix {
  const staged = applyStages(stages, samples);
  const offset = SMALL_SHIFT * meanOf(columnMoments(samples).spread);
  const blank = applyStages(stages, createMatrix(1, samples.columns)).data;
  const raised = applyStages(
    stages,
    mapMatrix(samples, (value) => value + offset),
  );
  const moves = [blank, meanRow(subtract(raised, staged))];
  return stackRows([toUnitLength(matrixOfRows(moves)), familiarDirections(staged)]);
}

/** The traits of a sample of someone whom the stages and directions were not fitted on. */
export interface Tried extends Traits {
  /** Its cosine with its owner's template. */
  readonly likeness: number;
}

/** The share of new samples that may pass each limit. */
const BEYOND = 0.001;
/** Up to this share of the samples at each end may be bad captures, which say nothing of the spread. */
const BAD_CAPTURES = 0.1;
/** New people may lie this many times as far from the median as the furthest of these. */
const HEADROOM = 1.25;
/** An added component is let through while it takes strangers at most this share of the way to matching. */
const HARMLESS = 0.5;

/** A scale on which a trait has no ends and is near normal, and the way back. */
type Scale = readonly [to: (value: number) => number, back: (value: number) => number];

const LOG: Scale = [(length) => Math.log(length || Number.MIN_VALUE), Math.exp];
/** Fisher's. It stops a little past 1, where rounding can put a cosine or a share. */
const END = 1.001;
const COSINE: Scale = [(cosine) => Math.atanh(cosine / END), (z) => END * Math.tanh(z)];
const SHARE: Scale = [(share) => COSINE[0](2 * share - 1), (z) => (1 + COSINE[1](z)) / 2];

/** Keeps a limit off the samples themselves where a trait does not vary. */
const MARGIN = 0.01;

export function limitsOf(tried: readonly Tried[], people: number, matchingCosine: number): Record<Trait, Limits> {
  // A few dozen people show no event of one in 1,000. So each tail is extended from the bulk, as Student's prediction
  // interval for one more person.
  const stretch = (tQuantile(BEYOND, people - 1) / tQuantile(BAD_CAPTURES, people - 1)) * Math.sqrt(1 + 1 / people);

  function spreadOf(trait: Trait, [to, back]: Scale, toTakeIn: readonly Tried[] = []) {
    const values = Float64Array.from(tried, (sample) => to(sample[trait])).sort();
    const [lower, median, upper] = [BAD_CAPTURES, 0.5, 1 - BAD_CAPTURES].map((share) => quantile({ values }, share));
    const furthest = toTakeIn.reduce((most, sample) => Math.max(most, to(sample[trait])), median);
    const above = Math.max(stretch * (upper - median), HEADROOM * (furthest - median));
    const below = stretch * (median - lower);
    return { low: back(median - below - MARGIN), median: back(median), high: back(median + above + MARGIN) };
  }

  const harmlessCosine = Math.sqrt(HARMLESS * Math.max(0, matchingCosine));
  function cosineLimits(trait: Trait): Limits {
    const { low, high } = spreadOf(trait, COSINE);
    return [Math.min(low, -harmlessCosine), Math.max(high, harmlessCosine)];
  }

  const length = spreadOf("length", LOG);
  const matched = tried.filter(({ likeness }) => likeness >= matchingCosine);
  // The mean of several samples, which `enrol` protects, is shorter and more familiar than each. Upwards, real data
  // has long tails: so the length gets twice the room, and the novelty takes in every sample that matched its owner.
  return {
    length: [length.low / 2, length.high ** 2 / length.median],
    scale: cosineLimits("scale"),
    offset: cosineLimits("offset"),
    novelty: [-1, spreadOf("novelty", SHARE, matched).high],
  };
}
