/** The simple form of a scheme, which users write for one sample at a time, and how it is made into the contract's batches. */
import { type Code, createCodes } from "../../core/codes.ts";
import type { Matrix } from "../../core/matrix.ts";
import { once } from "../../core/remembered.ts";
import { type SampleSpace, shapeOf, VECTORS } from "../../core/sample-space.ts";
import type { Training } from "../../core/training.ts";
import { type Key, keyBytes, RandomStream } from "../../maths/random/stream.ts";
import type {
  AnyScheme,
  Awaitable,
  CodeSpace,
  Expanded,
  Fitted,
  Inverter,
  Keyed,
  Locking,
  Shape,
} from "../contract.ts";
import { type CodeDistanceName, checkDeclaration, type Declaration, declaredSpace, TRIAL_KEY } from "./declaration.ts";
import { awaitedDistances, distancesAnswered, type MatchAnswer, ownDistances } from "./distances.ts";
import { fault, shown, type UserCode } from "./failures.ts";
import type { OptionValues } from "./options.ts";
import { type RowShape, rowShapeOf, samplesIn, valueCount, withoutMasks } from "./samples.ts";
import { type CodeContents, checkedTemplate, lentCopy, storeCode } from "./values.ts";

// biome-ignore lint/suspicious/noExplicitAny: a scheme that names no type for its options can still compute with them
type AnyOptions = Readonly<Record<string, any>>;

interface SampleContext<O = AnyOptions> {
  /** The number of values in a sample. No set of points has more. */
  readonly featureLength: number;
  /** Such as [512], [20, 512] for an iris code, or [null, 4] for points with four columns. */
  readonly shape: readonly (number | null)[];
  /** The scheme's options, as this run sets them. */
  readonly options: O;
}

interface FitContext<O = AnyOptions> extends SampleContext<O> {
  /** One sample a row. Sets of points differ in size, so take those from `samples`. */
  readonly features: Matrix;
  readonly samples: Float32Array[];
  readonly masks?: Float32Array[];
  /** Each sample's subject, numbered from 0. */
  readonly labels: Int32Array;
}

interface SchemeContext<P = Fitted, O = AnyOptions> extends SampleContext<O> {
  /** Positions in a code: bits, symbols or reals. */
  readonly length: number;
  /** What `fit` returned. */
  readonly parameters: P;
}

interface KeyContext<P = Fitted, O = AnyOptions> extends SchemeContext<P, O> {
  /** The key's own stream, from its start. */
  readonly random: RandomStream;
  readonly key: Uint8Array;
}

interface InversionContext<P = Fitted, O = AnyOptions> extends KeyContext<P, O> {
  /** What was stolen with the key. `template` is the same array. */
  readonly code: Code;
  readonly template: Code;
  /** Other people's samples. */
  readonly population: Matrix;
  /** Reports how many guesses were tested against the template. */
  spend(guesses: number): void;
}

type Values = ArrayLike<number | boolean>;

/** Only an iris code has a mask, in which 1 means usable. */
type Protect = (features: Float32Array, mask?: Float32Array) => Awaitable<Values>;

interface EnrolAndVerify {
  /** The template of one person's samples. Any randomness of this enrolment comes from `fresh`. */
  enrol(samples: Float32Array[], fresh: RandomStream, masks?: Float32Array[]): Awaitable<Values>;
  verify(template: Code, features: Float32Array, mask?: Float32Array): MatchAnswer;
}

/** Methods' types, so that a scheme with its own kind of parameters is still a SimpleScheme. */
interface Functions<P, O> {
  length(featureLength: number, parameters: P, context: SampleContext<O>): number;
  alphabet(context: SchemeContext<P, O>): number;
  distance(a: Code, b: Code, context: SchemeContext<P, O>): MatchAnswer;
  nominalBits(context: SchemeContext<P, O>): number;
}

/** `P` is what `fit` returns, and `O` the type of `options`. */
export interface SimpleScheme<P = Fitted, O = AnyOptions> extends Omit<CodeContents, "alphabet"> {
  /** Defaults, which `./mine.ts:k=8` and `--vary k=8,16` replace. Read them from the context. */
  readonly options?: O & OptionValues;
  /** For symbols, which run from 0 to `alphabet - 1`. By default, up to the largest seen on trial inputs. */
  readonly alphabet?: number | Functions<P, O>["alphabet"];
  /** For a scheme that sets its own length, from the feature length. `--bits` then does not govern it. */
  readonly length?: number | Functions<P, O>["length"];
  /** By default "hamming", the share of unequal positions; for reals, "cosine". */
  readonly distance?: CodeDistanceName | Functions<P, O>["distance"];
  /** Whether a shorter code is a prefix of a longer one under the same key. Left out, it is found by trying. */
  readonly prefixCodes?: boolean;
  /** Matching happens in an HSM or under encryption, so an attacker with a stolen template cannot run it. */
  readonly secretMatcher?: boolean;
  /** The security that you claim, in bits. */
  readonly nominalBits?: number | Functions<P, O>["nominalBits"];
  /** Learns from people who are not evaluated. Return numbers, strings, arrays and plain objects. */
  fit?(context: FitContext<O>): Awaitable<P>;
  /** Expands a key, and returns the function from features to their code, or else `enrol` and `verify`. */
  keyed(context: KeyContext<P, O>): Awaitable<Protect | EnrolAndVerify>;
  /** Your best attack: an estimate of the features, from a code or template and its key. */
  invert?(context: InversionContext<P, O>): Awaitable<ArrayLike<number>>;
}

const sampleContext = ({ options = {} }: SimpleScheme, shape: RowShape): SampleContext => ({
  featureLength: valueCount(shape),
  shape: shapeOf(shape.sampleSpace ?? VECTORS, shape.featureLength),
  options,
});

/** The samples' values, and their masks if they have any. */
function unpacked(rows: Matrix, space?: SampleSpace): { samples: Float32Array[]; masks?: Float32Array[] } {
  const all = samplesIn(rows, space);
  const masks = all.flatMap(({ mask }) => (mask ? [mask] : []));
  return { samples: all.map(({ values }) => values), masks: masks.length > 0 ? masks : undefined };
}

const contextOf = (key: Key, context: SchemeContext): KeyContext => ({
  ...context,
  key: Uint8Array.from(keyBytes(key)),
  random: new RandomStream(key),
});

async function expand(simple: SimpleScheme, user: UserCode, context: KeyContext): Promise<Protect | EnrolAndVerify> {
  const expanded = await user.call("keyed()", () => simple.keyed(context));
  if (typeof expanded === "function") return expanded;
  if (typeof expanded?.enrol === "function" && typeof expanded.verify === "function") return expanded;
  const remedy = "Return a function from features to their code, or the two functions { enrol, verify }.";
  throw fault(user.name, `returned ${shown(expanded)} from keyed(). ${remedy}`);
}

function protecting(user: UserCode, contents: CodeContents, shape: Shape, expanded: () => Promise<Protect>): Keyed {
  return {
    async protect(rows) {
      const protect = await expanded();
      const codes = createCodes(contents.output, rows.rows, shape.length);
      for (const [i, { values, mask }] of samplesIn(rows, shape.sampleSpace).entries()) {
        const code = protect(values, mask);
        storeCode(contents, code instanceof Promise ? await code : code, codes, i);
        user.supervisor?.noteProgress();
      }
      return codes;
    },
  };
}

function locking(user: UserCode, contents: CodeContents, shape: Shape, pair: () => Promise<EnrolAndVerify>): Locking {
  return {
    async enrol(rows, fresh) {
      const { samples, masks } = unpacked(rows, shape.sampleSpace);
      return checkedTemplate(contents, shape.length, await (await pair()).enrol(samples, fresh, masks));
    },
    async verify(template, rows) {
      const own = await pair();
      const tried = samplesIn(rows, shape.sampleSpace);
      return distancesAnswered(user, rows.rows, (i) => own.verify(lentCopy(template), tried[i].values, tried[i].mask));
    },
  };
}

/** The space, with the scheme's own distance if it has one. */
function matcherOf(simple: SimpleScheme, user: UserCode, context: SchemeContext, space: CodeSpace) {
  const { distance } = simple;
  if (typeof distance !== "function") return { space };
  // The context must not take the place of a third parameter's default.
  const more = (distance.length > 2 ? [context] : []) as [SchemeContext];
  const ask = (a: Code, b: Code): unknown => distance.call(simple, a, b, ...more);
  const isAsync = distance.constructor.name === "AsyncFunction";
  if (isAsync) return { space, distances: awaitedDistances(user, ask, space.length) };
  return { space: { ...space, hamming: false, distances: ownDistances(user, ask, space.length) } };
}

function inverterOf(simple: SimpleScheme, context: SchemeContext): Inverter<Expanded> {
  const prepare: Inverter<Expanded>["prepare"] =
    ({ population }) =>
    ([{ key, code }], _random, spend = () => {}) =>
      simple.invert?.({ ...contextOf(key, context), code, template: code, population, spend }) as Float32Array;
  return { name: simple.invert?.name ?? "", prepare };
}

/** An alphabet that is a function is known only in a context. */
function declarationOf({ name, output, alphabet, distance }: SimpleScheme, context?: SchemeContext): Declaration {
  return { name, output, distance, alphabet: typeof alphabet === "function" ? context && alphabet(context) : alphabet };
}

function checkFields(simple: SimpleScheme): void {
  checkDeclaration(declarationOf(simple));
  for (const field of ["fit", "invert"] as const) {
    if (!simple[field] || typeof simple[field] === "function") continue;
    throw fault(simple.name, `has ${shown(simple[field])} as ${field}. Give a function.`);
  }
  for (const [given, field] of Object.entries({ secret_matcher: "secretMatcher", nominal_bits: "nominalBits" })) {
    if (given in simple) throw fault(simple.name, `declares ${given}, which is its name in Python. Write ${field}.`);
  }
}

export function fromSimple(simple: SimpleScheme, user: UserCode): AnyScheme {
  checkFields(simple);
  const { name, options, prefixCodes, secretMatcher } = simple;
  let usualType: string | undefined;

  function fit({ features, labels, sampleSpace }: Training): Fitted {
    const context = sampleContext(simple, { featureLength: features.columns, sampleSpace });
    const samples = unpacked(features, sampleSpace);
    return simple.fit?.({ ...context, ...samples, features: withoutMasks(features, sampleSpace), labels });
  }

  return {
    name,
    options,
    prefixCodes,
    secretMatcher,
    takesAnySample: true,
    fit: simple.fit ? fit : undefined,
    lengths(values, parameters, sampleSpace) {
      if (typeof simple.length !== "function") return { fixed: simple.length };
      return { fixed: simple.length(values, parameters, sampleContext(simple, rowShapeOf(values, sampleSpace))) };
    },
    async configure(shape, parameters) {
      const context = { ...sampleContext(simple, shape), length: shape.length, parameters };
      const declared = declarationOf(simple, context);
      checkDeclaration(declared);
      usualType ??= typeof (await expand(simple, user, contextOf(TRIAL_KEY, context)));
      function keyed(key: Key): Expanded {
        const expandedAtFirstUse = once(async () => {
          const expanded = await expand(simple, user, contextOf(key, context));
          if (typeof expanded === usualType) return expanded as Protect & EnrolAndVerify;
          throw fault(name, "returns a function from keyed() at times, and a pair at others. Keep to one.");
        });
        return (usualType === "function" ? protecting : locking)(user, declared, shape, expandedAtFirstUse);
      }
      return {
        ...matcherOf(simple, user, context, await declaredSpace(declared, shape, keyed)),
        nominalBits: typeof simple.nominalBits === "function" ? simple.nominalBits(context) : simple.nominalBits,
        keyed,
        inverters: simple.invert ? [inverterOf(simple, context)] : [],
      };
    },
  };
}
