import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import {
  evaluate,
  ironmask,
  loadDataset,
  loadResults,
  loadScheme,
  terminalReport,
  writeOutputs,
} from "../../dist/index.js";
import { scratchFolder } from "../support/command.ts";
import { hasNumpy } from "../support/programs.ts";

const released = (name) => fileURLToPath(new URL(`0.2.0/${name}`, import.meta.url));
const json = (path) => JSON.parse(readFileSync(path, "utf8"));
const STUDY = { attempts: 20, attackerKeys: 11, metrics: "paper", workers: 1, cache: false };

test.each(["results.json", "results-design.json"])("%s opens whole, and is drawn", async (name) => {
  const stored = json(released(name));
  const results = await loadResults(released(name));
  const { folder, report } = await writeOutputs(results, scratchFolder());
  expect(json(join(folder, "results.json"))).toMatchObject(stored);
  for (const { scheme } of stored.results) {
    expect(terminalReport(results, { details: true })).toContain(scheme);
    expect(readFileSync(report, "utf8")).toContain(scheme);
  }
  expect(terminalReport(results, { details: true })).not.toMatch(/NaN|undefined/);
});

test("scheme.json gives the codes that were stored", async () => {
  const scheme = await loadScheme(released("scheme.json"));
  for (const { sample, key, code } of json(released("stored.json")).designed) {
    expect(Array.from(scheme.protect(sample, key)).join("")).toBe(code);
  }
});

test("a stored IronMask template admits its owner and no stranger", () => {
  const { sample, stranger, template } = json(released("stored.json")).ironmask;
  const scheme = ironmask({ alpha: 2 });
  expect([scheme.verify(template, sample), scheme.verify(template, stranger)]).toEqual([true, false]);
});

async function expectReleasedValues(spec, scheme) {
  const data = await loadDataset(released("people.csv"));
  const [{ metrics }] = (await evaluate(data, { ...STUDY, scheme })).results;
  for (const [id, value] of Object.entries(json(released("values.json"))[spec])) {
    expect(metrics[id].value, id).toEqual(value === null ? null : expect.closeTo(value, 12));
  }
}

test("scheme.json gives the values that the release gave", () =>
  expectReleasedValues("./scheme.json", released("scheme.json")));

test.runIf(hasNumpy())("a program of protocol 2 gives the values that the release gave", () =>
  expectReleasedValues("exec:python3 locking.py", `exec:python3 "${released("locking.py")}"`),
);
