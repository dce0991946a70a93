import { existsSync, mkdirSync, readdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { evaluateShard, mergeShards } from "../../../dist/index.js";
import { readChecksummed } from "../../../src/study/running/checksummed.ts";
import { evaluateInto } from "../../../src/study/running/evaluate.ts";
import { scratchFolder } from "../../support/command.ts";
import { generatedDataset } from "../../support/subjects.ts";
import { onThisThread } from "../../support/this-thread.ts";

afterEach(() => vi.unstubAllEnvs());

const QUICK = { bits: 16, metrics: "A5,A8", attempts: 10, attackerKeys: 11, workers: 1 };

// Clipping at 1 or at 100 is the same for made-up values from 0 to 1.
const CLIPPED = `import { readFileSync } from "node:fs";
  export default { name: "clipped", output: "bits", keyed({ random, length }) {
    const clip = Number(readFileSync(new URL("./clip.txt", import.meta.url), "utf8"));
    const signs = random.normal(length);
    return (x) => signs.map((sign, i) => +(sign * (Math.min(clip, x[i]) - 2) > 0));
  } };`;

function clippedScheme() {
  const folder = scratchFolder();
  writeFileSync(join(folder, "clipped.mjs"), CLIPPED);
  vi.stubEnv("BTPEVAL_CACHE", join(folder, "cache"));
  return {
    folder,
    scheme: join(folder, "clipped.mjs"),
    clipAt: (clip) => writeFileSync(join(folder, "clip.txt"), String(clip)),
  };
}

/** One sample, and none of those that a quick trial would pick, has a feature above 1. */
function withOneLargeValue() {
  const data = generatedDataset({ length: 16 });
  data.features.data.set(data.features.data.map((x) => x / 100));
  data.features.data[37 * 16] = 5;
  return data;
}

const diskFull = () => Promise.reject(new Error("no space left"));

async function resumedShare(data, options, deliver = async () => {}) {
  let share = 0;
  await evaluateInto(data, { ...options, onProgress: ({ resumed }) => (share = resumed) }, deliver);
  return share;
}

test("shards from before and after an edit to a file that the scheme reads are not merged", async () => {
  const [{ folder, scheme, clipAt }, data] = [clippedScheme(), withOneLargeValue()];
  const options = { ...QUICK, scheme: await onThisThread(scheme), repeats: 2 };
  const shard = (part, out) => evaluateShard(data, part, join(folder, out), options);
  clipAt(1);
  await Promise.all([shard("1/2", "first"), shard("2/2", "same")]);
  clipAt(100);
  await shard("2/2", "edited");
  expect((await mergeShards([join(folder, "first"), join(folder, "same")])).results).toHaveLength(1);
  await expect(mergeShards([join(folder, "first"), join(folder, "edited")])).rejects.toThrow(/behave differently/);
});

test("a run whose outputs cannot be written keeps its counts, and no codes, for the same scheme only", async () => {
  const [{ folder, scheme, clipAt }, data] = [clippedScheme(), withOneLargeValue()];
  const saved = join(folder, "cache/checkpoints");
  clipAt(1);
  await expect(resumedShare(data, { ...QUICK, scheme }, diskFull)).rejects.toThrow("no space left");
  const files = readdirSync(saved, { recursive: true }).filter((name) => name.includes("unit-"));
  const kept = files.flatMap((name) =>
    readChecksummed(readFileSync(join(saved, name))).values.flatMap(([, tallies]) => [...tallies.values()]),
  );
  expect(new Set(kept.map((tally) => String(Object.keys(tally))))).toEqual(new Set(["steps,triples"]));

  const resumed = [];
  const onProgress = (progress) => resumed.push(progress.resumed);
  await expect(evaluateInto(data, { ...QUICK, scheme, onProgress }, diskFull)).rejects.toThrow("no space left");
  expect(resumed.at(-1)).toBeCloseTo(1, 9);
  clipAt(100);
  expect(await resumedShare(data, { ...QUICK, scheme })).toBe(0);
  expect(readdirSync(saved)).toEqual([]);
});

describe.each([
  [
    "a yes-or-no matcher",
    "scheme",
    `export default { name: "yes or no", output: "reals", length: 16,
      keyed: () => ({ enrol: ([sample]) => sample, verify: (a, b) => apart(a, b) < limit() }) };`,
  ],
  ["an unprotected matcher", "distance", "export default (a, b) => Math.min(apart(a, b), limit());"],
])("after %s changes its answers to a few strangers alone", (_, option, source) => {
  // Every genuine distance is far below both limits, and all but a few of the others are above both.
  const data = generatedDataset({ subjects: 30, samples: 2, length: 16, noise: 0.05 });
  function studyAt(folder, limit) {
    const shared = `import { readFileSync } from "node:fs";
      const read = Number(readFileSync(new URL("./limit.txt", import.meta.url), "utf8"));
      const limit = () => read;
      const apart = (a, b) => Math.hypot(...a.map((x, j) => x - b[j]));`;
    writeFileSync(join(folder, "own.mjs"), shared + source);
    writeFileSync(join(folder, "limit.txt"), String(limit));
    vi.stubEnv("BTPEVAL_CACHE", join(folder, "cache"));
    return { ...QUICK, scheme: "biohashing", metrics: "A6,originalEer", repeats: 2, [option]: join(folder, "own.mjs") };
  }

  test("a run starts afresh", async () => {
    const folder = scratchFolder();
    await expect(resumedShare(data, studyAt(folder, 3.2), diskFull)).rejects.toThrow("no space left");
    expect(await resumedShare(data, studyAt(folder, 3.4))).toBe(0);
  });

  test("shards are not merged", async () => {
    const folder = scratchFolder();
    for (const [part, limit] of Object.entries({ "1/2": 3.2, "2/2": 3.4 })) {
      const study = studyAt(folder, limit);
      await evaluateShard(data, part, folder, { ...study, scheme: await onThisThread(study.scheme) });
    }
    await expect(mergeShards([folder])).rejects.toThrow(/behave differently/);
  });
});

test("an inverter that draws on chance does not keep shards apart", async () => {
  const folder = scratchFolder();
  const scheme = {
    ...{ name: "guessing", output: "bits", keyed: () => (row) => row.map((x) => +(x > 0)) },
    invert: () => Array.from({ length: 16 }, Math.random),
  };
  const options = { ...QUICK, scheme, metrics: "inversionCosine", victims: 2, calls: 16, repeats: 2 };
  for (const part of ["1/2", "2/2"]) await evaluateShard(generatedDataset({ length: 16 }), part, folder, options);
  expect((await mergeShards([folder])).results).toHaveLength(1);
});

test("any run sweeps abandoned checkpoints and those of 0.1.0, which hold codes, and nothing else", async () => {
  const saved = join(clippedScheme().folder, "cache/checkpoints");
  const [released, abandoned, recent] = ["", "tallies-", "tallies-"].map(
    (prefix, k) => `${prefix}${String(k).repeat(64)}-1-of-1`,
  );
  for (const name of [released, abandoned, recent, "notes"]) mkdirSync(join(saved, name), { recursive: true });
  for (const name of [abandoned, "notes"]) utimesSync(join(saved, name), 0, 0);
  await resumedShare(generatedDataset(), { ...QUICK, scheme: await onThisThread("biohashing"), cache: false });
  expect([released, abandoned, recent, "notes"].map((name) => existsSync(join(saved, name)))).toEqual([
    false,
    false,
    true,
    true,
  ]);
});
