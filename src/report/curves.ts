/** Reads rates at any threshold from the cumulative counts that results carry. */
import { STOLEN_KEY_CURVE } from "../study/engine/tally-key.ts";
import type { Curves, Estimate, Result, Results } from "../study/results/results.ts";
import { datasetRecordOf } from "./lookup.ts";
import { keysOf } from "./verdict-words.ts";

export interface Curve {
  thresholds: number[];
  attempts: number;
  counts: number[];
}

export const CASES = ["unprotected", "normal", "stolenKey"] as const;
export type CaseId = (typeof CASES)[number];
export const CASE_TITLES = { unprotected: "Unprotected", normal: "Own keys", stolenKey: "Stolen key" };

/** A way of matching: its genuine attempts and the impostors that they are told from. */
export interface CurveCase {
  id: CaseId;
  genuine: Curve;
  impostor: Curve;
}

export function curveOf({ thresholds, accepted }: Curves, name: string | undefined): Curve | undefined {
  if (name === undefined || !Object.hasOwn(accepted, name) || accepted[name].attempts === 0) return undefined;
  return { thresholds, ...accepted[name] };
}

export const attackCurve = (result: Result, estimate: Estimate | undefined): Curve | undefined =>
  estimate?.value === null ? undefined : curveOf(result.curves, estimate?.curve);

export const stolenKeyCurve = (result: Result): Curve | undefined => curveOf(result.curves, STOLEN_KEY_CURVE);

/** The last position at or below `threshold`; -1 when there is none. */
export const indexAt = (thresholds: number[], threshold: number): number =>
  thresholds.findLastIndex((each) => each <= threshold);

export const acceptedCountAt = (curve: Curve, threshold: number): number =>
  curve.counts[indexAt(curve.thresholds, threshold)] ?? 0;

export const acceptedAt = (curve: Curve, threshold: number): number =>
  acceptedCountAt(curve, threshold) / curve.attempts;

export const rejectedAt = (curve: Curve, threshold: number): number =>
  (curve.attempts - acceptedCountAt(curve, threshold)) / curve.attempts;

/** Without tokens, a stranger's attempt is made with the account's key. */
export const strangersCurve = (results: Results, result: Result): Curve | undefined =>
  keysOf(results) === "token" ? curveOf(result.curves, "impostor") : stolenKeyCurve(result);

export function errorsAt(results: Results, result: Result, threshold: number): { frr?: number; far?: number } {
  const genuine = curveOf(result.curves, "genuine");
  const strangers = strangersCurve(results, result);
  return { frr: genuine && rejectedAt(genuine, threshold), far: strangers && acceptedAt(strangers, threshold) };
}

/** The thresholds between which any of the curves rises. */
export function curveSpanOf(curves: Curve[]): [low: number, high: number] {
  const lows = curves.map(({ thresholds, counts }) => thresholds[counts.findIndex((count) => count > 0)] ?? Infinity);
  const highs = curves.map(({ thresholds, counts }) => thresholds[counts.indexOf(counts[counts.length - 1])]);
  const high = Math.max(...highs);
  return [Math.min(high, ...lows), high];
}

/** The operating thresholds that go with the curves. With repeats those are the first repeat's, and not the means. */
export function curveThresholds({ threshold }: Result): { value: number; stolenKeyEer?: number } {
  return threshold.ofCurves ?? (threshold.repeats ? { value: threshold.repeats.values[0] } : threshold);
}

/** A data set keeps the curves of its first result's unprotected system, which --vary may have changed for this one. */
function unprotectedCurves(results: Results, result: Result): Curves {
  const [first] = results.results.filter(({ dataset }) => dataset === result.dataset);
  const isSame = first.accuracy.unprotected.errorArea.value === result.accuracy.unprotected.errorArea.value;
  return (isSame && datasetRecordOf(results, result).unprotected) || { thresholds: [], accepted: {} };
}

export function casesOf(results: Results, result: Result): CurveCase[] {
  return CASES.flatMap((id) => {
    const curves = id === "unprotected" ? unprotectedCurves(results, result) : result.curves;
    const genuine = curveOf(curves, "genuine");
    const impostor = curveOf(curves, id === "stolenKey" ? STOLEN_KEY_CURVE : "impostor");
    return genuine && impostor ? { id, genuine, impostor } : [];
  });
}
