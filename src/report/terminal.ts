import type { Result, Results } from "../evaluation/results.ts";
import { paragraph, tableLines } from "./formats/columns.ts";
import {
  datasetLabel,
  describeDataset,
  distinct,
  groupBy,
  longestCodes,
  resultLabel,
  SYNTHETIC_NOTICE,
  sweeps,
} from "./study.ts";
import { furtherMetricTables } from "./tables/further-metrics.ts";
import { nineMetricTables } from "./tables/nine-metrics.ts";
import type { Table } from "./tables/table.ts";
import { verdictTables } from "./tables/verdicts.ts";
import { capitalised, counted } from "./text.ts";

/** With more data sets times schemes than this, the further metrics are given for the longest codes only. */
const MOST_SWEEPS_IN_FULL = 2;

type Block = string[];

/** The tables, then each of their notes once. */
function tableBlocks(tables: Table[], width: number, moreNotes: string[] = []): Block[] {
  const notes = distinct([...tables.flatMap((table) => table.notes), ...moreNotes]);
  return [...tables.map((table) => tableLines(table, width)), notes.flatMap((note) => paragraph(note, width, "  - "))];
}

function furtherBlocks(study: Results, width: number): Block[] {
  const longest = longestCodes(study.results);
  const inFull = longest.length <= MOST_SWEEPS_IN_FULL;
  const groups = inFull ? sweeps(study.results) : groupBy(longest, ({ dataset }) => dataset);
  const tables = groups.flatMap((group) => furtherMetricTables(study, group));
  const abridged = !inFull && tables.length > 0 && longest.length < study.results.length;
  return tableBlocks(tables, width, abridged ? ["Longest codes only; the report and the JSON hold every size."] : []);
}

function verdictBlock(study: Results, result: Result, width: number): Block {
  const lines = result.verdicts.flatMap(({ property, level, summary }) =>
    paragraph(summary, width, `  ${capitalised(property).padEnd(16)} ${level.toUpperCase().padEnd(8)} `),
  );
  return lines.length === 0 ? [] : [...paragraph(resultLabel(study, result), width), ...lines];
}

/** A finding that recurs for a scheme is spelled out once, with the evidence of its longest code. */
function findingsBlock(study: Results, width: number): Block {
  const ofData = study.datasets.flatMap(({ name, warnings }) => warnings.map(({ message }) => ({ name, message })));
  const ofResults = study.results
    .toSorted((a, b) => b.bits - a.bits)
    .flatMap((result) => result.warnings.map((warning) => ({ result, ...warning })));
  const findings = [
    ...groupBy(ofData, ({ message }) => message).map(
      (group) => `${group.map(({ name }) => name).join(", ")}: ${group[0].message}`,
    ),
    ...groupBy(ofResults, ({ result, code }) => [result.scheme, code]).map((group) => {
      const messages = group.filter(({ result }) => result === group[0].result).map(({ message }) => message);
      const others = distinct(group.map(({ result }) => result)).length - 1;
      const also = others > 0 ? ` (and ${counted(others, "other result")})` : "";
      return `${resultLabel(study, group[0].result)}${also}: ${messages.join(" ")}`;
    }),
  ];
  return findings.length === 0 ? [] : ["Findings", ...findings.flatMap((text) => paragraph(text, width, "  - "))];
}

/** The study as plain text, ending in a newline. */
export function terminalReport(study: Results, options: { width?: number } = {}): string {
  const width = Math.max(60, options.width ?? 100);
  const opening = [
    ...study.datasets.map((dataset) => `${datasetLabel(study, dataset.name)}: ${describeDataset(dataset)}`),
    ...(study.datasets.some(({ synthetic }) => synthetic) ? [SYNTHETIC_NOTICE] : []),
  ];
  const blocks: Block[] = [
    opening.flatMap((text) => paragraph(text, width)),
    ...tableBlocks(nineMetricTables(study), width),
    ...furtherBlocks(study, width),
    ...(study.results.length > 1 ? tableBlocks(verdictTables(study), width) : []),
    ...longestCodes(study.results).map((result) => verdictBlock(study, result, width)),
    findingsBlock(study, width),
  ];
  return `${blocks.flatMap((block) => (block.length > 0 ? block.join("\n") : [])).join("\n\n")}\n`;
}
