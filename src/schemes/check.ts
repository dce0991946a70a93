import type { Codes } from "../core/codes.ts";
import { InputError, isInputError } from "../core/errors.ts";
import { type Matrix, selectRows } from "../core/matrix.ts";
import { adaptScheme, type SimpleScheme } from "./adapt.ts";
import type { Scheme } from "./contract.ts";
import { chooseLengths, LONGEST_CODE } from "./lengths.ts";
import { sizeInBits } from "./spaces.ts";
import { trialRows } from "./user/declaration.ts";
import { isWhole } from "./user/failures.ts";
import { type Finding, KEYS, RULES, type Trial } from "./user/rules.ts";

export interface CheckOptions {
  /** Samples to try it on. By default, made-up ones. */
  readonly features?: Matrix;
  /** Of the made-up samples; 512 by default. */
  readonly featureLength?: number;
  /** By default, the longest that `evaluate` would try. */
  readonly bits?: number;
  /** The same scheme, loaded a second time, to catch randomness that is drawn on loading. */
  readonly twin?: Scheme | SimpleScheme;
}

export interface Check {
  readonly id: string;
  readonly title: string;
  /** Skipped when the scheme gave no codes to test. */
  readonly status: "passed" | "failed" | "skipped";
  readonly detail?: string;
}

export interface CheckReport {
  readonly scheme: string;
  readonly featureLength: number;
  readonly passed: boolean;
  readonly checks: readonly Check[];
}

const ROWS = 16;

/** The guard enforces these on every call, so the first calls test them. */
const FIRST_CALLS: readonly Pick<Check, "id" | "title">[] = [
  { id: "runs", title: "it runs" },
  { id: "length", title: "length as declared" },
  { id: "values", title: "finite values of the declared kind" },
];

function samplesFor({ features, featureLength = 512 }: CheckOptions): Matrix {
  if (!features) return trialRows(featureLength, ROWS);
  if (features.rows < 2) throw new InputError("One sample is too few to check a scheme on. Give two or more.");
  const count = Math.min(ROWS, features.rows);
  return selectRows(
    features,
    Array.from({ length: count }, (_, i) => Math.floor((i * features.rows) / count)),
  );
}

async function firstCalls(scheme: Scheme, rows: Matrix, { bits, twin }: CheckOptions): Promise<Trial> {
  const featureLength = rows.columns;
  const possible = (await scheme.lengths?.(featureLength)) ?? {};
  const lengths = chooseLengths(scheme.name, possible, featureLength, bits === undefined ? undefined : [bits]);
  const shape = { featureLength, length: lengths[lengths.length - 1] };
  const shortest = Math.min(shape.length, ...chooseLengths(scheme.name, possible, featureLength));
  const transform = await scheme.configure(shape);
  const codes: Codes[] = [];
  for (const key of KEYS) codes.push(await transform.keyed(key).protect(rows));
  return { scheme, shape, shortest, transform, rows, codes, twin: twin && adaptScheme(twin) };
}

function failure(error: unknown): Finding & { rule?: string } {
  if (!isInputError(error)) throw error;
  return { passed: false, detail: error.message, rule: "rule" in error ? String(error.rule) : undefined };
}

async function checksOf(trial: Trial): Promise<Check[]> {
  const { space } = trial.transform;
  const alphabet = space.kind === "symbols" ? ` below ${space.alphabet}` : "";
  const size = space.kind === "bits" ? "" : `, ${sizeInBits(space)} bits in all`;
  const detail = `${space.length} ${space.kind}${alphabet}${size}`;
  const checks = FIRST_CALLS.map(
    (rule): Check => ({ ...rule, status: "passed", ...(rule.id === "length" && { detail }) }),
  );
  for (const { id, title, test } of RULES) {
    const found = await test(trial).catch(failure);
    if (found) checks.push({ id, title, status: found.passed ? "passed" : "failed", detail: found.detail });
  }
  return checks;
}

function checksAfter(error: unknown): Check[] {
  const { rule = "runs", detail } = failure(error);
  const broken = FIRST_CALLS.findIndex(({ id }) => id === rule);
  return [...FIRST_CALLS, ...RULES].map(({ id, title }, i) =>
    i === broken ? { id, title, status: "failed", detail } : { id, title, status: i < broken ? "passed" : "skipped" },
  );
}

/** Does a scheme keep the contract? That says nothing about its security: `evaluate` measures that. */
export async function checkScheme(given: Scheme | SimpleScheme, options: CheckOptions = {}): Promise<CheckReport> {
  for (const name of ["bits", "featureLength"] as const) {
    if (options[name] === undefined || isWhole(options[name], 1, LONGEST_CODE)) continue;
    throw new InputError(`${name} is ${options[name]}. Give a whole number from 1 to ${LONGEST_CODE}.`);
  }
  const [scheme, rows] = [adaptScheme(given), samplesFor(options)];
  const checks = await firstCalls(scheme, rows, options).then(checksOf, checksAfter);
  const passed = checks.every(({ status }) => status === "passed");
  return { scheme: scheme.name, featureLength: rows.columns, passed, checks };
}
