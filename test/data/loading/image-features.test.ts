import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { matrixOfRows } from "../../../src/core/matrix.ts";
import { gaborFeatures } from "../../../src/data/features/gabor.ts";
import { imageFeatures } from "../../../src/data/loading/image-features.ts";
import { scratchFolder } from "../../support/command.ts";
import { noise, pgm } from "../features/images.ts";

const images = Array.from({ length: 12 }, (_, i) => noise(40 + 7 * i, 90 - 3 * i, i));
const expected = (options) => matrixOfRows(images.map((image) => gaborFeatures(image, options)));
let paths = [];

beforeEach(() => {
  const folder = scratchFolder();
  paths = images.map((_, i) => join(folder, `${i}.pgm`));
  for (const [i, path] of paths.entries()) writeFileSync(path, pgm(images[i]));
});
afterEach(() => vi.unstubAllEnvs());

test.each([1, 3])("%i workers give each file's features in order, with progress", async (workers) => {
  const onProgress = vi.fn();
  expect(await imageFeatures(paths, { workers, onProgress })).toEqual(expected());
  expect(onProgress.mock.calls).toEqual(paths.map((_, i) => [i + 1, paths.length]));
});

test("the first bad file is named, once", async () => {
  writeFileSync(paths[4], pgm(images[4]).subarray(0, 500));
  const message = await imageFeatures(paths.with(5, "missing.pgm"), { workers: 3 }).catch(String);
  expect(message).toMatch(`InputError: ${paths[4]}: is damaged`);
  await expect(imageFeatures(["missing.pgm"])).rejects.toThrow(/^missing.pgm: no such file/);
});

test.each([0, 1.5, Number.NaN])("%d workers are refused", async (workers) => {
  await expect(imageFeatures(paths, { workers })).rejects.toThrow(/whole number from 1/);
});

test("an abort stops the work and throws its reason", async () => {
  const controller = new AbortController();
  const reason = new Error("enough");
  const onProgress = vi.fn(() => controller.abort(reason));
  await expect(imageFeatures(paths, { workers: 1, signal: controller.signal, onProgress })).rejects.toBe(reason);
  expect(onProgress).toHaveBeenCalledOnce();
  await expect(imageFeatures(paths, { signal: controller.signal })).rejects.toBe(reason);
});

test("each option of the bank reaches the workers", async () => {
  const bank = { scales: 3, orientations: 5, lowFrequency: 0.1, highFrequency: 0.3 };
  expect(await imageFeatures(paths, { ...bank, workers: 1 })).toEqual(expected(bank));
});

test("nothing is kept on disk", async () => {
  const cache = scratchFolder();
  vi.stubEnv("BTPEVAL_CACHE", cache);
  await imageFeatures(paths.slice(0, 2));
  expect(readdirSync(cache)).toEqual([]);
});
