/** A scheme or a matcher in any language: `exec:COMMAND`. */
import { createHash } from "node:crypto";
import { readFile, stat } from "node:fs/promises";
import { createCodes, selectCodes } from "../../core/codes.ts";
import { InputError } from "../../core/errors.ts";
import { rowRange } from "../../core/matrix.ts";
import type { Training } from "../../core/training.ts";
import { type Key, streamFor } from "../../maths/random/stream.ts";
import {
  type AnyScheme,
  type Expanded,
  type Inverter,
  type Keyed,
  type Locking,
  makesCodes,
  type UserMatcher,
} from "../contract.ts";
import { LONGEST_CODE } from "../lengths.ts";
import { withOptions } from "../specs.ts";
import { adaptScheme } from "../user/adapt.ts";
import { checkDeclaration, declaredSpace, type Expand, TRIAL_KEY } from "../user/declaration.ts";
import type { CodePairs } from "../user/distances.ts";
import { fault } from "../user/failures.ts";
import { guardedMatching } from "../user/matcher.ts";
import type { OptionValues } from "../user/options.ts";
import { rowShapeOf, trialRows, valueCount } from "../user/samples.ts";
import { type CodeContents, checkedTemplate, LONGEST_TEMPLATE } from "../user/values.ts";
import { type Ask, Connection, type Due, type Greeting } from "./connection.ts";
import { Program } from "./program.ts";
import { codesOf, wireCodes, wireFeatures, wireRow, wireValuesOf } from "./wire.ts";

const LARGEST_PARAMETERS = 2 ** 30;
const LARGEST_SOURCE = 2 ** 26;
const FRESH_BYTES = 32;
const ONE_NUMBER: Due = { rows: 1, columns: 1, remedy: "Return one number." };

async function askForNumber(ask: Ask, call: string): Promise<number> {
  return wireValuesOf((await ask(call, { key: TRIAL_KEY }, ONE_NUMBER))[0])[0];
}

async function askForDistances(ask: Ask, call: string, more: Parameters<Ask>[1], count: number) {
  if (count === 0) return new Float64Array(0);
  const [reply] = await ask(call, more, { rows: count, columns: 1, remedy: "Return a distance an attempt." });
  return new Float64Array(wireValuesOf(reply));
}

/** Here and below, a `length` of 0 lets the program choose. */
function protectingProgram(ask: Ask, contents: CodeContents, length: number, key: Key): Keyed {
  return {
    async protect(rows) {
      if (rows.rows === 0) return createCodes(contents.output, 0, length);
      const remedy = "Return one row for each row of features, always of one length.";
      const due = { rows: rows.rows, columns: length || { most: LONGEST_CODE }, remedy };
      const [codes] = await ask("protect", { key, matrices: { features: wireFeatures(rows) } }, due);
      return codesOf(contents, codes);
    },
  };
}

function lockingProgram(ask: Ask, contents: CodeContents, length: number, key: Key): Locking {
  const remedy = "Return one template, always of one length.";
  return {
    async enrol(samples, random) {
      const request = { key, fresh: random.bytes(FRESH_BYTES), matrices: { samples: wireFeatures(samples) } };
      const [made] = await ask("enrol", request, { rows: 1, columns: length || { most: LONGEST_TEMPLATE }, remedy });
      return checkedTemplate(contents, made.columns, wireValuesOf(made));
    },
    verify: (template, rows) =>
      askForDistances(ask, "verify", { key, template, matrices: { features: wireFeatures(rows) } }, rows.rows),
  };
}

/** Sends each reference that is needed once. */
function askToCompare(ask: Ask, length: number, ...[references, attempts, pairing]: CodePairs) {
  const partners = Array.from({ length: attempts.count }, (_, i) => (pairing ? pairing[i] : 0));
  const places = new Map([...new Set(partners)].map((reference, place) => [reference, place]));
  const matrices = {
    references: wireCodes(selectCodes(references, [...places.keys()]), length),
    attempts: wireCodes(attempts, length),
    pairing: wireRow(Float64Array.from(partners, (reference) => places.get(reference) as number)),
  };
  return askForDistances(ask, "distances", { matrices }, attempts.count);
}

function programInverter(ask: Ask, name: string, featureLength: number): Inverter<Expanded> {
  const due = { rows: 1, columns: featureLength, remedy: "Return one estimate of the features." };
  const prepare: Inverter<Expanded>["prepare"] =
    ({ population }) =>
    async ([{ key, code }], _random, spend) => {
      const [estimate, spent] = await ask("invert", { key, template: code, population }, due, ONE_NUMBER);
      const [guesses] = wireValuesOf(spent);
      if (guesses !== 0) spend?.(guesses);
      return Float32Array.from(wireValuesOf(estimate));
    };
  return { name, prepare };
}

/** A hash of the command, of the files that it names and of those that the program lists. */
async function revisionOf(command: string, { sources }: Greeting): Promise<string> {
  const words = [...command.matchAll(/"([^"]*)"|'([^']*)'|(\S+)/g)].map(([, a, b, c]) => a ?? b ?? c);
  const hash = createHash("sha256").update(command);
  for (const path of [...words, ...[sources ?? []].flat()]) {
    const stats = await stat(path).catch(() => undefined);
    if (stats?.isFile() && stats.size <= LARGEST_SOURCE) hash.update(await readFile(path).catch(() => ""));
  }
  return hash.digest("hex");
}

/** What a scheme and a matcher have in common. */
type Identity = Required<Pick<UserMatcher, "name" | "spec" | "revision" | "close">>;
type Adapt<T> = (identity: Identity, greeting: Greeting, connection: Connection) => T;

/** Starts the program, and stops it again unless `adapt` accepts it. */
async function loadProgram<T>(source: string, values: OptionValues, adapt: Adapt<T>): Promise<T> {
  const command = source.slice("exec:".length).trim();
  if (command === "") throw new InputError("exec: has no command. Give one, as in 'exec:python3 mine.py'.");
  const connection = new Connection(() => new Program(command, values));
  const close = (): Promise<void> => connection.close();
  try {
    const greeting = await connection.open().greeting;
    const name = String(greeting.name || command);
    const spec = withOptions(`exec:${command}`, values);
    return adapt({ name, spec, revision: await revisionOf(command, greeting), close }, greeting, connection);
  } catch (error) {
    await close();
    throw error;
  }
}

const schemeOf: Adapt<AnyScheme> = (identity, greeting, connection) => {
  const { output = "bits", alphabet, distance, prefixCodes } = greeting;
  const declared = { name: identity.name, output, alphabet, distance };
  checkDeclaration(declared);
  const answers = (call: string): boolean => greeting.calls.includes(call);
  if (!answers("protect") && !(answers("enrol") && answers("verify"))) {
    throw fault(identity.name, 'lists too few calls in its greeting. List "protect", or "enrol" and "verify".');
  }

  // A program that lists both kinds learns its own only by expanding a key.
  let locks = answers("protect") && answers("enrol") ? undefined : answers("enrol");
  async function keysAt(ask: Ask, length: number): Promise<Expand> {
    locks ??= (await askForNumber(ask, "enrols")) === 1;
    return (key) => (locks ? lockingProgram : protectingProgram)(ask, declared, length, key);
  }

  /** The parameters are bytes that only the program understands. */
  async function fit({ features, labels, sampleSpace }: Training): Promise<Uint8Array> {
    const ask = connection.at({ featureLength: features.columns, sampleSpace, length: 0 });
    const matrices = { features: wireFeatures(features), labels: wireRow(Float64Array.from(labels)) };
    const due = { rows: 1, columns: { most: LARGEST_PARAMETERS }, remedy: "Return one row of bytes." };
    return (await ask("fit", { matrices }, due))[0].bytes.slice();
  }

  return {
    ...identity,
    options: greeting.options,
    takesAnySample: greeting.takesAnySample === true,
    prefixCodes: prefixCodes === undefined ? undefined : prefixCodes === true,
    secretMatcher: greeting.secretMatcher,
    fit: answers("fit") ? fit : undefined,
    async lengths(count, parameters, sampleSpace) {
      const shape = { ...rowShapeOf(count, sampleSpace), length: 0 };
      const ask = connection.at(shape, parameters);
      if (answers("length")) return { fixed: await askForNumber(ask, "length") };
      if (greeting.takesLength) return {};
      const keyed = (await keysAt(ask, 0))(TRIAL_KEY);
      const rows = trialRows(shape, 2);
      const made = makesCodes(keyed)
        ? keyed.protect(rows)
        : keyed.enrol(rowRange(rows, 0, 1), streamFor("trial enrolment"));
      return { fixed: (await made).length };
    },
    async configure(shape, parameters) {
      const ask = connection.at(shape, parameters);
      const keyed = await keysAt(ask, shape.length);
      return {
        space: await declaredSpace(declared, shape, keyed),
        distances: answers("distances") ? (...pairs) => askToCompare(ask, shape.length, ...pairs) : undefined,
        nominalBits: answers("nominalBits") ? await askForNumber(ask, "nominalBits") : greeting.nominalBits,
        keyed,
        inverters: answers("invert") ? [programInverter(ask, greeting.inverter ?? "", valueCount(shape))] : [],
      };
    },
  };
};

export const loadSchemeProgram = (source: string, values: OptionValues): Promise<AnyScheme> =>
  loadProgram(source, values, (...started) => adaptScheme(schemeOf(...started), values));

export function loadMatcherProgram(spec: string): Promise<UserMatcher> {
  return loadProgram(spec, {}, (identity, { calls }, connection) => {
    const remedy = 'In Python, call btpeval.serve(matcher=...); otherwise list "match" among its calls.';
    if (!calls.includes("match")) throw new InputError(`${identity.spec} serves no matcher. ${remedy}`);
    const distances = guardedMatching(identity.name, (sampleSpace, reference, rows) => {
      const ask = connection.at({ featureLength: rows.columns, sampleSpace, length: 0 });
      const matrices = { reference: wireRow(reference), features: wireFeatures(rows) };
      return askForDistances(ask, "match", { matrices }, rows.rows);
    });
    return { ...identity, distances };
  });
}
