import { InputError, isInputError } from "../../../core/errors.ts";
import { type AnyScheme, type CodeSpace, makesCodes } from "../../contract.ts";
import { LONGEST_CODE } from "../../lengths.ts";
import { sizeInBits } from "../../spaces.ts";
import { adaptScheme } from "../adapt.ts";
import { isWhole } from "../failures.ts";
import type { SimpleScheme } from "../simple.ts";
import { type Cost, costOf } from "./cost.ts";
import { CHECK_RULES, type Check, type CheckHeading, type Finding } from "./rules.ts";
import { type CheckOptions, configured, KEYS, samplesFor, trialOf } from "./trial.ts";

export type { CheckOptions };

export interface CheckReport {
  readonly scheme: string;
  readonly featureLength: number;
  readonly passed: boolean;
  readonly checks: readonly Check[];
  /** Measured once it has passed. */
  readonly cost?: Cost;
}

/** The guard enforces these on every call, so the first calls test them. */
const FIRST_CALLS: readonly CheckHeading[] = [
  { id: "runs", title: "it runs" },
  { id: "length", title: "length as declared" },
  { id: "values", title: "finite values of the declared kind" },
];

function failure(error: unknown): Finding {
  if (!isInputError(error)) throw error;
  return { status: "failed", detail: error.message };
}

/** The first calls are tested in order, so those before the broken one have passed. */
function checksAfter(error: unknown, rules: readonly CheckHeading[]): Check[] {
  const broken = FIRST_CALLS.findIndex(({ id }) => id === (Object(error).rule ?? "runs"));
  return [...FIRST_CALLS, ...rules].map(({ id, title }, i) => {
    if (i === broken) return { id, title, ...failure(error) };
    return { id, title, status: i < broken ? "passed" : "skipped" };
  });
}

function describeSpace(space: CodeSpace): string {
  const alphabet = space.kind === "symbols" ? ` below ${space.alphabet}` : "";
  const size = space.kind === "bits" ? "" : `, ${sizeInBits(space)} bits in all`;
  return `${space.length} ${space.kind}${alphabet}${size}`;
}

/** Does a scheme keep the contract? That says nothing about its security: `evaluate` measures that. */
export async function checkScheme(given: AnyScheme | SimpleScheme, options: CheckOptions = {}): Promise<CheckReport> {
  for (const name of ["bits", "featureLength"] as const) {
    if (options[name] === undefined || isWhole(options[name], 1, LONGEST_CODE)) continue;
    throw new InputError(`${name} is ${options[name]}. Give a whole number from 1 to ${LONGEST_CODE}.`);
  }
  const scheme = adaptScheme(given);
  const samples = samplesFor(scheme, options);
  const subject = { scheme: scheme.name, featureLength: samples.featureLength };
  let rules = CHECK_RULES.filter(({ only }) => only !== "templates");
  try {
    const setup = await configured(scheme, samples, options);
    if (!makesCodes(setup.transform.keyed(KEYS[0]))) rules = CHECK_RULES.filter(({ only }) => only !== "codes");
    const trial = await trialOf(setup);
    const details: Record<string, string> = { length: describeSpace(setup.transform.space) };
    const checks = FIRST_CALLS.map((rule): Check => ({ ...rule, status: "passed", detail: details[rule.id] }));
    for (const { id, title, test } of rules) {
      const found = await test(trial).catch(failure);
      if (found) checks.push({ id, title, ...found });
    }
    const passed = checks.every(({ status }) => status !== "failed");
    return { ...subject, passed, checks, ...(passed && { cost: await costOf(setup.transform, samples.rows) }) };
  } catch (error) {
    return { ...subject, passed: false, checks: checksAfter(error, rules) };
  }
}
