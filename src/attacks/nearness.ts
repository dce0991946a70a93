/** How an attacker with a key tells that a guess comes near a template: by its positions, or by the scheme's matcher. */
import type { Codes } from "../core/codes.ts";
import { meanOf, range, spreadOver } from "../core/lists.ts";
import { type Matrix, selectRows } from "../core/matrix.ts";
import { bitDistances, symbolDistances } from "../maths/kernels/distances.ts";
import type { Population } from "./attack.ts";
import { type KeyInHand, singleCodes } from "./key-in-hand.ts";

/** The share of unequal positions between the first template and each of the others; for reals, the Euclidean distance. */
export function plainDistances(template: Codes, others: Codes): Float64Array {
  const { kind, length } = template;
  if (kind !== "reals") return (kind === "bits" ? bitDistances : symbolDistances)(length)(template, others);
  const distances = new Float64Array(others.count);
  for (let i = 0; i < others.count; i++) {
    let squares = 0;
    for (let j = 0, at = i * others.stride; j < length; j++, at++) squares += (template.data[j] - others.data[at]) ** 2;
    distances[i] = Math.sqrt(squares);
  }
  return distances;
}

/** A position that has never matched counts as if it matched this often. */
const RAREST_MATCH = 0.01;
/** The share of the counts of matches that is kept from one batch to the next. */
const MEMORY = 0.8;

/** The positions at which code `i` of `others` differs from the template, written into `misses`. Gives their count. */
function missesOf({ kind, length, data }: Codes, others: Codes, i: number, misses: Int32Array): number {
  const start = i * others.stride;
  let count = 0;
  if (kind !== "bits") {
    for (let j = 0; j < length; j++) if (data[j] !== others.data[start + j]) misses[count++] = j;
    return count;
  }
  for (let word = 0; 32 * word < length; word++) {
    for (let left = data[word] ^ others.data[start + word]; left !== 0; left &= left - 1) {
      const position = 32 * word + 31 - Math.clz32(left & -left);
      if (position < length) misses[count++] = position;
    }
  }
  return count;
}

/**
 * Follows the likelihood of a template of bits or symbols: a match counts for more the more seldom recent guesses made
 * it. Counting all alike would only hold on to the positions that already match.
 */
export function rarityDistances(template: Codes): (others: Codes) => Float64Array {
  const misses = new Int32Array(template.length);
  const missed = new Float64Array(template.length);
  const worth = new Float64Array(template.length);
  let seen = 0;
  return (others) => {
    seen = MEMORY * seen + others.count;
    for (let j = 0; j < missed.length; j++) missed[j] *= MEMORY;
    for (let i = 0; i < others.count; i++) {
      for (let k = missesOf(template, others, i, misses) - 1; k >= 0; k--) missed[misses[k]]++;
    }
    for (let j = 0; j < worth.length; j++) worth[j] = 1 / (1 - missed[j] / seen + RAREST_MATCH);
    return new Float64Array(others.count).map((_, i) => {
      let distance = 0;
      for (let k = missesOf(template, others, i, misses) - 1; k >= 0; k--) distance += worth[misses[k]];
      return distance;
    });
  };
}

export interface Nearness {
  /** Whether a template's positions show how near two samples are. Otherwise only a matcher can. */
  readonly byPositions: boolean;
  /** For each template, the distance of each row. Absent when nothing shows it. */
  distances?(key: KeyInHand, templates: Codes, rows: Matrix): Promise<Float64Array[]>;
  /** Whether a guess can come no nearer, or is as near as half of a person's other samples and nearer than most strangers. */
  opens(distance: number): boolean;
}

const TRIED_PEOPLE = 48;
const TRIED_VALUES = 2 ** 22;
/** A measure shows something when it puts the right sample first this often, against one stranger. */
const TELLING = 0.65;
/** A graded matcher is followed in place of the positions when it does so this much more often. */
const BETTER = 0.05;

async function byPositions(key: KeyInHand, templates: Codes, rows: Matrix): Promise<Float64Array[]> {
  const others = await key.templatesOf(rows);
  return singleCodes(templates).map((template) => plainDistances(template, others));
}

const byMatcher: NonNullable<Nearness["distances"]> = async (key, templates, rows) =>
  (await key.verify?.(singleCodes(templates), Array(templates.count).fill(rows))) ?? [];

/** Pairs of successive samples of one person; of anyone, when nobody has two. */
export function samePersonRows({ labels }: Population, most: number): { first: number[]; second: number[] } {
  const all = range(0, labels.length);
  const paired = all.filter((row) => labels[row] === labels[row + 1]);
  const from = paired.length > 0 ? paired : all;
  const first = spreadOver(from.length, most).map((k) => from[k]);
  return { first, second: first.map((row) => row + +(paired.length > 0)) };
}

/** Tries both measures on the attacker's own population. */
export async function nearnessUnder(key: KeyInHand, population: Population): Promise<Nearness> {
  const { first, second } = samePersonRows(population, Math.min(TRIED_PEOPLE, Math.ceil(TRIED_VALUES / key.length)));
  const templates = await key.templatesOf(selectRows(population.samples, first));
  const probes = selectRows(population.samples, second);
  const tryOut = async (
    distances: NonNullable<Nearness["distances"]>,
  ): Promise<Nearness & { hits: number; isGraded: boolean }> => {
    const table = await distances(key, templates, probes);
    const wins = table.flatMap((row, i) =>
      [...row].flatMap((other, k) => (k === i ? [] : Math.sign(other - row[i]) / 2 + 0.5)),
    );
    const genuine = Float64Array.from(table, (row, i) => row[i]).sort()[table.length >> 1];
    const stranger = Float64Array.from(table, (row, i) => row[(i + 1) % row.length]).sort()[table.length >> 1];
    const opens = (distance: number): boolean => distance === 0 || (distance <= genuine && distance < stranger);
    const isGraded = new Set(table.flatMap((row) => [...row])).size > 2;
    return { byPositions: distances === byPositions, distances, opens, hits: meanOf(wins) || 0, isGraded };
  };
  const positions = await tryOut(byPositions);
  if (!key.verify) return positions.hits >= TELLING ? positions : { byPositions: false, opens: () => false };
  const matcher = await tryOut(byMatcher);
  const isBetter = matcher.isGraded && matcher.hits > positions.hits + BETTER;
  return positions.hits < TELLING || isBetter ? matcher : positions;
}
