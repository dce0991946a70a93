import { spawnSync } from "node:child_process";
import { accessSync, constants } from "node:fs";
import { delimiter, join } from "node:path";
import { once } from "../../src/core/remembered.ts";

export function findProgram(name) {
  const candidates = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name));
  return candidates.find((path) => {
    try {
      accessSync(path, constants.X_OK);
      return true;
    } catch {
      return false;
    }
  });
}

/** For `describe.runIf(needs("chromium"))`. With BTPEVAL_TEST_ALL=1 a missing program fails instead of skipping. */
export function needs(what, present = findProgram(what) !== undefined) {
  if (present) return true;
  if (process.env.BTPEVAL_TEST_ALL === "1") throw new Error(`BTPEVAL_TEST_ALL is set, but ${what} is missing`);
  process.stderr.write(`Skipping the tests that need ${what}, which is not available.\n`);
  return false;
}

const importsNumpy = once(() => spawnSync("python3", ["-c", "import numpy"]).status === 0);

export const hasNumpy = () => needs("python3 with NumPy", importsNumpy());
