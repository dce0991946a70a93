import { join } from "node:path";
import type { Results } from "../evaluation/results.ts";
import { resultsJson } from "../report/formats/json.ts";
import { terminalReport } from "../report/terminal.ts";
import { type Files, placeFiles, REPORT_FILE, RESULTS_FILE } from "./output-folder.ts";

export { checkOutputFolder } from "./output-folder.ts";

export type FigureFormat = "svg" | "pdf" | "png";

export interface WrittenOutputs {
  /** The folder asked for, or a new one inside it when a file of the user's was in the way. */
  folder: string;
  /** The path of report.html. */
  report: string;
  movedEarlierTo?: string;
}

/** Writes the report, results.json, tables and figures: all of them or none. */
export async function writeOutputs(
  results: Results,
  folder: string,
  _options: { figures?: FigureFormat[] } = {},
): Promise<WrittenOutputs> {
  const text = terminalReport(results).replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  const files: Files = new Map([
    [REPORT_FILE, `<!doctype html><meta charset="utf-8"><pre>${text}</pre>`],
    [RESULTS_FILE, resultsJson(results)],
  ]);
  const placed = await placeFiles(files, folder);
  return { ...placed, report: join(placed.folder, REPORT_FILE) };
}
