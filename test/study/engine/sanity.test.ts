/** Metrics that cannot fail are worthless: broken schemes must get bad figures. */
import { createHash } from "node:crypto";
import { describe, expect, test } from "vitest";
import { evaluate } from "../../../dist/browser.js";
import { generatedDataset } from "../../support/subjects.ts";

const data = generatedDataset({ noise: 1.2 });
const signs = (values) => values.map((x) => +(x >= 0));
const bitsOf = (bytes, count) => new Uint8Array(count).map((_, k) => (bytes[k >> 3] >> (k & 7)) & 1);
const run = async (keyed, options = {}) =>
  (
    await evaluate(data, {
      scheme: { name: "test", output: "bits", keyed },
      bits: 64,
      victims: 8,
      calls: 32,
      queries: 20,
      attempts: 100,
      attackerKeys: 12,
      ...options,
    })
  ).results[0];
const codesOf = ({ warnings }) => warnings.map(({ code }) => code);
const levels = ({ verdicts }) => Object.fromEntries(verdicts.map(({ property, level }) => [property, level]));

test("a scheme that ignores its key gets A5 = 1 - FRR, and is linkable", async () => {
  const result = await run(() => signs);
  const { metrics, threshold } = result;
  expect(threshold.frr).toBeGreaterThan(0);
  expect(metrics.A5.value).toBeCloseTo(1 - threshold.frr, 12);
  expect([metrics.A8.value, metrics.A9.value, metrics.revokedCode.value]).toEqual([1, 1, 1]);
  expect(metrics.A7.value).toBeGreaterThan(0.95);
  expect(metrics.dSys.value).toBeGreaterThan(metrics.dSys.floor + 0.4);
  expect(codesOf(result)).toContain("key-ignored");
  expect(levels(result)).toMatchObject({ unlinkability: "broken", renewability: "broken" });
});

test("a scheme that ignores the biometric gets A4 = A6 = 1", async () => {
  const result = await run(({ random, length }) => {
    const code = signs(random.normal(length));
    return () => code;
  });
  const { A1, A4, A6, eer, stolenKeyEer } = result.metrics;
  expect([A1, A4, A6, eer, stolenKeyEer].map(({ value }) => value)).toEqual([1, 1, 1, 0, 0.5]);
  expect(codesOf(result)).toContain("biometric-ignored");
  expect(levels(result)).toMatchObject({ accuracy: "broken", access: "broken" });
});

test("a constant code gets EER 0.5, and every attack that uses the scheme or its codes succeeds", async () => {
  const { metrics, accuracy, threshold } = await run(
    ({ length }) =>
      () =>
        new Uint8Array(length),
  );
  expect([metrics.eer.value, threshold.value, threshold.frr]).toEqual([0.5, 0, 0]);
  const attacks = Object.keys(metrics).filter((id) => "worstInGap" in metrics[id] && id !== "A3");
  expect(attacks).toEqual(expect.arrayContaining(["A2", "A4", "A5", "A6", "A8", "A9", "inversionRekeyed"]));
  for (const id of attacks) expect([id, metrics[id].value]).toEqual([id, 1]);
  // A uniformly random code has to match all 64 bits.
  expect(metrics.A3).toMatchObject({ value: 0, exact: expect.closeTo(2 ** -64, 25) });
  expect(accuracy.normal.rank1.value).toBeLessThan(0.2);
});

test("A3 matches the binomial tail", async () => {
  const { results } = await evaluate(data, {
    scheme: "biohashing",
    bits: 20,
    threshold: 0.35,
    metrics: "A3",
    attempts: 5000,
  });
  const { value, exact, attempts } = results[0].metrics.A3;
  // The sum of C(20, k) for k = 0 to 7 is 137,980.
  expect(exact).toBeCloseTo(137_980 / 2 ** 20, 12);
  expect(Math.abs(value - exact)).toBeLessThan(4 * Math.sqrt((exact * (1 - exact)) / attempts));
});

test("a scheme that is not deterministic is refused", async () => {
  await expect(run(() => (features) => features.map(() => +(Math.random() < 0.5)))).rejects.toThrow(
    /not deterministic/,
  );
});

describe("findings", () => {
  const uncentred = generatedDataset({ offset: 6, length: 256, noise: 0.4 });
  const found = async (options) => {
    const { results, datasets } = await evaluate(uncentred, { bits: 256, metrics: "A5", ...options });
    return [...codesOf(datasets[0]), ...codesOf(results[0])];
  };

  test("BioPhasor on uncentred features ignores the biometric; BioHashing on centred ones does not", async () => {
    expect(await found({ scheme: "biophasor" })).toEqual(["uncentred-features", "biometric-ignored"]);
    expect(await found({ scheme: "biohashing", normalize: "center" })).toEqual(["training-subjects"]);
  });

  test("biased and dependent bits", async () => {
    const flipped =
      (pick) =>
      ({ random, length }) => {
        const flips = random.normal(length);
        return (features) => flips.map((_, i) => pick(features, flips, i));
      };
    expect(
      codesOf(
        await run(
          flipped((b, v, i) => +(b[i] * v[i] > 0.6)),
          { metrics: "A2" },
        ),
      ),
    ).toEqual(["biased-bits"]);
    expect(
      codesOf(
        await run(
          flipped((b, v, i) => +(b[i % 8] * v[i % 8] > 0)),
          { metrics: "A2" },
        ),
      ),
    ).toEqual(["dependent-bits"]);
  });

  test("too few trials for the rate asked for", async () => {
    expect(await found({ scheme: "biohashing", threshold: "far=0.0001" })).toContain("too-few-trials");
    expect(await found({ scheme: "biohashing", threshold: "far=0.1" })).not.toContain("too-few-trials");
  });
});

test("no property is said to hold unless the attacks that break it were tried", async () => {
  const { results } = await evaluate(generatedDataset({ length: 256 }), {
    scheme: "biohashing",
    bits: 256,
    metrics: "paper",
    threshold: "stolen-far=0",
  });
  expect(levels(results[0])).toMatchObject({
    irreversibility: "unclear",
    unlinkability: "unclear",
    renewability: "unclear",
  });
});

test("linking that too few subjects leave in doubt is not called unlinkable", async () => {
  const few = generatedDataset({ subjects: 6, length: 128, noise: 0.9 });
  const [result] = (await evaluate(few, { scheme: "biohashing", bits: 128, queries: 10, calls: 64, attempts: 20 }))
    .results;
  expect(result.metrics.knownKeyLinkEer.value).toBeLessThan(0.3);
  expect(levels(result).unlinkability).not.toBe("holds");
});

test.each([6, 12, 30])("a hash is never called linkable or unrenewable, on %i subjects", async (subjects) => {
  const keyed =
    ({ key }) =>
    (features) =>
      bitsOf(createHash("sha256").update(key).update(features).digest(), 64);
  for (const seed of [1, 2, 3]) {
    const options = { seed, bits: 64, victims: 12, calls: 16, queries: 5, attempts: 30, attackerKeys: 12 };
    const { results } = await evaluate(generatedDataset({ subjects }), {
      scheme: { name: "hash", output: "bits", keyed },
      ...options,
    });
    const cleared = expect.stringMatching(/holds|unclear/);
    expect(levels(results[0])).toMatchObject({ accuracy: "broken", unlinkability: cleared, renewability: cleared });
  }
});

test("a consensus that passes by being typical of everyone's codes is no link", async () => {
  // Sparse bits: the consensus of many is all zeros, which is nearer to a code than another code is.
  const sparse = ({ random, length }) => {
    const [order, flips] = [random.permutation(length), random.normal(length)];
    return (features) => flips.map((flip, i) => +(features[order[i]] * Math.sign(flip) > 1.3));
  };
  const { metrics, verdicts } = await run(sparse, { threshold: 0.22, metrics: "A3,A9,listening", attackerKeys: 99 });
  expect(metrics.listening.value).toBeGreaterThan(0.4);
  expect(metrics.listening.control.value).toBeCloseTo(metrics.listening.value, 1);
  expect(verdicts.find(({ property }) => property === "unlinkability").level).toBe("unclear");
});
