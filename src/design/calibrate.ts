/** From a recipe and the search's people to a fitted scheme. Nothing here can reach the held-out subjects. */
import { range } from "../core/lists.ts";
import { rowNorms } from "../maths/inference/algebra.ts";
import { streamFor } from "../maths/random/stream.ts";
import { quantile } from "../maths/statistics/distribution.ts";
import type { Limits } from "../schemes/designed/file.ts";
import { keyedVectors } from "../schemes/designed/scheme.ts";
import { countCodes, leastErrors, noCounts } from "./errors.ts";
import { type FoldTrials, foldsOf, openFold, type People, samplesOfPeople } from "./folds.ts";
import { fitSteps, type Recipe, stepsOf } from "./recipe.ts";
import type { Goal, Pause } from "./search.ts";

export type Calibrated = Awaited<ReturnType<typeof calibrate>>;

const KEYS_A_FOLD = 2;
/** This share of the samples at each end may be bad captures, and does not widen the limits. */
const OUTLIERS = 0.01;
/** Stands in for a length of 0, which cannot be divided by. */
const SHORTEST = 1e-45;

/** Of the real samples, and not the guesses. */
const lengthsOf = ({ references, attempts, owners }: FoldTrials): number[] => [
  ...rowNorms(references),
  ...rowNorms(attempts).subarray(0, owners.indexOf(-1)),
];

function spreadOf(lengths: readonly number[]): number[] {
  const values = Float64Array.from(lengths).sort();
  return [OUTLIERS, 0.5, 1 - OUTLIERS].map((share) => quantile({ values }, share) || SHORTEST);
}

/** These refuse only what would also match strangers, so they can be tight. Blank captures cannot lower the floor. */
function limitsBefore(lengths: readonly number[]): Limits {
  const [low, median, high] = spreadOf(lengths);
  return [Math.max(low * Math.min(0.9, low / median), median / 8), high * Math.max(1.1, high / median)];
}

/** These refuse outright, so they leave room: the more, the wider the data, since new people then lie farther out. */
function limitsAfter(lengths: readonly number[]): Limits {
  const [low, median, high] = spreadOf(lengths);
  return [low / 2, high * Math.max(1.5, (high / median) ** 2)];
}

/** The threshold and the limits come from people whom the stages were not fitted on. The others lie far too close. */
export async function calibrate(recipe: Recipe, people: People, goal: Goal, pause: Pause) {
  const { bits } = goal;
  const steps = stepsOf(recipe);
  const folds = foldsOf(people, goal.seed);
  const counts = noCounts(bits);
  const before: number[] = [];
  const after: number[] = [];
  for (const [index, fold] of folds.entries()) {
    await pause(index / folds.length);
    const prepare = openFold(fold);
    const trials = prepare(steps);
    for (const k of range(0, KEYS_A_FOLD)) {
      countCodes(counts, trials, keyedVectors(streamFor(...fold.identity, "key", k), bits, trials.references.columns));
    }
    before.push(...lengthsOf(prepare([])));
    after.push(...lengthsOf(trials));
  }
  const { threshold: mostDiffering, ...errors } = leastErrors(counts, goal);
  const limits = { before: limitsBefore(before), after: limitsAfter(after) };
  const stages = fitSteps(steps, samplesOfPeople(people));
  const featureLength = people.features.columns;
  return { recipe, errors, fitted: { featureLength, bits, quantiser: "zero" as const, mostDiffering, limits, stages } };
}
