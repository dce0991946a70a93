/** Tasks are plain data. Their randomness derives from the seed and their identity, so any thread gives one answer. */
import type { Codes } from "../../../core/codes.ts";
import type { Matrix } from "../../../core/matrix.ts";
import type { AnyScheme } from "../../../schemes/contract.ts";
import type { OwnCode, UnitPlan } from "../deployment.ts";
import type { Job, Prepared, StoredCodes } from "../experiment.ts";
import type { Tallies } from "../study.ts";

export interface Step extends Job {
  readonly kind: "subject keys" | "pool keys" | "preparation" | "compare" | "own job";
  /** For a preparation and an own job: a place among the experiments that the unit runs. */
  readonly experiment?: number;
  /** The experiments whose preparation it waits for. */
  readonly after?: readonly number[];
  /** No other task of the unit has it. */
  readonly name: string;
}

export interface Task {
  readonly unit: UnitPlan;
  /** The cohort's samples. */
  readonly features: Matrix;
  readonly step: Step;
  readonly stored: StoredCodes;
  /** For each experiment in `step.after`, at its place. */
  readonly prepared: readonly Prepared[];
  /** The tallies are known from an earlier run, and only the codes are missing. */
  readonly codesOnly?: boolean;
  /** The units that may have more tasks. A thread forgets the others. */
  readonly openUnits?: readonly number[];
}

export interface Output {
  readonly tallies: Tallies;
  /** From the passes over keys, when the system makes codes. */
  readonly codes?: Codes;
}

/** The code that tasks refer to. */
export interface Toolkit extends OwnCode {
  scheme(index: number): Promise<AnyScheme>;
}
