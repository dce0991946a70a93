/** Made-up people, drawn from what the population shows. The general attackers learn from them and search among them. */
import { batchesOf, range } from "../core/lists.ts";
import { columnMoments, type Matrix, selectRows } from "../core/matrix.ts";
import { remembered } from "../core/remembered.ts";
import {
  centre,
  logarithmsOf,
  norm,
  rowNorms,
  scaleColumns,
  scaleRows,
  stackRows,
} from "../maths/inference/algebra.ts";
import { looksLogNormal } from "../maths/inference/features.ts";
import { featureUnitsOf, inUnits, orthonormal, type Prior, priorOf, stepsUnder } from "../maths/inference/prior.ts";
import { exponentiate } from "../maths/kernels/steps.ts";
import { streamFor } from "../maths/random/stream.ts";

/** Draws kept at once take at most this many values. */
const MOST_VALUES = 2 ** 23;
const FEWEST_DRAWS = 256;
const MOST_AT_ONCE = { rows: 1024, values: 2 ** 20 } as const;
/** Samples whose lengths differ by less than this share of their spread were scaled to one length, as face embeddings are. */
const SAME_LENGTH = 2e-3;

const rowsInBatch = (columns: number): number => Math.min(MOST_AT_ONCE.rows, Math.ceil(MOST_AT_ONCE.values / columns));

/** The population as a Gaussian. Its points are the features or, where that is the likelier law, their logarithms. */
export class Model {
  readonly centre: Float32Array;
  private readonly prior: Prior;
  private readonly units: Float32Array;
  private readonly inLogarithms: boolean;
  /** The length that every sample has, if they share one. */
  private readonly length?: number;

  constructor(population: Matrix) {
    const lengths = rowNorms(population).sort();
    const shortest = lengths[0];
    const longest = lengths[lengths.length - 1];
    this.inLogarithms = looksLogNormal(population);
    const points = this.inLogarithms ? logarithmsOf(population) : population;
    this.prior = priorOf(points);
    this.units = featureUnitsOf(points);
    this.centre = this.prior.mean;
    this.length = longest - shortest < SAME_LENGTH * norm(columnMoments(population).spread) ? longest : undefined;
  }

  /** The length of a step, in which no feature counts for much more than the others. */
  lengthOf(step: Float32Array): number {
    return norm(step.map((value, j) => value / this.units[j]));
  }

  /** Steps of the kind by which people differ, in batches. The same `purpose` gives the same ones. */
  *steps(count: number, purpose: string): Iterable<Matrix> {
    const random = streamFor(purpose);
    const most = rowsInBatch(this.centre.length);
    for (let left = count; left > 0; left -= most) yield stepsUnder(this.prior, Math.min(left, most), random);
  }

  /** People whose steps from the centre are at right angles, as far as the features allow. Few of them teach the most. */
  unlikePeople(count: number): Matrix {
    const steps = inUnits(stackRows([...this.steps(count, "unlike people")]), this.units);
    const batches = batchesOf(range(0, count), steps.columns).map((rows) => orthonormal(selectRows(steps, rows)));
    return this.peopleAt(scaleColumns(scaleRows(stackRows(batches), rowNorms(steps)), this.units));
  }

  /** Turns points into features, in place. */
  toFeatures(points: Matrix): Matrix {
    const { length } = this;
    if (this.inLogarithms) exponentiate(points);
    if (length === undefined) return points;
    const factors = rowNorms(points).map((own) => length / (own || 1));
    return scaleRows(points, factors);
  }

  /** The features of the people who lie these steps from the centre. */
  peopleAt(steps: Matrix): Matrix {
    const opposite = this.centre.map((value) => -value);
    return this.toFeatures(centre(steps, opposite));
  }
}

export const modelOf: (population: Matrix) => Model = remembered((population) => new Model(population));

export interface Draws {
  readonly model: Model;
  readonly steps: Matrix;
  readonly features: Matrix;
}

const drawn: (population: Matrix) => Map<number, Draws> = remembered(() => new Map());

/** As many draws as asked for, or as memory allows. */
export function drawsFrom(population: Matrix, asked: number): Draws {
  const count = Math.min(asked, Math.max(FEWEST_DRAWS, Math.floor(MOST_VALUES / population.columns)));
  const kept = drawn(population).get(count);
  if (kept) return kept;
  const model = modelOf(population);
  const steps = stackRows([...model.steps(count, "draws")]);
  const draws = { model, steps, features: model.peopleAt(steps) };
  drawn(population).set(count, draws);
  return draws;
}

/** `count` guesses, in batches: the kept draws first, then new ones. */
export function* blindGuesses(population: Matrix, count: number, kept: number): Iterable<Matrix> {
  const { model, features } = drawsFrom(population, kept);
  const rows = range(0, Math.min(count, features.rows));
  for (const batch of batchesOf(rows, rowsInBatch(features.columns))) yield selectRows(features, batch);
  for (const steps of model.steps(count - features.rows, "guesses")) yield model.peopleAt(steps);
}
