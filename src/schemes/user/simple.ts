/** The simple form of a scheme, one feature vector at a time, made into the contract's batches. */
import { type Code, type Codes, createCodes, packCodes } from "../../core/codes.ts";
import { copyMatrix, type Matrix, rowOf } from "../../core/matrix.ts";
import { type Key, keyBytes, RandomStream } from "../../random/stream.ts";
import type { Awaitable, Inverter, Keyed, Scheme, Shape, Transform } from "../contract.ts";
import { checkDeclaration, checkValues, type Declaration, declaredSpace, withAlphabet } from "./declaration.ts";
import { blaming, breaking, fault, shown } from "./failures.ts";

export interface KeyContext extends Shape {
  /** The key's own stream, from its start. */
  readonly random: RandomStream;
  readonly key: Uint8Array;
}

export interface InversionContext extends KeyContext {
  readonly code: Code;
  /** Other people's samples. */
  readonly population: Matrix;
}

type Protect = (features: Float32Array) => Awaitable<ArrayLike<number | boolean>>;

export interface SimpleScheme extends Declaration {
  /** For a scheme that sets its own code length, from the feature length. `--bits` then does not govern it. */
  readonly length?: number | ((featureLength: number) => number);
  /** A shorter code is a prefix of a longer one under the same key, so a sweep costs only its longest code. */
  readonly prefixCodes?: boolean;
  /** Expands a key, and returns the function from features to their code. */
  keyed(context: KeyContext): Awaitable<Protect>;
  /** Your best attack: an estimate of the features, from a code and its key. */
  invert?(context: InversionContext): Awaitable<ArrayLike<number>>;
}

interface SimpleKeyed extends Keyed {
  readonly key: Key;
}

const contextOf = (key: Key, shape: Shape): KeyContext => ({
  ...shape,
  key: Uint8Array.from(keyBytes(key)),
  random: new RandomStream(key),
});

function checkCode(declared: Declaration, length: number, code: ArrayLike<unknown>): void {
  if (typeof code !== "object" || code?.length === undefined) {
    throw fault(declared.name, `returned ${shown(code)} as a code. Return an array of ${length} values.`);
  }
  if (code.length !== length) {
    const cause = `returned a code of length ${code.length} where ${length} was due`;
    const remedy = "Follow the length that keyed() is given, or declare your own as `length`.";
    throw breaking("length", fault(declared.name, `${cause}. ${remedy}`));
  }
  checkValues(declared, code);
}

function simpleKeyed(simple: SimpleScheme, declared: Declaration, shape: Shape, key: Key): SimpleKeyed {
  const { name, output } = declared;
  let expanded: Protect | undefined;
  return {
    key,
    async protect(rows: Matrix): Promise<Codes> {
      expanded ??= await blaming(name, "keyed()", () => simple.keyed(contextOf(key, shape)));
      if (typeof expanded !== "function") {
        throw fault(name, `returned ${shown(expanded)} from keyed(). Return a function from features to their code.`);
      }
      const codes = createCodes(output, rows.rows, shape.length);
      for (let i = 0; i < rows.rows; i++) {
        const returned = expanded(rowOf(rows, i));
        const code = (returned instanceof Promise ? await returned : returned) as ArrayLike<number>;
        checkCode(declared, shape.length, code);
        codes.data.set(output === "bits" ? packCodes(output, shape.length, code).data : code, i * codes.stride);
      }
      return codes;
    },
  };
}

function simpleInverter(simple: SimpleScheme, shape: Shape): Inverter<SimpleKeyed> {
  return {
    name: "the scheme's own inverter",
    prepare:
      ({ population }) =>
      async ([{ keyed, code }]) =>
        Float32Array.from((await simple.invert?.({ ...contextOf(keyed.key, shape), code, population })) ?? []),
  };
}

export function fromSimple(simple: SimpleScheme): Scheme {
  checkDeclaration(simple);
  return {
    name: simple.name,
    prefixCodes: simple.prefixCodes,
    lengths: (featureLength) => ({
      fixed: typeof simple.length === "function" ? simple.length(featureLength) : simple.length,
    }),
    async configure(shape: Shape): Promise<Transform<SimpleKeyed>> {
      const declared = await withAlphabet(simple, shape.featureLength, async (key, rows) =>
        simpleKeyed(simple, simple, shape, key).protect(copyMatrix(rows)),
      );
      return {
        space: declaredSpace(declared, shape.length),
        keyed: (key) => simpleKeyed(simple, declared, shape, key),
        inverters: simple.invert ? [simpleInverter(simple, shape)] : [],
      };
    },
  };
}
