/** Error rates from genuine and impostor scores alone. */

import { InputError } from "../core/errors.ts";
import { percent } from "../core/wording.ts";
import type { Warning } from "../data/datasets/dataset.ts";
import { countAtMost, type Distribution, firstIndex, largestBelow, totalOf } from "../maths/statistics/distribution.ts";
import {
  beyondTrials,
  decidability,
  equalErrorPoint,
  errorArea,
  FAR_TARGETS,
  gapBetween,
  meanError,
  type OperatingPoint,
  pointAt,
  pointAtFar,
} from "../maths/statistics/error-rates.ts";
import { type Direction, distancesOf, type ScoreDistances } from "./distances.ts";
import { type Linkability, linkabilityOfScores } from "./linkability.ts";

export type { Direction };

export interface ErrorCounts {
  readonly falseAccepts: number;
  readonly falseRejects: number;
}

/** The most lenient threshold whose FAR is at most `target`. */
export interface FarPoint extends ErrorCounts {
  readonly target: number;
  /** Null when only rejecting everything meets the target. */
  readonly threshold: number | null;
  readonly far: number;
  readonly frr: number;
}

export interface GivenPoint extends ErrorCounts, OperatingPoint {
  /** The half total error rate: the mean of FAR and FRR. */
  readonly hter: number;
}

export interface ScoreAnalysis extends Linkability, ErrorCounts {
  readonly direction: Direction;
  /** How many scores there are, without the comparisons that failed. */
  readonly genuine: number;
  readonly impostor: number;
  readonly failed: ScoreDistances["failed"];
  readonly eer: number;
  /** The EER by the rule of FVC2000, which PyEER follows. Null where FAR exceeds FRR at every score. */
  readonly fvcEer: number | null;
  /** The rates at a threshold that was chosen elsewhere, if one is given. */
  readonly atThreshold?: GivenPoint;
  /** The EER threshold, as a score, and the two rates there. */
  readonly threshold: number;
  readonly far: number;
  readonly frr: number;
  /** When the classes separate: the worst genuine score and the best impostor score. */
  readonly gap: [number, number] | null;
  readonly errorArea: number;
  readonly dPrime: number | null;
  /** At each power of ten that the impostor scores can show, from 0.1 down, and at 0. */
  readonly atFar: FarPoint[];
  /** Keyed by those targets, and always by "0.01" and "0.001". */
  readonly frrAtFar: Record<string, number>;
  /** Of `dSys` and `maximalLeakage`, which take the genuine scores as mated and the others as non-mated. */
  readonly floor: Linkability;
  readonly warnings: Warning[];
}

/** One false accept in n trials is the least FAR that they can show. */
const farTargets = (trials: number): number[] => [
  ...Array.from({ length: String(trials).length - 1 }, (_, k) => Number(`1e-${k + 1}`)),
  0,
];

/** Of the two observed scores between which the rates cross, FVC2000 takes the one with fewer errors, not the closer. */
function fvcEerOf({ users, impostors }: ScoreDistances, closest: OperatingPoint): number | null {
  const { threshold, far, frr } = closest;
  if (far === frr) return far;
  const next = ({ values }: Distribution): number =>
    values[firstIndex(values.length, (k) => values[k] > threshold)] ?? Infinity;
  const other = far > frr ? largestBelow(threshold, users, impostors) : Math.min(next(users), next(impostors));
  return Number.isFinite(other) ? Math.min(meanError(closest), meanError(pointAt(users, impostors, other))) : null;
}

/** A cosine of 1 or a distance of 0 that many genuine scores have, and few come near. */
function selfComparisonWarning({ users, impostors, scoreAt }: ScoreDistances): Warning[] {
  const perfect = Math.min(0, scoreAt(1));
  const count = countAtMost(users, perfect + 1e-5);
  const isBest = users.values[0] > perfect - 1e-5 && impostors.values[0] > perfect + 1e-5;
  const standsApart = count > 2 * (countAtMost(users, perfect + 0.02) - count);
  if (!isBest || !standsApart || count < 5 || count > totalOf(users) / 2) return [];
  const message = `${count} genuine scores are ${scoreAt(perfect)}, which a sample gets against itself. If they are such comparisons, remove them: they lower the FRR.`;
  return [{ code: "self-comparisons", message }];
}

function warningsAbout(distances: ScoreDistances, direction: Direction, area: number): Warning[] {
  const warnings = selfComparisonWarning(distances);
  if (area > 0.5) {
    const other = direction === "similarity" ? "dissimilarity" : "similarity";
    const message = `The direction looks reversed: impostors score better than genuine users in ${percent(area)} of pairs. Try --${other}, or swap the two kinds.`;
    warnings.push({ code: "reversed-direction", message });
  }
  for (const cause of FAR_TARGETS.flatMap((target) => beyondTrials(distances.impostors, target) ?? [])) {
    const message = `${cause}; the FRR given for it is the FRR at FAR 0. Add impostor scores.`;
    warnings.push({ code: "too-few-trials", message });
  }
  return warnings;
}

/** A NaN among the scores is a comparison that failed: it is left out, and counted. */
export function analyseScores(
  genuine: ArrayLike<number>,
  impostor: ArrayLike<number>,
  direction: Direction,
  { threshold: given }: { readonly threshold?: number } = {},
): ScoreAnalysis {
  if (given !== undefined && !Number.isFinite(given))
    throw new InputError("The threshold must be a number, such as 0.35.");
  const distances = distancesOf(genuine, impostor, direction);
  const { users, impostors, failed, scoreAt } = distances;
  const errorsAt = (threshold: number): ErrorCounts => ({
    falseAccepts: countAtMost(impostors, threshold),
    falseRejects: totalOf(users) - countAtMost(users, threshold),
  });
  const farPoint = (target: number): FarPoint => {
    const { threshold, far, frr } = pointAtFar(users, impostors, target);
    return {
      target,
      threshold: Number.isFinite(threshold) ? scoreAt(threshold) : null,
      far,
      frr,
      ...errorsAt(threshold),
    };
  };
  const givenPoint = (threshold: number): GivenPoint => {
    const rates = pointAt(users, impostors, scoreAt(threshold));
    return { ...rates, threshold, hter: meanError(rates), ...errorsAt(rates.threshold) };
  };
  const point = equalErrorPoint(users, impostors);
  const gap = gapBetween(users, impostors);
  const area = errorArea(users, impostors);
  const targets = farTargets(totalOf(impostors));
  return {
    direction,
    genuine: totalOf(users),
    impostor: totalOf(impostors),
    failed,
    eer: meanError(point),
    fvcEer: fvcEerOf(distances, point),
    ...(given !== undefined && { atThreshold: givenPoint(given) }),
    ...point,
    threshold: scoreAt(point.threshold),
    ...errorsAt(point.threshold),
    gap: gap ? [scoreAt(gap[0]), scoreAt(gap[1])] : null,
    errorArea: area,
    dPrime: decidability(users, impostors) ?? null,
    atFar: targets.map(farPoint),
    frrAtFar: Object.fromEntries([...targets, ...FAR_TARGETS].map((target) => [target, farPoint(target).frr])),
    ...linkabilityOfScores(users, impostors),
    warnings: warningsAbout(distances, direction, area),
  };
}
