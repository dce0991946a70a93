/** What the general attackers are handed, and the forms in which what they rebuild is tried. */
import { type KeyInHand, protectTogether } from "../../../attacks/key-in-hand.ts";
import type { Codes } from "../../../core/codes.ts";
import { range } from "../../../core/lists.ts";
import { type Matrix, matrixOfRows, rowOf, rowRange } from "../../../core/matrix.ts";
import { remembered } from "../../../core/remembered.ts";
import { stackRows, times } from "../../../maths/inference/algebra.ts";
import { streamFor } from "../../../maths/random/stream.ts";
import { makesCodes } from "../../../schemes/contract.ts";
import { normalise, restore } from "../../../schemes/stages/normalisation.ts";
import type { Deployment } from "../../engine/deployment.ts";
import type { Recorder } from "../../engine/recorder.ts";
import { digestOf } from "../../setup/digest.ts";
import type { KeyedSystem, System } from "../../setup/system.ts";

export type Counter = Pick<Recorder, "onSampled">;

/** Victims from one half of the subjects, and where what is found about them at one code length is counted. */
export interface Scope {
  readonly deployment: Deployment;
  readonly victims: readonly number[];
  readonly length: number;
  readonly counter: Counter;
}

/** Draws from the prior that the general attackers keep, for each call of their budget. */
export const DRAWS_A_CALL = 2;

/**
 * At each of `systems`, which are prefixes of the key's, the distances of `rows[k]` from `templates[k]`. One call protects
 * them all, and a matrix that recurs only once.
 */
export async function verifyAtEach(
  keyed: KeyedSystem,
  systems: readonly System[],
  templates: readonly Codes[],
  rows: readonly Matrix[],
): Promise<Float64Array[][]> {
  const distinct = [...new Set(rows)];
  const codes = makesCodes(keyed.expanded) ? await protectTogether((all) => keyed.protect(all), distinct) : undefined;
  const tables: Float64Array[][] = systems.map(() => []);
  for (const [k, template] of templates.entries()) {
    const made = codes?.[distinct.indexOf(rows[k])];
    for (const [s, system] of systems.entries()) {
      tables[s].push(await (made ? system.distances(template, made) : keyed.verify(template, rows[k])));
    }
  }
  return tables;
}

export const verifyTogether = async (
  keyed: KeyedSystem,
  templates: readonly Codes[],
  rows: readonly Matrix[],
): Promise<Float64Array[]> => (await verifyAtEach(keyed, [keyed.system], templates, rows))[0];

/** A secret matcher is left out. */
export function keyInHand({ unit }: Deployment, keyed: KeyedSystem): KeyInHand {
  const { length, alphabet } = keyed.system.space;
  return {
    length,
    alphabet,
    templatesOf: (rows) =>
      keyed.enrolEach(rows, streamFor("an attacker's enrolments", digestOf(keyed.key, rowOf(rows, 0)))),
    verify: unit.scheme.secretMatcher ? undefined : (templates, rows) => verifyTogether(keyed, templates, rows),
  };
}

const normalisedOf = remembered(({ unit }: Deployment) =>
  remembered((rows: Matrix) => normalise(unit.normalisation, rows)),
);

/** The same matrix each time, so that inverters can keep what they learn from it. */
export const normalisedPopulation = (deployment: Deployment, victim: number): Matrix =>
  normalisedOf(deployment)(deployment.populationFor(victim).samples);

/** Features that normalise to these rows. */
export const restoreRows = ({ unit }: Deployment, rows: Matrix): Matrix =>
  matrixOfRows(range(0, rows.rows).map((row) => restore(unit.normalisation, rowOf(rows, row))));

/** Where x and -x share a template, an attacker tries both: the estimates and, if so, their opposites. */
export function withOpposites(deployment: Deployment, estimates: Matrix): Matrix[] {
  const { scheme, normalisation } = deployment.unit;
  if (!scheme.signBlind) return [estimates];
  return [estimates, restoreRows(deployment, times(-1, normalise(normalisation, estimates)))];
}

/** Row k is the next one's: what a stranger's template gave. */
export const fromStrangers = (rows: Matrix): Matrix => stackRows([rowRange(rows, 1, rows.rows), rowRange(rows, 0, 1)]);
