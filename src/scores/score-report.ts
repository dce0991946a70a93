/** All that `btpeval scores` says of some scores. */
import { analyseScores, type ScoreAnalysis } from "./analysis.ts";
import type { LabelledScores } from "./comparisons.ts";
import type { Direction } from "./distances.ts";
import { type ScoreIntervals, scoreIntervals } from "./intervals.ts";

/** Its `atThreshold` is at the threshold that was given, or else at the EER threshold of all the scores. */
export interface ConditionReport extends ScoreAnalysis, ScoreIntervals {
  readonly value: string;
  /** The kind of which the condition has no scores, so that those of all conditions were used. */
  readonly pooled: "genuine" | "impostor" | null;
}

export interface ScoreReport extends ScoreAnalysis, ScoreIntervals {
  readonly reading?: string;
  readonly by?: ConditionReport[];
}

const lacks = (scores: LabelledScores, kind: "genuine" | "impostor"): boolean => scores[kind].every(Number.isNaN);

export function scoreReport(scores: LabelledScores, direction: Direction, threshold?: number): ScoreReport {
  function reportAt(some: LabelledScores, at?: number): ScoreAnalysis & ScoreIntervals {
    const analysis = analyseScores(some.genuine, some.impostor, direction, { threshold: at });
    return { ...analysis, ...scoreIntervals(some, analysis) };
  }
  const all = reportAt(scores, threshold);
  function conditionReport([value, own]: [string, LabelledScores]): ConditionReport {
    // As in a list of attacks, where no genuine attempt belongs to any one of them.
    const pooled = (["genuine", "impostor"] as const).find((kind) => lacks(own, kind)) ?? null;
    const filled = pooled ? { ...own, [pooled]: scores[pooled], subjects: undefined } : own;
    return { value, pooled, ...reportAt(filled, threshold ?? all.threshold) };
  }
  const hasScores = ([, own]: [string, LabelledScores]): boolean => !(lacks(own, "genuine") && lacks(own, "impostor"));
  const by = scores.conditions && [...scores.conditions].filter(hasScores).map(conditionReport);
  return { ...all, warnings: [...(scores.warnings ?? []), ...all.warnings], reading: scores.reading, by };
}
