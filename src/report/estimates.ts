/** The rows and columns of a metric, which every table, sheet and figure reads through. */
import { withinTries } from "../core/wording.ts";
import type { Estimate, Metric, Result, Results, Verdict } from "../study/results/results.ts";

/** A metric is up to three estimates. */
export const PARTS = ["itself", "opened", "control"] as const;
export type MetricPart = (typeof PARTS)[number];

/** A rate is read at up to three thresholds. */
export const READINGS = ["value", "worstInGap", "atStolenKeyEer"] as const;
export type ReadingName = (typeof READINGS)[number];

export const estimateIn = (metric: Metric | undefined, part: MetricPart): Estimate | undefined =>
  part === "itself" ? metric : metric?.[part];

export type ValueWithInterval = Partial<{ value: number; interval: [number, number] }>;

/** Empty where there is no such figure. */
export function readingOf(estimate: Estimate | undefined, name: ReadingName): ValueWithInterval {
  if (!estimate || estimate.value === null) return {};
  if (name === "value") return { value: estimate.value, interval: estimate.interval };
  return { value: estimate[name], interval: estimate[`${name}Interval`] };
}

export function differsInGap(estimate: Estimate | undefined): boolean {
  const { value } = readingOf(estimate, "worstInGap");
  return value !== undefined && value !== estimate?.value;
}

export const partLabel = (results: Results, part: MetricPart): string =>
  part === "opened" ? `accounts opened ${withinTries(results.options)}` : part;

/** Of its cell on the page. */
export const readingAnchor = (id: string, part: MetricPart, reading: ReadingName): string =>
  `metric-${id}-${part}-${reading}`;

/** The cell that holds the figure which decided a verdict. */
export function decidingAnchor(result: Result, { metric = "", property, value }: Verdict): string {
  // Access goes by the accounts opened, and by the control where blind guesses did better than the attack.
  const parts: MetricPart[] = property === "access" ? ["opened", "itself", "control"] : ["itself"];
  for (const part of parts) {
    const estimate = estimateIn(result.metrics[metric], part);
    if (differsInGap(estimate) && estimate?.worstInGap === value) return readingAnchor(metric, part, "worstInGap");
    if (estimate && estimate.value === value) return readingAnchor(metric, part, "value");
  }
  return readingAnchor(metric, "itself", "value");
}
