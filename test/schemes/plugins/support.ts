import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, vi } from "vitest";
import { matrixOfRows } from "../../../src/core/matrix.ts";
import { loadScheme } from "../../../src/schemes/plugins/load-scheme.ts";
import { codesOf, countRunning, written } from "../support.ts";

export const ROWS = matrixOfRows([
  [1, -2, 3],
  [-4, 5, 0.5],
]);
export const SEED = createHash("sha256").update("key").digest().readUInt32LE(0);

export async function loaded(command) {
  const scheme = await loadScheme(`exec:${command}`);
  onTestFinished(() => scheme.close());
  return scheme;
}

export async function expectRefusal(command, message) {
  const error = await loadScheme(`exec:${command}`)
    .then((scheme) => codesOf(scheme, ROWS, 3).finally(scheme.close))
    .catch((thrown) => thrown);
  expect(error).toMatchObject({ name: "InputError", message: expect.stringMatching(message) });
  expect(error.message).not.toMatch(/\p{Cc}/u);
}

/** A program with no helper. It starts a child of its own, and notes both processes' ids beside itself. */
export function rawProgram(onRequest, greeting = 'BTPEVAL 1 {"takesLength":true}\\n') {
  const path = written({
    "raw.cjs": `
      const child = require("node:child_process").spawn("sleep", ["600"], { stdio: "inherit" });
      require("node:fs").writeFileSync(__dirname + "/pids", process.pid + " " + child.pid);
      const send = (data) => process.stdout.write(data);
      const header = (...words) => send(Buffer.concat([Buffer.from("CODE"), Buffer.from(Uint32Array.from(words).buffer)]));
      send('${greeting}');
      process.stdin.once("data", () => { console.error("last words"); ${onRequest} });`,
  });
  const pidFile = join(dirname(path), "pids");
  const running = () => (existsSync(pidFile) ? countRunning(readFileSync(pidFile, "utf8").split(" ")) : -1);
  const expectRunning = (count) => vi.waitFor(() => expect(running()).toBe(count), { timeout: 30_000 });
  return { command: `"${process.execPath}" "${path}"`, running, expectRunning };
}
