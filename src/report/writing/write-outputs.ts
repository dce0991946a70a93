import { join } from "node:path";
import type { Results } from "../../study/results/results.ts";
import { type FileOptions, studyFiles } from "../files.ts";
import { resultsJson } from "../formats/json.ts";
import { answerHtml, reportHtml } from "../page/document.ts";
import { type FigureFormat, figureFiles } from "./figure-formats.ts";
import { type Files, type Placed, placeFiles, REPORT_FILE, RESULTS_FILE } from "./output-folder.ts";

export interface OutputOptions extends FileOptions {
  /** Formats beside SVG, which is always written. */
  figures?: FigureFormat[];
  /** Further files to place with them, by their paths in the folder. */
  copies?: Files;
}

/** Writes the report, results.json, tables and figures: all of them or none. `report` is the path of report.html. */
export async function writeOutputs(
  results: Results,
  folder: string,
  options: OutputOptions = {},
): Promise<Placed & { report: string }> {
  const { texts, drawings } = studyFiles(results, options);
  const files: Files = new Map([
    ...(options.copies ?? []),
    ...texts,
    ...(await figureFiles(drawings, options.figures)),
  ]);
  files.set("answer.html", answerHtml(results));
  files.set(REPORT_FILE, reportHtml(results)).set(RESULTS_FILE, resultsJson(results));
  const placed = await placeFiles(files, folder);
  return { ...placed, report: join(placed.folder, REPORT_FILE) };
}
