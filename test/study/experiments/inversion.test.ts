/** The race, the steps that victims take together, and the attackers who hold two records or enrol themselves. */
import { describe, expect, test } from "vitest";
import { evaluate } from "../../../dist/browser.js";
import { createDataset } from "../../../src/data/datasets/create.ts";
import { biohashing } from "../../../src/schemes/built-in/biohashing.ts";
import { signs, sizes, unitPeople, vault } from "./zoo.ts";

const data = createDataset(unitPeople({ subjects: 48, samples: 3 }));
const run = async (scheme, options, on = data) => (await evaluate(on, { scheme, calls: 256, ...options })).results[0];
const namesIn = ({ attackers }) => attackers.map(({ name }) => name);
const cell = ({ threats }, row, of) => threats.find(({ leaked, property }) => leaked === row && property === of);

describe("the race", () => {
  const copy = { name: "copy", output: "reals", length: 24, keyed: () => (features) => features };
  const against = (invert) =>
    run(copy, { metrics: "inversionCosine", inverters: [{ name: "mine", prepare: () => invert }] });

  test("an inverter that wins goes on alone", async () => {
    const { metrics } = await run("biohashing", { bits: 24, metrics: "inversionCosine", calls: 64 });
    expect(namesIn(metrics.inversionCosine).sort()).toEqual(["posterior mean", "posterior mean, as a typical sample"]);
    expect(metrics.inversionCosine.subjects).toBe(48);
  });

  test("an inverter that opens every account, but rebuilds less, does not stop the general attackers", async () => {
    const { metrics } = await against(([{ code }]) => code.map((x, j) => (j === 0 ? 0 : x)));
    expect(metrics.inversionCosine).toMatchObject({
      value: expect.closeTo(1, 3),
      attacker: expect.not.stringMatching(/mine/),
    });
  });

  test("a win at the longest length does not keep the general attackers out of a shorter one", async () => {
    const cut = { name: "cut", output: "reals", keyed: (key) => (features) => features.slice(0, key.length) };
    const invert = ([{ code }]) => (code.length === 24 ? code : new Float32Array(24).fill(1));
    const options = { bits: [12, 24], metrics: "inversionCosine", calls: 256 };
    const inverters = [{ name: "mine", prepare: () => invert }];
    const { results } = await evaluate(data, { scheme: cut, inverters, ...options });
    const [short, long] = results.map(({ metrics }) => metrics.inversionCosine);
    expect(namesIn(long).sort()).toEqual(["mine", "mine, as a typical sample"]);
    // Half of the features give a cosine of about the square root of a half.
    expect(short).toMatchObject({ value: expect.closeTo(0.7, 1), attacker: expect.not.stringMatching(/mine/) });
  });

  test("the search, which alone beats IoM-URP's inverter on short codes, does so after losing on long ones", async () => {
    const options = { scheme: "iom-urp", metrics: "inversionCosine", victims: 12, calls: 1024 };
    const [inSweep, long] = (await evaluate(data, { ...options, bits: [16, 256] })).results;
    const [alone] = (await evaluate(data, { ...options, bits: 16 })).results;
    expect(namesIn(long.metrics.inversionCosine)).not.toContain("adaptive search");
    expect(namesIn(inSweep.metrics.inversionCosine)).toContain("adaptive search");
    expect(inSweep.metrics.inversionCosine.value).toBeCloseTo(alone.metrics.inversionCosine.value, 2);
  });

  test("where it wins in one half only, the general attackers count its answers there", async () => {
    let asked = 0;
    // One job ends before the next begins. The first makes 24 inversions, and 18 for the curve.
    const { metrics } = await against(([{ code }]) => code.map((x) => (asked++ < 42 * 24 ? x : 1)));
    expect(metrics.inversionCosine.value).toBeCloseTo(1, 3);
    expect(metrics.inversionCosine.attackers.find(({ name }) => name === "mine").value).toBeLessThan(0.7);
  });
});

test("victims who share a key climb in one call a step", async () => {
  const scheme = biohashing({ bits: 24 });
  const rowsOfCalls = [];
  const configure = (shape) => ({
    space: scheme.configure(shape).space,
    keyed: (key) => ({
      protect(rows) {
        rowsOfCalls.push(rows.rows);
        return scheme.configure(shape).keyed(key).protect(rows);
      },
    }),
  });
  await run({ name: "counted", configure }, { bits: 24, metrics: "hillClimbing", victims: 24, queries: 49 + 11 * 10 });
  // Two keys, ten steps, and 11 queries for each of 12 victims.
  expect(rowsOfCalls.filter((rows) => rows === 11 * 12)).toHaveLength(20);
  expect(rowsOfCalls).not.toContain(11);
});

test("an inverter that needs two records of one person links them", async () => {
  // Only this inverter can look behind a code, and it tells nothing unless two codes hide near samples.
  const behind = new Map();
  const scheme = {
    name: "handles",
    output: "reals",
    length: 1,
    distance: (a, b) => !(behind.get(a[0]).reduce((sum, x, j) => sum + x * behind.get(b[0])[j], 0) < 0.8),
    keyed: () => (features) => {
      const handle =
        new Uint32Array(features.slice().buffer).reduce((hash, word) => Math.imul(hash ^ word, 0x2c1b3c6d)) >>> 8;
      behind.set(handle, features.slice());
      return [handle];
    },
  };
  const invert = (records) => {
    const isMated = records.length === 2 && scheme.distance(records[0].code, records[1].code);
    return isMated ? behind.get(records[0].code[0]) : new Float32Array(24).fill(0.2);
  };
  const result = await run(scheme, {
    metrics: "knownKeyLinkEer",
    calls: 16,
    inverters: [{ name: "both", prepare: () => invert }],
  });
  expect(result.metrics.knownKeyLinkEer).toMatchObject({ attacker: "both, compared by inverting both at once" });
  expect(result.metrics.knownKeyLinkEer.value).toBeLessThan(0.05);
  expect(cell(result, "templates-and-keys", "unlinkability").level).toBe("broken");
});

describe("under a shared key, an attacker who enrols themselves", () => {
  const metrics = ["Cosine", "Standardised", "Unprotected", "Access", "Rekeyed", "LinkEer"].map(
    (id) => `selfEnrolment${id}`,
  );
  const PROPERTIES = ["access", "irreversibility", "unlinkability", "renewability"];
  const locking = {
    ...signs,
    keyed(context) {
      const protect = signs.keyed(context);
      const verify = (template, sample) => protect(sample).filter((bit, j) => bit !== template[j]).length;
      return { enrol: ([sample]) => protect(sample), verify };
    },
  };

  test.each([
    ["makes codes", signs],
    ["enrols and verifies", locking],
  ])("breaks every cell of the templates, when the scheme %s", async (_, scheme) => {
    const result = await run(scheme, { keys: "shared", metrics });
    expect(PROPERTIES.map((property) => cell(result, "templates", property).level)).toEqual(Array(4).fill("broken"));
    expect(result.metrics.selfEnrolmentCosine.value).toBeGreaterThan(0.85);
    expect(Math.abs(result.metrics.selfEnrolmentCosine.control.value)).toBeLessThan(0.1);
  });

  test("gains nothing from templates that say nothing", async () => {
    const result = await run(vault({ secretMatcher: true, smallestCosine: 0.7 }), { keys: "shared", metrics });
    for (const property of PROPERTIES) expect(cell(result, "templates", property).level).not.toMatch(/weak|broken/);
    expect(result.metrics.selfEnrolmentLinkEer.value).toBeGreaterThan(0.35);
  });

  test("does not exist where each person has their own", async () => {
    await expect(run(sizes, { metrics })).rejects.toThrow(/selfEnrolmentCosine/);
  });
});
