/** Intervals for scores whose subjects are known, from leaving out each subject as a study does. */

import { equalErrorRate, errorAreaOf, frrAtFar } from "../maths/statistics/accuracy.ts";
import { firstIndex } from "../maths/statistics/distribution.ts";
import { firstPastFar } from "../maths/statistics/error-rates.ts";
import { type Scores, scoresOf } from "../maths/statistics/scores.ts";
import { type Interval, intervalOf, type Statistic } from "../maths/statistics/statistic.ts";
import { GROUPS, type Tally } from "../maths/statistics/tally.ts";
import type { ScoreAnalysis } from "./analysis.ts";
import type { LabelledScores, ScoreValues } from "./comparisons.ts";
import { distancesOf, landmarksOf } from "./distances.ts";
import type { SubjectPairs } from "./subjects.ts";
import { countDifferent } from "./typed-lists.ts";

export interface ScoreIntervals {
  /** How many subjects the scores name; null if they name none. */
  readonly subjects: number | null;
  /** At 95%. Null without subjects, or with too few. `frrAtFar` is keyed by the targets of `atFar`. */
  readonly intervals: { eer: Interval; errorArea: Interval; frrAtFar: Record<string, Interval> } | null;
}

const STEPS = 150;

/** The first of the ascending `tops` at or above each distance, or -1 for NaN. */
function cellsOf(scores: ScoreValues, sign: number, tops: Float64Array): Int16Array {
  const cells = new Int16Array(scores.length);
  for (let i = 0; i < scores.length; i++) {
    const distance = sign * scores[i];
    cells[i] = Number.isNaN(distance) ? -1 : firstIndex(tops.length, (k) => tops[k] >= distance);
  }
  return cells;
}

function tallyBySubject(cells: Int16Array, subjects: Int32Array, steps: number): Tally {
  const counts = new Int32Array(GROUPS * steps);
  for (let i = 0; i < cells.length; i++) if (cells[i] >= 0) counts[(subjects[i] % GROUPS) * steps + cells[i]]++;
  const triples: number[] = [];
  counts.forEach((count, k) => {
    if (count > 0) triples.push(Math.floor(k / steps), k % steps, count);
  });
  return { steps, triples: Int32Array.from(triples) };
}

/** `analysis` is that of the same scores. */
export function scoreIntervals(
  { genuine, impostor, subjects }: LabelledScores,
  analysis: ScoreAnalysis,
): ScoreIntervals {
  if (!subjects) return { subjects: null, intervals: null };
  const distances = distancesOf(genuine, impostor, analysis.direction);
  const { scoreAt } = distances;
  // Error rates depend only on the order of scores, so each is counted by its place among some landmarks. The
  // thresholds are among those, which keeps the rates exact.
  const thresholds = [analysis, ...analysis.atFar].flatMap(({ threshold }) =>
    threshold === null ? [] : scoreAt(threshold),
  );
  const pastTargets = analysis.atFar.map(({ target }) => firstPastFar(distances.impostors, target));
  const tops = Float64Array.from(new Set([...landmarksOf(distances, STEPS), ...thresholds, ...pastTargets])).sort();
  const counted = (scores: ScoreValues, sides: SubjectPairs | [Int32Array]): Scores => {
    const cells = cellsOf(scores, scoreAt(1), tops);
    const [first, second] = sides.map((side) => tallyBySubject(cells, side, tops.length));
    return scoresOf(countDifferent(...sides), first, second);
  };
  const users = counted(genuine, [subjects.genuine[0]]);
  const impostors = counted(impostor, subjects.impostor);
  const count = countDifferent(subjects.genuine[0], ...subjects.impostor);
  const around = (value: number, statistic: Statistic): Interval | undefined => intervalOf({ ...statistic, value });
  const eer = around(analysis.eer, equalErrorRate(users, impostors));
  const errorArea = around(analysis.errorArea, errorAreaOf(users, impostors));
  if (!eer || !errorArea) return { subjects: count, intervals: null };
  const atFar = analysis.atFar.map(({ target, frr }) => [target, around(frr, frrAtFar(users, impostors, target))]);
  return { subjects: count, intervals: { eer, errorArea, frrAtFar: Object.fromEntries(atFar) } };
}
