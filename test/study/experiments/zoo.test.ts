/** Verdicts must be true of schemes that the attackers know nothing about. */
import { expect, test } from "vitest";
import { evaluate } from "../../../dist/browser.js";
import { createDataset } from "../../../src/data/datasets/create.ts";
import { flipped, lockers, rawPart, shuffled, signs, sizes, unitPeople, vault } from "./zoo.ts";

const data = createDataset(unitPeople());
const BUDGET = { calls: 768, attempts: 40, attackerKeys: 11, queries: 30, victims: 40 };
const run = async (scheme, options) => (await evaluate(data, { scheme, ...BUDGET, ...options })).results[0];

const rowOf = ({ threats }, row) =>
  Object.fromEntries(threats.filter(({ leaked }) => leaked === row).map(({ property, level }) => [property, level]));
const privacyOf = (result) => {
  const { access: _, ...cells } = rowOf(result, "templates");
  return cells;
};
const all = (level) => ({ irreversibility: level, unlinkability: level, renewability: level });

test.each([
  [signs, 0.95, /learned inverse/],
  [lockers, 0.8, /adaptive search/],
  [sizes, 0.75, /adaptive search/],
])("$name holds while the keys stay secret, and falls with them", async (scheme, cosine, attacker) => {
  const result = await run(scheme, { threshold: scheme === lockers ? "eer" : "frr=0.02" });
  expect(privacyOf(result)).toEqual(all("holds"));
  expect(rowOf(result, "templates-and-keys")).toEqual({ access: "broken", ...all("broken") });
  expect([rowOf(result, "nothing"), rowOf(result, "biometric")]).toEqual([{ access: "holds" }, { access: "holds" }]);
  const { inversionCosine, keylessLinkEer } = result.metrics;
  expect(inversionCosine.value).toBeGreaterThan(cosine);
  expect(inversionCosine.attacker).toMatch(attacker);
  expect(Math.abs(keylessLinkEer.value - keylessLinkEer.floor)).toBeLessThan(0.06);
  expect(result.verdicts.map(({ property, leaked }) => [property, leaked]).slice(1, 4)).toEqual(
    Object.keys(all()).map((property) => [property, "templates-and-keys"]),
  );
});

test.each([
  [flipped, /magnitudes|every view/, 0.05],
  [shuffled, /sorted|every view/, 0.3],
])("$name is linked without keys, and inverted exactly with one", async (scheme, view, eer) => {
  const { metrics, verdicts } = await run(scheme, { metrics: "keylessLinkEer,inversionExact,inversionUnprotected" });
  expect(metrics.keylessLinkEer.value).toBeLessThan(eer);
  expect(metrics.keylessLinkEer.attacker).toMatch(view);
  expect(metrics.inversionExact.value).toBe(1);
  expect(metrics.inversionUnprotected.value).toBeGreaterThan(0.95);
  expect(verdicts[2].level).toBe("broken");
});

test("features left in the clear are rebuilt and linked without a key, although the matcher ignores them", async () => {
  const result = await run(rawPart);
  const { keylessInversionCosine, keylessLinkEer, dSys } = result.metrics;
  // Ten of 24 equal directions hold this much of a unit vector.
  expect(keylessInversionCosine.value).toBeCloseTo(Math.sqrt(10 / 24), 1);
  expect(keylessLinkEer.value).toBeLessThan(0.05);
  expect(dSys.value).toBeLessThan(dSys.floor + 0.1);
  expect(privacyOf(result)).toEqual({ ...all("broken"), renewability: "unclear" });
  expect(result.verdicts[1]).toMatchObject({ property: "irreversibility", leaked: "templates" });
});

test.each([0.7, 0])(
  "behind a secret matcher that accepts from cosine %s, templates give nothing away",
  async (smallestCosine) => {
    const result = await run(vault({ secretMatcher: true, smallestCosine }));
    expect(privacyOf(result)).toMatchObject({ irreversibility: "holds", unlinkability: "holds" });
    expect(rowOf(result, "templates-and-keys")).toMatchObject({ irreversibility: "unclear", unlinkability: "unclear" });
    expect(rowOf(result, "key").access).toBe(smallestCosine > 0 ? "holds" : "broken");
    expect(result.metrics.dSys).toEqual({ value: null, reason: expect.stringMatching(/secret/) });
    expect(result.metrics.inversionGuesses.value).toBe(0);
  },
);

test("with a public matcher, surviving our attackers is only unclear, and a lax one gives the features away", async () => {
  const strict = await run(vault({ smallestCosine: 0.8 }), { calls: 128 });
  expect(privacyOf(strict)).toEqual(all("holds"));
  expect(rowOf(strict, "templates-and-keys")).toEqual({ access: "broken", ...all("unclear") });
  expect(strict.threats.at(-1).summary).toMatch(
    /better than chance in 128 calls.*guessing gets in after over [\d,]+ tries/,
  );
  const lax = await run(vault({ smallestCosine: 0.3 }), { metrics: "inversionCosine" });
  expect(rowOf(lax, "templates-and-keys").irreversibility).toBe("broken");
});

test("a scheme without a key has the same two last rows, and a stolen biometric simply works", async () => {
  const result = await run({
    ...signs,
    keyed: () => (features) => Array.from({ length: 192 }, (_, k) => features[k % 24] > 0),
  });
  const { access: _, ...disclosed } = rowOf(result, "templates-and-keys");
  expect(result.template.keyless).toBe(true);
  expect([privacyOf(result), disclosed]).toEqual([all("broken"), all("broken")]);
  expect(rowOf(result, "biometric").access).toBe("broken");
  expect(rowOf(result, "nothing")).toEqual(rowOf(result, "key"));
});
