/** Scores of either direction as ascending distances, which the metrics take. */

import { InputError } from "../core/errors.ts";
import { firstNotFinite } from "../core/finite.ts";
import { sortedCopy } from "../maths/kernels/sort.ts";
import type { Distribution } from "../maths/statistics/distribution.ts";

/** A similarity is accepted at or above the threshold, and a dissimilarity at or below it. */
export type Direction = "similarity" | "dissimilarity";

export interface ScoreDistances {
  readonly users: Distribution;
  readonly impostors: Distribution;
  /** The comparisons that were NaN, and are left out. */
  readonly failed: { readonly genuine: number; readonly impostor: number };
  /** Turns a distance into a score, and a score into a distance. */
  scoreAt(distance: number): number;
}

const MOST_SCORES = 250_000_000;

function withoutFailed(kind: string, scores: ArrayLike<number>): Float64Array {
  const kept = new Float64Array(scores.length);
  let count = 0;
  for (let i = 0; i < scores.length; i++) {
    if (Number.isFinite(scores[i])) kept[count++] = scores[i];
    else if (!Number.isNaN(scores[i]))
      throw new InputError(`The ${kind} score at position ${i + 1} is not a finite number. Correct or remove it.`);
  }
  if (count === 0) throw new InputError(`Every ${kind} comparison failed: its score is NaN. Give at least one score.`);
  return kept.subarray(0, count);
}

function distributionOf(kind: string, scores: ArrayLike<number>, sign: 1 | -1): Distribution {
  if (!(scores?.length > 0)) throw new InputError(`There are no ${kind} scores. Give at least one.`);
  if (scores.length > MOST_SCORES)
    throw new InputError(`There are over ${MOST_SCORES} ${kind} scores. Give a sample of them.`);
  const isReady = (scores instanceof Float64Array || scores instanceof Float32Array) && firstNotFinite(scores) < 0;
  return { values: sortedCopy(isReady ? scores : withoutFailed(kind, scores), sign) };
}

export function distancesOf(
  genuine: ArrayLike<number>,
  impostor: ArrayLike<number>,
  direction: Direction,
): ScoreDistances {
  if (direction !== "similarity" && direction !== "dissimilarity") {
    throw new InputError('The direction must be "similarity" or "dissimilarity".');
  }
  const sign = direction === "similarity" ? -1 : 1;
  const users = distributionOf("genuine", genuine, sign);
  const impostors = distributionOf("impostor", impostor, sign);
  return {
    users,
    impostors,
    failed: { genuine: genuine.length - users.values.length, impostor: impostor.length - impostors.values.length },
    // Adding 0 turns -0 into 0.
    scoreAt: (distance) => sign * distance + 0,
  };
}

/** Enough observed distances, ascending, to follow both error rates: evenly through each class, and densely in its tails. */
export function landmarksOf({ users, impostors }: ScoreDistances, steps: number): number[] {
  const marks = [users, impostors].flatMap(({ values }) => {
    const last = values.length - 1;
    const places = Array.from({ length: steps + 1 }, (_, k) => {
      const inTail = Math.round(values.length ** (k / steps)) - 1;
      return [Math.round((last * k) / steps), inTail, last - inTail];
    });
    return places.flat().map((place) => values[place]);
  });
  return [...new Set(marks)].sort((a, b) => a - b);
}
