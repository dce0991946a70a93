import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { isInputError } from "../../src/core/errors.ts";
import { btpeval, scratchFolder } from "../support/command.ts";
import { generatedCsv } from "../support/subjects.ts";
import { commandIn } from "./in-process.ts";

const QUICK =
  "--scheme biohashing --bits 16,32 --victims 8 --calls 32 --queries 20 --attempts 60 --attacker-keys 12".split(" ");
const CSV = generatedCsv({ subjects: 12, noise: 1.1 });

function folderWith(files) {
  const cwd = scratchFolder();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(join(cwd, name, ".."), { recursive: true });
    writeFileSync(join(cwd, name), content);
  }
  return cwd;
}

/** One thread is started in place of several. */
const evaluateIn = (cwd, ...args) => commandIn(cwd, ["evaluate", ...args, "--workers", "1"]);

function resultsOf({ status, stdout, stderr, error }) {
  expect([status, error], stderr).toEqual([0, undefined]);
  return JSON.parse(stdout);
}

test("the results are the same with 1 or 2 workers and in the library, and differ with the seed", async () => {
  const cwd = folderWith({ "people.csv": CSV });
  const [one, two] = ["1", "2"].map((workers) =>
    resultsOf(btpeval(["evaluate", "people.csv", ...QUICK, "--workers", workers, "--json"], { cwd })),
  );
  expect(two).toEqual(one);
  expect(readdirSync(cwd)).toEqual(["people.csv"]);
  const [{ loadDataset }, inline] = await Promise.all([import("../../dist/index.js"), import("../../dist/browser.js")]);
  const options = {
    scheme: "biohashing",
    bits: [16, 32],
    victims: 8,
    calls: 32,
    queries: 20,
    attempts: 60,
    attackerKeys: 12,
  };
  expect(await inline.evaluate(await loadDataset(join(cwd, "people.csv")), options)).toEqual(one);
  const reseeded = resultsOf(await evaluateIn(cwd, "people.csv", ...QUICK, "--seed", "2", "--metrics", "A6", "--json"));
  expect(reseeded.results[0].metrics.A6).not.toEqual(one.results[0].metrics.A6);
});

test("--require sets the exit code, after writing the results", async () => {
  const cwd = folderWith({ "people.csv": CSV });
  const met = "people.csv --scheme biohashing --metrics A3,A6 --attempts 60 --require frr<0.5 --require A3<0.5".split(
    " ",
  );
  expect(btpeval(["evaluate", ...met, "--require", "A6<0.0001", "--workers", "1"], { cwd })).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/A6<0.0001 fails for biohashing 32 on people/),
  });
  expect(existsSync(join(cwd, "btpeval-results/results.json"))).toBe(true);
  expect((await evaluateIn(cwd, ...met)).status).toBe(0);
});

test("--config holds the same options as the flags, with paths relative to itself, and flags win", async () => {
  const study =
    "\uFEFFdata: people.csv\r\nscheme: [biohashing:tau=0.1, biophasor]\r\nbits: 16, 32\r\nmetrics: [A2, A6]\r\nseed: 7\r\nattacker-keys: 20\r\nnormalize: center\r\ntrain: people.csv\r\ncache: false\r\n";
  const cwd = folderWith({ "study/people.csv": CSV, "study/study.yaml": study });
  const flags =
    "--scheme biohashing:tau=0.1,biophasor --bits 16,32 --metrics A2,A6 --attacker-keys 20 --normalize center --train study/people.csv";
  const byFlags = resultsOf(await evaluateIn(cwd, "study/people.csv", ...flags.split(" "), "--seed", "7", "--json"));
  expect(resultsOf(await evaluateIn(cwd, "--config", "study/study.yaml", "--json"))).toEqual(byFlags);
  const reseeded = resultsOf(await evaluateIn(cwd, "--config", "study/study.yaml", "--seed", "8", "--json"));
  expect(reseeded.options).toEqual({ ...byFlags.options, seed: 8 });
});

test("a sweep with the user's matcher gives the same results and scores from flags as from shards of a file", async () => {
  const options = "scheme: iom-grp\nbits: 16\nmetrics: originalEer\npairs: fvc\ndistance: ./apart.mjs";
  const cwd = folderWith({
    "study/people.csv": CSV,
    "study/apart.mjs": "export default (a, b) => Math.hypot(...a.map((x, j) => x - b[j]));",
    "study/study.yaml": `data: people.csv\n${options}\nvary: { q: [4, 8], enrol: [1, 2] }\n`,
  });
  const flags = "--scheme iom-grp --bits 16 --metrics originalEer --pairs fvc --vary q=4,8 --vary enrol=1,2".split(" ");
  vi.stubEnv("BTPEVAL_PROGRESS", "json");
  onTestFinished(() => vi.unstubAllEnvs());
  const whole = await evaluateIn(cwd, "study/people.csv", ...flags, "--scores", "--out", "whole", "--json");
  const lines = whole.stderr.split("\n").filter((line) => line.startsWith("{"));
  expect(JSON.parse(lines.at(-1))).toMatchObject({ label: "Evaluating", progress: 1 });
  for (const part of ["1/2", "2/2"]) {
    await evaluateIn(cwd, "--config", "study/study.yaml", "--shard", part, "--out", "parts");
  }
  const merged = resultsOf(await commandIn(cwd, ["merge", "parts", "--scores", "--out", "merged", "--json"]));
  expect([merged.results.length, merged.options.distance]).toEqual([4, "apart.mjs"]);
  expect(merged.results).toEqual(JSON.parse(whole.stdout).results);
  const read = (...path) => readFileSync(join(cwd, ...path), "utf8");
  expect(read("merged/scores/index.csv")).toBe(read("whole/scores/index.csv"));
  expect(read("merged/tables/times.csv")).toMatch(/iom-grp:q=8:enrol=2/);
});

test("a requirement in --config still counts when a flag adds another", async () => {
  const cwd = folderWith({ "people.csv": CSV, "study.yaml": "data: people.csv\nmetrics: A3,A6\nrequire: A6<0\n" });
  expect((await evaluateIn(cwd, "--config", "study.yaml", "--require", "A3<=1", "--json")).status).toBe(1);
});

test("a scheme's stray error on a thread is bad input, not a failed requirement", () => {
  const scheme = `import { isMainThread } from "node:worker_threads";
    export default { name: "stray", output: "bits", keyed({ length }) {
      if (!isMainThread) Promise.reject(new Error("forgotten"));
      return (features) => features.slice(0, length).map((x) => x > 0);
    } };`;
  const { status, stderr } = btpeval(
    ["evaluate", "people.csv", "--scheme", "./stray.mjs", "--metrics", "A6", "--workers", "1"],
    {
      cwd: folderWith({ "people.csv": CSV, "stray.mjs": scheme }),
    },
  );
  expect([status, stderr.trimEnd().split("\n").at(-1)]).toEqual([2, expect.stringMatching(/forgotten/)]);
});

describe("bad input gets one line and exit code 2, and writes nothing", () => {
  const files = {
    "people.csv": CSV,
    "one.csv": generatedCsv({ subjects: 1 }),
    "singles.csv": generatedCsv({ samples: 1 }),
    "nan.csv": CSV.replace(/(\ns3),[^,]+/, "$1,NaN"),
    "ragged.csv": CSV.replace(/(\ns3),[^,]+/, "$1"),
    "few.csv": generatedCsv({ subjects: 6 }),
    ...Object.fromEntries(["1_1", "1_2", "2_1", "2_2"].map((name) => [`images/${name}.pgm`, "P5 64 64 255\nshort"])),
    "typo.yaml": "data: people.csv\nsede: 3\n",
    "null.yaml": "data: people.csv\nout: null\n",
    "stalls.mjs": 'export default { name: "stalls", output: "bits", keyed: () => new Promise(() => {}) };',
    "value.yaml": "data: people.csv\nbits: many\n",
  };
  const cwd = folderWith(files);
  const before = readdirSync(cwd);

  test.each([
    ["one.csv", /one\.csv: .*subject/],
    ["singles.csv", /singles\.csv: .*sample/],
    ["nan.csv", /nan\.csv: .*line 14/],
    ["ragged.csv", /ragged\.csv: .*line 14/],
    ["images", /1_1\.pgm/],
    ["people.csv --scheme biohash", /no scheme "biohash"/],
    ["people.csv --scheme biohashing:q=2", /no option "q"/],
    ["people.csv --metrics A10", /no metric "A10"/],
    ["people.csv --threshold far=2", /--threshold/],
    ["people.csv --require A6", /--require/],
    ["people.csv --require A6<5", /write 5%/],
    ["people.csv --threshold 25", /share from 0 to 1/],
    ["people.csv --threshold 1e400", /--threshold/],
    ["--config null.yaml", /null\.yaml: out needs a value/],
    ["people.csv --metrics A1 --require A6<1", /does not measure/],
    ["people.csv --attacker-keys 5", /--attacker-keys/],
    ["people.csv --train people.csv", /--train/],
    ["people.csv people.csv", /Two data sets/],
    ["people.csv --shard 3/2 --out x", /--shard/],
    ["people.csv --distance manhattan", /--distance cannot be "manhattan"/],
    ["few.csv --normalize center", /few.*--train/],
    ["--config value.yaml", /value\.yaml: bits cannot be "many"/],
  ])("%s", async (args, message) => {
    const { stdout, stderr, error } = await evaluateIn(cwd, ...args.split(" "));
    expect([isInputError(error), stdout, stderr]).toEqual([true, "", ""]);
    expect(error.message.split("\n")).toEqual([expect.stringMatching(message)]);
    expect(readdirSync(cwd)).toEqual(before);
  });

  // From each stage of a run: such an error is that line and that exit code.
  test.each([
    ["--config typo.yaml", /typo\.yaml: .*"sede"/],
    ["absent.csv", /absent\.csv: no such file/],
    ["people.csv --bits 128", /people.*128 from 64 features.*--bits/],
    ["people.csv --scheme ./stalls.mjs", /never settled/],
  ])("%s, as a process", (args, message) => {
    const { status, stdout, stderr } = btpeval(["evaluate", ...args.split(" "), "--workers", "1"], { cwd });
    expect({ status, stdout, lines: stderr.trimEnd().split("\n") }).toEqual({
      status: 2,
      stdout: "",
      lines: [expect.stringMatching(message)],
    });
    expect(readdirSync(cwd)).toEqual(before);
  });
});
