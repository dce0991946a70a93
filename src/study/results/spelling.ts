import { decimal, formatCount, percent } from "../../core/wording.ts";
import type { MetricDefinition, Result } from "./results.ts";

export type Spelling = (value: number) => string;

const meanCount: Spelling = (value) => formatCount(Number(value.toFixed(1)));

/** Per cent for rates, among them any score that counts successes. A score with no limit, but for the paper's, is a count. */
export function spellingOf({ id, kind, largest, paper }: MetricDefinition, results: readonly Result[]): Spelling {
  if (kind !== "score" || results.some(({ metrics }) => metrics[id]?.successes !== undefined)) return percent;
  return largest === null && !paper ? meanCount : decimal;
}
