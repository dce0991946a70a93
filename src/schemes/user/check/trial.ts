/** The samples that a scheme is checked on, and what it makes of them at first, for the rules to compare with. */
import { type Code, unpackCode } from "../../../core/codes.ts";
import { InputError } from "../../../core/errors.ts";
import { range, spreadOver } from "../../../core/lists.ts";
import { createMatrix, type Matrix, rowRange, selectRows } from "../../../core/matrix.ts";
import type { SampleSpace } from "../../../core/sample-space.ts";
import type { Training } from "../../../core/training.ts";
import { streamFor } from "../../../maths/random/stream.ts";
import { type AnyScheme, type Expanded, makesCodes } from "../../contract.ts";
import { chooseLengths } from "../../lengths.ts";
import { adaptScheme } from "../adapt.ts";
import { fault } from "../failures.ts";
import { trialRows, valueCount, withoutMasks } from "../samples.ts";
import type { SimpleScheme } from "../simple.ts";
import { distancesAmong } from "../trials.ts";

export interface CheckOptions {
  /** Samples to try it on, and to fit it on. By default, made-up ones. */
  readonly features?: Matrix;
  /** The subject of each of those samples, numbered from 0. By default, each is a subject of its own. */
  readonly labels?: Int32Array;
  /** What the rows of `features` hold; vectors by default. */
  readonly sampleSpace?: SampleSpace;
  /** Of the made-up samples; 512 by default. */
  readonly featureLength?: number;
  /** By default, the longest that `evaluate` would try. */
  readonly bits?: number;
  /** The same scheme, loaded a second time, to catch randomness that is drawn on loading. */
  readonly twin?: AnyScheme | SimpleScheme;
}

export const KEYS: readonly string[] = ["check/1", "check/2", "check/3", "check/4"];

const ROWS = 16;
const MOST_TRAINING_ROWS = 4096;
const MADE_UP = { samplesEach: 4, noise: 0.5, fewestSubjects: 32, mostValues: 2 ** 23 };

export const indices = (count: number): Int32Array => Int32Array.from(range(0, count));

/** Gaussian people: as many as there are features, where they fit, so that a covariance has full rank. */
function madeUpTraining(featureLength: number): Training {
  const { samplesEach, noise, fewestSubjects, mostValues } = MADE_UP;
  const affordable = Math.min(MOST_TRAINING_ROWS, mostValues / featureLength) / samplesEach;
  const subjects = Math.max(fewestSubjects, Math.min(featureLength + 1, Math.floor(affordable)));
  const features = createMatrix(subjects * samplesEach, featureLength);
  const random = streamFor("check", "training");
  const centres = random.normal(subjects * featureLength);
  const labels = indices(features.rows).map((row) => row / samplesEach);
  for (const [row, subject] of labels.entries()) {
    const sample = random.normal(featureLength).map((z, j) => centres[subject * featureLength + j] + noise * z);
    features.data.set(sample, row * featureLength);
  }
  return { features, labels };
}

/** The rows to try, the subject of each, and what to fit on. */
export function samplesFor(scheme: AnyScheme, options: CheckOptions) {
  const { features: given, featureLength = 512 } = options;
  if (!given && "refusalOf" in scheme) {
    throw fault(scheme.name, "was fitted to real samples, and refuses made-up ones. Give your data with --data.");
  }
  if (!given) {
    const rows = trialRows({ featureLength }, ROWS);
    return { rows, featureLength, subjects: range(0, ROWS), training: () => madeUpTraining(featureLength) };
  }
  if (!scheme.takesAnySample && options.sampleSpace?.kind === "points") {
    throw fault(
      scheme.name,
      "takes vectors, and these samples are sets of points. Give a scheme of your own for them.",
    );
  }
  const { labels = indices(given.rows) } = options;
  if (given.rows < 2) throw new InputError("One sample is too few to check a scheme on. Give two or more.");
  if (labels.length !== given.rows) {
    throw new InputError(`There are ${labels.length} labels for ${given.rows} samples. Give one for each.`);
  }
  const features = scheme.takesAnySample ? given : withoutMasks(given, options.sampleSpace);
  const sampleSpace = scheme.takesAnySample ? options.sampleSpace : undefined;
  const chosen = spreadOver(features.rows, ROWS);
  const trained = Math.min(MOST_TRAINING_ROWS, features.rows);
  return {
    rows: selectRows(features, chosen),
    sampleSpace,
    featureLength: valueCount({ featureLength: features.columns, sampleSpace }),
    subjects: chosen.map((row) => labels[row]),
    training: () => ({ features: rowRange(features, 0, trained), labels: labels.subarray(0, trained), sampleSpace }),
  };
}

/** Fits the scheme, and configures it at the longest length. `shortest` is the shortest that would be run. */
export async function configured(scheme: AnyScheme, samples: ReturnType<typeof samplesFor>, options: CheckOptions) {
  const { featureLength, sampleSpace } = samples;
  const { bits, twin } = options;
  const parameters = await scheme.fit?.(samples.training());
  const possible = (await scheme.lengths?.(featureLength, parameters, sampleSpace)) ?? {};
  const length = Math.max(...chooseLengths(scheme.name, possible, featureLength, bits ? [bits] : undefined));
  const shortest = Math.min(length, ...chooseLengths(scheme.name, possible, featureLength));
  const shape = { featureLength: samples.rows.columns, sampleSpace, length };
  const transform = await scheme.configure(shape, parameters);
  return { ...samples, scheme, twin: twin && adaptScheme(twin), parameters, shape, shortest, transform };
}

export type Trial = Awaited<ReturnType<typeof trialOf>>;

/** What would be stored for the first row. */
export async function templateOf(keyed: Expanded, rows: Matrix): Promise<Code> {
  const first = rowRange(rows, 0, 1);
  return makesCodes(keyed) ? unpackCode(await keyed.protect(first), 0) : keyed.enrol(first, streamFor("check"));
}

export const agree = (a: ArrayLike<number>, b: ArrayLike<number>, slack = 0): boolean =>
  range(0, a.length).every((i) => Math.abs(a[i] - b[i]) <= slack);

export async function trialOf(setup: Awaited<ReturnType<typeof configured>>) {
  const { transform, rows, subjects } = setup;
  const first = transform.keyed(KEYS[0]);
  const stored = await templateOf(first, rows);

  /** The rows' codes end to end, or else their distances from the stored template. */
  async function outputs(keyed: Expanded, given = rows): Promise<number[]> {
    if (!makesCodes(keyed)) return [...(await keyed.verify(stored, given))];
    const codes = await keyed.protect(given);
    return range(0, codes.count).flatMap((row) => [...unpackCode(codes, row)]);
  }

  const firstOutputs = await outputs(first);
  const distances = await distancesAmong(transform, KEYS[0], rows);
  function strangerTo(row: number): number {
    const following = subjects.map((_, k) => (row + 1 + k) % subjects.length);
    return following.find((other) => subjects[other] !== subjects[row]) ?? following[0];
  }
  return {
    ...setup,
    stored,
    outputs,
    firstOutputs,
    /** From each row's template: the distance to that row, and to a stranger's. */
    own: distances.map((each, row) => each[row]),
    foreign: distances.map((each, row) => each[strangerTo(row)]),
    /** Verifying comes first, so that it cannot lean on what enrolling left behind. */
    behavesAsAtFirst: async (keyed: Expanded): Promise<boolean> =>
      agree(firstOutputs, await outputs(keyed)) && agree(stored, await templateOf(keyed, rows)),
  };
}
