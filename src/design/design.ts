/** Designs a scheme on some people, and then measures it once on others. */
import { setImmediate } from "node:timers/promises";
import { InputError } from "../core/errors.ts";
import type { Training } from "../core/training.ts";
import type { Dataset } from "../data/datasets/dataset.ts";
import { type Blueprint, blueprintText, revisionOf } from "../schemes/designed/file.ts";
import { type DesignedScheme, designedScheme } from "../schemes/designed/scheme.ts";
import type { DesignRecord, Results } from "../study/results/results.ts";
import { type EvaluateOptions, evaluate, mostShards } from "../study/running/evaluate.ts";
import { sharedPeopleWarnings } from "../study/setup/fitted-before.ts";
import { settingsOf, wholeNumber } from "../study/setup/settings.ts";
import { type Calibrated, calibrate } from "./calibrate.ts";
import { type Division, divide, enrollingMore } from "./divide.ts";
import { type People, samplesOfPeople } from "./folds.ts";
import { DEFAULT_BITS, DESIGN_BITS, DESIGN_VICTIMS, SET_BY_DESIGN } from "./options.ts";
import { DECIDING_METRICS, decide, figuresOf } from "./outcome.ts";
import { BASELINES, type Recipe, stepsOf } from "./recipe.ts";
import { type Goal, type Pause, search } from "./search.ts";

/** Those that are not listed here are the final study's, as `evaluate` takes them. */
export interface DesignOptions extends Omit<EvaluateOptions, (typeof SET_BY_DESIGN)[number] | "bits" | "train"> {
  /** The designed scheme's code length. */
  readonly bits?: number;
  /** Labelled samples of other people to search on. Without them, the search takes half of the subjects. */
  readonly train?: Dataset | Training;
  /** Makes the FRR a constraint, under which the search minimises the strongest attack. */
  readonly maxFrr?: number;
  /** The most strangers who may pass with the account's key, as a share. */
  readonly maxFar?: number;
  /** The share of the search that is done. `onProgress` follows the final study. */
  readonly onSearchProgress?: (fraction: number) => void;
}

export interface Design {
  readonly scheme: DesignedScheme;
  /** The text of scheme.json. It holds statistics of the search's people. */
  readonly json: string;
  /** The study on the subjects who took no part. Its `design` holds the decision. */
  readonly results: Results;
}

/** Below this, one or two bad captures would decide where a baseline's threshold must lie. */
const LEAST_FRR_TARGET = 0.01;

function goalOf(options: DesignOptions, seed: number): Goal {
  const { bits = DEFAULT_BITS, maxFrr, maxFar } = options;
  const ours = SET_BY_DESIGN.find((name) => name in options);
  if (ours)
    throw new InputError(`design has no option "${ours}". Give it to evaluate, with the scheme that design makes.`);
  if (maxFar !== undefined && !(typeof maxFar === "number" && maxFar > 0 && maxFar < 1)) {
    throw new InputError(`--max-far cannot be ${maxFar}. Give a share above 0 and below 1, such as 0.0001 or 0.01%.`);
  }
  return { bits: wholeNumber("bits", bits, DESIGN_BITS), seed, maxFrr, maxFar };
}

type Entrant = Calibrated & { readonly name: string };

/** The search's winner, and then the baselines on the same terms. With no target, they are held to the winner's FRR. */
async function entrantsOf(recipe: Recipe, people: People, goal: Goal, pause: Pause): Promise<Entrant[]> {
  const entrants = [{ name: "designed", ...(await calibrate(recipe, people, goal, pause)) }];
  const balancedUpTo = Math.max(LEAST_FRR_TARGET, entrants[0].errors.frr);
  for (const [name, baseline] of Object.entries(BASELINES)) {
    entrants.push({ name, ...(await calibrate(baseline, people, { ...goal, balancedUpTo }, () => pause(1))) });
  }
  return entrants;
}

/** A scheme is made from this text, so that what is measured is what is saved. */
const textOf = ({ name, fitted }: Entrant, { fittedOn }: Division, measured?: Blueprint["measured"]): string =>
  blueprintText({ name, ...fitted, measured, fittedOn });

/** The held-out figures of the same recipe when three samples enrol, if the data has that many. */
async function enrollingThree({ name, recipe }: Entrant, division: Division, goal: Goal, study: EvaluateOptions) {
  const people = enrollingMore(division, 3);
  if (!people) return undefined;
  const retuned = await calibrate(recipe, people, goal, () => giveWay(study));
  const scheme = designedScheme(textOf({ name, ...retuned }, division));
  const options = { ...study, scheme, enrol: 3, metrics: DECIDING_METRICS, onProgress: undefined, onExtras: undefined };
  return figuresOf((await evaluate(division.unseen, options)).results[0]);
}

function recordedSteps({ recipe, errors }: Entrant, gains: readonly number[]): DesignRecord["steps"] {
  const fitted = stepsOf(recipe).map(({ part, choice }, k) => {
    const stage = part === "root" || part === "unitLength" ? "compress" : part;
    return { stage, choice, gain: gains[k] } as const;
  });
  return [...fitted, { stage: "quantise", choice: "take the sign of each projection on the key's vectors", ...errors }];
}

async function giveWay({ signal }: Pick<EvaluateOptions, "signal">): Promise<void> {
  await setImmediate();
  signal?.throwIfAborted();
}

export async function design(dataset: Dataset, options: DesignOptions = {}): Promise<Design> {
  const { bits: _, maxFar: __, train, onSearchProgress, ...rest } = options;
  const settings = settingsOf(rest);
  const goal = goalOf(options, settings.seed);
  const division = divide(dataset, train, settings);
  const { searched, unseen } = division;
  const metrics = [...settings.metrics, ...(settings.metrics.includes("all") ? [] : DECIDING_METRICS)];
  const study: EvaluateOptions = { ...rest, victims: rest.victims ?? DESIGN_VICTIMS, metrics };
  // Whatever the study would refuse, it refuses before the search.
  await mostShards(unseen, { ...study, scheme: "biohashing", bits: 1 });

  const pauseBetween = (start: number, end: number) => (done: number) => {
    onSearchProgress?.(start + (end - start) * done);
    return giveWay(options);
  };
  const { recipe, gains, ...searching } = await search(searched, goal, pauseBetween(0, 0.8));
  const entrants = await entrantsOf(recipe, searched, goal, pauseBetween(0.8, 0.95));
  onSearchProgress?.(1);

  const scheme = entrants.map((entrant) => designedScheme(textOf(entrant, division)));
  const results = await evaluate(unseen, { ...study, scheme });
  const [record] = results.datasets;
  // The general ranking compares schemes at an FRR that these were not set for.
  delete record.recommendation;
  if (train && !record.warnings.some(({ code }) => code === "training-overlap")) {
    record.warnings.push(...sharedPeopleWarnings(unseen, samplesOfPeople(searched)));
  }
  const { chosen, ...decision } = decide(results, goal);
  const entrant = entrants[results.results.indexOf(chosen)];
  const json = textOf(entrant, division, { deploy: decision.deploy, subjects: record.subjects, ...figuresOf(chosen) });
  const described: DesignRecord = {
    scheme: entrant.name,
    sha256: revisionOf(json),
    ...decision,
    maxFrr: goal.maxFrr,
    maxFar: goal.maxFar,
    subjects: searched.persons.length,
    ...searching,
    bits: goal.bits,
    mostDiffering: entrant.fitted.mostDiffering,
    steps: recordedSteps(entrant, entrant === entrants[0] ? gains : []),
    enrollingThree: decision.outcome === "nothing" ? undefined : await enrollingThree(entrant, division, goal, study),
  };
  return { scheme: designedScheme(json), json, results: { ...results, design: JSON.parse(JSON.stringify(described)) } };
}
