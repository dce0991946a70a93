/** Pure functions of genuine and impostor distances. */
import {
  acceptedShare,
  countAtMost,
  countBefore,
  type Distribution,
  firstIndex,
  largestBelow,
  momentsOf,
  rejectedShare,
  totalOf,
} from "./distribution.ts";

export interface OperatingPoint {
  readonly threshold: number;
  readonly far: number;
  readonly frr: number;
}

export function pointAt(genuine: Distribution, impostor: Distribution, threshold: number): OperatingPoint {
  return { threshold, far: acceptedShare(impostor, threshold), frr: rejectedShare(genuine, threshold) };
}

/** The smallest observed distance that minimises |FAR - FRR - offset|. So it never rejects everything. */
export function equalErrorPoint(genuine: Distribution, impostor: Distribution, offset = 0): OperatingPoint {
  const [users, impostors] = [totalOf(genuine), totalOf(impostor)];
  // In whole numbers, so that ties are exact. It grows with the threshold.
  const excess = (threshold: number): number =>
    countAtMost(impostor, threshold) * users - (users - countAtMost(genuine, threshold) + offset * users) * impostors;
  const crossing = ({ values }: Distribution): number =>
    values[firstIndex(values.length, (k) => excess(values[k]) >= 0)] ?? Number.POSITIVE_INFINITY;
  const above = Math.min(crossing(genuine), crossing(impostor));
  const below = largestBelow(above, genuine, impostor);
  const belowIsBest = !Number.isFinite(above) || (Number.isFinite(below) && -excess(below) <= excess(above));
  return pointAt(genuine, impostor, belowIsBest ? below : above);
}

export const meanError = ({ far, frr }: OperatingPoint): number => (far + frr) / 2;

/** The smallest impostor distance at which FAR exceeds the target, or Infinity. */
export function firstPastFar(impostor: Distribution, target: number): number {
  const { values } = impostor;
  const index = firstIndex(values.length, (k) => countBefore(impostor, k + 1) / totalOf(impostor) > target);
  return values[index] ?? Number.POSITIVE_INFINITY;
}

/** The largest observed distance whose FAR is at or below the target, which has the least FRR; else -Infinity. */
export function pointAtFar(genuine: Distribution, impostor: Distribution, target: number): OperatingPoint {
  return pointAt(genuine, impostor, largestBelow(firstPastFar(impostor, target), genuine, impostor));
}

/** The largest genuine and the smallest impostor distance, when the classes separate. */
export function gapBetween(genuine: Distribution, impostor: Distribution): [number, number] | undefined {
  const largest = genuine.values[genuine.values.length - 1];
  return largest < impostor.values[0] ? [largest, impostor.values[0]] : undefined;
}

/** Visits each of `own`'s values with the number of `other`'s distances below it, ties counting half. */
export function eachPlacement(own: Distribution, other: Distribution, visit: (k: number, below: number) => void): void {
  const [values, others] = [own.values, other.values];
  let below = 0;
  let upTo = 0;
  for (let k = 0; k < values.length; k++) {
    const value = values[k];
    if (k === 0 || value !== values[k - 1]) {
      below = upTo;
      while (below < others.length && others[below] < value) below++;
      upTo = below;
      while (upTo < others.length && others[upTo] === value) upTo++;
    }
    visit(k, (countBefore(other, below) + countBefore(other, upTo)) / 2);
  }
}

/** P(impostor distance < genuine distance) + P(tie) / 2: the area under the curve of FRR against FAR. */
export function errorArea(genuine: Distribution, impostor: Distribution): number {
  const { before } = genuine;
  const sum = new Float64Array(1);
  eachPlacement(genuine, impostor, (k, below) => {
    sum[0] += before ? below * (before[k + 1] - before[k]) : below;
  });
  return sum[0] / (totalOf(genuine) * totalOf(impostor));
}

/** Daugman's d', negative when impostors are the closer. Undefined when neither class varies. */
export function decidability(genuine: Distribution, impostor: Distribution): number | undefined {
  const [users, impostors] = [momentsOf(genuine), momentsOf(impostor)];
  const spread = Math.sqrt((users.variance + impostors.variance) / 2);
  return spread > 0 ? (impostors.mean - users.mean) / spread : undefined;
}

/** Why a FAR this low cannot be shown by so few trials, if that is so. */
export function beyondTrials(impostor: Distribution, target: number): string | undefined {
  const trials = totalOf(impostor);
  if (target === 0 || trials * target >= 1) return undefined;
  return `A FAR of ${Number((100 * target).toPrecision(6))}% is beyond what ${trials} impostor trials can show`;
}

export const FAR_TARGETS: readonly number[] = [0.01, 0.001, 0];
