import { describe, expect, test } from "vitest";
import { evaluate } from "../../../dist/index.js";
import { adaptScheme } from "../../../src/schemes/user/adapt.ts";
import { sharesPrefixes } from "../../../src/schemes/user/trials.ts";
import { hasNumpy } from "../../support/programs.ts";
import { generatedDataset } from "../../support/subjects.ts";
import { normalRows, written } from "../support.ts";

const PEOPLE = generatedDataset({ subjects: 12, length: 64, noise: 0.3 });
const QUICK = { metrics: "eer,stolenKeyEer", workers: 1, cache: false };
const resultsOf = async (scheme, more) => (await evaluate(PEOPLE, { scheme, ...QUICK, ...more })).results;

const unequal = (a, b) => a.filter((bit, j) => +bit !== +b[j]).length / a.length;

function signsUnder({ random, length }) {
  const signs = [...random.normal(length)];
  return (features) => signs.map((sign, j) => sign * features[j] > 0);
}

const comparing = (answer) => ({
  name: "mine",
  output: "bits",
  keyed: signsUnder,
  distance: (a, b) => answer(unequal(a, b)),
});

const verifying = (answer) => ({
  name: "mine",
  output: "bits",
  keyed(context) {
    const bitsOf = signsUnder(context);
    return { enrol: ([sample]) => bitsOf(sample), verify: (template, x) => answer(unequal(bitsOf(x), template)) };
  },
});

describe.each([
  ["a distance", comparing],
  ["verify", verifying],
])("%s", (_, schemeWith) => {
  test.each([
    ["1 for a match", (share) => +(share < 0.3)],
    ["1 for a match, from a lax matcher", (share) => +(share < 0.55)],
    ["true for a stranger", (share) => share > 0.3],
    ["a similarity", (share) => 1 - share],
  ])("that gives %s is refused", (_, answer) =>
    expect(resultsOf(schemeWith(answer), { bits: 64 })).rejects.toThrow(/Scheme mine gives answers that look reversed/),
  );

  test.each([
    ["true for a match", (share) => share < 0.3],
    ["0 for a match", (share) => +(share > 0.3)],
    ["a distance that is never 0", (share) => 5 + share],
  ])("that gives %s is measured", async (_, answer) => {
    const [{ metrics }] = await resultsOf(schemeWith(answer), { bits: 64 });
    expect(metrics.eer.value).toBeLessThan(0.1);
  });
});

test.runIf(hasNumpy())("a program's verify that gives 1 for a match is refused", async () => {
  const source = `import btpeval
btpeval.serve(enrol=lambda s: s[0] > 0, verify=lambda t, f: (((f > 0) != t).mean(axis=1) < 0.3).astype(int))`;
  await expect(resultsOf(`exec:python3 ${written({ "mine.py": source })}`)).rejects.toThrow(/look reversed/);
});

/** A prefix code, but for what `change` does to its last bit. */
const unless = (change, more) => ({
  name: "mine",
  output: "bits",
  keyed(context) {
    const bitsOf = signsUnder(context);
    const [draw] = context.random.uniform(1);
    return (features) => bitsOf(features).map((bit, j) => bit !== (j === context.length - 1 && change(features, draw)));
  },
  ...more,
});

const SAMPLES = normalRows(200, 32);

test.each([
  [true, "always", unless(() => false)],
  [false, "always, but it says no", unless(() => false, { prefixCodes: false })],
  [false, "but for one bit", unless(() => true)],
  [false, "but for one sample", unless((features) => features[0] === SAMPLES.data[32 * 77])],
  [false, "but for one key in eight", unless((_, draw) => draw < 1 / 8)],
  [false, "but for guesses unlike any sample", unless((features) => features.every((x) => x >= 0))],
  [false, "but makes templates", verifying((share) => share)],
])("sharing is %s for a scheme whose codes are prefixes %s", async (expected, _, given) => {
  const scheme = adaptScheme(given);
  const transforms = await Promise.all([8, 16, 32].map((length) => scheme.configure({ featureLength: 32, length })));
  expect(await sharesPrefixes(scheme, transforms, SAMPLES)).toBe(expected);
});

test("prefixes that were found spare the shorter codes, and change no figure", async () => {
  const study = async (prefixCodes) => {
    let shorter = 0;
    const keyed = (context) => {
      shorter += +(context.length < 64);
      return signsUnder(context);
    };
    const more = { bits: [16, 32, 64], metrics: "paper", attempts: 50, attackerKeys: 100 };
    const results = await resultsOf({ name: "mine", output: "bits", keyed, prefixCodes }, more);
    return { results, shorter };
  };
  const [found, apart] = [await study(undefined), await study(false)];
  expect(found.results).toEqual(apart.results);
  expect(found.shorter).toBeLessThan(apart.shorter / 3);
});
