/** Everything known about each metric of one result, and each rate at any other threshold. */
import { counted, formatCount, percent, thresholdText } from "../../core/wording.ts";
import type { Metric, MetricDefinition } from "../../study/results/results.ts";
import { type Spelling, spellingOf } from "../../study/results/spelling.ts";
import { acceptedAt, attackCurve, type Curve, curveOf, errorsAt, strangersCurve } from "../curves.ts";
import { decidingAnchor, estimateIn, PARTS, partLabel, READINGS, readingAnchor } from "../estimates.ts";
import { metricLabel, pathOf, resultLabel } from "../labels.ts";
import { inReadingOrder, repeatsOf } from "../lookup.ts";
import { capitalised, sentence } from "../text.ts";
import { assumptionOf, verdictLabel, verdictsOf } from "../verdict-words.ts";
import type { View } from "../view.ts";
import { barCell, gapCell, readingCell, thresholdCell, valueCell } from "./cells.ts";
import { describeTrials, meanThresholdNotes, settingNotes, termNotes, zeroEvidence } from "./notes.ts";
import { BLANK, numberCell, proseCell, type Table, type TableRow, withoutBlankColumns } from "./table.ts";

function evidenceOf(estimate: Metric, spell: Spelling): string {
  const { value, reason, successes, attempts, subjects, exact, floor, attacker, attackers = [], repeats } = estimate;
  if (value === null) return `Does not apply: ${sentence(reason ?? "no reason was recorded")}`;
  const trials =
    successes === undefined || attempts === undefined
      ? subjects !== undefined && `on ${counted(subjects, "subject")}`
      : `${formatCount(successes)} of ${describeTrials(estimate)}`;
  const scores = attackers.map((each) => `${each.name} (${spell(each.value)})`);
  const parts = [
    zeroEvidence(estimate) ?? trials,
    exact !== undefined && `binomial tail ${spell(exact)}`,
    floor !== undefined && `noise floor ${spell(floor)}`,
    attacker && `strongest attacker: ${attacker}`,
    repeats && `SD ${spell(repeats.sd)} over ${counted(repeats.values.length, "repeat")}`,
    reason,
    scores.length > 1 && `all attackers: ${scores.join("; ")}`,
  ];
  return parts.filter(Boolean).join("; ");
}

function metricRows({ results, result, threshold }: View, definition: MetricDefinition): TableRow[] {
  const spell = spellingOf(definition, results.results);
  const { yesOrNo } = result.threshold;
  const needs = definition.needs ? ` Needs: ${sentence(definition.needs)}` : "";
  const explanation = sentence(definition.description) + needs;
  const verdicts = verdictsOf(result).filter(({ metric }) => metric === definition.id);
  return PARTS.flatMap((part): TableRow[] => {
    const estimate = estimateIn(result.metrics[definition.id], part);
    if (!estimate) return [];
    const curve = yesOrNo ? undefined : attackCurve(result, estimate);
    const figures = [
      { ...valueCell(estimate, spell), footnotes: [] },
      gapCell(estimate, spell),
      readingCell(estimate, "atStolenKeyEer", spell),
    ].map((cell, column) => ({ ...cell, anchor: readingAnchor(definition.id, part, READINGS[column]) }));
    const decided = verdicts
      .filter((verdict) => figures.some(({ anchor }) => anchor === decidingAnchor(result, verdict)))
      .map((verdict) => `${verdictLabel(verdict, yesOrNo)}: ${verdict.level}. `);
    const evidence = proseCell(decided.join("") + capitalised(evidenceOf(estimate, spell)));
    const cells = [barCell(curve && acceptedAt(curve, threshold)), ...figures, evidence];
    if (part === "itself") return [{ kind: "main", label: metricLabel(definition), explanation, cells }];
    return [{ kind: "detail", label: partLabel(results, part), cells }];
  });
}

function thresholdRows({ results, result, threshold: slider }: View): TableRow[] {
  const { threshold } = result;
  // The curves are one repeat's, and cannot give a mean.
  const strict = threshold.repeats ? undefined : threshold.stolenKeyEer;
  const errorRow = (rate: "frr" | "far", curve: Curve | undefined, explanation: string): TableRow => {
    const cells = [
      threshold.yesOrNo ? BLANK : barCell(errorsAt(results, result, slider)[rate]),
      numberCell(threshold[rate], percent),
      BLANK,
      strict === undefined ? BLANK : numberCell(errorsAt(results, result, strict)[rate], percent),
      proseCell(counted(curve?.attempts ?? 0, "attempt") + (threshold.repeats ? " in each repeat" : "")),
    ];
    return { kind: "main", label: rate.toUpperCase(), explanation, cells };
  };
  const errors = [
    errorRow("frr", curveOf(result.curves, "genuine"), "The share of genuine attempts that are rejected."),
    errorRow("far", strangersCurve(results, result), "The share of strangers who are accepted."),
  ];
  if (threshold.yesOrNo) return errors;
  const laxest = threshold.worstInGap === threshold.value ? undefined : threshold.worstInGap;
  const thresholds = [threshold.value, laxest, threshold.stolenKeyEer].map((each) => thresholdCell(result, each));
  const cells = [numberCell(slider, thresholdText), ...thresholds, proseCell(`rule: ${threshold.rule}`)];
  const explanation = "An attempt is accepted at this distance or less.";
  return [{ kind: "main", label: "Threshold", explanation, cells }, ...errors];
}

export function detailTable(view: View): Table {
  const { results, result } = view;
  const sliderTitle = repeatsOf(result) > 1 ? "First repeat at the slider" : "At the slider";
  const table = withoutBlankColumns({
    name: ["details", ...pathOf(result)],
    title: `Every metric of ${resultLabel(results, result)}, ${assumptionOf(results)}`,
    columns: ["Metric", sliderTitle, "Reported", "Worst in gap", "At the stolen-key EER", "Verdicts and evidence"],
    rows: [...thresholdRows(view), ...inReadingOrder(results).flatMap((definition) => metricRows(view, definition))],
    notes: [...meanThresholdNotes([result]), ...settingNotes([result])],
  });
  return { ...table, notes: [...termNotes(table.rows, table.columns), ...table.notes] };
}
