/** Distances that remember whose they are, so that each subject can be left out in turn. */
import { countAt, countAtMost, type Distribution, firstIndex, totalOf } from "./distribution.ts";
import type { Statistic } from "./statistic.ts";
import { distanceOf, GROUPS, type Tally } from "./tally.ts";

export interface Scores extends Distribution {
  readonly steps: number;
  readonly subjects: number;
  /** Calls `visit` for the attempts that each group had a part in, on either side, with their index in `values`. */
  eachShare(visit: (group: number, index: number, count: number) => void): void;
}

/** `bySource` counts the same attempts by the subject whose sample was presented, when that is someone else. */
export function scoresOf(subjects: number, byVictim: Tally, bySource?: Tally): Scores {
  const { steps, triples } = byVictim;
  let [lowest, highest] = [2 ** 31, 0];
  for (let i = 1; i < triples.length; i += 3) {
    lowest = Math.min(lowest, triples[i]);
    highest = Math.max(highest, triples[i]);
  }
  const counts = new Float64Array(highest - lowest + 1);
  for (let i = 1; i < triples.length; i += 3) counts[triples[i] - lowest] += triples[i + 1];
  const indices = new Int32Array(counts.length);
  const [values, before]: number[][] = [[], [0]];
  for (let k = 0; k < counts.length; k++) {
    if (counts[k] === 0) continue;
    indices[k] = values.length;
    before.push(before[values.length] + counts[k]);
    values.push(distanceOf(steps, lowest + k));
  }
  const sides = bySource ? [triples, bySource.triples] : [triples];
  return {
    steps,
    subjects,
    values: Float64Array.from(values),
    before: Float64Array.from(before),
    eachShare(visit): void {
      for (const side of sides) {
        for (let i = 0; i < side.length; i += 3) visit(side[i], indices[side[i + 1] - lowest], side[i + 2]);
      }
    },
  };
}

/** The mean over attempts of `worth[k]`, for an attempt at distance `values[k]`. */
export function meanOver(scores: Scores, worth: Float64Array, form: Statistic["form"]): Statistic {
  const total = totalOf(scores);
  let sum = 0;
  for (let k = 0; k < worth.length; k++) sum += worth[k] * countAt(scores, k);
  const value = sum / total;
  const excess = new Float64Array(GROUPS);
  const sizes = new Float64Array(GROUPS);
  scores.eachShare((group, index, count) => {
    excess[group] += count * (worth[index] - value);
    sizes[group] += count;
  });
  const deviations = excess.map((amount, group) => (sizes[group] < total ? amount / (total - sizes[group]) : 0));
  return { value, deviations, groups: sizes.filter((size) => size > 0).length, subjects: scores.subjects, form };
}

function sideOf(scores: Scores, threshold: number, accepted: boolean): Statistic {
  const { values } = scores;
  const cut = firstIndex(values.length, (k) => values[k] > threshold);
  const worth = new Float64Array(values.length);
  return meanOver(scores, accepted ? worth.fill(1, 0, cut) : worth.fill(1, cut), "rate");
}

export const acceptance = (scores: Scores, threshold: number): Statistic => sideOf(scores, threshold, true);

export const rejection = (scores: Scores, threshold: number): Statistic => sideOf(scores, threshold, false);

export const countsAt = (scores: Scores, threshold: number): { successes: number; attempts: number } => ({
  successes: countAtMost(scores, threshold),
  attempts: totalOf(scores),
});
