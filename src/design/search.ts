/** Finds the recipe whose cross-validated errors are least, changing one choice at a time. */
import { bestBy, meanOf, sum } from "../core/lists.ts";
import { type Counts, codeNoise, countAngles, leastErrors, noCounts, type Targets } from "./errors.ts";
import { FOLDS, type FoldTrials, foldsOf, openFold, type People, rowsIn } from "./folds.ts";
import { BASELINES, type Recipe, stepsOf } from "./recipe.ts";

export interface Goal extends Targets {
  readonly bits: number;
  readonly seed: number;
}

/** Called between pieces of work, with the share that is done. It may throw, to stop. */
export type Pause = (fraction: number) => Promise<void>;

/** A candidate's record, as far through the folds as it got. */
interface Progress {
  counts: Counts;
  /** Element k is the error on fold k alone. */
  readonly byFold: number[];
  /** Element k is the error on folds 0 to k together. */
  readonly soFar: number[];
}

const PASSES = 2;
/** A change must take this share off the error. Smaller gains are mostly chance, and do not carry over. */
const LEAST_GAIN = 0.05;
/** A stage must also take this much off it: a twentieth of a percentage point. */
const LEAST_POINTS = 0.0005;
const FOLDS_BEFORE_PRUNING = 3;

/** Whitening takes time as the cube of the length, so longer samples are reduced first. */
const LONGEST_WHITENED = 768;
const REDUCTIONS: readonly number[] = [16, 64, 256];

/** The search changes one of these at a time. Each lists its alternatives, the simplest first. */
const choicesWith = (reductions: readonly number[]): Recipe[][] => [
  [undefined, 1, 0.3, 0.1].map((weigh) => ({ weigh })),
  ([undefined, 2, 4, 16] as const).map((root) => ({ root })),
  [{ centre: "center" }, { centre: "zscore" }],
  [undefined, 0.9, 0.7, 0.5, 0.3, 0.1, 0.02].map((whiten) => ({ whiten })),
  [{ unitLength: undefined }, { unitLength: true }],
  [undefined, ...reductions].map((reduce) => ({ reduce })),
];

const nameOf = (recipe: Recipe): string => String(stepsOf(recipe).map(({ choice }) => choice));

const isHopeless = (error: number, least: number): boolean => error > 1.3 * least + 0.01;

/** The gain must also exceed its standard error. Dealing the same people again adds no independent folds. */
function beats(challenger: Progress, holder: Progress): boolean {
  const last = holder.soFar.length - 1;
  const gains = holder.byFold.map((error, k) => error - challenger.byFold[k]);
  const gain = meanOf(gains);
  const variance = sum(gains.map((each) => (each - gain) ** 2)) / last;
  return challenger.soFar[last] < (1 - LEAST_GAIN) * holder.soFar[last] && gain > Math.sqrt(variance / FOLDS);
}

/** `gains` says, for each step of the recipe, how far the error rises without it. */
export async function search(people: People, goal: Goal, pause: Pause) {
  const folds = foldsOf(people, goal.seed);
  const featureLength = people.features.columns;
  const fewestSamples = Math.min(...folds.map(({ fitted }) => fitted.persons.flatMap(rowsIn).length));
  const reductions = REDUCTIONS.filter((directions) => directions <= Math.min(featureLength / 2, fewestSamples));
  const choices = choicesWith(reductions);
  const isAffordable = ({ whiten, reduce = featureLength }: Recipe): boolean => !whiten || reduce <= LONGEST_WHITENED;
  const withNoise = codeNoise(goal.bits);
  const tried = new Map<string, Progress>();
  let races = 0;

  function addFold(progress: Progress, trials: FoldTrials): void {
    const counts = withNoise(countAngles(trials));
    progress.counts = progress.counts.map((row, kind) => row.map((count, d) => count + counts[kind][d]));
    progress.byFold.push(leastErrors(counts, goal).error);
    progress.soFar.push(leastErrors(progress.counts, goal).error);
  }

  /** The first recipe stays unless another beats it clearly. */
  async function race(recipes: readonly Recipe[], prunes = true): Promise<Recipe> {
    let runners = recipes.map((recipe) => {
      const progress = tried.get(nameOf(recipe)) ?? { counts: noCounts(), byFold: [], soFar: [] };
      tried.set(nameOf(recipe), progress);
      return { recipe, steps: stepsOf(recipe), progress };
    });
    const [holder] = runners;
    for (const [k, fold] of folds.entries()) {
      await pause(Math.min(1, (races + k / folds.length) / (PASSES * choices.length + 2)));
      const prepare = openFold(fold);
      for (const { steps, progress } of runners) if (progress.soFar.length === k) addFold(progress, prepare(steps));
      const least = Math.min(...runners.map(({ progress }) => progress.soFar[k]));
      if (!prunes || k + 1 < FOLDS_BEFORE_PRUNING) continue;
      runners = runners.filter((runner) => runner === holder || !isHopeless(runner.progress.soFar[k], least));
    }
    races++;
    const better = runners.filter(({ progress }) => beats(progress, holder.progress));
    return bestBy([holder, ...better], ({ progress }) => -progress.soFar[folds.length - 1]).recipe;
  }

  const errorOf = (recipe: Recipe): number => tried.get(nameOf(recipe))?.soFar[folds.length - 1] ?? 1;

  /** Drops the stage that gains least, until each that is left earns its place. */
  async function trimmed(recipe: Recipe): Promise<{ recipe: Recipe; gains: number[] }> {
    const shorter = stepsOf(recipe).map(({ part }) => ({ ...recipe, [part]: undefined }));
    const simpler = shorter.map((each) => (isAffordable(each) ? each : { ...each, whiten: undefined }));
    await race([recipe, ...simpler], false);
    const gains = simpler.map((each) => errorOf(each) - errorOf(recipe));
    const idle = simpler.filter((each, k) => gains[k] < Math.max(LEAST_POINTS, LEAST_GAIN * errorOf(each)));
    return idle.length === 0 ? { recipe, gains } : trimmed(bestBy(idle, (each) => -errorOf(each)));
  }

  // It starts from the usual winner.
  const reduce = featureLength > LONGEST_WHITENED ? reductions.at(-1) : undefined;
  let recipe: Recipe = { centre: "center", reduce, whiten: 0.5 };
  for (let pass = 0; pass < PASSES; pass++) {
    for (const alternatives of choices) {
      const changed = alternatives.map((change) => ({ ...recipe, ...change }));
      recipe = await race([recipe, ...changed.filter(isAffordable)]);
    }
  }
  const found = await trimmed(await race([recipe, ...Object.values(BASELINES)]));
  const pruned = [...tried.values()].filter(({ soFar }) => soFar.length < folds.length).length;
  return { ...found, folds: folds.length, candidates: tried.size, pruned };
}
