/** Counts of distances for each resampling group. Tallies add up exactly, in any order. */
import { InputError } from "../core/errors.ts";

/** Subjects are resampled in at most this many groups. */
export const GROUPS = 256;

export interface Tally {
  /** Distances are whole multiples of 1 / steps; 0 stands for the fine grid. */
  readonly steps: number;
  /** Triples of group, cell and count. Those from a ledger are ascending and without repeats. */
  readonly triples: Int32Array;
}

/** The fine grid is float32 with 14 of its 23 fraction bits: a relative step of 0.006% at most. */
const DROPPED_BITS = 9;
const FINE_CELLS = 2 ** (31 - DROPPED_BITS);
const [SMALLEST_DISTANCE, LARGEST_DISTANCE] = [1.2e-38, 3e38];
const real = new Float32Array(1);
const realBits = new Int32Array(real.buffer);

export function cellOf(steps: number, distance: number): number {
  if (steps > 0) return (distance * steps + 0.5) | 0;
  real[0] = distance;
  return ((realBits[0] & 0x7fffffff) + 2 ** (DROPPED_BITS - 1)) >> DROPPED_BITS;
}

/** Cell -1 lies below every distance. */
export function distanceOf(steps: number, cell: number): number {
  if (steps > 0) return cell / steps;
  if (cell < 0) return -1;
  realBits[0] = cell << DROPPED_BITS;
  return real[0];
}

/** Counts by cell, all zero between uses. Pages that are never touched take no memory. */
let scratch: Int32Array | undefined;

function emptyCounts(): Int32Array {
  scratch ??= new Int32Array(FINE_CELLS);
  return scratch;
}

/** Insertion is quicker than `sort()` on the few cells that most groups have. */
function sortRange(cells: Int32Array, start: number, end: number): void {
  if (end - start > 24) return void cells.subarray(start, end).sort();
  for (let i = start + 1; i < end; i++) {
    const cell = cells[i];
    let at = i;
    for (; at > start && cells[at - 1] > cell; at--) cells[at] = cells[at - 1];
    cells[at] = cell;
  }
}

/** For few cells: a counter for each group and cell. */
function compactDensely(parts: readonly Int32Array[], width: number, entries: number): Int32Array {
  const counts = emptyCounts();
  let [first, last] = [GROUPS, 0];
  for (const part of parts) {
    for (let i = 0; i < part.length; i += 3) {
      counts[part[i] * width + part[i + 1]] += part[i + 2];
      first = Math.min(first, part[i]);
      last = Math.max(last, part[i]);
    }
  }
  const triples = new Int32Array(3 * Math.min(entries, (last - first + 1) * width));
  let size = 0;
  for (let group = first; group <= last; group++) {
    for (let cell = 0, at = group * width; cell < width; cell++, at++) {
      if (counts[at] === 0) continue;
      triples[size++] = group;
      triples[size++] = cell;
      triples[size++] = counts[at];
      counts[at] = 0;
    }
  }
  return triples.slice(0, size);
}

const compacted = new WeakSet<Int32Array>();

/** Sorts triples by group and cell, and adds up the repeats. */
function compact(parts: readonly Int32Array[], steps: number): Int32Array {
  if (parts.length === 1 && compacted.has(parts[0])) return parts[0];
  const entries = parts.reduce((sum, part) => sum + part.length / 3, 0);
  const isDense = steps > 0 && GROUPS * (steps + 1) <= Math.min(FINE_CELLS, 32 * entries);
  const triples = isDense ? compactDensely(parts, steps + 1, entries) : compactSparsely(parts);
  compacted.add(triples);
  return triples;
}

/** Deals the triples by group, then counts each group's cells. */
function compactSparsely(parts: readonly Int32Array[]): Int32Array {
  const ends = new Int32Array(GROUPS + 1);
  for (const part of parts) for (let i = 0; i < part.length; i += 3) ends[part[i] + 1]++;
  for (let group = 0; group < GROUPS; group++) ends[group + 1] += ends[group];
  const cells = new Int32Array(ends[GROUPS]);
  const weights = new Int32Array(ends[GROUPS]);
  for (const part of parts) {
    for (let i = 0; i < part.length; i += 3) {
      const at = ends[part[i]]++;
      cells[at] = part[i + 1];
      weights[at] = part[i + 2];
    }
  }
  const counts = emptyCounts();
  const triples = new Int32Array(3 * cells.length);
  let size = 0;
  for (let group = 0, start = 0; group < GROUPS; start = ends[group++]) {
    let distinct = start;
    for (let i = start; i < ends[group]; i++) {
      const cell = cells[i];
      if (counts[cell] === 0) cells[distinct++] = cell;
      counts[cell] += weights[i];
    }
    sortRange(cells, start, distinct);
    for (let i = start; i < distinct; i++) {
      triples[size++] = group;
      triples[size++] = cells[i];
      triples[size++] = counts[cells[i]];
      counts[cells[i]] = 0;
    }
  }
  return triples.slice(0, size);
}

/** Puts each distance's cell in the middle of its triple. Returns the index of one that is out of range, or -1. */
function fillCells(steps: number, distances: Float64Array, triples: Int32Array): number {
  const largest = steps > 0 ? 1 : LARGEST_DISTANCE;
  for (let i = 0; i < distances.length; i++) {
    if (!(distances[i] >= SMALLEST_DISTANCE && distances[i] <= largest) && distances[i] !== 0) return i;
    triples[3 * i + 1] = cellOf(steps, distances[i]);
  }
  return -1;
}

function countEach(triples: Int32Array, groups: Int32Array): Int32Array {
  for (let i = 0; i < groups.length; i++) {
    triples[3 * i] = groups[i];
    triples[3 * i + 2] = 1;
  }
  return triples;
}

function countTogether(triples: Int32Array, group: number): Int32Array {
  const counts = emptyCounts();
  let size = 0;
  for (let i = 1; i < triples.length; i += 3) {
    const cell = triples[i];
    triples[size + 1] = cell;
    if (counts[cell]++ === 0) size += 3;
  }
  for (let i = 0; i < size; i += 3) {
    triples[i] = group;
    triples[i + 2] = counts[triples[i + 1]];
    counts[triples[i + 1]] = 0;
  }
  return triples.slice(0, size);
}

/** `groups` has each distance's group, or is the one group of them all. */
export function tallyOf(steps: number, groups: number | Int32Array, distances: ArrayLike<number>): Tally {
  const triples = new Int32Array(3 * distances.length);
  const bad = fillCells(steps, distances instanceof Float64Array ? distances : new Float64Array(distances), triples);
  if (bad >= 0) {
    throw new InputError(
      `A distance came out as ${distances[bad]}. It must be 0 or from 1.2e-38 to 3e38, and a share at most 1. Correct or rescale it.`,
    );
  }
  return { steps, triples: typeof groups === "number" ? countTogether(triples, groups) : countEach(triples, groups) };
}

/** The first tally's cells, ascending, with their counts over all groups; and each triple's place among those cells. */
export function pool(tallies: readonly Tally[]): { cells: Int32Array; totals: Float64Array; places: Int32Array[] } {
  const [{ triples }] = tallies;
  const placeOf = emptyCounts();
  const seen: number[] = [];
  for (let i = 1; i < triples.length; i += 3) if (placeOf[triples[i]]++ === 0) seen.push(triples[i]);
  const cells = new Int32Array(seen).sort();
  for (let k = 0; k < cells.length; k++) placeOf[cells[k]] = k;
  const places = tallies.map((tally) => {
    const each = new Int32Array(tally.triples.length / 3);
    for (let k = 0; k < each.length; k++) each[k] = placeOf[tally.triples[3 * k + 1]];
    return each;
  });
  const totals = new Float64Array(cells.length);
  for (let k = 0; k < places[0].length; k++) totals[places[0][k]] += triples[3 * k + 2];
  for (let k = 0; k < cells.length; k++) placeOf[cells[k]] = 0;
  return { cells, totals, places };
}

/** Named tallies. They grow with the number of distinct distances, not with the number of attempts. */
export class Ledger {
  private readonly accounts = new Map<string, { steps: number; parts: Int32Array[]; settled: number; size: number }>();

  add(name: string, { steps, triples }: Tally): void {
    const account = this.accounts.get(name) ?? { steps, parts: [], settled: 0, size: 0 };
    this.accounts.set(name, account);
    account.parts.push(triples);
    account.size += triples.length;
    if (account.size > 2 * account.settled + 2 ** 18) {
      account.parts = [compact(account.parts, steps)];
      account.size = account.settled = account.parts[0].length;
    }
  }

  addAll(tallies: ReadonlyMap<string, Tally>): void {
    for (const [name, tally] of tallies) this.add(name, tally);
  }

  /** The tallies, by name in ascending order. */
  close(): Map<string, Tally> {
    const accounts = [...this.accounts].sort(([a], [b]) => (a < b ? -1 : 1));
    this.accounts.clear();
    return new Map(accounts.map(([name, { steps, parts }]) => [name, { steps, triples: compact(parts, steps) }]));
  }
}
