/** A rule is something that the engine takes for granted about a scheme, as a test. */
import type { Codes } from "../../../core/codes.ts";
import { meanOf, range } from "../../../core/lists.ts";
import { copyMatrix, dot, rowRange, selectRows } from "../../../core/matrix.ts";
import { keyBytes, streamFor } from "../../../maths/random/stream.ts";
import type { Keyed, Locking } from "../../contract.ts";
import type { Guarded } from "../adapt.ts";
import { withoutMasks } from "../samples.ts";
import { compareCodes, READ_BACKWARDS, startsWith } from "../trials.ts";
import { agree, indices, KEYS, type Trial, templateOf } from "./trial.ts";

export interface Check {
  readonly id: string;
  readonly title: string;
  /** "noted" is worth knowing, but no failure. A check is skipped when the scheme gave nothing to test. */
  readonly status: "passed" | "failed" | "noted" | "skipped";
  /** The evidence and, after a failure, the remedy. */
  readonly detail?: string;
}

export type CheckHeading = Pick<Check, "id" | "title">;
export type Finding = Omit<Check, keyof CheckHeading>;

interface CheckRule extends CheckHeading {
  /** For a rule that holds for only one kind of scheme. */
  readonly only?: "codes" | "templates";
  /** Gives nothing when the rule does not concern this scheme. */
  test(trial: Trial): Promise<Finding | undefined>;
}

/** Numerical libraries round a lone row differently from a batch. */
const ROUNDING = 1e-5;
const NO_DISTANCE = 1e-9;
/** Error correction may fail now and then, even on the enrolled sample. */
const TOLERATED_SHARE = 1 / 8;

const finding = (passed: boolean, failure: string, success?: string): Finding =>
  passed ? { status: "passed", detail: success } : { status: "failed", detail: failure };

const slackOf = (values: readonly number[]): number => ROUNDING * Math.sqrt(dot(values, values) / values.length);

const codesUnder = async ({ transform, rows }: Trial, key: string): Promise<Codes> =>
  (transform.keyed(key) as Keyed).protect(rows);

async function isDeterministic({ transform, twin, shape, parameters, behavesAsAtFirst }: Trial): Promise<Finding> {
  const remedy = "Draw all randomness from the key when it is expanded, or from `fresh` in enrol().";
  const keyed = transform.keyed(KEYS[0]);
  for (const _ of ["expanded again", "used again"]) {
    if (!(await behavesAsAtFirst(keyed))) return finding(false, `A later call gave other results. ${remedy}`);
    await behavesAsAtFirst(transform.keyed(KEYS[1]));
  }
  const second = await twin?.configure(shape, structuredClone(parameters));
  const agrees = !second || (await behavesAsAtFirst(second.keyed(KEYS[0])));
  const state = twin?.fit ? " Return all that fit() learns, and keep none of it aside." : "";
  return finding(agrees, `Loaded a second time, it gave other results. ${remedy}${state}`);
}

async function leavesInput({ transform, rows, outputs }: Trial): Promise<Finding> {
  const guarded = transform.keyed(KEYS[0]);
  const keyed = "withoutCopies" in guarded ? (guarded as Guarded).withoutCopies() : guarded;
  const given = copyMatrix(rows);
  await templateOf(keyed, given);
  await outputs(keyed, given);
  return finding(agree(given.data, rows.data), "It changed the features that it was given. Work on a copy.");
}

async function keyChangesCodes(trial: Trial): Promise<Finding> {
  const { transform, own } = trial;
  const first = await codesUnder(trial, KEYS[0]);
  const apart: Float64Array[] = [];
  for (const key of KEYS.slice(1)) {
    apart.push(await compareCodes(transform, first, await codesUnder(trial, key), indices(own.length)));
  }
  const alike = own.filter((distance, i) => apart.every((each) => Math.abs(each[i] - distance) <= NO_DISTANCE)).length;
  const remedy = "A template that ignores its key cannot be revoked: use the key.";
  const evidence = `mean distance ${meanOf(apart[0]).toPrecision(3)} between keys`;
  return finding(
    2 * alike <= own.length,
    `${alike} of ${own.length} codes are alike between keys. ${remedy}`,
    evidence,
  );
}

async function keyChangesTemplates({ transform, behavesAsAtFirst }: Trial): Promise<Finding> {
  for (const key of KEYS.slice(1)) if (!(await behavesAsAtFirst(transform.keyed(key)))) return { status: "passed" };
  return { status: "noted", detail: "it has no key, so a stolen biometric is enough to get in" };
}

async function acceptsEnrolled({ own, foreign }: Trial): Promise<Finding> {
  const accepted = own.filter((distance, i) => distance <= NO_DISTANCE || distance < foreign[i]).length;
  const count = `${accepted} of ${own.length}`;
  return finding(accepted >= (1 - TOLERATED_SHARE) * own.length, `Only ${count} were. ${READ_BACKWARDS}`, count);
}

async function isNearestToItself(trial: Trial): Promise<Finding> {
  const { transform, own } = trial;
  const guesses = transform.space.draw(own.length, streamFor("check"), await codesUnder(trial, KEYS[1]));
  const guessed = await compareCodes(transform, await codesUnder(trial, KEYS[0]), guesses, indices(own.length));
  const isNearest = own.every((distance, i) => distance <= guessed[i] + ROUNDING);
  const refusesAll = own.every((distance, i) => distance > NO_DISTANCE && distance === guessed[i]);
  return finding(isNearest && !refusesAll, `A random code is as near to a code as it is itself. ${READ_BACKWARDS}`);
}

async function usesFeatures({ own, foreign }: Trial): Promise<Finding> {
  const alike = own.filter((distance, i) => Math.abs(distance - foreign[i]) <= NO_DISTANCE).length;
  const remedy = "Use the features; if it needs their real scale, check it with --data.";
  const failure = `${alike} of ${own.length} strangers fare as the owner does. ${remedy}`;
  return finding(2 * alike <= own.length, failure, `mean distance ${meanOf(foreign).toPrecision(3)} between people`);
}

async function ignoresBatch({ transform, rows, outputs, firstOutputs }: Trial): Promise<Finding> {
  const keyed = transform.keyed(KEYS[0]);
  const singles: number[][] = [];
  for (const i of range(0, rows.rows).reverse()) singles[i] = await outputs(keyed, selectRows(rows, [i]));
  const failure =
    "A sample's result depends on the samples around it. Keep no state, and take no statistics, across rows.";
  return finding(agree(firstOutputs, singles.flat(), slackOf(firstOutputs)), failure);
}

async function enrolsSeveral({ transform, rows }: Trial): Promise<Finding> {
  const keyed = transform.keyed(KEYS[0]) as Locking;
  await keyed.verify(await keyed.enrol(selectRows(rows, [0, 0, 0]), streamFor("check")), rows);
  return { status: "passed" };
}

async function makesPrefixes(trial: Trial): Promise<Finding | undefined> {
  const { scheme, shape, parameters, shortest, firstOutputs } = trial;
  if (!scheme.prefixCodes || shortest === shape.length) return undefined;
  const transform = await scheme.configure({ ...shape, length: shortest }, parameters);
  const short = await codesUnder({ ...trial, transform }, KEYS[0]);
  const isPrefix = startsWith(await codesUnder(trial, KEYS[0]), short, slackOf(firstOutputs));
  const cause = `The code of length ${shortest} is not the start of that of length ${shape.length}`;
  return finding(isPrefix, `${cause}. Do not declare prefix codes.`);
}

async function inverts({ transform, rows, sampleSpace, stored }: Trial): Promise<Finding | undefined> {
  const { space, inverters = [] } = transform;
  if (inverters.length === 0 || sampleSpace?.kind === "points") return undefined;
  const population = withoutMasks(rowRange(rows, 1, rows.rows), sampleSpace);
  const record = { key: keyBytes(KEYS[0]), keyed: transform.keyed(KEYS[0]), code: stored };
  for (const inverter of inverters) {
    const estimate = await inverter.prepare({ population, space })([record], streamFor("check"));
    if (estimate.length === population.columns && estimate.every(Number.isFinite)) continue;
    return finding(false, `"${inverter.name}" did not. Return ${population.columns} finite numbers.`);
  }
  return { status: "passed", detail: inverters.map(({ name }) => name).join(", ") };
}

async function fitsAlike({ scheme, shape, training, behavesAsAtFirst }: Trial): Promise<Finding | undefined> {
  if (!scheme.fit) return undefined;
  const refitted = await scheme.configure(shape, await scheme.fit(training()));
  const agrees = await behavesAsAtFirst(refitted.keyed(KEYS[0]));
  return finding(agrees, "Fitted again, it gave other results. Seed any randomness in fit().");
}

export const CHECK_RULES: readonly CheckRule[] = [
  { id: "deterministic", title: "same features and key, same result", test: isDeterministic },
  { id: "input", title: "input untouched", test: leavesInput },
  { id: "key", title: "the key matters", only: "codes", test: keyChangesCodes },
  { id: "key", title: "the key matters", only: "templates", test: keyChangesTemplates },
  { id: "accepts", title: "it accepts the sample that it enrolled", only: "templates", test: acceptsEnrolled },
  { id: "distance", title: "a code is nearest to itself", only: "codes", test: isNearestToItself },
  { id: "biometric", title: "the biometric matters", test: usesFeatures },
  { id: "batch", title: "batch equals single", test: ignoresBatch },
  { id: "several", title: "it enrols from several samples", only: "templates", test: enrolsSeveral },
  { id: "prefix", title: "shorter codes are prefixes, as declared", only: "codes", test: makesPrefixes },
  { id: "inverters", title: "inverters give finite features", test: inverts },
  { id: "fit", title: "same training, same scheme", test: fitsAlike },
];
