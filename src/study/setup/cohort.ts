/** Subjects who meet one another as impostors. A member is a place in the cohort's seeded order. */
import type { Population } from "../../attacks/attack.ts";
import { batchesOf, range } from "../../core/lists.ts";
import { columnMoments, type Matrix, rowRange, selectRows } from "../../core/matrix.ts";
import type { SampleSpace } from "../../core/sample-space.ts";
import { type RandomStream, streamFor } from "../../maths/random/stream.ts";
import { digestOf } from "./digest.ts";
import { bareValues } from "./samples.ts";

/** Which subjects are in a cohort, and their parts. */
export interface CohortPlan {
  /** Member i owns rows `offsets[i]` to `offsets[i + 1] - 1`. */
  readonly offsets: Int32Array;
  /** How many of each member's first rows enrol. The rest are probes. */
  readonly enrolling: Int32Array;
  /** Each member's rank in natural order, from which its keys derive. */
  readonly ranks: Int32Array;
  /** Each member's resampling group. */
  readonly groups: Int32Array;
  /** The members who enrol and have a probe. */
  readonly victims: readonly number[];
  /** Victims in earlier cohorts. */
  readonly victimsBefore: number;
  /** How many of the first victims meet the costly attacks. */
  readonly sampled: number;
  /** How many of the first victims form the identification gallery. */
  readonly gallery: number;
}

const POPULATION_ROWS = 1000;

/** All the items, or a seeded sample of `most`. */
export function atMost(most: number, items: Int32Array, random: RandomStream): Int32Array {
  return items.length <= most ? items : random.sample(items.length, most).map((k) => items[k]);
}

/** An attacker learns only from the half that the victim is not in. */
const halfOf = (member: number): number => member % 2;

/** Without a half that would be empty. */
export const inHalves = (members: readonly number[]): number[][] =>
  [0, 1].map((half) => members.filter((member) => halfOf(member) === half)).filter(({ length }) => length > 0);

/** The victims of the costly attacks, in batches from one half. */
export const sampledBatches = ({ victims, sampled }: CohortPlan, most: number): { items: number[]; half: number }[] =>
  inHalves(victims.slice(0, sampled))
    .flatMap((half) => batchesOf(half, most))
    .map((items) => ({ items, half: halfOf(items[0]) }));

const populationsInUse = new Map<string, WeakRef<Matrix>>();

/** An equal matrix that is still in use, if there is one: what attackers learnt from it then serves every scheme. */
function sharedCopy(samples: Matrix): Matrix {
  for (const [name, kept] of populationsInUse) if (!kept.deref()) populationsInUse.delete(name);
  const name = `${samples.columns} ${digestOf(samples.data)}`;
  const shared = populationsInUse.get(name)?.deref() ?? samples;
  populationsInUse.set(name, new WeakRef(shared));
  return shared;
}

export class Cohort {
  readonly plan: CohortPlan;
  readonly features: Matrix;
  readonly victims: readonly number[];
  /** The member that owns each row. */
  readonly owners: Int32Array;
  /** Every member's probes. */
  readonly presented: Int32Array;
  private readonly populations: Population[] = [];

  constructor(plan: CohortPlan, features: Matrix) {
    const { offsets, ranks } = plan;
    this.plan = plan;
    this.features = features;
    this.victims = plan.victims;
    this.owners = new Int32Array(features.rows);
    for (const member of ranks.keys()) this.owners.fill(member, offsets[member], offsets[member + 1]);
    this.presented = Int32Array.from(range(0, ranks.length).flatMap((member) => [...this.probeRows(member)]));
  }

  /** The row that stands for a member's enrolment wherever there is one code for each row. */
  referenceRow(member: number): number {
    return this.plan.offsets[member];
  }

  /** A view of the samples that a member enrols. */
  enrolmentOf(member: number): Matrix {
    const first = this.plan.offsets[member];
    return rowRange(this.features, first, first + this.plan.enrolling[member]);
  }

  /** A view. */
  probesOf(member: number): Matrix {
    const { offsets, enrolling } = this.plan;
    return rowRange(this.features, offsets[member] + enrolling[member], offsets[member + 1]);
  }

  probeRows(member: number): Int32Array {
    const { offsets, enrolling } = this.plan;
    return Int32Array.from(range(offsets[member] + enrolling[member], offsets[member + 1]));
  }

  strangerRows(victim: number): Int32Array {
    const own = this.probeRows(victim);
    const start = this.presented.indexOf(own[0]);
    return this.presented
      .slice()
      .copyWithin(start, start + own.length)
      .subarray(0, this.presented.length - own.length);
  }

  /** The stranger who takes a victim's place in a control. */
  victimAfter(victim: number): number {
    return this.victims[(this.victims.indexOf(victim) + 1) % this.victims.length];
  }

  /** The resampling group of each row's owner. */
  groupsOf(rows: Int32Array): Int32Array {
    const groups = new Int32Array(rows.length);
    for (let i = 0; i < rows.length; i++) groups[i] = this.plan.groups[this.owners[rows[i]]];
    return groups;
  }

  /** A copy. */
  select(rows: ArrayLike<number>): Matrix {
    return selectRows(this.features, rows);
  }

  populationFor(victim: number, seed: number, space: SampleSpace): Population {
    const half = halfOf(victim);
    if (!this.populations[half]) {
      const all = Int32Array.from(range(0, this.owners.length).filter((row) => halfOf(this.owners[row]) !== half));
      const rows = atMost(POPULATION_ROWS, all, streamFor(seed, "population", half)).sort();
      const samples = sharedCopy(bareValues(space, this.select(rows)));
      this.populations[half] = { samples, labels: rows.map((row) => this.owners[row]), ...columnMoments(samples) };
    }
    return this.populations[half];
  }
}
