import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll } from "vitest";

export const CLI = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));

const root = mkdtempSync(join(tmpdir(), "btpeval-test-"));
afterAll(() => rmSync(root, { recursive: true, force: true }));

/** An empty folder that is removed after the test file. */
export const scratchFolder = () => mkdtempSync(join(root, "case-"));

/** Runs the built command, away from the user's own cache and working folder. */
export function btpeval(args, { cwd = scratchFolder(), env = {} } = {}) {
  const options = { cwd, env: { ...process.env, BTPEVAL_CACHE: join(root, "cache"), ...env }, maxBuffer: 2 ** 28 };
  return spawnSync(process.execPath, [CLI, ...args], { ...options, encoding: "utf8" });
}
