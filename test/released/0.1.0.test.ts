import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { evaluate, loadDataset, loadResults, terminalReport, writeOutputs } from "../../dist/index.js";
import { scratchFolder } from "../support/command.ts";
import { hasNumpy, needs } from "../support/programs.ts";

const FOLDER = fileURLToPath(new URL("0.1.0", import.meta.url));
const released = (name) => join(FOLDER, name);
const json = (path) => JSON.parse(readFileSync(path, "utf8"));
const STUDY = { attempts: 20, attackerKeys: 11, workers: 1, cache: false };

test.each(["results.json", "results-repeats.json"])("%s opens whole, and is drawn", async (name) => {
  const stored = json(released(name));
  const results = await loadResults(released(name));
  const { folder, report } = await writeOutputs(results, scratchFolder());
  expect(json(join(folder, "results.json"))).toMatchObject(stored);

  const table = readFileSync(join(folder, "tables/nine-metrics.csv"), "utf8");
  const verdicts = readFileSync(join(folder, "tables/threats.features.md"), "utf8");
  for (const { scheme, metrics } of stored.results) {
    expect(verdicts).toContain(`| ${scheme}, `);
    expect(table).toContain(`,${metrics.A6.value},`);
    expect(terminalReport(results)).toContain(scheme);
    expect(readFileSync(report, "utf8")).toContain(scheme);
  }
  const figures = readdirSync(join(folder, "figures"), { recursive: true }).filter((file) => file.endsWith(".svg"));
  expect(figures.filter((file) => /\battacks\.svg$/.test(file)).length).toBeGreaterThanOrEqual(stored.results.length);
  for (const file of figures) expect(readFileSync(join(folder, "figures", file), "utf8")).not.toMatch(/NaN|undefined/);
});

test.each(["features.npz", "features.csv"])("%s gives every value and subject", async (name) => {
  const [, ...rows] = readFileSync(released("features.csv"), "utf8").trim().split("\n");
  const { features, subjects } = await loadDataset(released(name));
  expect(features.data).toEqual(Float32Array.from(rows.flatMap((row) => row.split(",").slice(2))));
  expect(subjects).toHaveLength(12);
});

describe("schemes give the values that the release gave", () => {
  const PRESENT = {
    "exec:python3 helper.py": hasNumpy(),
    "exec:python3 protocol-1.py": needs("python3"),
    "exec:octave-cli helper.m": needs("octave-cli"),
  };
  for (const [spec, values] of Object.entries(json(released("values.json")))) {
    test.runIf(PRESENT[spec] ?? true)(spec, async () => {
      const scheme = spec.replace(/^\.\/.*/, released).replace(/(?<= ).*/, (file) => `"${released(file)}"`);
      const data = await loadDataset(released("features.npz"));
      const [{ metrics }] = (await evaluate(data, { ...STUDY, scheme, metrics: "paper" })).results;
      for (const [id, value] of Object.entries(values)) {
        expect(metrics[id].value, id).toEqual(value === null ? null : expect.closeTo(value, 12));
      }
    });
  }
});

test("a module's own inverter recovers the features", async () => {
  const options = { ...STUDY, scheme: released("full.ts"), metrics: "inversionCosine", victims: 4, calls: 16 };
  const { results } = await evaluate(await loadDataset(released("features.npz")), options);
  expect(results[0].metrics.inversionCosine.value).toBeCloseTo(1, 6);
});

test("a program gives the library an attack and an inverter", () => {
  const { morph, inversion } = JSON.parse(execFileSync(process.execPath, ["library.mjs"], { cwd: FOLDER }));
  expect(morph).toMatchObject({ successes: 159, attempts: 240, value: 159 / 240 });
  expect(inversion.value).toBeCloseTo(1, 6);
});
