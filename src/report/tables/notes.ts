/** What a reader must know before quoting a table. */
import { counted, listed, percent, thresholdText } from "../../core/wording.ts";
import type { Estimate, MetricDefinition, Result } from "../../study/results/results.ts";
import { choiceLabel } from "../labels.ts";
import { distinct, groupBy, repeatsOf } from "../lookup.ts";
import type { TableRow } from "./table.ts";

const TERMS: [term: RegExp, note: string][] = [
  [/worst in gap|laxest/i, "Laxest, or worst in gap: at the laxest threshold that has the same FRR and FAR."],
  [
    /at the stolen-key EER/i,
    "At the stolen-key EER: at the threshold where as many genuine attempts fail as impostors with the victim's key pass.",
  ],
  [
    /^control/,
    "Control: the same attack from a stranger's code and key, or as many blind guesses in place of a climb. Only the lead over it is a leak.",
  ],
  [/^noise floor/, "Noise floor: what the estimator gives when there is nothing to find."],
];

/** Explains the terms that label the rows and columns. */
export function termNotes(rows: TableRow[], columns: string[] = []): string[] {
  const labels = [...rows.map(({ label }) => label), ...columns];
  return TERMS.filter(([term]) => labels.some((label) => term.test(label))).map(([, note]) => note);
}

export function describeTrials({ attempts, subjects }: Estimate): string {
  const onSubjects = subjects === undefined ? "" : ` on ${counted(subjects, "subject")}`;
  return `${counted(attempts ?? 0, "attempt")}${onSubjects}`;
}

/** What a rate of 0 rests on. Nothing for any other estimate. */
export function zeroEvidence(estimate: Estimate | undefined): string | undefined {
  if (estimate?.value !== 0 || estimate.successes !== 0) return undefined;
  const bound = estimate.interval
    ? `upper bound ${percent(estimate.interval[1])}`
    : "too few subjects for an upper bound";
  return `none of ${describeTrials(estimate)} (${bound})`;
}

/** One note for all the zeros that rest on the same evidence. */
export function zeroNotes(shown: Result[], definitions: MetricDefinition[]): string[] {
  const zeros = definitions.flatMap(({ id, title, paper }) => {
    const name = paper ? id : `“${title}”`;
    return shown.flatMap(({ dataset, metrics }) => [
      { dataset, name, evidence: zeroEvidence(metrics[id]) },
      { dataset, name: `the control of ${name}`, evidence: zeroEvidence(metrics[id]?.control) },
    ]);
  });
  const datasetCount = distinct(shown.map(({ dataset }) => dataset)).length;
  return groupBy(zeros, ({ evidence }) => evidence).flatMap((group) => {
    const [{ evidence }] = group;
    const datasets = distinct(group.map(({ dataset }) => dataset));
    const where = datasets.length < datasetCount ? ` on ${datasets.join(", ")}` : "";
    return evidence ? `0 for ${distinct(group.map(({ name }) => name)).join(", ")}${where}: ${evidence}.` : [];
  });
}

/** For a table that shows the thresholds of `shown`. */
export function meanThresholdNotes(shown: Result[]): string[] {
  const varying = shown.filter(({ threshold }) => threshold.repeats?.values.some((each) => each !== threshold.value));
  const lists = varying.map(
    (result) => `${choiceLabel(result)}: ${result.threshold.repeats?.values.map(thresholdText).join(", ")}`,
  );
  return lists.length > 0 ? [`No repeat used a mean threshold. Each had its own (${lists.join("; ")}).`] : [];
}

export const repeatNotes = ([first]: Result[]): string[] =>
  repeatsOf(first) > 1 ? [`Reported values are means over ${repeatsOf(first)} repeats with fresh keys.`] : [];

export function settingNotes(shown: Result[]): string[] {
  const noteOn = (some: Result[], note: string): string[] =>
    some.length > 0 ? [`${listed(distinct(some.map(({ scheme }) => scheme)))}: ${note}.`] : [];
  const fixedLength = shown.filter(({ template }) => template.fixedLength);
  const yesOrNo = shown.filter(({ threshold }) => threshold.yesOrNo);
  return [
    ...repeatNotes(shown),
    ...noteOn(fixedLength, "the scheme sets the code's length, and --bits does not"),
    ...noteOn(yesOrNo, "the matcher says only yes or no, so EER is the mean of FAR and FRR"),
  ];
}
