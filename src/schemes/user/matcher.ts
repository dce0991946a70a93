/** The user's own matcher of unprotected samples. */
import { InputError, isInputError } from "../../core/errors.ts";
import { copyMatrix, matrixOfRows } from "../../core/matrix.ts";
import { sampleIn, shapeOf } from "../../core/sample-space.ts";
import type { UserMatcher } from "../contract.ts";
import { checkedDistances, distancesAnswered, type MatchAnswer } from "./distances.ts";
import { fault, type Supervisor, shown, UserCode } from "./failures.ts";
import { samplesIn } from "./samples.ts";
import { READ_BACKWARDS } from "./trials.ts";

export interface MatchContext {
  /** Such as [512], [20, 512] for an iris code, or [null, 4] for points with four columns. */
  readonly shape: readonly (number | null)[];
  /** Those of the two samples, if they are iris codes. 1 means usable. */
  readonly masks?: readonly [Float32Array, Float32Array];
}

/** Samples come flat, and without padding. */
export type MatchFunction = (a: Float32Array, b: Float32Array, context: MatchContext) => MatchAnswer;

type Matching = UserMatcher["distances"];

/** Fewer rows than this say too little about which way a matcher's answers run. */
const FEWEST_ROWS = 8;

/** Checks the answers, and refuses a similarity: by a distance, nothing is nearer to a sample than itself. */
export function guardedMatching(name: string, match: Matching): Matching {
  const checked: Matching = async (space, reference, rows) =>
    checkedDistances(name, "its matcher", await match(space, reference, rows), rows.rows);
  const inOrder: Matching = async (space, reference, rows) => {
    const distances = await checked(space, reference, rows);
    if (rows.rows < FEWEST_ROWS) return distances;
    const [own] = await checked(space, reference, matrixOfRows([reference]));
    const nearer = distances.filter((distance) => distance < own).length;
    if (2 * nearer <= rows.rows || distances.some((distance) => distance > own)) return distances;
    throw fault(name, `gives answers that look reversed: no sample is farther from one than itself. ${READ_BACKWARDS}`);
  };
  return async (space, reference, rows) => {
    try {
      return rows.rows === 0 ? new Float64Array(0) : await inOrder(space, reference, rows);
    } catch (error) {
      throw isInputError(error) ? new InputError(error.message.replace(/^Scheme /, "The matcher ")) : error;
    }
  };
}

export function adaptMatcher(match: MatchFunction, name?: string, supervisor?: Supervisor): UserMatcher {
  if (typeof match !== "function") {
    throw new InputError(`The matcher is ${shown(match)}. Give a function (a, b, { shape }) that returns a distance.`);
  }
  const user = new UserCode(name ?? (match.name || "own"), supervisor);
  const eachRow: Matching = (space, reference, rows) => {
    const shape = shapeOf(space, rows.columns);
    const samples = samplesIn(copyMatrix(rows), space);
    const lent = reference.slice();
    return distancesAnswered(user, rows.rows, (i) => {
      lent.set(reference);
      const a = sampleIn(space, lent);
      const b = samples[i];
      return match(a.values, b.values, { shape, masks: a.mask && b.mask && [a.mask, b.mask] });
    });
  };
  const distances = guardedMatching(user.name, (...given) => user.call("matching", () => eachRow(...given)));
  return { name: user.name, distances };
}
