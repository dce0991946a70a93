/** What a module or a program says about its codes, and the code space that follows from it. */
import { rowRange } from "../../core/matrix.ts";
import { type Key, streamFor } from "../../maths/random/stream.ts";
import { type CodeSpace, type Expanded, makesCodes, type Shape } from "../contract.ts";
import { bitSpace, LARGEST_ALPHABET, realSpace, symbolSpace } from "../spaces.ts";
import { NAMED_DISTANCES, namedDistances } from "./distances.ts";
import { fault, isWhole, shown } from "./failures.ts";
import { trialRows } from "./samples.ts";
import type { CodeContents } from "./values.ts";

export type CodeDistanceName = keyof typeof NAMED_DISTANCES;
export type Expand = (key: Key) => Expanded;

export interface Declaration extends CodeContents {
  /** A function is the scheme's own to call. */
  readonly distance?: CodeDistanceName | ((...codes: never[]) => unknown);
}

export const TRIAL_KEY = "trial key";

export function checkDeclaration({ name, output, alphabet, distance }: Declaration): void {
  if (!["bits", "symbols", "reals"].includes(output)) {
    throw fault(name, `declares the output ${shown(output)}. Use "bits", "symbols" or "reals".`);
  }
  if (alphabet !== undefined && output === "symbols" && !isWhole(alphabet, 2, LARGEST_ALPHABET)) {
    throw fault(name, `declares the alphabet ${shown(alphabet)}. Give a number from 2 to ${LARGEST_ALPHABET}.`);
  }
  const names = Object.keys(NAMED_DISTANCES);
  if (distance !== undefined && typeof distance !== "function" && !names.includes(distance)) {
    throw fault(name, `declares the distance ${shown(distance)}. Use one of ${names.join(", ")}, or a function.`);
  }
}

/** A scheme that enrols and verifies would never have its distance called. */
export function refuseDistance(name: string, distance: unknown): void {
  if (distance !== undefined) throw fault(name, "has both verify() and a distance. Let verify() do the comparing.");
}

const TRIALS = { keys: 8, rows: 64 };

/** For symbols that came without an alphabet, from what the scheme makes of trial inputs. */
async function alphabetOnTrial(shape: Shape, keyed: Expand): Promise<number> {
  const rows = trialRows(shape, TRIALS.rows);
  let found = 2;
  for (let k = 0; k < TRIALS.keys; k++) {
    const expanded = keyed(`${TRIAL_KEY} ${k}`);
    const symbols = makesCodes(expanded)
      ? (await expanded.protect(rows)).data
      : await expanded.enrol(rowRange(rows, k, k + 1), streamFor("trial enrolment", k));
    for (const symbol of symbols) found = Math.max(found, symbol + 1);
    // A few templates may miss the largest symbol, so they get all that fit the same number of bits.
    if (!makesCodes(expanded)) found = 2 ** Math.ceil(Math.log2(found));
  }
  return found;
}

export async function declaredSpace(declared: Declaration, shape: Shape, keyed: Expand): Promise<CodeSpace> {
  const { name, output, distance } = declared;
  if (!makesCodes(keyed(TRIAL_KEY))) refuseDistance(name, distance);
  const alphabet = output === "symbols" ? (declared.alphabet ?? (await alphabetOnTrial(shape, keyed))) : 0;
  const usual = { bits: bitSpace, symbols: symbolSpace, reals: realSpace }[output](shape.length, alphabet);
  if (typeof distance !== "string" || distance === (output === "reals" ? "cosine" : "hamming")) return usual;
  return { ...usual, hamming: false, distances: namedDistances(distance, shape.length) };
}
