import { describe, expect, onTestFinished, test } from "vitest";
import { matrixOfRows, rowOf } from "../../../src/core/matrix.ts";
import { RandomStream } from "../../../src/maths/random/stream.ts";
import { biohashing } from "../../../src/schemes/built-in/biohashing.ts";
import { loadMatcher, loadScheme } from "../../../src/schemes/plugins/load-scheme.ts";
import { adaptScheme } from "../../../src/schemes/user/adapt.ts";
import { checkScheme } from "../../../src/schemes/user/check/check.ts";
import { adaptMatcher } from "../../../src/schemes/user/matcher.ts";
import { trialRows } from "../../../src/schemes/user/samples.ts";
import { hasNumpy } from "../../support/programs.ts";
import { listed, normalRows, written } from "../support.ts";

const IRIS = { kind: "iris", shape: [2, 3], shifts: 1 };
const CODES = matrixOfRows([
  [1, 0, 1, 1, 1, 0, 1, 1, 0, 0, 1, 1],
  [0, 0, 0, 1, 0, 1, 1, 1, 1, 1, 1, 0],
]);
const POINTS = { kind: "points", columns: 2 };
const SETS = matrixOfRows([
  [3, 1, 2, 3, 4, 5, 6],
  [1, 7, 8, 0, 0, 0, 0],
]);

/** Each describes a sample by its rows, columns, last value and usable bits, and then by what fit() saw. */
const MODULE = `const sum = (values = []) => values.reduce((a, b) => a + b, 0);
export default { name: "mine", output: "reals", length: 6,
  fit: ({ samples, masks }) => [samples[1].length, sum(masks?.[1])],
  keyed: ({ shape, parameters }) => (x, mask) => [x.length / shape[1], shape[1], x.at(-1), sum(mask), ...parameters] };`;
const PYTHON = `import btpeval
usable = lambda masks, i: 0 if masks is None else masks[i].sum()
btpeval.serve(
    lambda xs, key, masks, parameters: [[*x.shape, x[-1, -1], usable(masks, i), *parameters] for i, x in enumerate(xs)],
    fit=lambda xs, labels, masks=None: [xs[1].size, usable(masks, 1)], output="reals",
    matcher=lambda a, b, masks: len(a) + 10 * b[-1, -1] + 100 * usable(masks, 0) + 1000 * usable(masks, 1))`;
const MATCHER = `const sum = (values = []) => values.reduce((a, b) => a + b, 0);
export default (a, b, { shape, masks = [] }) => a.length / shape[1] + 10 * b.at(-1) + 100 * sum(masks[0]) + 1000 * sum(masks[1]);`;

const closing = (loaded) => {
  onTestFinished(() => loaded.close());
  return loaded;
};

const program = `exec:python3 ${written({ "mine.py": PYTHON })}`;

describe.each([
  ["a module", written({ "mine.mjs": MODULE }), written({ "matcher.mjs": MATCHER }), true],
  ["Python", program, program, hasNumpy()],
])("%s", (_, spec, matcherSpec, canRun) => {
  test.runIf(canRun)("gets iris codes with their masks, and points without their padding", async () => {
    const scheme = closing(await loadScheme(spec));
    const described = async (features, sampleSpace) => {
      const parameters = await scheme.fit({ features, labels: Int32Array.of(0, 1), sampleSpace });
      const transform = await scheme.configure({ featureLength: features.columns, length: 6, sampleSpace }, parameters);
      return listed(await transform.keyed("key").protect(features)).join(" ");
    };
    expect(scheme.takesAnySample).toBe(true);
    expect(await described(CODES, IRIS)).toBe("2,3,0,4,6,5 2,3,1,5,6,5");
    expect(await described(SETS, POINTS)).toBe("3,2,6,0,2,0 1,2,8,0,2,0");
  });

  test.runIf(canRun)("and so does its matcher", async () => {
    const matcher = closing(await loadMatcher(matcherSpec));
    expect([...(await matcher.distances(IRIS, rowOf(CODES, 0), CODES))]).toEqual([4402, 5412]);
    expect([...(await matcher.distances(POINTS, rowOf(SETS, 0), SETS))]).toEqual([63, 83]);
  });
});

test("enrol and verify get masks too", async () => {
  const keyed = () => ({ enrol: (_samples, _fresh, masks) => masks[1], verify: (_, x, mask) => x.length + mask[5] });
  const scheme = adaptScheme({ name: "mine", output: "bits", keyed });
  const locking = (await scheme.configure({ featureLength: 12, length: 6, sampleSpace: IRIS })).keyed("key");
  const template = await locking.enrol(CODES, new RandomStream("fresh"));
  expect([...template, ...(await locking.verify(template, CODES))]).toEqual([1, 1, 1, 1, 1, 0, 7, 6]);
});

test("a matcher that is faulty, or is a similarity, is refused", async () => {
  const rows = normalRows(12, 4);
  const answersOf = (match) => adaptMatcher(match, "mine").distances({ kind: "vector" }, rowOf(rows, 0), rows);
  const apart = (a, b) => Math.abs(a[0] - b[0]);
  expect(await answersOf((a, b) => apart(a, b) === 0)).toEqual(new Float64Array(12).fill(1, 1));
  await expect(answersOf((a, b) => 1 / (1 + apart(a, b)))).rejects.toThrow(/^The matcher mine .* look reversed/);
  await expect(answersOf((a, b) => +(apart(a, b) === 0))).rejects.toThrow(/look reversed/);
  await expect(answersOf(() => Number.NaN)).rejects.toThrow(/^The matcher mine gave the distance NaN/);
  await expect(answersOf(() => JSON.parse("{"))).rejects.toThrow(/failed in matching: SyntaxError/);
  await expect(loadMatcher(written({ "mine.mjs": MODULE }))).rejects.toThrow(/mine\.mjs: .* Give a function/);
});

test("check gives each scheme the samples that a study would", async () => {
  const iris = { kind: "iris", shape: [4, 16], shifts: 0 };
  const features = trialRows({ featureLength: 128, sampleSpace: iris }, 16);
  const flipping = {
    name: "mine",
    output: "bits",
    length: (count) => count,
    keyed({ random, featureLength }) {
      const flips = random.uniform(featureLength);
      return (bits, mask) => bits.map((bit, j) => mask[j] * (bit ^ (flips[j] > 0.5)));
    },
    invert: ({ population }) => rowOf(population, 0),
  };
  for (const scheme of [flipping, biohashing()]) {
    expect(await checkScheme(scheme, { features, sampleSpace: iris })).toMatchObject({
      passed: true,
      featureLength: 64,
    });
  }
  await expect(checkScheme(biohashing(), { features: SETS, sampleSpace: POINTS })).rejects.toThrow(/takes vectors/);
});
