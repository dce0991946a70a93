/** From a recipe and the search's people to a fitted scheme. Nothing here can reach the held-out subjects. */
import { range } from "../core/lists.ts";
import { cosine, type Matrix, rowOf, rowRange } from "../core/matrix.ts";
import { streamFor } from "../maths/random/stream.ts";
import { leastMatchingCosine, traitsOf } from "../schemes/designed/refusal.ts";
import { keyedVectors } from "../schemes/designed/scheme.ts";
import type { Stage } from "../schemes/stages/stage.ts";
import { countCodes, leastErrors, noCounts } from "./errors.ts";
import { type FoldTrials, foldsOf, openFold, type People, samplesOfPeople, trialsAfter } from "./folds.ts";
import { fitDirections, limitsOf, type Tried } from "./ordinary.ts";
import { fitSteps, type Recipe, stepsOf } from "./recipe.ts";
import type { Goal, Pause } from "./search.ts";

export type Calibrated = Awaited<ReturnType<typeof calibrate>>;

const KEYS_A_FOLD = 2;

/** The real samples, and not the guesses. */
function triedIn({ references, attempts, owners }: FoldTrials, directions: Matrix): Tried[] {
  const probes = rowRange(attempts, 0, owners.indexOf(-1));
  const likenessOf = (i: number): number => cosine(rowOf(probes, i), rowOf(references, owners[i]));
  return traitsOf(probes, directions).map((traits, i) => ({ ...traits, likeness: likenessOf(i) }));
}

function fitOn(people: People, recipe: Recipe): { stages: Stage[]; directions: Matrix } {
  const samples = samplesOfPeople(people);
  const stages = fitSteps(stepsOf(recipe), samples);
  return { stages, directions: fitDirections(stages, samples.features) };
}

/** The threshold and the limits come from people whom the stages were not fitted on. The others lie far too close. */
export async function calibrate(recipe: Recipe, people: People, goal: Goal, pause: Pause) {
  const { bits } = goal;
  const folds = foldsOf(people, goal.seed);
  const counts = noCounts(bits);
  const tried: Tried[] = [];
  for (const [index, fold] of folds.entries()) {
    await pause(index / folds.length);
    const { stages, directions } = fitOn(fold.fitted, recipe);
    const trials = trialsAfter(stages, openFold(fold)([]));
    for (const k of range(0, KEYS_A_FOLD)) {
      countCodes(counts, trials, keyedVectors(streamFor(...fold.identity, "key", k), bits, trials.references.columns));
    }
    tried.push(...triedIn(trials, directions));
  }
  const { threshold: mostDiffering, ...errors } = leastErrors(counts, goal);
  const { stages, directions } = fitOn(people, recipe);
  const ordinary = {
    ...limitsOf(tried, people.persons.length, leastMatchingCosine(mostDiffering, bits)),
    directions,
  };
  const featureLength = people.features.columns;
  return {
    recipe,
    errors,
    fitted: { featureLength, bits, quantiser: "zero" as const, mostDiffering, ordinary, stages },
  };
}
