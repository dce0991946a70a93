/** The study as plain text: the answer on one screen, or every table. */
import type { Result, Results } from "../study/results/results.ts";
import { answerOn, findingsOn } from "./answer.ts";
import { exhibitsOf, isTable } from "./catalogue.ts";
import { designTables } from "./design/table.ts";
import { paragraph, tableBlocks, tableLines } from "./formats/columns.ts";
import { datasetLabel, describeDataset, resultLabel, SYNTHETIC_NOTICE } from "./labels.ts";
import { bestOfEach, bestResults, byDataset, distinct, groupBy, ranked, sweeps } from "./lookup.ts";
import { sweepTable } from "./tables/comparison.ts";
import { furtherMetricTable } from "./tables/metrics.ts";
import { briefNineMetricTable } from "./tables/nine-metrics.ts";
import { hasRows, printed, type Table, without } from "./tables/table.ts";
import { outcomeText, threatTable } from "./tables/verdicts.ts";
import { upgraded } from "./upgrade.ts";
import { assumptionOf, verdictLabel, verdictsOf } from "./verdict-words.ts";
import { viewAt } from "./view.ts";

export interface TerminalOptions {
  /** In characters; 100 by default. */
  width?: number;
  /** Every table, and the reason for each verdict. */
  details?: boolean;
}

const MOST_RESULTS_WITH_INTERVALS = 2;
/** For the evidence beside a verdict, in characters. */
const ROOMS = [Infinity, 29, 25];
const SCREEN_LINES = 70;
/** The terminal gives what these hold in the answer, or in a narrower form. */
const NOT_AS_TABLES = ["design", "requirements", "threats", "grid", "reasons", "details"];

type Block = string[];

const bullets = (texts: string[], width: number): Block => texts.flatMap((text) => paragraph(text, width, "  - "));

const titled = (title: string, lines: Block): Block => (lines.length > 0 ? [title, ...lines] : []);

/** The tables, then each of their notes once. */
function blocksOf(tables: (Table | undefined)[], width: number, intervals = false): Block[] {
  const shown = tables.filter(hasRows).map((table) => printed(intervals ? table : without("interval", table)));
  const blocks = shown.map((table) => tableLines(table, width));
  blocks.at(-1)?.push(...bullets(distinct(shown.flatMap(({ notes }) => notes)), width));
  return blocks;
}

/** The evidence gets shorter, and then goes, to keep the schemes side by side. */
function threatBlocks(results: Results, shown: Result[], width: number): Block[] {
  const tables = ROOMS.map((room) => without("interval", threatTable(results, shown, room)));
  const fitting = tables.find((table) => tableBlocks(printed(table), width).length === 1);
  return blocksOf([fitting ?? without("evidence", tables[0])], width);
}

function reasonBlock(results: Results, result: Result, width: number): Block {
  const reasons = verdictsOf(result).map(
    (each) => `${verdictLabel(each, result.threshold.yesOrNo)}: ${each.level.toUpperCase()}. ${each.summary}`,
  );
  const title = `Why: ${resultLabel(results, result)}, ${assumptionOf(results)}`;
  return [...paragraph(title, width), ...bullets(reasons, width)];
}

function briefTables(results: Results, shown: Result[], best: Result[], width: number): Block[] {
  const further = sweeps(shown).map((sweep) => furtherMetricTable(results, sweep, true));
  const settings = best.map((result) => sweepTable(viewAt(results, result), true));
  return [[briefNineMetricTable(results, shown, best)], further, settings].flatMap((tables) => blocksOf(tables, width));
}

function allTables(results: Results, best: Result[], width: number): Block[] {
  const tables = exhibitsOf(results, true).filter(isTable);
  const kinds = groupBy(tables, ({ name }) => name[0]).filter(([{ name }]) => !NOT_AS_TABLES.includes(name[0]));
  return [
    ...kinds.flatMap((alike) => blocksOf(alike, width, results.results.length <= MOST_RESULTS_WITH_INTERVALS)),
    ...best.map((result) => reasonBlock(results, result, width)),
  ];
}

function pointBlock(title: string, results: Results, ofDataset: Result[], width: number): Block {
  const points = answerOn(results, ofDataset).map(({ lead, text }) => `${lead} ${text}`);
  return titled(title, bullets(points, width));
}

const answerBlocks = (results: Results, ofDataset: Result[], width: number): Block[] => [
  ...threatBlocks(results, bestOfEach(results, ofDataset), width),
  ...(results.design ? blocksOf(designTables(results), width) : [pointBlock("Advice", results, ofDataset, width)]),
];

function requirementBlock(results: Results, width: number, details = false): Block {
  const lines = results.requirements?.flatMap(({ condition, failures }) => [
    ...paragraph(`${condition}: ${outcomeText(results, failures)}`, width, "  - "),
    ...(details ? failures : []).flatMap((failure) => paragraph(failure, width, "    ")),
  ]);
  return titled("Requirements", lines ?? []);
}

/** Ends in a newline. */
export function terminalReport(stored: Results, options: TerminalOptions = {}): string {
  const results = upgraded(stored);
  const width = Math.max(60, options.width || 100);
  const opening = [
    ...results.datasets.map((dataset) => `${datasetLabel(results, dataset.name)}: ${describeDataset(dataset)}`),
    ...(results.datasets.some(({ synthetic }) => synthetic) ? [SYNTHETIC_NOTICE] : []),
    ...(options.details ? [] : ["This is the summary; --details prints every table and the reason for each verdict."]),
  ];
  const best = bestResults(results);
  const bestFirst = byDataset(results).flatMap((ofDataset) => ranked(results, ofDataset));
  const answer = [
    ...byDataset(results).flatMap((ofDataset) => answerBlocks(results, ofDataset, width)),
    titled("Findings", bullets(findingsOn(results, bestFirst), width)),
    requirementBlock(results, width, options.details),
  ];
  const decision = results.design ? pointBlock("Design", results, results.results, width) : [];
  const top = [opening.flatMap((text) => paragraph(text, width)), decision];
  const linesWith = (tables: Block[]): string[] =>
    [...top, ...tables, ...answer].flatMap((block) => (block.length > 0 ? [...block, ""] : []));
  if (options.details) return linesWith(allTables(results, best, width)).join("\n");
  // The other sizes give way when that keeps the summary on one screen.
  const sizes = sweeps(results.results).filter((sweep) => sweep.some((result) => best.includes(result)));
  const versions = [sizes.flat(), best].map((shown) => linesWith(briefTables(results, shown, best, width)));
  return (versions.find(({ length }) => length - 1 <= SCREEN_LINES) ?? versions[0]).join("\n");
}
