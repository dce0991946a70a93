/** What the tasks of one unit share on one thread: the cohort, the system under test, keys and random streams. */
import { type Attack, type CodeAttack, type FeatureAttack, grant, type Sources } from "../../attacks/attack.ts";
import type { Codes } from "../../core/codes.ts";
import { InputError } from "../../core/errors.ts";
import type { Matrix } from "../../core/matrix.ts";
import type { Ledger } from "../../metrics/ledger.ts";
import { tallyOf } from "../../metrics/tally.ts";
import { type RandomStream, streamFor } from "../../random/stream.ts";
import type { CodeSpace, Inverter, Transform } from "../../schemes/contract.ts";
import { wantedAttacks } from "../attack-list.ts";
import { atMost, Cohort } from "../cohort.ts";
import { behind } from "../normalisation.ts";
import { confirmProbe } from "../probe.ts";
import { type Toolkit, tallyName, type Unit } from "./task.ts";

export interface Forgery {
  readonly rows: Matrix;
  /** Each row's resampling group, when the rows are other subjects' samples. */
  readonly sources?: Int32Array;
}

export const stepsOf = (space: CodeSpace): number => (space.hamming ? space.length : 0);

/** Counts distances between codes. */
export function count(
  ledger: Ledger,
  space: CodeSpace,
  scenario: string,
  groups: number | Int32Array,
  distances: ArrayLike<number>,
): void {
  ledger.add(tallyName(space.length, scenario), tallyOf(stepsOf(space), groups, distances));
}

/** Counts other measurements, 0 or more, made at this code length. */
export function countValues(
  ledger: Ledger,
  length: number,
  scenario: string,
  groups: number | Int32Array,
  values: ArrayLike<number>,
): void {
  ledger.add(tallyName(length, scenario), tallyOf(0, groups, values));
}

export class Bench {
  readonly unit: Unit;
  readonly cohort: Cohort;
  /** One for each code length, with normalisation in front. */
  readonly systems: readonly Transform[];
  readonly attacks: readonly Attack[];
  readonly ownInverters: readonly Inverter[];
  private staging = new Float32Array(0);

  constructor(unit: Unit, toolkit: Toolkit, systems: readonly Transform[]) {
    this.unit = unit;
    this.cohort = new Cohort(unit.cohort);
    this.systems = systems;
    this.attacks = wantedAttacks(unit.settings, unit.wanted, toolkit.attacks);
    this.ownInverters = toolkit.inverters;
  }

  static async open(unit: Unit, toolkit: Toolkit): Promise<Bench> {
    const systems: Transform[] = [];
    if (unit.scheme) {
      const scheme = await toolkit.scheme(unit.scheme.index);
      const featureLength = unit.cohort.features.columns;
      for (const length of unit.lengths) {
        const transform = await scheme.configure({ featureLength, length });
        if (systems.length === 0) await confirmProbe(scheme.name, transform, featureLength, unit.scheme.digest);
        systems.push(behind(unit.normalisation, transform));
      }
    }
    return new Bench(unit, toolkit, systems);
  }

  get longest(): Transform {
    return this.systems[this.systems.length - 1];
  }

  systemOf(length: number): Transform {
    return this.systems[this.unit.lengths.indexOf(length)];
  }

  wants(...ids: string[]): boolean {
    return ids.some((id) => this.unit.wanted.includes(id));
  }

  key(purpose: string, index: number): string {
    return `btpeval/${this.unit.settings.seed}/${this.unit.repeat}/${purpose}/${index}`;
  }

  subjectKey(member: number, purpose = "subject"): string {
    return this.key(purpose, this.unit.cohort.ranks[member]);
  }

  random(member: number, ...purpose: (string | number)[]): RandomStream {
    return streamFor(this.unit.settings.seed, this.unit.repeat, this.unit.cohort.ranks[member], ...purpose);
  }

  /** The batches end to end, in memory that the next call reuses. */
  stack(batches: readonly Matrix[]): Matrix {
    const { columns } = this.unit.cohort.features;
    const rows = batches.reduce((sum, batch) => sum + batch.rows, 0);
    if (this.staging.length < rows * columns) this.staging = new Float32Array(rows * columns);
    let at = 0;
    for (const { data } of batches) {
      this.staging.set(data, at);
      at += data.length;
    }
    return { rows, columns, data: this.staging.subarray(0, at) };
  }

  async forgeFeatures(attack: FeatureAttack, victim: number): Promise<Forgery> {
    let strangers: Forgery | undefined;
    const rows = await attack.forge(
      this.knowledge(attack, victim, this.longest.space, this.random(victim, attack.id), {
        strangers: (): Matrix => {
          strangers = this.strangersOf(victim);
          return strangers.rows;
        },
      }),
    );
    const { columns } = this.unit.cohort.features;
    if (
      !(
        rows?.rows > 0 &&
        rows.columns === columns &&
        rows.data instanceof Float32Array &&
        rows.data.length === rows.rows * columns
      )
    ) {
      throw new InputError(`Attack ${attack.id} must forge a matrix with one or more rows of ${columns} features.`);
    }
    return rows === strangers?.rows ? strangers : { rows };
  }

  async forgeCodes(attack: CodeAttack, victim: number, space: CodeSpace, sources: Sources): Promise<Codes> {
    const random = this.random(victim, attack.id, attack.byPosition ? 0 : space.length);
    const codes = await attack.forge(this.knowledge(attack, victim, space, random, sources));
    if (codes?.count > 0 && codes.kind === space.kind && codes.length === space.length) return codes;
    throw new InputError(`Attack ${attack.id} must forge one or more codes of ${space.length} ${space.kind}.`);
  }

  private strangersOf(victim: number): Forgery {
    const rows = atMost(
      this.unit.settings.attempts,
      this.cohort.strangerRows(victim),
      this.random(victim, "strangers"),
    );
    return { rows: this.cohort.select(rows), sources: this.cohort.groupsOf(rows) };
  }

  private knowledge(
    attack: Attack,
    victim: number,
    space: CodeSpace,
    random: RandomStream,
    more: Sources,
  ): ReturnType<typeof grant> {
    const { settings, cohort } = this.unit;
    const open = { random, attempts: settings.attempts, featureLength: cohort.features.columns, space };
    return grant(attack, open, {
      population: () => this.cohort.populationFor(victim, settings.seed),
      strangers: () => this.strangersOf(victim).rows,
      biometric: () => this.cohort.select(this.cohort.probeRows(victim)),
      ...more,
    });
  }
}
