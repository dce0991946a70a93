/** Distances that a user names or writes, over batches, and the checks on them. */
import type { Code, Codes } from "../../core/codes.ts";
import { cosine } from "../../core/matrix.ts";
import type { Awaitable, CodeSpace } from "../contract.ts";
import { fault, shown, type UserCode } from "./failures.ts";

/** A distance of 0 or more, or true for a match. */
export type MatchAnswer = Awaitable<number | boolean>;
type CodeMeasure<Answer = number> = (a: Code, b: Code) => Answer;
export type CodePairs = Parameters<CodeSpace["distances"]>;

export const NAMED_DISTANCES = {
  hamming(a: Code, b: Code): number {
    let unequal = 0;
    for (let j = 0; j < a.length; j++) unequal += +(a[j] !== b[j]);
    return unequal / a.length;
  },
  cosine: (a: Code, b: Code): number => 1 - cosine(a, b),
  euclidean(a: Code, b: Code): number {
    let sum = 0;
    for (let j = 0; j < a.length; j++) sum += (a[j] - b[j]) * (a[j] - b[j]);
    return Math.sqrt(sum);
  },
  manhattan(a: Code, b: Code): number {
    let sum = 0;
    for (let j = 0; j < a.length; j++) sum += Math.abs(a[j] - b[j]);
    return sum;
  },
} satisfies Record<string, CodeMeasure>;

const UNPACKED = { bits: Uint8Array, symbols: Uint16Array, reals: Float32Array };

/** Allocating a typed array costs more than filling it, so codes are cut from blocks of this many bytes. */
const BLOCK = 2 ** 16;

type Reader = (index: number) => Code;

/** Gives each code as a copy of its own, which a user's function may keep or write over. */
function copies({ kind, stride, data }: Codes, length: number, count: number): Reader {
  const Type = UNPACKED[kind];
  const size = kind === "bits" ? 32 * Math.ceil(length / 32) : length * Type.BYTES_PER_ELEMENT;
  const perBlock = Math.max(1, Math.min(count, Math.floor(BLOCK / size)));
  let block = new ArrayBuffer(0);
  let used = perBlock;
  let quads = new Int32Array(0);
  return (index) => {
    if (used === perBlock) {
      block = new ArrayBuffer(perBlock * size);
      used = 0;
      if (kind === "bits") quads = new Int32Array(block);
    }
    const start = index * stride;
    const at = size * used++;
    const code = new Type(block, at, length);
    if (kind !== "bits") code.set(data.subarray(start, start + length));
    else {
      // The product spreads four bits over four bytes.
      for (let q = 0; q < size >> 2; q++) {
        quads[(at >> 2) + q] = (((data[start + (q >> 3)] >>> (4 * q)) & 15) * 0x204081) & 0x1010101;
      }
    }
    return code;
  };
}

function views(codes: Codes, length: number, count: number): Reader {
  const { kind, stride, data } = codes;
  if (kind === "bits") return copies(codes, length, count);
  return (index) => data.subarray(index * stride, index * stride + length) as Code;
}

/** Gives the function from an attempt's index to what `measure` says of it and its reference. */
function paired<T>(measure: CodeMeasure<T>, length: number, [references, attempts, pairing]: CodePairs, read = copies) {
  const reference = read(references, length, attempts.count);
  const attempt = read(attempts, length, attempts.count);
  return (i: number): T => measure(reference(pairing ? pairing[i] : 0), attempt(i));
}

function pairwise(measure: CodeMeasure, length: number, read: typeof copies): CodeSpace["distances"] {
  return (...pairs) => {
    const distanceOf = paired(measure, length, pairs, read);
    return new Float64Array(pairs[1].count).map((_, i) => distanceOf(i));
  };
}

export const namedDistances = (name: keyof typeof NAMED_DISTANCES, length: number): CodeSpace["distances"] =>
  pairwise(NAMED_DISTANCES[name], length, views);

export const ownDistances = (user: UserCode, measure: CodeMeasure<unknown>, length: number): CodeSpace["distances"] =>
  pairwise((a, b) => distanceOfAnswer(user, measure(a, b)), length, copies);

export function awaitedDistances(user: UserCode, measure: CodeMeasure<unknown>, length: number) {
  return (...pairs: CodePairs) => distancesAnswered(user, pairs[1].count, paired(measure, length, pairs));
}

/** A matcher's answer as a distance: yes is 0, and no is 1. */
function distanceOfAnswer({ name, supervisor }: UserCode, answer: unknown): number {
  supervisor?.noteProgress();
  if (typeof answer === "number") return answer;
  if (typeof answer === "boolean") return answer ? 0 : 1;
  const remedy = answer instanceof Promise ? "Declare the function async." : "Return a number, or true for a match.";
  throw fault(name, `gave ${shown(answer)} as a distance. ${remedy}`);
}

/** Asks a user's function about each of `count` attempts in turn. */
export async function distancesAnswered(user: UserCode, count: number, ask: (attempt: number) => unknown) {
  const distances = new Float64Array(count);
  for (let i = 0; i < count; i++) {
    const answer = ask(i);
    distances[i] = distanceOfAnswer(user, answer instanceof Promise ? await answer : answer);
  }
  return distances;
}

/** 1 - cosine, say, can come out just below 0. */
const ROUNDING = 1e-6;

/** A copy, as the scheme may write over its buffer on the next call. */
export function checkedDistances(name: string, step: string, given: unknown, count: number): Float64Array {
  if (!(given instanceof Float64Array) || given.length !== count) {
    throw fault(name, `returned ${shown(given)} from ${step}. Return a Float64Array, a value an attempt.`);
  }
  const distances = new Float64Array(count);
  for (let i = 0; i < count; i++) {
    if (!(given[i] >= -ROUNDING && given[i] < Number.POSITIVE_INFINITY)) {
      throw fault(name, `gave the distance ${given[i]}. Return a finite number, 0 or more; 0 means alike.`);
    }
    distances[i] = Math.max(0, given[i]);
  }
  return distances;
}
