/** An experiment says what leaked, what it needs of the system, the work to run, and how to read and judge its tallies. */
import type { Codes } from "../../core/codes.ts";
import type { Matrix } from "../../core/matrix.ts";
import type { Statistic } from "../../maths/statistics/statistic.ts";
import type { MetricDefinition, Result } from "../results/results.ts";
import type { Capabilities } from "../setup/system.ts";
import type { Case, Certificate, Judgement } from "../verdicts/judgement.ts";
import type { Deployment, ProtectedUnit, UnitPlan } from "./deployment.ts";
import type { Evidence, Variant } from "./evidence.ts";
import type { Measurement } from "./measurement.ts";
import type { Recorder } from "./recorder.ts";
import type { TallyKey } from "./tally-key.ts";

export interface SeriesPoint {
  readonly x: number;
  readonly measurement: Measurement;
}

export type SystemTraits = Capabilities & Pick<Variant, "kind">;

/** One metric. */
export interface Measure extends MetricDefinition {
  /** Why it cannot be measured on this system, if so. */
  obstacle?(system: SystemTraits): string | undefined;
  /** It has no value on sets of points. Unlike an obstacle, that leaves open what such an attacker could do. */
  readonly needsVectors?: boolean;
  read(evidence: Evidence): Measurement;
  /** The points of each of `series`, by its id. */
  readSeries?(evidence: Evidence): Record<string, SeriesPoint[]>;
  /** What else it adds to a result, from the first repeat. */
  plot?(evidence: Evidence): Pick<Result, "linkability" | "revocability">;
  /** What it says of its property, for an attacker who has what `leaked`. */
  judge?(found: Case): Judgement | undefined;
  /** Where it applies, its cell of the table cannot hold without it. */
  readonly decisive?: boolean;
  /** A test that every privacy cell of its row must pass to hold. */
  certify?(found: Case): Certificate;
  /** It sends codes, or uses a key of the attacker's own, so it counts only where people carry their keys. */
  readonly onlyWithTokens?: boolean;
  /** It is the best of these, and is judged in their place when they were not asked for. Advice ranks by it. */
  readonly standsFor?: readonly Measure[];
  /** The share of accounts that each of its attacks opens before the lockout, at any threshold. */
  accessAt?(evidence: Evidence, threshold: number): Access[];
}

export interface Access {
  readonly metric: string;
  readonly opened: Statistic;
}

/** Features to present to one victim's account. The engine counts their distances under `key`. */
export interface Attempts<Rows = Matrix | Int32Array> {
  readonly key: TallyKey;
  /** Forged ones, or the numbers of some of the cohort's probes. */
  readonly rows: Rows;
  /** Each row's resampling group, when the rows are other subjects' samples. */
  readonly sources?: Int32Array;
  /** The one code length that they were made for, if they do not serve all. */
  readonly length?: number;
}

/** Codes from the passes over the keys. A system that makes none has neither. */
export interface StoredCodes {
  /** One for each row of the cohort, under its owner's key. */
  readonly own?: Codes;
  /** A victim's reference under each pool key. It serves this task's victims, and the one after the last. */
  readonly old?: ReadonlyMap<number, Codes>;
}

/** What each job of an experiment's `preparation` gave. */
export type Prepared = readonly Codes[];

/** Some attempts under one pool key, as codes. */
export interface PoolCodes {
  readonly key: TallyKey;
  /** Each code's victim, by place among the victims. */
  readonly places: Int32Array;
  readonly codes: Codes;
  /** Every victim's stored code. */
  readonly enrolled: Codes;
}

/** Work that an experiment runs by itself. */
export interface Job {
  /** Members, or whatever else the experiment divides its work by. */
  readonly items: readonly number[];
  /** A rough cost, which bears only on the order of tasks and the progress shown. */
  readonly seconds: number;
  /** It gets `StoredCodes.own`, and so waits for it. */
  readonly needsCodes?: boolean;
  /** The half of the subjects whose attackers it fits. Jobs of one half are best run on one thread, which keeps the fits. */
  readonly half?: number;
}

/** Expanding keys is costly, so the engine expands each once and gathers every experiment's use of it. */
export interface Experiment {
  readonly measures: readonly Measure[];
  /** Experiments whose tallies these measures read too. */
  readonly requires?: readonly Experiment[];

  /** Work that `withVictimKey` and `own` wait for. */
  readonly preparation?: {
    jobs(unit: ProtectedUnit): Job[];
    run(deployment: Deployment, items: readonly number[]): Promise<Codes>;
  };
  /** Attempts made with the victim's own key, in batches of bounded size. Each may reuse the memory of the last. */
  withVictimKey?(deployment: Deployment, victim: number, prepared: Prepared): AsyncIterable<Attempts>;
  /** Attempts of which each row is made with each key of the attacker's pool. */
  withPoolKeys?(deployment: Deployment, victim: number): Promise<Attempts<Matrix>>;
  onPoolCodes?(deployment: Deployment, found: PoolCodes, recorder: Recorder): Promise<void>;
  /** Called for batches of victims, after both passes. */
  compare?(deployment: Deployment, victims: readonly number[], stored: StoredCodes, recorder: Recorder): Promise<void>;
  /** `compare` gets `StoredCodes.old`. */
  readonly readsOldCodes?: boolean;

  readonly own?: {
    jobs(unit: ProtectedUnit): Job[];
    run(
      deployment: Deployment,
      items: readonly number[],
      recorder: Recorder,
      stored: StoredCodes,
      prepared: Prepared,
    ): Promise<void>;
  };
  /** The same, on the system without protection. */
  readonly unprotected?: {
    jobs(unit: UnitPlan): Job[];
    run(deployment: Deployment<UnitPlan>, items: readonly number[], recorder: Recorder): Promise<void>;
  };
}

export const needsCodes = ({ makesCodes }: SystemTraits): string | undefined =>
  makesCodes ? undefined : "It works on codes, and this scheme only enrols and verifies";

/** Why a metric has no value on this system, if so. */
export function obstacleTo({ obstacle, needsVectors }: Measure, system: SystemTraits): string | undefined {
  const lacksVectors = needsVectors && system.sample === "points";
  return (
    obstacle?.(system) ?? (lacksVectors ? "This attacker needs vectors, and the samples are sets of points" : undefined)
  );
}
