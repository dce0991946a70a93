/** Through the whole engine: attackers neither cheat nor go blind. */
import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { evaluate } from "../../src/evaluation/evaluate.ts";
import { generatedDataset } from "../support/subjects.ts";

const metrics = "inversionCosine,inversionRekeyed,knownKeyLinkEer,dSys,maximalLeakage";
const data = generatedDataset({ subjects: 96, length: 128, noise: 0.5 });
const run = async (scheme, options) =>
  (await evaluate(data, { scheme, bits: 128, metrics, victims: 96, ...options })).results[0].metrics;

test("on isotropic vectors with m = n, the strongest attacker reaches the optimum, sqrt(2 / pi), and no more", async () => {
  const { inversionCosine, inversionRekeyed, knownKeyLinkEer } = await run("biohashing");
  expect(inversionCosine.value).toBeGreaterThan(0.79);
  expect(inversionCosine.value).toBeLessThan(0.805);
  expect(Math.abs(inversionCosine.control.value)).toBeLessThan(0.04);
  expect(inversionRekeyed.atStolenKeyEer).toBeGreaterThan(inversionRekeyed.control.atStolenKeyEer + 0.3);
  expect(knownKeyLinkEer.value).toBeLessThan(0.05);
});

test("a cryptographic hash of key and features gives nothing away", async () => {
  const keyed = ({ random, length }) => {
    const key = random.bytes(32);
    return (features) => {
      const digest = createHash("sha256").update(key).update(Float32Array.from(features)).digest();
      return Array.from({ length }, (_, i) => (digest[i >> 3] >> (i & 7)) & 1);
    };
  };
  const found = await run({ name: "hash", output: "bits", keyed }, { calls: 128 });
  const { inversionCosine, inversionRekeyed, knownKeyLinkEer, dSys, maximalLeakage } = found;
  expect(Math.abs(inversionCosine.value - inversionCosine.control.value)).toBeLessThan(0.04);
  expect(Math.abs(inversionRekeyed.atStolenKeyEer - inversionRekeyed.control.atStolenKeyEer)).toBeLessThan(0.12);
  expect(knownKeyLinkEer.value).toBeGreaterThan(0.4);
  for (const { value, floor } of [dSys, maximalLeakage]) expect(value).toBeLessThan(floor + 0.05);
});

test("a scheme that ignores its key is linkable far beyond the floor, and black-box search inverts it", async () => {
  const keyed = () => (features) => features.map((x) => +(x >= 0));
  const { dSys, inversionCosine } = await run({ name: "signs", output: "bits", keyed });
  expect(dSys.value).toBeGreaterThan(dSys.floor + 0.8);
  expect(inversionCosine.attacker).toBe("black-box search");
  expect(inversionCosine.value).toBeGreaterThan(0.6);
});
