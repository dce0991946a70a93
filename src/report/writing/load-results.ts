import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { inFile } from "../../core/problems.ts";
import { readBytes } from "../../data/loading/read-file.ts";
import type { Results } from "../../study/results/results.ts";
import { RESULTS_FILE } from "./output-folder.ts";

export const resultsPath = (path: string): string =>
  existsSync(path) && statSync(path).isDirectory() ? join(path, RESULTS_FILE) : path;

/** Reads and checks a results.json, or the one in an output folder. */
export async function loadResults(path: string): Promise<Results> {
  const file = resultsPath(path);
  const [{ parseResults }, { legacyHookDecode }] = await Promise.all([
    import("../parse-results.ts"),
    import("@exodus/bytes/encoding-lite.js"),
  ]);
  return inFile(file, async () => parseResults(legacyHookDecode(await readBytes(file))));
}
