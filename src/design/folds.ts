/** The people whom the search may use, and cross-validation over them: stages are fitted on four fifths of them, and tried on the rest. */
import { spreadOver } from "../core/lists.ts";
import { columnMoments, type Matrix, matrixOfRows, meanRow, selectRows } from "../core/matrix.ts";
import { once } from "../core/remembered.ts";
import type { Training } from "../core/training.ts";
import { stackRows } from "../maths/inference/algebra.ts";
import { type RandomStream, streamFor } from "../maths/random/stream.ts";
import type { Stage } from "../schemes/stages/stage.ts";
import { applyStage, applyStages } from "../schemes/stages/stage.ts";
import { informedGuesses, uniformGuesses } from "../study/experiments/guesses.ts";
import { subjectMeans } from "../study/setup/fitted-before.ts";
import type { RecipeStep } from "./recipe.ts";

/** One subject's rows. */
export interface Person {
  readonly enrolled: readonly number[];
  readonly probes: readonly number[];
}

export interface People {
  readonly features: Matrix;
  /** In a seeded order. Each enrols and has a probe. */
  readonly persons: readonly Person[];
  /** Any one sample could have been the one that enrols: there is no split, and no enrolment from several. */
  readonly anyMayEnrol: boolean;
}

/** Past these, the search takes a sample. */
const MOST_SUBJECTS = 500;
const MOST_PROBES = 4000;

export const rowsIn = ({ enrolled, probes }: Person): number[] => [...enrolled, ...probes];

export function peopleOf(features: Matrix, everyone: readonly Person[], hasSplit: boolean): People {
  const usable = everyone.filter(({ enrolled, probes }) => enrolled.length > 0 && probes.length > 0);
  const kept = usable.slice(0, MOST_SUBJECTS);
  const some = (rows: readonly number[]): number[] =>
    spreadOver(rows.length, Math.floor(MOST_PROBES / kept.length)).map((k) => rows[k]);
  const persons = kept.map(({ enrolled, probes }) => ({ enrolled, probes: some(probes) }));
  return { features, persons, anyMayEnrol: !hasSplit && kept.every(({ enrolled }) => enrolled.length === 1) };
}

/** The persons' samples, as stages are fitted on them. */
export function samplesOfPeople({ features, persons }: People): Training {
  const rows = persons.map(rowsIn);
  const labels = Int32Array.from(rows.flatMap((own, subject) => own.map(() => subject)));
  return { features: selectRows(features, rows.flat()), labels };
}

export const FOLDS = 5;
/** Few subjects are dealt into folds again, until about this many have been tried. */
const SUBJECTS_TRIED = 100;
const MOST_DEALS = 4;
const GUESSES = 48;
const MEANS = 8;

/** The attacks that need only the victim's key. */
export const ATTACKS = ["strangers", "blind guess", "informed guess", "mean guess"] as const;

/** Every attempt meets every reference, under the reference's key. */
export interface FoldTrials {
  /** One for each subject who is tried. */
  readonly references: Matrix;
  readonly attempts: Matrix;
  /** For each attempt, its owner's reference, or -1 for a guess. The guesses come last. */
  readonly owners: Int32Array;
  /** For each attempt, its place in ATTACKS when it meets another's reference. */
  readonly attacks: Int32Array;
  readonly anyMayEnrol: boolean;
}

export interface Fold {
  readonly fitted: People;
  readonly tried: People;
  readonly identity: readonly (string | number)[];
}

export function foldsOf(people: People, seed: number): Fold[] {
  const { persons } = people;
  const deals = Math.max(1, Math.min(MOST_DEALS, Math.round(SUBJECTS_TRIED / persons.length)));
  return Array.from({ length: deals * FOLDS }, (_, index) => {
    const places = streamFor(seed, "design", "deal", Math.floor(index / FOLDS)).permutation(persons.length);
    const isTried = (k: number): boolean => places[k] % FOLDS === index % FOLDS;
    return {
      fitted: { ...people, persons: persons.filter((_, k) => !isTried(k)) },
      tried: { ...people, persons: persons.filter((_, k) => isTried(k)) },
      identity: [seed, "design", "fold", index],
    };
  });
}

/** A4's, the informed guess's and the mean guess's. An attacker knows other people than the scheme does, so means are of halves. */
function guessesFrom(known: Training, random: RandomStream): Matrix[] {
  const informed = informedGuesses(GUESSES, columnMoments(known.features), random);
  const blind = uniformGuesses(GUESSES, known.features.columns, random);
  const means = subjectMeans(known);
  const meanOfHalf = (): Float64Array =>
    columnMoments(selectRows(means, random.sample(means.rows, means.rows >> 1))).mean;
  return [blind, informed, matrixOfRows(Array.from({ length: MEANS }, meanOfHalf))];
}

function trialsOf({ features, persons, anyMayEnrol }: People, guesses: Matrix[]): FoldTrials {
  const probeRows = persons.flatMap(({ probes }) => probes);
  const batches = [selectRows(features, probeRows), ...guesses];
  const attempts = stackRows(batches);
  const owners = new Int32Array(attempts.rows).fill(-1);
  owners.set(persons.flatMap(({ probes }, owner) => probes.map(() => owner)));
  const references = matrixOfRows(persons.map(({ enrolled }) => meanRow(selectRows(features, enrolled))));
  const attacks = Int32Array.from(batches.flatMap(({ rows }, attack) => new Array(rows).fill(attack)));
  return { references, attempts, owners, attacks, anyMayEnrol };
}

export const trialsAfter = (stages: readonly Stage[], trials: FoldTrials): FoldTrials => ({
  ...trials,
  references: applyStages(stages, trials.references),
  attempts: applyStages(stages, trials.attempts),
});

/** A fold's samples after some steps. Each is worked out when first needed, which for the fitted ones may be never. */
interface Reached {
  readonly choice?: string;
  readonly samples: () => Training;
  readonly trials: () => FoldTrials;
}

function after(before: Reached, step: RecipeStep): Reached {
  const samples = before.samples();
  const trials = before.trials();
  const stage = step.fit(samples);
  return {
    choice: step.choice,
    samples: once(() => ({ ...samples, features: applyStage(stage, samples.features) })),
    trials: once(() => trialsAfter([stage], trials)),
  };
}

/** Gives a fold's trials after some steps. Candidates that follow one another share the steps that they begin with. */
export function openFold({ fitted, tried, identity }: Fold): (steps: readonly RecipeStep[]) => FoldTrials {
  const samples = once(() => samplesOfPeople(fitted));
  const trials = once(() => trialsOf(tried, guessesFrom(samples(), streamFor(...identity))));
  const path: Reached[] = [{ samples, trials }];
  return (steps) => {
    for (const [k, step] of steps.entries()) {
      if (path[k + 1]?.choice !== step.choice) path.splice(k + 1, path.length, after(path[k], step));
    }
    return path[steps.length].trials();
  };
}
