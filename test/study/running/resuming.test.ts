import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { dirname, join } from "node:path";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { biohashing, evaluate, evaluateShard, loadDataset, mergeShards } from "../../../dist/index.js";
import { readChecksummed } from "../../../src/study/running/checksummed.ts";
import { written } from "../../schemes/support.ts";
import { btpeval, CLI, scratchFolder } from "../../support/command.ts";
import { generatedCsv, generatedDataset } from "../../support/subjects.ts";

const asJson = (results) => JSON.parse(JSON.stringify(results));

// The killed run and the slow scheme mostly wait, so these work meanwhile.
describe.concurrent("shards", () => {
  // Without its spec it runs on this thread, so that all the studies share the compiled code.
  const scheme = { ...biohashing(), spec: undefined };

  test("of several cohorts merge, in any order, into the results of one run", async () => {
    const data = generatedDataset({ subjects: 1010, samples: 2, length: 16 });
    const study = { scheme, victims: 6, calls: 16, queries: 5, attempts: 8, attackerKeys: 11 };
    const files = [];
    for (const index of [3, 1, 4, 2]) files.push(await evaluateShard(data, `${index}/4`, scratchFolder(), study));
    expect(JSON.stringify(await mergeShards(files))).toBe(JSON.stringify(await evaluate(data, study)));
  });

  test("that the command writes merge into the results of one run, once all are there", async () => {
    const data = written({ "few.csv": generatedCsv({ subjects: 8, length: 16 }) });
    const run = (words) => btpeval(words.split(" "), { cwd: dirname(data) });
    const study = "evaluate few.csv --scheme biohashing --metrics eer --repeats 2 --workers 1";
    expect(run(`${study} --shard 2/2 --out second`).status).toBe(0);
    expect(run("merge second --json")).toMatchObject({ status: 2, stderr: expect.stringContaining("shards: 1/2") });
    expect(run(`${study} --shard 1/2 --out first`).status).toBe(0);
    const merged = run("merge second first --json");
    expect(merged.status).toBe(0);
    const whole = await evaluate(await loadDataset(data), { scheme, metrics: "eer", repeats: 2 });
    expect(JSON.parse(merged.stdout).results).toEqual(asJson(whole.results));
  });

  test("are refused by name when missing, repeated, mismatched or damaged", async () => {
    const folder = scratchFolder();
    const data = generatedDataset({ subjects: 8, length: 16 });
    const shard = (part, out, seed) =>
      evaluateShard(data, part, join(folder, out), { scheme, metrics: "eer", repeats: 4, seed });
    const expectRefusal = (places, message) =>
      expect(mergeShards(places.split(" ").map((place) => join(folder, place)))).rejects.toMatchObject({
        name: "InputError",
        message: expect.stringMatching(message),
      });
    for (const index of [1, 2, 3, 4]) await shard(`${index}/4`, `part${index}`);
    await expectRefusal("part1 part3", /Missing shards: 2\/4.*4\/4/);
    await expectRefusal("part1 part2 part3 part4 part2", /Shard 2\/4 is given twice: \S*part2/);
    await shard("4/4", "seeded", 2);
    await expectRefusal("part1 part2 part3 seeded", /seeded\/shard-4-of-4.* another seed/);
    const fifth = await shard("4/5", "fifth");
    await expectRefusal("part1 fifth", /fifth\/shard-4-of-5.* not of 4/);
    fs.truncateSync(fifth, 500);
    await expectRefusal("fifth", /fifth\/shard-4-of-5.*damaged/);
  });
});

describe.concurrent("a killed run", () => {
  const cwd = scratchFolder();
  const at = (name) => join(cwd, name);
  // It logs each sample that it protects. While the file "slow" exists, it pauses until a save is due, and later hangs.
  const SCHEME = `import { existsSync, openSync, writeSync } from "node:fs";
    const log = openSync(${JSON.stringify(at("calls.log"))}, "a");
    const isSlow = existsSync(${JSON.stringify(at("slow"))});
    const pause = (ms) => isSlow && Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
    let subjects = 0;
    export default { name: "logged", output: "bits", keyed({ key, random, length }) {
      const purpose = new TextDecoder().decode(key).split("/")[3];
      if (purpose === "subject" && ++subjects === 50) pause(2500);
      if (purpose === "attacker") pause(Infinity);
      const signs = random.normal(length);
      return (features) => writeSync(log, ".") && signs.map((sign, i) => +(features[i] * sign >= 0));
    } };`;
  const command = [
    ..."evaluate people.csv --scheme ./logged.mjs --bits 32 --workers 1 --json".split(" "),
    ..."--metrics A5,A6 --attempts 60 --attacker-keys 11".split(" "),
  ];
  const study = { scheme: at("logged.mjs"), bits: 32, workers: 1, metrics: "A5,A6", attempts: 60, attackerKeys: 11 };
  const env = { BTPEVAL_CACHE: at("cache") };
  const checkpoints = at("cache/checkpoints");
  const saved = () => fs.readdirSync(checkpoints, { recursive: true }).map((name) => join(checkpoints, name));
  const schemesFile = () => saved().find((path) => path.endsWith("unit-1"));

  async function withCalls(run) {
    fs.rmSync(at("calls.log"));
    return { ...(await run()), calls: fs.readFileSync(at("calls.log")).length };
  }

  /** The share that a run would take from a copy of the checkpoints. */
  async function resumedShare(more) {
    const copy = scratchFolder();
    fs.cpSync(at("cache"), copy, { recursive: true });
    vi.stubEnv("BTPEVAL_CACHE", copy);
    let share = Number.NaN;
    const onProgress = ({ resumed }) => (share = resumed);
    await evaluate(await loadDataset(at("people.csv")), { ...study, ...more, onProgress }).finally(vi.unstubAllEnvs);
    return share;
  }

  beforeAll(async () => {
    fs.writeFileSync(at("people.csv"), generatedCsv({ subjects: 60 }));
    fs.writeFileSync(at("logged.mjs"), SCHEME);
    fs.writeFileSync(at("slow"), "");
    const child = spawn(process.execPath, [CLI, ...command], { cwd, env: { ...process.env, ...env }, stdio: "ignore" });
    const tasksSaved = () => readChecksummed(fs.readFileSync(schemesFile())).values.length;
    const isSaved = () => fs.existsSync(checkpoints) && schemesFile() && tasksSaved() >= 25;
    await vi.waitUntil(isSaved, { timeout: 90_000, interval: 100 }).finally(() => child.kill("SIGKILL"));
    await once(child, "exit");
    fs.rmSync(at("slow"));
  });

  test.sequential("is not resumed with other options, other data or an edited scheme", async () => {
    const withFile = (name, text) => {
      const before = fs.readFileSync(at(name));
      fs.writeFileSync(at(name), text);
      return resumedShare().finally(() => fs.writeFileSync(at(name), before));
    };
    expect(await resumedShare()).toBeGreaterThan(0);
    expect(await resumedShare({ seed: 2 })).toBe(0);
    expect(await withFile("people.csv", generatedCsv({ subjects: 60, seed: 2 }))).toBe(0);
    expect(await withFile("logged.mjs", SCHEME.replace(">= 0", ">= 0.1"))).toBe(0);
  });

  test.sequential("resumes from its finished tasks with identical results, even after a write that was cut short", async () => {
    for (const path of saved()) expect(fs.statSync(path).mode & 0o077).toBe(0);
    fs.appendFileSync(schemesFile(), Buffer.alloc(100, 1));
    const fresh = await withCalls(() => btpeval([...command, "--no-cache"], { cwd, env }));
    const resumed = await withCalls(() => btpeval(command, { cwd, env }));
    expect(resumed.stderr).toMatch(/Resuming/);
    expect(resumed.calls).toBeLessThan(fresh.calls);
    expect(resumed.stdout).toBe(fresh.stdout);
    expect(saved()).toEqual([]);
  });
});

test.concurrent("a slow scheme is announced, with the options that shorten the run, before any task ends", async () => {
  const cwd = scratchFolder();
  fs.writeFileSync(join(cwd, "people.csv"), generatedCsv({ subjects: 8, samples: 2 }));
  const scheme = `export default { name: "slow", output: "bits", keyed: ({ length }) => (features) => {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
    return features.slice(0, length).map((x) => +(x > 0)); } };`;
  fs.writeFileSync(join(cwd, "slow.mjs"), scheme);
  const child = spawn(
    process.execPath,
    [CLI, "evaluate", "people.csv", "--scheme", "./slow.mjs", "--bits", "32", "--no-cache", "--workers", "1"],
    { cwd },
  );
  let said = "";
  child.stderr.on("data", (text) => {
    said += text;
  });
  await vi
    .waitUntil(() => /This will take roughly .* (h|min)\. .*--metrics paper/.test(said), { timeout: 30_000 })
    .finally(() => child.kill("SIGINT"));
  expect(await once(child, "exit")).toEqual([null, "SIGINT"]);
  expect(fs.existsSync(join(cwd, "btpeval-results"))).toBe(false);
});
