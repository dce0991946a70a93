/** A study's figures as cells and rows. */
import { counted, formatCount, percent, thresholdText } from "../../core/wording.ts";
import type { Estimate, MetricDefinition, Result, Results } from "../../study/results/results.ts";
import { type Spelling, spellingOf } from "../../study/results/spelling.ts";
import { differsInGap, type ReadingName, readingOf } from "../estimates.ts";
import { sentence } from "../text.ts";
import { BLANK, numberCell, type TableCell, type TableRow } from "./table.ts";

export const barCell = (rate: number | undefined): TableCell => ({ ...numberCell(rate, percent), share: rate });

/** One of a result's operating thresholds. A mean of repeats was used by none of them, and is marked. */
export function thresholdCell({ threshold: { yesOrNo, repeats } }: Result, value: number | undefined): TableCell {
  if (value === undefined) return BLANK;
  if (yesOrNo) return { text: "its own" };
  const isMean = repeats?.values.some((each) => each !== value);
  return { text: (isMean ? "mean " : "") + thresholdText(value) };
}

export function valueCell(estimate: Estimate | undefined, spell: Spelling): TableCell {
  if (!estimate) return BLANK;
  const { value, interval, reason, attacker, subjects } = estimate;
  const victims = subjects === undefined ? "" : `, on ${counted(subjects, "victim")}`;
  const why = value === null ? `Does not apply: ${reason ?? "no reason was recorded"}` : reason;
  const notes = [why, attacker && `Strongest attacker: ${attacker}${victims}`];
  const footnotes = notes.flatMap((note) => (note ? sentence(note) : []));
  return { ...(value === null ? { text: "n/a" } : numberCell(value, spell, interval)), footnotes };
}

export const metricCell = (results: Results, { metrics }: Result, definition: MetricDefinition): TableCell =>
  valueCell(metrics[definition.id], spellingOf(definition, results.results));

export const sizeCell = ({ template }: Result): TableCell => numberCell(Math.round(template.sizeInBits), formatCount);

export function readingCell(estimate: Estimate | undefined, name: ReadingName, spell: Spelling = percent): TableCell {
  const { value, interval } = readingOf(estimate, name);
  return numberCell(value, spell, interval);
}

export const gapCell = (estimate: Estimate | undefined, spell: Spelling = percent): TableCell =>
  differsInGap(estimate) ? readingCell(estimate, "worstInGap", spell) : BLANK;

export const heading = (label: string): TableRow => ({ kind: "heading", label, cells: [] });

/** No row at all when it has nothing to say. */
export const rowIfAny = (kind: TableRow["kind"], label: string, cells: TableCell[]): TableRow[] =>
  cells.some(({ text }) => text !== "") ? [{ kind, label, cells }] : [];
