/** The system under test: a scheme at one code length, with normalisation in front. Every caller gives it raw samples. */

import { type Code, type Codes, createCodes, packCodes, prefixOf, unpackCode } from "../../core/codes.ts";
import { range } from "../../core/lists.ts";
import { type Matrix, matrixOfRows, rowRange } from "../../core/matrix.ts";
import { remembered } from "../../core/remembered.ts";
import type { SampleSpace } from "../../core/sample-space.ts";
import { keyBytes, RandomStream } from "../../maths/random/stream.ts";
import { type CodeSpace, type Expanded, makesCodes, type Transform } from "../../schemes/contract.ts";
import { type Normalisation, normalise } from "../../schemes/stages/normalisation.ts";
import { bareValues, referenceIn, validSamples } from "./samples.ts";

/** What a system can do and what it is like. An experiment asks this before it runs. */
export interface Capabilities {
  /** What it is given. */
  readonly sample: SampleSpace["kind"];
  /** Every sample has a code, and the matcher compares codes. Otherwise it only enrols and verifies. */
  readonly makesCodes: boolean;
  readonly secretMatcher: boolean;
  /** The key changes nothing. */
  readonly keyless: boolean;
  /** Normalised features x and -x give the same answers. */
  readonly signBlind: boolean;
}

/** What stands between samples and a scheme. */
export interface Intake {
  readonly sampleSpace: SampleSpace;
  readonly normalisation: Normalisation;
  /** Otherwise the scheme gets an iris code's bits alone. */
  readonly takesAnySample?: boolean;
}

/** Samples or an attacker's values, as the scheme takes them: valid, and normalised. */
export function prepared({ sampleSpace, normalisation, takesAnySample }: Intake, rows: Matrix): Matrix {
  return normalise(normalisation, (takesAnySample ? validSamples : bareValues)(sampleSpace, rows));
}

export class System {
  readonly space: CodeSpace;
  readonly transform: Transform<Expanded>;
  private readonly intake: Intake;

  constructor(transform: Transform<Expanded>, intake: Intake) {
    this.space = transform.space;
    this.transform = transform;
    this.intake = intake;
  }

  prepare(rows: Matrix): Matrix {
    return prepared(this.intake, rows);
  }

  /** Where a scheme enrols one sample, this stands for each set. It is prepared. */
  referencesOf(sets: readonly Matrix[]): Matrix {
    const { sampleSpace, takesAnySample } = this.intake;
    const whole = sets.map((set) => prepared({ ...this.intake, takesAnySample: true }, set));
    const references = matrixOfRows(whole.map((set) => referenceIn(sampleSpace, set)));
    return takesAnySample ? references : bareValues(sampleSpace, references);
  }

  keyed(key: string): KeyedSystem {
    return new KeyedSystem(this, key);
  }

  /** The matcher, on the prefixes that fit this system's length. */
  async distances(references: Codes, attempts: Codes, pairing?: Int32Array): Promise<Float64Array> {
    const { space, transform } = this;
    const stored = prefixOf(references, space.length);
    const shown = prefixOf(attempts, space.length);
    return transform.distances?.(stored, shown, pairing) ?? space.distances(stored, shown, pairing);
  }
}

export class KeyedSystem {
  readonly system: System;
  readonly key: Uint8Array;
  /** The scheme's own, which takes prepared samples. */
  readonly expanded: Expanded;

  constructor(system: System, key: string) {
    this.system = system;
    this.key = keyBytes(key);
    this.expanded = system.transform.keyed(key);
  }

  protect(rows: Matrix): Promise<Codes> {
    return this.protectNormalised(this.system.prepare(rows));
  }

  async protectNormalised(rows: Matrix): Promise<Codes> {
    if (!makesCodes(this.expanded)) throw new Error("This scheme makes no codes");
    return this.expanded.protect(rows);
  }

  /** A template for each set of samples. Enrolments draw from `fresh` in turn. */
  async enrol(sets: readonly Matrix[], fresh: RandomStream): Promise<Codes> {
    const { expanded, system } = this;
    const { space } = system;
    if (makesCodes(expanded)) return expanded.protect(system.referencesOf(sets));
    const templates = createCodes(space.kind, sets.length, space.length);
    for (const [k, set] of sets.entries()) {
      const template = await expanded.enrol(system.prepare(set), new RandomStream(fresh.bytes(32)));
      templates.data.set(packCodes(space.kind, space.length, template).data, k * templates.stride);
    }
    return templates;
  }

  /** A template for each row, enrolled alone. */
  enrolEach(rows: Matrix, fresh: RandomStream): Promise<Codes> {
    if (makesCodes(this.expanded)) return this.protect(rows);
    const alone = range(0, rows.rows).map((row) => rowRange(rows, row, row + 1));
    return this.enrol(alone, fresh);
  }

  /** The distance of each row from the first template. */
  verify(template: Codes, rows: Matrix): Promise<Float64Array> {
    return this.verifyNormalised(template, this.system.prepare(rows));
  }

  async verifyNormalised(template: Codes, rows: Matrix): Promise<Float64Array> {
    const { expanded, system } = this;
    if (makesCodes(expanded)) return system.distances(template, await expanded.protect(rows));
    return expanded.verify(unpacked(template), rows);
  }
}

/** The same array each time, so that a scheme can keep what it works out from a template. */
const unpacked: (template: Codes) => Code = remembered((template) => unpackCode(template, 0));
