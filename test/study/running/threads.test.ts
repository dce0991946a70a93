import { syncBuiltinESMExports } from "node:module";
import os from "node:os";
import { expect, onTestFinished, test, vi } from "vitest";
import { evaluate } from "../../../dist/index.js";
import { generatedDataset } from "../../support/subjects.ts";

function pretendCores(cores) {
  const spy = vi.spyOn(os, "availableParallelism").mockReturnValue(cores);
  syncBuiltinESMExports();
  onTestFinished(() => {
    spy.mockRestore();
    syncBuiltinESMExports();
  });
}

async function threadsStarted(cores, options) {
  pretendCores(cores);
  const onThread = vi.fn();
  process.on("worker", onThread);
  onTestFinished(() => process.off("worker", onThread));
  const data = generatedDataset({ subjects: 8, samples: 2, length: 8 });
  await evaluate(data, { scheme: "biohashing", bits: 8, attempts: 5, cache: false, ...options });
  return onThread.mock.calls.length;
}

// Each inversion job counts as a second or more.
const LONG = { metrics: "inversionCosine", repeats: 2, calls: 16 };

test.each([
  [3, { workers: 64, ...LONG }, 3],
  [64, { workers: 1, ...LONG }, 1],
])("on %i cores, %o starts %i threads", async (cores, options, threads) => {
  expect(await threadsStarted(cores, options)).toBe(threads);
});

test("a short study starts few threads, however many cores it may use", async () => {
  expect(await threadsStarted(64, { workers: 64, metrics: "eer" })).toBeLessThan(8);
});
