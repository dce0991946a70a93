/** Subjects who meet one another as impostors. A member is a place in the cohort's seeded order. */
import type { Population } from "../attacks/attack.ts";
import { columnMoments, type Matrix, rowRange, selectRows } from "../core/matrix.ts";
import { type RandomStream, streamFor } from "../random/stream.ts";

export interface CohortData {
  readonly features: Matrix;
  /** Member i owns rows `offsets[i]` to `offsets[i + 1] - 1`, the first being its reference. */
  readonly offsets: Int32Array;
  /** Each member's rank in natural order, from which its keys derive. */
  readonly ranks: Int32Array;
  /** Each member's resampling group. */
  readonly groups: Int32Array;
  /** Victims in earlier cohorts. */
  readonly victimsBefore: number;
  /** How many of the first victims meet the costly attacks. */
  readonly sampled: number;
  /** How many of the first victims form the identification gallery. */
  readonly gallery: number;
}

const POPULATION_ROWS = 1000;

export function range(start: number, end: number): number[] {
  const values: number[] = [];
  for (let value = start; value < end; value++) values.push(value);
  return values;
}

/** All the items, or a seeded sample of `most`. */
export function atMost(most: number, items: Int32Array, random: RandomStream): Int32Array {
  return items.length <= most ? items : random.sample(items.length, most).map((k) => items[k]);
}

/** The members who have a probe. */
export const victimsIn = (offsets: Int32Array): number[] =>
  range(0, offsets.length - 1).filter((member) => offsets[member + 1] - offsets[member] > 1);

/** An attacker learns only from the half that the victim is not in. */
export const halfOf = (member: number): number => member % 2;

export class Cohort {
  readonly data: CohortData;
  readonly victims: readonly number[];
  /** The member that owns each row. */
  readonly owners: Int32Array;
  /** Rows that are presented to others: probes, and the one sample of a member who has no more. */
  private readonly presented: Int32Array;
  private readonly populations: Population[] = [];

  constructor(data: CohortData) {
    const { offsets, features } = data;
    this.data = data;
    this.victims = victimsIn(offsets);
    this.owners = new Int32Array(features.rows);
    for (let member = 0; member < data.ranks.length; member++)
      this.owners.fill(member, offsets[member], offsets[member + 1]);
    const references = new Set(this.victims.map((victim) => offsets[victim]));
    this.presented = Int32Array.from(range(0, features.rows).filter((row) => !references.has(row)));
  }

  referenceRow(member: number): number {
    return this.data.offsets[member];
  }

  probeRows(member: number): Int32Array {
    return Int32Array.from(range(this.data.offsets[member] + 1, this.data.offsets[member + 1]));
  }

  strangerRows(victim: number): Int32Array {
    const { presented, data } = this;
    const start = presented.indexOf(data.offsets[victim] + 1);
    const probes = data.offsets[victim + 1] - data.offsets[victim] - 1;
    return presented
      .slice()
      .copyWithin(start, start + probes)
      .subarray(0, presented.length - probes);
  }

  /** The resampling group of each row's owner. */
  groupsOf(rows: Int32Array): Int32Array {
    const groups = new Int32Array(rows.length);
    for (let i = 0; i < rows.length; i++) groups[i] = this.data.groups[this.owners[rows[i]]];
    return groups;
  }

  samplesOf(member: number): Matrix {
    return rowRange(this.data.features, this.data.offsets[member], this.data.offsets[member + 1]);
  }

  /** A copy. */
  select(rows: ArrayLike<number>): Matrix {
    return selectRows(this.data.features, rows);
  }

  populationFor(victim: number, seed: number): Population {
    const half = halfOf(victim);
    if (!this.populations[half]) {
      const rows = Int32Array.from(range(0, this.owners.length).filter((row) => halfOf(this.owners[row]) !== half));
      const samples = this.select(atMost(POPULATION_ROWS, rows, streamFor(seed, "population", half)).sort());
      this.populations[half] = { samples, ...columnMoments(samples) };
    }
    return this.populations[half];
  }
}
