/** Takes in the values that a user's scheme gives, and refuses any that packing or sending would silently change. */
import { type Code, type CodeKind, type Codes, createCodes, unpackCode } from "../../core/codes.ts";
import { remembered } from "../../core/remembered.ts";
import type { CodeSpace, Fitted, Lengths } from "../contract.ts";
import { LONGEST_CODE } from "../lengths.ts";
import { LARGEST_ALPHABET } from "../spaces.ts";
import { breaking, fault, isWhole, shown } from "./failures.ts";

/** What a scheme says that its codes or templates hold. */
export interface CodeContents {
  readonly name: string;
  readonly output: CodeKind;
  readonly alphabet?: number;
}

/** A template may be a matrix, of up to 4,096 x 4,096. */
export const LONGEST_TEMPLATE = 2 ** 24;

type Values = ArrayLike<unknown>;

// Each packer says whether all the values were sound. None branches on a value, which would be mispredicted.

/** The usual bits, and three times as quick as `packBits`, which must allow for numbers. */
function packBooleans(values: Values, words: Codes["data"], start: number): boolean {
  let sound = 0;
  for (let first = 0; first < values.length; first += 32) {
    const end = Math.min(values.length, first + 32);
    let word = 0;
    for (let j = first; j < end; j++) {
      word |= +(values[j] === true) << j;
      sound += +(values[j] === true) | +(values[j] === false);
    }
    words[start + (first >> 5)] = word;
  }
  return sound === values.length;
}

function packBits(values: Values, words: Codes["data"], start: number): boolean {
  if (typeof values[0] === "boolean" && packBooleans(values, words, start)) return true;
  let sound = 0;
  for (let first = 0; first < values.length; first += 32) {
    const end = Math.min(values.length, first + 32);
    let word = 0;
    for (let j = first; j < end; j++) {
      const value = values[j];
      const one = +(value === true) | +(value === 1);
      sound += one | +(value === false) | +(value === 0);
      word |= one << j;
    }
    words[start + (first >> 5)] = word;
  }
  return sound === values.length;
}

function packSymbols(values: Values, symbols: Codes["data"], start: number, alphabet: number): boolean {
  for (let j = 0; j < values.length; j++) {
    const value = values[j];
    const symbol = typeof value === "boolean" ? +value : value;
    if (typeof symbol !== "number" || (symbol & 0xffff) !== symbol || symbol >= alphabet) return false;
    symbols[start + j] = symbol;
  }
  return true;
}

/** Adding 1 to a float32's exponent carries into the sign only for infinities and NaN. */
function areFinite({ buffer, byteOffset }: Codes["data"], start: number, count: number): boolean {
  const words = new Int32Array(buffer, byteOffset + 4 * start, count);
  let carries = 0;
  for (let j = 0; j < count; j++) carries |= (words[j] & 0x7f800000) + 0x800000;
  return carries >= 0;
}

function packReals(values: Values, reals: Codes["data"], start: number): boolean {
  if (values instanceof Float32Array || values instanceof Float64Array) reals.set(values, start);
  else {
    for (let j = 0; j < values.length; j++) {
      const value = values[j];
      if (typeof value !== "number" && typeof value !== "boolean") return false;
      reals[start + j] = +value;
    }
  }
  return areFinite(reals, start, values.length);
}

function pack(contents: CodeContents, values: Values, codes: Codes, index: number): boolean {
  const { output, alphabet = LARGEST_ALPHABET } = contents;
  const start = index * codes.stride;
  if (output === "bits") return packBits(values, codes.data, start);
  return output === "reals" ? packReals(values, codes.data, start) : packSymbols(values, codes.data, start, alphabet);
}

function refuseValues(contents: CodeContents, values: Values, noun: string): never {
  const { name, output, alphabet = LARGEST_ALPHABET } = contents;
  const one = createCodes(output, 1, 1);
  const unsound = Array.from(values).find((value) => !pack(contents, [value], one, 0));
  const remedy = {
    bits: 'Return 0 or 1, or declare the output as "symbols" or "reals".',
    symbols: `Return whole numbers from 0 to ${alphabet - 1}, or declare the alphabet: the number of symbols.`,
    reals: "Return finite numbers that fit a float32.",
  };
  throw breaking("values", fault(name, `returned ${shown(unsound)} in a ${noun} of ${output}. ${remedy[output]}`));
}

/** Writes what the scheme returned as code `index` of `codes`. */
export function storeCode(contents: CodeContents, returned: unknown, codes: Codes, index: number, noun = "code"): void {
  const values = returned as Values;
  if (typeof values !== "object" || values?.length === undefined) {
    throw fault(contents.name, `returned ${shown(values)} as a ${noun}. Return one array of ${codes.length} values.`);
  }
  if (values.length !== codes.length) {
    const cause = `returned a ${noun} of length ${values.length} where ${codes.length} was due`;
    const remedy = "Follow the length that it is given, or declare your own as `length`.";
    throw breaking("length", fault(contents.name, `${cause}. ${remedy}`));
  }
  if (!pack(contents, values, codes, index)) refuseValues(contents, values, noun);
}

/** A copy, as the scheme may write over its buffer on the next call. */
export function checkedCodes(name: string, { kind, length, alphabet }: CodeSpace, count: number, given: Codes): Codes {
  const codes = createCodes(kind, count, length);
  const { stride, data } = codes;
  const isBatch = given?.kind === kind && given.data?.constructor.name === data.constructor.name;
  if (!isBatch || !(given.stride >= stride && given.data.length >= given.count * given.stride)) {
    throw fault(name, `returned ${shown(given)} that is no batch of ${kind}. Build it with packCodes().`);
  }
  if (given.count !== count || given.length !== length) {
    const cause = `returned ${given.count} codes of length ${given.length} where ${count} of length ${length} were due`;
    throw breaking("length", fault(name, `${cause}. Return one code a row, of the length asked for.`));
  }
  if (given.stride === stride) data.set(given.data.subarray(0, data.length));
  else for (let i = 0; i < count; i++) data.set(given.data.subarray(i * given.stride).subarray(0, stride), i * stride);
  const contents = { name, output: kind, alphabet };
  return kind === "bits" || pack(contents, data, codes, 0) ? codes : refuseValues(contents, data, "code");
}

export function checkedTemplate(contents: CodeContents, length: number, returned: unknown): Code {
  const codes = createCodes(contents.output, 1, length);
  storeCode(contents, returned, codes, 0, "template");
  return contents.output === "bits" ? unpackCode(codes, 0) : (codes.data as Code);
}

const copyOf = remembered((template: Code): Code => template.slice());

/** A user's verify() may work in place, so it gets a copy. Refilling one costs far less than a new one. */
export function lentCopy(template: Code): Code {
  const copy = copyOf(template);
  copy.set(template);
  return copy;
}

export function checkedLengths(name: string, lengths: Lengths | undefined): Lengths {
  const { fixed = 1, longest = 1, defaults = [1] } = lengths ?? {};
  const areLengths = defaults.length > 0 && defaults.every((length) => isWhole(length, 1, LONGEST_CODE));
  if (isWhole(fixed, 1, LONGEST_TEMPLATE) && longest >= 1 && areLengths) return lengths ?? {};
  const remedy = `Use whole numbers from 1 to ${LONGEST_CODE}, or to ${LONGEST_TEMPLATE} for what enrol() returns.`;
  throw fault(name, `declares the lengths ${JSON.stringify(lengths)}. ${remedy}`);
}

/** A copy of the parameters, just as a worker will get them. A class's instance would lose its methods on the way. */
export function checkedParameters(name: string, parameters: Fitted): Fitted {
  if (parameters === undefined) {
    throw fault(name, "returned nothing from fit(). Return what it learnt, which comes back as `parameters`.");
  }
  const seen = new Set<object>();
  const visit = (value: unknown, path: string): void => {
    if (typeof value !== "object" && typeof value !== "function" && typeof value !== "symbol") return;
    if (value === null || ArrayBuffer.isView(value) || seen.has(value as object)) return;
    if (!Array.isArray(value) && ![Object.prototype, null].includes(Object.getPrototypeOf(value))) {
      const remedy = "Use only numbers, strings, arrays and plain objects, which can be sent to other threads.";
      throw fault(name, `returned a ${Object(value).constructor?.name} from fit(), as ${path}. ${remedy}`);
    }
    seen.add(value as object);
    for (const [field, part] of Object.entries(value)) if (typeof part !== "number") visit(part, `${path}.${field}`);
  };
  visit(parameters, "parameters");
  return structuredClone(parameters);
}
