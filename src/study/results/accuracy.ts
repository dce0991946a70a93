/** The accuracy of one system: unprotected, with each subject's own key, or with a stolen key. */
import { meanOf, range } from "../../core/lists.ts";
import { decidabilityOf, equalErrorRate, errorAreaOf, frrAtFar } from "../../maths/statistics/accuracy.ts";
import { acceptedShare, totalOf } from "../../maths/statistics/distribution.ts";
import { beyondTrials, equalErrorPoint } from "../../maths/statistics/error-rates.ts";
import { acceptance, countsAt, type Scores } from "../../maths/statistics/scores.ts";
import type { ErrorRates } from "../engine/evidence.ts";
import { estimateOf, type Measurement, pooled } from "../engine/measurement.ts";
import { NO_MATCHER } from "../setup/matcher.ts";
import type { Accuracy, Estimate } from "./results.ts";

const STUDY_FAR_TARGETS: readonly number[] = [0.01, 0.001, 0.0001, 0];

export interface MeasuredAccuracy extends ErrorRates {
  readonly dPrime: Measurement;
  /** In the order of STUDY_FAR_TARGETS. */
  readonly frrAtFar: readonly Measurement[];
  readonly rank1: Measurement;
  readonly cmc: readonly number[];
  readonly trials: Accuracy["trials"];
}

/** `allPairs` is how many impostor comparisons there would be, were none left out. */
export function measureAccuracy(genuine: Scores, impostor: Scores, ranks: Scores, allPairs: number): MeasuredAccuracy {
  const dPrime = decidabilityOf(genuine, impostor);
  return {
    eerThreshold: equalErrorPoint(genuine, impostor).threshold,
    eer: { value: equalErrorRate(genuine, impostor) },
    errorArea: { value: errorAreaOf(genuine, impostor) },
    dPrime: dPrime ? { value: dPrime } : { reason: "Neither genuine nor impostor distances vary" },
    frrAtFar: STUDY_FAR_TARGETS.map((target) => ({
      value: frrAtFar(genuine, impostor, target),
      reason: beyondTrials(impostor, target),
    })),
    rank1:
      ranks.subjects > 1
        ? { value: acceptance(ranks, 1), ...countsAt(ranks, 1) }
        : { reason: "Identification needs two subjects with probes" },
    cmc: range(1, ranks.subjects + 1).map((rank) => acceptedShare(ranks, rank)),
    trials: { genuine: totalOf(genuine), impostor: totalOf(impostor), sampled: totalOf(impostor) < allPairs },
  };
}

export function accuracyOf(repeats: readonly MeasuredAccuracy[]): Accuracy {
  const over = (pick: (measured: MeasuredAccuracy) => Measurement): Estimate => estimateOf(pooled(repeats.map(pick)));
  return {
    eer: over(({ eer }) => eer),
    errorArea: over(({ errorArea }) => errorArea),
    dPrime: over(({ dPrime }) => dPrime),
    frrAtFar: Object.fromEntries(
      STUDY_FAR_TARGETS.map((target, k) => [target, over((measured) => measured.frrAtFar[k])]),
    ),
    trials: repeats[0].trials,
    rank1: over(({ rank1 }) => rank1),
    cmc: repeats[0].cmc.map((_, k) => meanOf(repeats.map(({ cmc }) => cmc[k]))),
  };
}

const UNMEASURED: Estimate = { value: null, reason: NO_MATCHER };

export const NO_ACCURACY: Accuracy = {
  ...{ eer: UNMEASURED, errorArea: UNMEASURED, dPrime: UNMEASURED, rank1: UNMEASURED, cmc: [] },
  frrAtFar: Object.fromEntries(STUDY_FAR_TARGETS.map((target) => [target, UNMEASURED])),
};
