/** What a module or a program says about its codes, and the check that it keeps its word. */
import { type Code, type CodeKind, type Codes, unpackCode } from "../../core/codes.ts";
import { cosine, type Matrix, matrixOfRows } from "../../core/matrix.ts";
import { type Key, streamFor } from "../../random/stream.ts";
import type { CodeSpace } from "../contract.ts";
import { bitSpace, LARGEST_ALPHABET, realSpace, symbolSpace } from "../spaces.ts";
import { breaking, fault, isWhole, shown } from "./failures.ts";

type Distance = (a: Code, b: Code) => number;

function sumOver(a: Code, b: Code, term: (difference: number) => number): number {
  let sum = 0;
  for (let j = 0; j < a.length; j++) sum += term(a[j] - b[j]);
  return sum;
}

const DISTANCES = {
  hamming: (a, b) => sumOver(a, b, (difference) => +(difference !== 0)) / a.length,
  cosine: (a, b) => 1 - cosine(a, b),
  euclidean: (a, b) => Math.sqrt(sumOver(a, b, (difference) => difference * difference)),
  manhattan: (a, b) => sumOver(a, b, Math.abs),
} satisfies Record<string, Distance>;

export interface Declaration {
  readonly name: string;
  readonly output: CodeKind;
  /** For symbols, which run from 0 to `alphabet - 1`. By default, up to the largest seen on trial inputs. */
  readonly alphabet?: number;
  /** By default "hamming", the share of unequal positions; for reals, "cosine". */
  readonly distance?: keyof typeof DISTANCES | Distance;
}

export function checkDeclaration({ name, output, alphabet, distance }: Declaration): void {
  if (!["bits", "symbols", "reals"].includes(output)) {
    throw fault(name, `declares the output ${shown(output)}. Use "bits", "symbols" or "reals".`);
  }
  if (alphabet !== undefined && output === "symbols" && !isWhole(alphabet, 2, LARGEST_ALPHABET)) {
    throw fault(
      name,
      `declares the alphabet ${shown(alphabet)}. Give the number of symbols, 2 to ${LARGEST_ALPHABET}.`,
    );
  }
  if (distance !== undefined && typeof distance !== "function" && !Object.hasOwn(DISTANCES, distance)) {
    throw fault(name, `declares the distance ${shown(distance)}. Use one of ${Object.keys(DISTANCES).join(", ")}.`);
  }
}

/** Refuses anything that packing would silently turn into another value. */
export function checkValues({ name, output, alphabet }: Declaration, values: ArrayLike<unknown>): void {
  const limit = output === "bits" ? 2 : (alphabet ?? LARGEST_ALPHABET);
  const isReal = output === "reals";
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if (typeof value === "number") {
      if (isReal ? Number.isFinite(Math.fround(value)) : value >>> 0 === value && value < limit) continue;
    } else if (typeof value === "boolean") continue;
    const remedy = {
      bits: 'Return 0 or 1, or declare the output as "symbols" or "reals".',
      symbols: `Return whole numbers from 0 to ${limit - 1}, or declare the alphabet: the number of symbols.`,
      reals: "Return finite numbers that fit a float32.",
    };
    throw breaking("values", fault(name, `returned ${shown(value)} in a code of ${output}. ${remedy[output]}`));
  }
}

/** Made-up features, the same on every thread: Gaussian rows, then uniform ones. */
export function trialRows(featureLength: number, count: number): Matrix {
  const random = streamFor("trial rows");
  const row = (_: unknown, i: number): Float32Array => random[i < count / 2 ? "normal" : "uniform"](featureLength);
  return matrixOfRows(Array.from({ length: count }, row));
}

const TRIALS = { keys: 8, rows: 64 };

/** Fills in the alphabet of symbols that came without one, from the scheme's codes for trial inputs. */
export async function withAlphabet(
  declared: Declaration,
  featureLength: number,
  protect: (key: Key, rows: Matrix) => Promise<Codes>,
): Promise<Declaration> {
  const { name, output, distance } = declared;
  if (output !== "symbols" || declared.alphabet !== undefined) return declared;
  const rows = trialRows(featureLength, TRIALS.rows);
  let alphabet = 2;
  for (let k = 0; k < TRIALS.keys; k++) {
    for (const symbol of (await protect(`trial key ${k}`, rows)).data) alphabet = Math.max(alphabet, symbol + 1);
  }
  return { name, output, alphabet, distance: typeof distance === "function" ? distance.bind(declared) : distance };
}

export function declaredSpace(declared: Declaration, length: number): CodeSpace {
  const { name, output, alphabet = LARGEST_ALPHABET, distance } = declared;
  const usual = { bits: bitSpace, symbols: symbolSpace, reals: realSpace }[output](length, alphabet);
  if (distance === undefined || distance === (output === "reals" ? "cosine" : "hamming")) return usual;
  const measure: Distance = typeof distance === "function" ? distance.bind(declared) : DISTANCES[distance];
  return {
    ...usual,
    hamming: false,
    distances: (references, attempts, pairing) =>
      Float64Array.from({ length: attempts.count }, (_, i) => {
        const reference = unpackCode({ ...references, length }, pairing ? pairing[i] : 0);
        const value = measure(reference, unpackCode({ ...attempts, length }, i));
        if (typeof value === "number") return value;
        throw fault(name, `gave ${shown(value)} as a distance. Return a number.`);
      }),
  };
}
