import { execFile } from "node:child_process";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { evaluate } from "../../../dist/index.js";
import { loadScheme } from "../../../src/schemes/plugins/load-scheme.ts";
import { CLI } from "../../support/command.ts";
import { needs } from "../../support/programs.ts";
import { generatedDataset } from "../../support/subjects.ts";
import { codesOf, normalRows, written } from "../support.ts";
import { expectRefusal, rawProgram } from "./support.ts";

beforeAll(() => vi.stubEnv("BTPEVAL_EXEC_TIMEOUT", "2"));
afterAll(() => vi.unstubAllEnvs());

/**
 * A sound scheme, but for what it does at the top of the file and for each row. `block` keeps a loop cheap.
 * No other test's scheme may have its name: the source's supervisor overhears the build's, and remembers hangs by name.
 */
const moduleWith = (top, eachRow = "") =>
  written({
    "hanging.mjs": `
      import { isMainThread } from "node:worker_threads";
      const block = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
      ${top};
      export default { name: "hanging", output: "bits", keyed({ random, length }) {
        const signs = random.normal(length);
        return async (features) => { ${eachRow}; return [...signs].map((sign, i) => sign * features[i] > 0); };
      } };`,
  });

const run = (program, ...args) =>
  new Promise((resolve) =>
    execFile(program, args, (error, stdout, stderr) => resolve({ status: error ? error.code : 0, stdout, stderr })),
  );
const check = (path) => run(process.execPath, CLI, "check", path, "--json");

// Most of each test is waiting, so they wait together.
test.concurrent("the limit is for each row, and not for a batch", async () => {
  const scheme = await loadScheme(moduleWith("", "await new Promise((resume) => setTimeout(resume, 100))"));
  expect(await codesOf(scheme, normalRows(30, 8))).toHaveLength(30);
});

test.concurrent("a timer that is left running does not keep the command alive, or cut its output", async () => {
  const source = `setInterval(() => {}, 1000);
    export default { name: "n".repeat(300000), output: "reals", length: 2, keyed: ({ key }) => (x) => [x[0], key.at(-1) - 50] };`;
  const slowReader = '"$0" "$1" check "$2" --json | (sleep 2; cat)';
  const { stdout } = await run("sh", "-c", slowReader, process.execPath, CLI, written({ "mine.mjs": source }));
  expect(JSON.parse(stdout).scheme).toHaveLength(300000);
});

test.concurrent.each([
  ["protecting features", "", "await 0; for (;;) block();"],
  ["loading", "for (;;) await block();", ""],
])("a loop in %s ends the command with one line", async (step, top, eachRow) => {
  const { status, stderr } = await check(moduleWith(top, eachRow));
  expect(status).toBe(2);
  expect(stderr).toMatch(new RegExp(`^btpeval: Scheme hanging.* seems to hang in ${step}: .* 2 s.*\n$`));
});

test.concurrent("a promise that never settles fails the check, although a timer is running", async () => {
  const { status, stdout } = await check(moduleWith("setInterval(() => {}, 50)", "await new Promise(() => {})"));
  expect(status).toBe(1);
  expect(JSON.parse(stdout).checks[0]).toMatchObject({ status: "failed", detail: expect.stringMatching(/hang/) });
});

test.concurrent("a loop on a worker, or a promise that never settles there, rejects the study", async () => {
  const rejected = ["for (;;) block();", "await new Promise(() => {})"].map((hang) => {
    const scheme = moduleWith("", `if (!isMainThread) ${hang}`);
    const study = evaluate(generatedDataset(), { scheme, bits: 32, metrics: "eer", workers: 1, cache: false });
    return expect(study).rejects.toMatchObject({
      name: "InputError",
      message: expect.stringMatching(/hanging seems to hang/),
    });
  });
  await Promise.all(rejected);
});

test.runIf(needs("ps")).concurrent.each([
  ["before a reply", "for (;;);", /seems to hang: it gave no answer for 2 s.*BTPEVAL_EXEC_TIMEOUT.* last words/],
  ["within a reply", 'header(2, 3, 8); send("ab")', /sent 2 of 10 bytes/],
])("a program's hang %s is named, and nothing is left running", async (_, fault, message) => {
  const { command, expectRunning } = rawProgram(fault);
  await expectRefusal(command, message);
  await expectRunning(0);
});
