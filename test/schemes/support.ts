import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { unpackCode } from "../../src/core/codes.ts";
import { RandomStream } from "../../src/maths/random/stream.ts";
import { scratchFolder } from "../support/command.ts";

export const example = (name) => fileURLToPath(new URL(`../../examples/${name}`, import.meta.url));

export const manual = (page) => readFileSync(new URL(`../../docs/${page}`, import.meta.url), "utf8");

/** Writes the files into a new folder, and gives the first one's path. */
export function written(files) {
  const folder = scratchFolder();
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return join(folder, Object.keys(files)[0]);
}

export const normalRows = (rows, columns) => ({ rows, columns, data: new RandomStream("rows").normal(rows * columns) });

/** How many of the processes are alive. One that has died and waits to be reaped is not. */
export function countRunning(pids) {
  if (pids.length === 0) return 0;
  const { stdout } = spawnSync("ps", ["-o", "stat=", "-p", pids.join()], { encoding: "utf8" });
  return stdout.split("\n").filter((state) => /^\s*[^Z\s]/.test(state)).length;
}

export const listed = (codes) => Array.from({ length: codes.count }, (_, i) => [...unpackCode(codes, i)]);

/** A scheme's codes for the rows, at `length` unless it sets its own. */
export async function codesOf(scheme, rows, length = 8, key = "key") {
  const { fixed } = await scheme.lengths(rows.columns);
  const transform = await scheme.configure({ featureLength: rows.columns, length: fixed ?? length });
  return listed(await transform.keyed(key).protect(rows));
}
