/** Results to standard output and to files, and requirements to the exit code. */
import { readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { InputError } from "../core/errors.ts";
import { resultsJson } from "../report/formats/json.ts";
import { terminalReport } from "../report/terminal.ts";
import { plain } from "../report/text.ts";
import { loadResults, resultsPath } from "../report/writing/load-results.ts";
import { checkOutputFolder, ourFiles, RESULTS_FILE } from "../report/writing/output-folder.ts";
import { writeOutputs } from "../report/writing/write-outputs.ts";
import type { Extras } from "../study/results/extras.ts";
import type { Results } from "../study/results/results.ts";
import { checkRequirements } from "../study/verdicts/requirements.ts";
import type { ResultFlags } from "./output-options.ts";

const REQUIREMENT_FAILED = 1;

export const say = (line: string): void => console.error(plain(line));

const folderOf = ({ out, json }: ResultFlags): string | undefined => out ?? (json ? undefined : "btpeval-results");

/** Fails now, rather than after the run. */
export function checkDestination(flags: ResultFlags & { scores?: boolean }): void {
  const folder = folderOf(flags);
  if (folder !== undefined) checkOutputFolder(folder);
  else if (flags.figures) throw new InputError("With --json, figures are written only into --out. Give a folder.");
  else if (flags.scores) throw new InputError("With --json, scores are written only into --out. Give a folder.");
}

async function printAndWrite(results: Results, flags: ResultFlags): Promise<void> {
  const { json, details } = flags;
  const width = process.stdout.columns;
  process.stdout.write(json ? resultsJson(results) : terminalReport(results, { width, details }));
  const asked = folderOf(flags);
  if (asked === undefined) return;
  const { folder, report, movedEarlierTo } = await writeOutputs(results, asked, flags);
  if (movedEarlierTo) say(`Moved earlier files to ${movedEarlierTo}`);
  if (folder !== asked) say(`A file that btpeval did not write was in the way, so all went into ${folder}`);
  say(`Wrote ${report}, with results.json, tables and figures beside it`);
}

/** Throws only if the outputs were not written. */
export async function deliver(measured: Results, flags: ResultFlags, extras?: Extras): Promise<void> {
  const requirements = flags.require && checkRequirements(measured, flags.require);
  await printAndWrite({ ...measured, requirements }, { ...flags, extras });
  const failures = requirements?.flatMap((outcome) => outcome.failures) ?? [];
  for (const failure of failures) say(failure);
  if (failures.length > 0) process.exitCode = REQUIREMENT_FAILED;
}

/** From saved results. The times and scores beside them cannot be drawn again, and so are copied. */
export async function deliverAgain(path: string, flags: ResultFlags): Promise<void> {
  const file = resultsPath(path);
  const results = await loadResults(file);
  const source = basename(file) === RESULTS_FILE ? dirname(file) : undefined;
  const out = flags.out ?? source ?? "btpeval-results";
  checkOutputFolder(out, JSON.stringify(results));
  const kept = source ? ourFiles(source).filter((name) => /^(scores\/|tables\/times\.)/.test(name)) : [];
  const copies = new Map(kept.map((name) => [name, readFileSync(join(dirname(file), name))]));
  await printAndWrite(results, { ...flags, out, copies });
}
