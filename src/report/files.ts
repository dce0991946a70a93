/** The tables, figures and scores of a study, by their paths in the output folder. */
import { decimal } from "../core/wording.ts";
import type { Extras, ScoreList, Timing } from "../study/results/extras.ts";
import type { Results } from "../study/results/results.ts";
import { type Exhibit, exhibitsOf, isTable, type Plate } from "./catalogue.ts";
import { type Drawing, drawFigure } from "./figures/svg.ts";
import { fileNamer, type Namer } from "./file-names.ts";
import { type CsvField, csv } from "./formats/csv.ts";
import { latexDocument, latexTable } from "./formats/latex.ts";
import { markdownTable } from "./formats/markdown.ts";
import { choiceLabel, datasetLabel } from "./labels.ts";
import { groupBy, isSameChoice } from "./lookup.ts";
import { sheetsOf } from "./sheets.ts";
import { heading, rowIfAny, sizeCell } from "./tables/cells.ts";
import { hasIntervals, numberCell, type Table, without } from "./tables/table.ts";
import { upgraded } from "./upgrade.ts";

type Entry<Content = string> = [path: string, content: Content];

export interface FileOptions {
  /** Every table and figure of every result, and not only the main ones of each scheme's best. */
  details?: boolean;
  /** Times and raw scores, which get files of their own because results.json holds neither. */
  extras?: Extras;
}

/** Without --details, these are left to the page. */
const DETAIL_TABLE = /^(grid|reasons|details|further-metrics|multiplicity|differences|verdicts|comparison-all-sizes)$/;
const DETAIL_FIGURE = /^(unprotected-distances|.*-by-size|listening|hill-climbing.*|multiplicity-.*|differences)$/;

const isDetail = (each: Exhibit): boolean =>
  isTable(each) ? DETAIL_TABLE.test(each.name[0]) : DETAIL_FIGURE.test(each.name);

function tableFiles(tables: Table[], partOf: Namer, folder: string, labelEnd = ""): Entry[] {
  const names = tables.map(({ name }) => name.map(partOf).join("."));
  const latex = tables.map((table, k) => latexTable(table, names[k] + labelEnd));
  const files = tables.flatMap((table, k): Entry[] => [
    [`${folder}/${names[k]}.md`, markdownTable(table)],
    [`${folder}/${names[k]}.tex`, latex[k]],
  ]);
  return files.length > 0 ? [...files, [`${folder}/all.tex`, latexDocument(latex)]] : [];
}

const STEPS = ["key", "enrol", "verify"] as const;

const TIMES_NOTE =
  "Key: to expand one key. Enrol and verify: for one template or sample after that. Times vary with the machine.";

function timeFiles(results: Results, times: readonly Timing[]): Entry[] {
  const timed = results.results.flatMap((result) => {
    const time = times.find((each) => each.dataset === result.dataset && isSameChoice(each, result));
    const size = Math.round(result.template.sizeInBits);
    return time ? { ...result, size, seconds: STEPS.map((step) => time[step]) } : [];
  });
  if (timed.length === 0) return [];
  const rows = groupBy(timed, ({ dataset }) => dataset).flatMap((alike) => [
    heading(datasetLabel(results, alike[0].dataset)),
    ...alike.flatMap((each) => {
      const milliseconds = each.seconds.map((seconds) => numberCell(1000 * seconds, decimal));
      return rowIfAny("main", choiceLabel(each), [sizeCell(each), ...milliseconds]);
    }),
  ]);
  const columns = ["Scheme", "Template bits", "Key (ms)", "Enrol (ms)", "Verify (ms)"];
  const table = { name: ["times"], title: "Template sizes and times", columns, rows, notes: [TIMES_NOTE] };
  const header = ["dataset", "scheme", "bits", "templateBits", ...STEPS.map((step) => `${step}Seconds`)];
  const lines = timed.map(({ dataset, scheme, bits, size, seconds }) => [dataset, scheme, bits, size, ...seconds]);
  return [
    ["tables/times.csv", csv([header, ...lines])],
    ["tables/times.md", markdownTable(table)],
    ["tables/times.tex", latexTable(table, "times")],
  ];
}

function scoreFiles(scores: readonly ScoreList[], partOf: Namer): Entry[] {
  const index: CsvField[][] = [["dataset", "scheme", "bits", "kind", "file", "setting"]];
  const files = scores.map(({ dataset, scheme, bits, kind, setting, distances }): Entry => {
    const system = scheme === undefined ? [`unprotected ${setting ?? ""}`] : [scheme, String(bits)];
    const path = `${[dataset, ...system].map(partOf).join("/")}/${kind}.txt`;
    index.push([dataset, scheme, bits, kind, path, setting]);
    return [`scores/${path}`, `${distances.join("\n")}\n`];
  });
  return files.length > 0 ? [...files, ["scores/index.csv", csv(index)]] : [];
}

/** The drawings' paths have no extension. */
export function studyFiles(stored: Results, options: FileOptions): { texts: Entry[]; drawings: Entry<Drawing>[] } {
  const { details = false, extras } = options;
  const results = upgraded(stored);
  const partOf = fileNamer();
  // Names are given out in the results' order, so that each is the same in every folder, whichever files are written.
  for (const name of results.results.flatMap(({ dataset, scheme }) => [dataset, scheme])) partOf(name);
  const exhibits = exhibitsOf(results, details).filter((each) => details || !isDetail(each));
  const tables = exhibits.filter(isTable);
  const bare = tables.map((table) => without("interval", table));
  const texts = [
    ...sheetsOf(results).map(([name, content]): Entry => [`tables/${name}.csv`, content]),
    ...tableFiles(bare, partOf, "tables"),
    ...tableFiles(details ? tables.filter(hasIntervals) : [], partOf, "tables/with-intervals", "-intervals"),
    ...timeFiles(results, extras?.times ?? []),
    ...scoreFiles(extras?.scores ?? [], partOf),
  ];
  const pathTo = ({ folders, name }: Plate): string => ["figures", ...folders.map(partOf), name].join("/");
  const plates = exhibits.filter((each) => "traces" in each);
  return { texts, drawings: plates.map((plate) => [pathTo(plate), drawFigure(plate, plate.subject)]) };
}
