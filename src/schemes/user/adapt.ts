/** Stands between the engine and a user's scheme, so that a slip there is a clear error and never a wrong number. */
import { InputError } from "../../core/errors.ts";
import { copyMatrix, type Matrix } from "../../core/matrix.ts";
import type { Training } from "../../core/training.ts";
import type { Key } from "../../maths/random/stream.ts";
import {
  type AnyScheme,
  type CodeSpace,
  type Expanded,
  type Inverter,
  makesCodes,
  type Shape,
  type Transform,
} from "../contract.ts";
import { exemptFromGuard, isAlteredCopy, needsGuard } from "../exemption.ts";
import { LONGEST_CODE } from "../lengths.ts";
import { LARGEST_ALPHABET } from "../spaces.ts";
import { refuseDistance, TRIAL_KEY } from "./declaration.ts";
import { type CodePairs, checkedDistances } from "./distances.ts";
import { breaking, fault, isWhole, type Supervisor, shown, UserCode } from "./failures.ts";
import { type OptionValues, settableOptions, withValues } from "./options.ts";
import { valueCount } from "./samples.ts";
import { fromSimple, type SimpleScheme } from "./simple.ts";
import { checkedCodes, checkedLengths, checkedParameters, checkedTemplate, lentCopy } from "./values.ts";

export type { SimpleScheme };

export type Guarded = Expanded & {
  /** The user's own, for their inverters. */
  readonly unguarded: Expanded;
  /** Hands the scheme the rows themselves, so that a check can see whether it writes to them. */
  withoutCopies(): Expanded;
};

function guardedSpace(user: UserCode, { space, distances: awaited }: Transform<Expanded>, length: number): CodeSpace {
  const { kind, alphabet, hamming } = Object(space) as typeof space;
  const fits = { bits: alphabet === 2, symbols: isWhole(alphabet, 2, LARGEST_ALPHABET), reals: alphabet === Infinity };
  if (!fits[kind] || space.length !== length) {
    throw fault(user.name, `has no code space of length ${length}. Use bitSpace(), symbolSpace() or realSpace().`);
  }
  function distances(...pairs: CodePairs): Float64Array {
    if (awaited) throw fault(user.name, "has a matcher that must be awaited, which space.distances() cannot do.");
    const given = user.call("its distance", () => space.distances(...pairs));
    return checkedDistances(user.name, "distances()", given, pairs[1].count);
  }
  const draw: CodeSpace["draw"] = (count, random, others) =>
    user.call("draw()", () => checkedCodes(user.name, space, count, space.draw(count, random, others)));
  return { kind, length, alphabet, hamming, distances, draw };
}

function guardedKey(user: UserCode, space: CodeSpace, unguarded: Expanded, copy = copyMatrix): Guarded {
  const { name } = user;
  const access = { unguarded, withoutCopies: () => guardedKey(user, space, unguarded, (rows) => rows) };
  if (makesCodes(unguarded)) {
    const protect = async (rows: Matrix) =>
      checkedCodes(name, space, rows.rows, await user.call("protecting features", () => unguarded.protect(copy(rows))));
    return { ...access, protect };
  }
  return {
    ...access,
    async enrol(samples, fresh) {
      const given = await user.call("enrol()", () => unguarded.enrol(copy(samples), fresh));
      return checkedTemplate({ name, output: space.kind, alphabet: space.alphabet }, space.length, given);
    },
    async verify(template, rows) {
      const given = await user.call("verify()", () => unguarded.verify(lentCopy(template), copy(rows)));
      return checkedDistances(name, "verify()", given, rows.rows);
    },
  };
}

function expandedBy(user: UserCode, transform: Transform<Expanded>, key: Key): Expanded {
  const expanded = user.call("keyed()", () => transform.keyed(key.slice()));
  const needed = "protect" in Object(expanded) ? ["protect"] : ["enrol", "verify"];
  if (needed.every((method) => typeof Object(expanded)[method] === "function")) return expanded;
  const remedy = "Return, at once, an object with protect(), or with enrol() and verify().";
  throw fault(user.name, `returned ${shown(expanded)} from keyed(). ${remedy}`);
}

function guardedInverter(user: UserCode, inverter: Inverter<Expanded>, featureLength: number): Inverter<Guarded> {
  const { name } = user;
  return {
    // A function that is only called `invert` has no name of its own.
    name: /^\s*(invert)?\s*$/.test(inverter.name ?? "") ? "the scheme's own inverter" : String(inverter.name),
    prepare({ population, space }) {
      const invert = user.call("its inverter", () => inverter.prepare({ population: copyMatrix(population), space }));
      return async (records, random, spend) => {
        const theirs = records.map(({ key, keyed, code }) => ({
          key: key.slice(),
          keyed: keyed.unguarded,
          code: code.slice(),
        }));
        const spending = (guesses: number): void => {
          if (isWhole(guesses, 0, Number.MAX_SAFE_INTEGER)) spend?.(guesses);
          else throw fault(name, `called spend() with ${shown(guesses)}. Give the number of guesses.`);
        };
        const given = await user.call("its inverter", () => invert(theirs, random, spending));
        const estimate = Float32Array.from(given ?? []);
        if (estimate.length === featureLength && estimate.every(Number.isFinite)) return estimate;
        throw fault(name, `returned a faulty estimate from its inverter. Return ${featureLength} finite numbers.`);
      };
    },
  };
}

async function guardedTransform(user: UserCode, scheme: AnyScheme, shape: Shape, parameters: unknown) {
  const { name, options = {} } = scheme;
  const transform = await scheme.configure({ ...shape, options }, parameters);
  if (typeof transform?.keyed !== "function") {
    throw fault(name, `returned ${shown(transform)} from configure(). Return an object with space and keyed().`);
  }
  const { nominalBits } = transform;
  if (nominalBits !== undefined && !(Number.isFinite(nominalBits) && nominalBits >= 0)) {
    throw fault(name, `declares ${shown(nominalBits)} as its nominal bits. Give a number, 0 or more.`);
  }
  const locks = !makesCodes(expandedBy(user, transform, TRIAL_KEY));
  if (locks && scheme.prefixCodes) {
    throw fault(name, "declares prefix codes, but enrol() makes templates. Leave that out.");
  }
  if (locks) refuseDistance(name, transform.distances);
  else if (shape.length > LONGEST_CODE) {
    throw breaking("length", fault(name, `makes codes of length ${shape.length}. Keep to ${LONGEST_CODE} or fewer.`));
  }
  const space = guardedSpace(user, transform, shape.length);
  async function distances(...pairs: CodePairs): Promise<Float64Array> {
    const given = await user.call("its distance", () => transform.distances?.(...pairs));
    return checkedDistances(name, "distances()", given, pairs[1].count);
  }
  return {
    // Only the space's own distances are known to be multiples of 1 / length.
    space: locks || transform.distances ? { ...space, hamming: false } : space,
    distances: transform.distances && distances,
    nominalBits,
    keyed(key: Key): Guarded {
      const expanded = expandedBy(user, transform, key);
      if (makesCodes(expanded) !== locks) return guardedKey(user, space, expanded);
      throw fault(name, "has protect() at times, and enrol() at others. Keep to one.");
    },
    inverters: transform.inverters?.map((inverter) => guardedInverter(user, inverter, valueCount(shape))),
  };
}

function guarded(scheme: AnyScheme, user: UserCode): AnyScheme {
  const { name, spec, revision, prefixCodes, secretMatcher, options = {} } = scheme;
  if (secretMatcher !== undefined && typeof secretMatcher !== "boolean") {
    throw fault(name, `declares ${shown(secretMatcher)} as secretMatcher. Give true or false.`);
  }
  async function train({ features, labels, sampleSpace }: Training): Promise<unknown> {
    const training = { features: copyMatrix(features), labels: labels.slice(), sampleSpace, options };
    return checkedParameters(name, await scheme.fit?.(training));
  }
  return exemptFromGuard<AnyScheme>({
    name,
    ...(isAlteredCopy(scheme) ? {} : { spec, revision, options: settableOptions(scheme.options) }),
    takesAnySample: scheme.takesAnySample,
    prefixCodes,
    secretMatcher,
    ...(scheme.fit && { fit: (training) => user.call("fit()", () => train(training)) }),
    ...(scheme.wasFittedOn && {
      wasFittedOn: (sample) => user.call("wasFittedOn()", () => Boolean(scheme.wasFittedOn?.(sample.slice()))),
    }),
    lengths: (...given) => user.call("lengths()", async () => checkedLengths(name, await scheme.lengths?.(...given))),
    configure: (shape, parameters) => user.call("configure()", () => guardedTransform(user, scheme, shape, parameters)),
    close: () => user.call("close()", () => scheme.close?.()),
  });
}

/**
 * Anyone's scheme, in the simple form or the full one, as a scheme that the engine can rely on: it works on a copy
 * of the rows, its answers are checked, and its failures are InputErrors. Adapting twice changes nothing.
 */
export function adaptScheme(
  scheme: AnyScheme | SimpleScheme,
  values: OptionValues = {},
  supervisor?: Supervisor,
): AnyScheme {
  const { name, configure, keyed }: Partial<AnyScheme & SimpleScheme> = Object(scheme);
  if (typeof configure !== "function" && typeof keyed !== "function") {
    throw new InputError("A scheme must be an object with name, output and keyed(). See docs/your-scheme.md.");
  }
  if (typeof name !== "string" || name.trim() === "") throw new InputError("The scheme has no name. Give it one.");
  if (typeof configure === "function" && !needsGuard(scheme as AnyScheme)) {
    if (Object.keys(values).length === 0) return scheme as AnyScheme;
    throw fault(name, "is already made, so its options cannot be set. Give its name or path in its place.");
  }
  const chosen = withValues(scheme, values);
  const user = new UserCode(chosen.name, supervisor);
  const full = typeof configure === "function" ? (chosen as AnyScheme) : fromSimple(chosen as SimpleScheme, user);
  return guarded(full, user);
}
