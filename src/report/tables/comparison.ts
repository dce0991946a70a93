/** The table that a paper needs: schemes side by side, under the unprotected system. */
import { formatCount, listed, percent, withinTries } from "../../core/wording.ts";
import type { Accuracy, Estimate, MetricDefinition, Result, Results } from "../../study/results/results.ts";
import { spellingOf } from "../../study/results/spelling.ts";
import { CASE_TITLES, type CaseId, casesOf } from "../curves.ts";
import { estimateIn, type MetricPart } from "../estimates.ts";
import { choiceLabel, datasetLabel, settingLabel } from "../labels.ts";
import { datasetRecordOf, distinct, familyOf, groupBy, missesFrr, withRole } from "../lookup.ts";
import type { View } from "../view.ts";
import { rowIfAny, sizeCell, valueCell } from "./cells.ts";
import { settingNotes } from "./notes.ts";
import { BLANK, numberCell, type Table, type TableCell, type TableRow, withoutBlankColumns } from "./table.ts";

const FMRS = [0.001, 0.0001];
const FLOAT_BITS = 32;
const NO_KEY: Estimate = { value: null, reason: "It has no key, so the attack with keys needs only the templates" };

interface Column {
  group: string;
  title: string;
  cell: (result: Result) => TableCell;
  /** Which end is marked as the best. */
  better?: "lower" | "higher";
  /** What it holds for the unprotected system that a result is set against. */
  unprotected?: (result: Result) => TableCell;
}

function complement(estimate: Estimate | undefined): Estimate | undefined {
  if (typeof estimate?.value !== "number") return estimate;
  const { value, interval, reason } = estimate;
  return { value: 1 - value, interval: interval && [1 - interval[1], 1 - interval[0]], reason };
}

const accuracyColumn = (id: CaseId, title: string, read: (of: Accuracy) => Estimate | undefined): Column => ({
  group: CASE_TITLES[id],
  title,
  better: title === "EER" ? "lower" : "higher",
  cell: ({ accuracy: { [id]: accuracy } }) => valueCell(accuracy && read(accuracy), percent),
  unprotected: ({ accuracy }) => valueCell(read(accuracy.unprotected), percent),
});

const accuracyColumns = (id: CaseId, fmrs: number[]): Column[] => [
  accuracyColumn(id, "EER", ({ eer }) => eer),
  ...fmrs.map((fmr) => accuracyColumn(id, `TMR at ${percent(fmr)}`, ({ frrAtFar }) => complement(frrAtFar[fmr]))),
];

function openedCell(result: Result): TableCell {
  const { stolenKeyAccess, interval, frr = 0 } = result.advice ?? {};
  const cell = numberCell(stolenKeyAccess, percent, interval);
  if (!missesFrr(result)) return cell;
  return { ...cell, isBest: false, footnotes: [`At an FRR of ${percent(frr)}, since it cannot do better.`] };
}

/** A cell may rule itself out. Ties at the printed precision are all the best, unless that leaves no other. */
function withBest(cells: TableCell[], better: Column["better"]): TableCell[] {
  const rivals = cells.filter(({ number, isBest }) => number && isBest !== false);
  const ascending = rivals.toSorted((a, b) => (a.number?.value ?? 0) - (b.number?.value ?? 0));
  const best = ascending.at(better === "lower" ? 0 : -1)?.text;
  if (!better || rivals.every(({ text }) => text === best)) return cells;
  return cells.map((cell) => ({ isBest: cell.text === best, ...cell }));
}

const PRIVACY: (Omit<Column, "cell"> & { role: MetricDefinition["role"]; part?: MetricPart })[] = [
  { group: "Inversion", title: "Cosine", role: "inversion", better: "lower" },
  { group: "Inversion", title: "Control", role: "inversion", part: "control" },
  { group: "Linking", title: "EER with keys", role: "linking", better: "higher" },
  { group: "Linking", title: "EER without keys", role: "keyless linking", better: "higher" },
  { group: "Linking", title: "Linkability", role: "linkability", better: "lower" },
];

/** The table names no attackers, which would take a footnote for each cell. */
const privacyColumns = (results: Results): Column[] =>
  PRIVACY.flatMap(({ role, part = "itself", ...column }) => {
    const [definition] = withRole(results, role);
    const cell = ({ metrics, template }: Result): TableCell => {
      const estimate =
        template.keyless && role === "keyless linking" ? NO_KEY : estimateIn(metrics[definition.id], part);
      return valueCell(estimate && { ...estimate, attacker: undefined }, spellingOf(definition, results.results));
    };
    return definition ? { ...column, cell } : [];
  });

function trialsNote(results: Results, shown: Result[]): string {
  const described = shown.flatMap((result) =>
    casesOf(results, result).map(({ id, genuine, impostor }) => {
      const trials = result.accuracy[id]?.trials;
      const counts = [trials?.genuine ?? genuine.attempts, trials?.impostor ?? impostor.attempts].map(formatCount);
      const sample = trials?.sampled ? ", a sample of all the pairs" : "";
      return `${CASE_TITLES[id].toLowerCase()}, ${counts[0]} genuine and ${counts[1]} impostor${sample}`;
    }),
  );
  return `Trials${shown[0].threshold.repeats ? " in each repeat" : ""}: ${distinct(described).join("; ")}.`;
}

const accuracyNotes = (results: Results, shown: Result[]): string[] => [
  "TMR at x: the share of genuine attempts accepted at an FMR of x. FAR and FRR are what ISO/IEC 19795 calls FMR and FNMR; TMR is 1 − FNMR.",
  trialsNote(results, shown),
  `The unprotected system has no key, so its two cases are one. Its size counts ${FLOAT_BITS} bits a feature, or an iris code and its mask.`,
];

function privacyNotes(results: Results, shown: Result[]): string[] {
  const [inversion] = withRole(results, "inversion");
  const victims = distinct(shown.flatMap(({ metrics }) => metrics[inversion?.id]?.subjects ?? []));
  const links = [...withRole(results, "linking"), ...withRole(results, "keyless linking")];
  const [{ advice }] = shown;
  return [
    advice !== undefined &&
      `Accounts opened: ${withinTries(results.options)}, at an FRR of at most ${percent(advice.maxFrr)}.`,
    victims.length > 0 &&
      `Inversion: the cosine between the true features and the best attacker's estimate from one template and its key, on ${victims.join(" or ")} victims. The control starts from a stranger's template.`,
    links.length > 0 && "Linking: the EER of telling that two templates are one person's; 50% is guessing.",
  ].filter((note) => note !== false);
}

/** One row, or one for each setting when --vary changed the unprotected system. */
function unprotectedRows(shown: Result[], columns: Column[]): TableRow[] {
  const systems = groupBy(shown, ({ accuracy }) => accuracy.unprotected.errorArea.value);
  return systems.map((alike) => {
    const [first] = alike;
    const shared = Object.keys(first.varied ?? {}).filter((option) =>
      alike.every(({ varied }) => varied?.[option] === first.varied?.[option]),
    );
    const setting = systems.length > 1 ? `, ${settingLabel(first, shared)}` : "";
    const cells = columns.map(({ unprotected }) => unprotected?.(first) ?? BLANK);
    return { kind: "main", label: CASE_TITLES.unprotected + setting, cells };
  });
}

/** For results of one data set. A brief one has no TMRs, so that it fits a terminal. */
export function comparisonTable(results: Results, shown: Result[], isBrief = false, labelOf = choiceLabel): Table {
  const [{ dataset }] = shown;
  const size: Column = {
    group: "",
    title: "Template bits",
    cell: sizeCell,
    unprotected(result) {
      const { featureLength, sample } = datasetRecordOf(results, result);
      // An iris code has a bit of mask for each of its own, and sets of points vary in size.
      const bitsEach = sample?.kind === "iris" ? 2 : FLOAT_BITS;
      return numberCell(sample?.kind === "points" ? undefined : bitsEach * featureLength, formatCount);
    },
  };
  const opened: Column = { group: CASE_TITLES.stolenKey, title: "Accounts opened", better: "lower", cell: openedCell };
  const accuracy = (["normal", "stolenKey"] as const).flatMap((id) => accuracyColumns(id, isBrief ? [] : FMRS));
  const columns = [size, ...accuracy, opened, ...privacyColumns(results)];
  const down = columns.map(({ cell, better }) => withBest(shown.map(cell), better));
  const across = shown.map((_, row) => down.map((column) => column[row]));
  return withoutBlankColumns({
    name: ["comparison", dataset],
    title: `Accuracy and privacy on ${datasetLabel(results, dataset)}`,
    columns: ["Scheme", ...columns.map(({ title }) => title)],
    groups: ["", ...columns.map(({ group }) => group)],
    rows: [
      ...unprotectedRows(shown, columns),
      ...shown.flatMap((each, k) => rowIfAny("main", labelOf(each), across[k])),
    ],
    notes: [...(isBrief ? [] : accuracyNotes(results, shown)), ...privacyNotes(results, shown), ...settingNotes(shown)],
  });
}

/** The same measures for each value that --vary gave the chosen scheme, at the chosen length. */
export function sweepTable({ results, result, settings }: View, isBrief = false): Table | undefined {
  if (settings.length < 2) return undefined;
  const options = listed(Object.keys(result.varied ?? {}));
  const title = `${familyOf(result)} against ${options} on ${datasetLabel(results, result.dataset)}`;
  const name = ["sweep", result.dataset, familyOf(result)];
  return { ...comparisonTable(results, settings, isBrief, settingLabel), name, title };
}

export function allSizesTable({ results, result, ofDataset, peers }: View): Table | undefined {
  if (ofDataset.length === peers.length) return undefined;
  return { ...comparisonTable(results, ofDataset), name: ["comparison-all-sizes", result.dataset] };
}
