/** The error rates of error-rates.ts, with their sampling error. */
import { momentsOf, totalOf } from "./distribution.ts";
import {
  decidability,
  eachPlacement,
  equalErrorPoint,
  meanError,
  type OperatingPoint,
  pointAtFar,
} from "./error-rates.ts";
import { acceptance, meanOver, rejection, type Scores } from "./scores.ts";
import { combineDeviations, type Interval, type Statistic } from "./statistic.ts";

const UNLIMITED: Interval = [Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY];

/** How much FAR rises and FRR falls from one threshold to a laxer one. */
const tradeOff = (strict: OperatingPoint, lax: OperatingPoint): [far: number, frr: number] => [
  lax.far - strict.far,
  strict.frr - lax.frr,
];

/** When FAR or FRR changes, the threshold moves until they are equal again: the local slopes share the change out. */
export function equalErrorRate(genuine: Scores, impostor: Scores): Statistic {
  const point = equalErrorPoint(genuine, impostor);
  const value = meanError(point);
  const [far, frr] = tradeOff(equalErrorPoint(genuine, impostor, -value), equalErrorPoint(genuine, impostor, value));
  const share = far + frr > 0 ? frr / (far + frr) : 0.5;
  const rejected = rejection(genuine, point.threshold);
  const deviations = combineDeviations([share, acceptance(impostor, point.threshold)], [1 - share, rejected]);
  return { ...rejected, value, deviations };
}

/** When FAR changes, the threshold moves to restore it, and FRR follows by the local slope. */
export function frrAtFar(genuine: Scores, impostor: Scores, target: number): Statistic {
  const { threshold } = pointAtFar(genuine, impostor, target);
  const rejected = rejection(genuine, threshold);
  const [far, frr] = tradeOff(pointAtFar(genuine, impostor, target / 2), pointAtFar(genuine, impostor, 2 * target));
  if (!(far > 0)) return rejected;
  return { ...rejected, deviations: combineDeviations([1, rejected], [frr / far, acceptance(impostor, threshold)]) };
}

function meanPlacement(own: Scores, other: Scores): Statistic {
  const placements = new Float64Array(own.values.length);
  const total = totalOf(other);
  eachPlacement(own, other, (k, below) => {
    placements[k] = below / total;
  });
  return meanOver(own, placements, "rate");
}

export function errorAreaOf(genuine: Scores, impostor: Scores): Statistic {
  const area = meanPlacement(genuine, impostor);
  return { ...area, deviations: combineDeviations([1, area], [-1, meanPlacement(impostor, genuine)]) };
}

export function decidabilityOf(genuine: Scores, impostor: Scores): Statistic | undefined {
  const value = decidability(genuine, impostor);
  if (value === undefined) return undefined;
  const variance = (momentsOf(genuine).variance + momentsOf(impostor).variance) / 2;
  // The derivative of d' with respect to the weight of one distance.
  const influence = (scores: Scores, sign: number): Statistic => {
    const { mean } = momentsOf(scores);
    const worth = scores.values.map(
      (x) => (sign * x) / Math.sqrt(variance) - (value * (x - mean) ** 2) / (4 * variance),
    );
    return meanOver(scores, worth, UNLIMITED);
  };
  const users = influence(genuine, -1);
  return { ...users, value, deviations: combineDeviations([1, users], [1, influence(impostor, 1)]) };
}
