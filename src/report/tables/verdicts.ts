/** The tables of verdicts: side by side, with their reasons, as a grid, at a glance, and against the requirements. */
import { counted, percent } from "../../core/wording.ts";
import type { Leak, Result, Results, Verdict } from "../../study/results/results.ts";
import { spellingOf } from "../../study/results/spelling.ts";
import { LEAKS } from "../../study/verdicts/leaks.ts";
import { decidingAnchor } from "../estimates.ts";
import { choiceLabel, datasetLabel, pathOf, resultLabel, resultTitleOf, ruleLabel } from "../labels.ts";
import { byDataset, definitionById, distinct, groupBy, sweeps } from "../lookup.ts";
import { capitalised } from "../text.ts";
import { assumptionOf, HARMS, leakWords, verdictLabel, verdictsOf } from "../verdict-words.ts";
import type { View } from "../view.ts";
import { heading, metricCell, rowIfAny, thresholdCell } from "./cells.ts";
import { meanThresholdNotes, repeatNotes } from "./notes.ts";
import { BLANK, levelCell, proseCell, type Table, type TableCell, type TableRow } from "./table.ts";

const HOLDS_NOTE = "“Holds” means that no attack tried here broke it; a better attack may exist.";

const READING_NOTE =
  "Attacks are at the laxest threshold with these errors. Access is the share of accounts opened. After “vs” comes " +
  "what chance gives.";

const anchorOf = ({ leaked, property }: Verdict): string => ["verdict", leaked ?? [], property].flat().join("-");

/** A row for each verdict, under a heading where one leak bears on several properties. */
function rowsOf(shown: Result[], rowOf: (verdict: Verdict) => Pick<TableRow, "cells" | "anchor">): TableRow[] {
  const yesOrNo = shown.every(({ threshold }) => threshold.yesOrNo);
  return groupBy(verdictsOf(shown[0]), ({ leaked, property }) => leaked ?? property).flatMap((group): TableRow[] => {
    const [first] = group;
    if (group.length === 1) return [{ kind: "main", label: verdictLabel(first, yesOrNo), ...rowOf(first) }];
    return [
      heading(`If ${leakWords(first.leaked ?? "nothing")}`),
      ...group.map((verdict): TableRow => ({ kind: "detail", label: verdict.property, ...rowOf(verdict) })),
    ];
  });
}

/** A score means little without what it is judged against. To fit `room`, "Inversion, cosine" becomes "cosine". */
function evidenceOf(results: Results, result: Result, { metric, value }: Verdict, room: number): string | undefined {
  const definition = definitionById(results, metric);
  if (!definition) return undefined;
  const { id, title, kind } = definition;
  const { control, floor } = result.metrics[id] ?? {};
  const figures = [value, kind === "score" ? (control?.value ?? floor) : undefined]
    .filter((each) => each !== undefined)
    .map((each) => spellingOf(definition, results.results)(each));
  const [first] = title.split(/,? /);
  const [, ending = first] = title.split(", ");
  const names = [title, ending === first ? first : `${first} ${ending}`, ending, ending.split(" ")[0]];
  const texts = names.map((name) => `${name} ${figures.join(" vs ")}`.trim());
  return texts.find(({ length }) => length <= room) ?? texts.at(-1);
}

/** It links to the figure that decided it or, where there is none, to its reason. */
export function verdictCell(results: Results, result: Result, verdict: Verdict, room = Infinity): TableCell {
  const anchor = definitionById(results, verdict.metric) ? decidingAnchor(result, verdict) : anchorOf(verdict);
  const evidence = evidenceOf(results, result, verdict, room);
  return { ...levelCell(verdict.level), evidence, link: { result, anchor } };
}

/** What an attack on the stored template took, beside the security that the scheme's authors state. */
function nominalNotes(results: Results, { scheme, template: { nominalBits }, metrics }: Result): string[] {
  if (nominalBits === undefined) return [];
  const measured = results.definitions.flatMap((definition) => {
    const { id, title, leaked, property, largest } = definition;
    const value = metrics[id]?.value;
    if (leaked !== "templates-and-keys" || property !== "irreversibility" || typeof value !== "number") return [];
    return { isCost: largest === null, title, text: spellingOf(definition, results.results)(value) };
  });
  const cost = measured.flatMap(({ isCost, text }) =>
    isCost ? ` With a template and its key, the best attack made ${text} guesses on average.` : [],
  );
  const gains = measured.flatMap(({ isCost, title, text }) => (isCost ? [] : ` ${title}: ${text}.`));
  const bits = Math.round(nominalBits);
  return [`${scheme} has a nominal security of ${bits} bits, or 2^${bits} guesses.${[...cost, ...gains].join("")}`];
}

/** A column for each of some results of one data set. `room` is for the evidence in a cell, in characters. */
export function threatTable(results: Results, shown: Result[], room = Infinity): Table {
  const [{ dataset }] = shown;
  const row = (label: string, cell: (result: Result) => TableCell): TableRow[] =>
    rowIfAny("main", label, shown.map(cell));
  const cellOf = (result: Result, anchor: string): TableCell => {
    const verdict = verdictsOf(result).find((each) => anchorOf(each) === anchor);
    return verdict ? verdictCell(results, result, verdict, room) : BLANK;
  };
  // Accuracy that was asked for beyond the paper's, such as that on a list of pairs.
  const ownAccuracy = results.definitions.filter((each) => each.property === "accuracy" && !each.paper && !each.series);
  return {
    name: ["threats", dataset],
    title: `Verdicts on ${datasetLabel(results, dataset)}, ${assumptionOf(results)}${ruleLabel(shown)}`,
    columns: ["Property", ...shown.map(choiceLabel)],
    rows: [
      ...row("Threshold", (result) => thresholdCell(result, result.threshold.value)),
      ...row("Errors there", ({ threshold: { frr, far } }) => ({ text: `FRR ${percent(frr)}, FAR ${percent(far)}` })),
      ...ownAccuracy.flatMap((each) => row(each.title, (result) => metricCell(results, result, each))),
      ...rowsOf(shown, (verdict) => ({ cells: shown.map((result) => cellOf(result, anchorOf(verdict))) })),
    ],
    notes: [
      ...shown.flatMap((result) => nominalNotes(results, result)),
      `${HOLDS_NOTE} ${READING_NOTE}`,
      ...meanThresholdNotes(shown),
      ...repeatNotes(shown),
    ],
  };
}

export function reasonTable({ results, result }: View): Table {
  const rows = rowsOf([result], (verdict) => {
    const { level, summary, needs, metric = "" } = verdict;
    const link = { result, anchor: decidingAnchor(result, verdict) };
    const cells = [
      levelCell(level),
      proseCell(summary + (needs ? ` The attacker needs ${needs}.` : "")),
      definitionById(results, metric) ? { ...proseCell(resultTitleOf(results, metric)), link } : BLANK,
    ];
    return { anchor: anchorOf(verdict), cells };
  });
  return {
    name: ["reasons", ...pathOf(result)],
    title: `Why: ${resultLabel(results, result)}, ${assumptionOf(results)}`,
    columns: ["Property", "Verdict", "Because", "Metric"],
    rows,
    notes: [],
  };
}

const ANSWERS: Record<Verdict["level"], string> = {
  holds: "No attack did",
  unclear: "Not ruled out",
  weak: "In part",
  broken: "Yes",
};

const EXAMPLES: Record<Leak, string> = {
  nothing: "A stranger simply tries",
  biometric: "A photo or a print is taken",
  key: "A token or phone is stolen, or a key is read",
  "key-and-scores": "The same, with unlimited attempts",
  templates: "The database is copied, and the keys stay safe",
  "templates-and-keys": "Everything that is stored is copied",
};

function gridCell({ results, result }: View, leak: Leak, property: string): TableCell {
  const threat = result.threats?.find((each) => each.leaked === leak && each.property === property);
  if (!threat) return BLANK;
  const { level, value } = threat;
  const isCounted = property === "access" && value !== undefined && level !== "unclear";
  return { ...verdictCell(results, result, threat), evidence: isCounted ? `${percent(value)} open` : ANSWERS[level] };
}

/** For a reader outside the field: what leaked, against the four properties. */
export function gridTable(view: View): Table {
  const { results, result } = view;
  const name = ["grid", ...pathOf(result)];
  if (!result.threats) return { ...threatTable(results, [result]), name };
  const { yesOrNo } = result.threshold;
  const leaks = LEAKS.filter(({ leaked }) => !(result.template.keyless && leaked === "key"));
  const rows = leaks.map(({ leaked }): TableRow => {
    const cells = Object.keys(HARMS).map((property) => gridCell(view, leaked, property));
    const explanation =
      EXAMPLES[leaked] + (leaked === "key-and-scores" && !yesOrNo ? ", each of which shows how close it came" : "");
    return { kind: "main", label: `If ${leakWords(leaked, yesOrNo)}`, explanation, cells };
  });
  return {
    name,
    title: `${choiceLabel(result)}, on ${datasetLabel(results, result.dataset)}, ${assumptionOf(results)}`,
    groups: ["", ...Object.keys(HARMS).map(capitalised)],
    columns: ["Can an attacker…", ...Object.values(HARMS).map(({ broken }) => `${broken}?`)],
    rows,
    notes: [`A template is what the service stores in place of the biometric. ${HOLDS_NOTE}`],
  };
}

/** Every result's verdicts at a glance. Sizes with the same verdicts share a row. */
export function verdictTable({ results }: View): Table | undefined {
  const properties = distinct(results.results.flatMap(({ verdicts }) => verdicts.map(({ property }) => property)));
  if (properties.length === 0) return undefined;
  const levelsOf = ({ verdicts }: Result): Verdict["level"][] =>
    properties.map((property) => verdicts.find((verdict) => verdict.property === property)?.level ?? "unclear");

  const rowsOf = (sweep: Result[]): TableRow[] =>
    groupBy(sweep, levelsOf).map((alike) => ({
      kind: "main",
      label: `${sweep[0].scheme}, ${alike.map(({ bits }) => bits).join(", ")} ${alike[0].template.kind}`,
      cells: levelsOf(alike[0]).map(levelCell),
    }));
  const rows = byDataset(results).flatMap((ofDataset) => [
    heading(datasetLabel(results, ofDataset[0].dataset)),
    ...sweeps(ofDataset).flatMap(rowsOf),
  ]);
  const columns = ["Scheme", ...properties.map(capitalised)];
  const title = `The worst verdict on each property, whatever leaked, ${assumptionOf(results)}`;
  return { name: ["verdicts"], title, columns, rows, notes: [HOLDS_NOTE] };
}

export const outcomeText = ({ results }: Results, failures: string[]): string =>
  failures.length === 0 ? "passed" : `failed for ${failures.length} of ${counted(results.length, "result")}`;

export function requirementTable(results: Results): Table {
  const rows = (results.requirements ?? []).map(({ condition, passed, failures }): TableRow => {
    const outcome = { text: outcomeText(results, failures), level: passed ? "holds" : "broken" } as const;
    return { kind: "main", label: condition, cells: [outcome, proseCell(failures[0] ?? "")] };
  });
  const columns = ["Condition", "Outcome", "First failure"];
  return { name: ["requirements"], title: "Requirements", columns, rows, notes: [] };
}
