import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { anchored } from "../../src/cli/config.ts";
import { unpackCode } from "../../src/core/codes.ts";
import { cosine, matrixOfRows } from "../../src/core/matrix.ts";
import { streamFor } from "../../src/maths/random/stream.ts";
import { biohashing } from "../../src/schemes/built-in/biohashing.ts";
import { blueprintText, parseBlueprint } from "../../src/schemes/designed/file.ts";
import { designedScheme } from "../../src/schemes/designed/scheme.ts";
import { loadScheme } from "../../src/schemes/plugins/load-scheme.ts";
import { scratchFolder } from "../support/command.ts";
import { basisFrom, definedProjection, gaussianVectors } from "./frozen-procedure.ts";

const f = Math.fround;
const pattern = (length, step) => Array.from({ length }, (_, j) => (((step * j) % 101) - 50) / 64);
const base64 = (rows) => Buffer.from(Float32Array.from(rows.flat()).buffer).toString("base64");

/** A file as docs/design.md describes it, with every kind of stage. */
function stored(directions, changes = {}) {
  const matrix = Array.from({ length: directions }, (_, i) => pattern(12, 7 + 5 * i));
  const [mean, scale] = [pattern(12, 11).map((x) => x / 4), pattern(12, 13).map((x) => x + 1)];
  const stages = [
    { kind: "l2" },
    { kind: "root", degree: 4 },
    { kind: "affine", mean, scale },
    { kind: "linear", matrix: { rows: directions, columns: 12, float32: base64(matrix) } },
  ];
  const settings = { name: "designed", featureLength: 12, bits: 28, quantiser: "zero", mostDiffering: 5 };
  const file = { format: "btpeval scheme", version: 1, ...settings, stages, fittedOn: [], ...changes };
  return { matrix, mean, scale, file, text: JSON.stringify(file) };
}

function definedCode({ matrix, mean, scale }, features, key, bits) {
  const length = Math.sqrt(features.reduce((sum, x) => sum + x * x, 0));
  const root = (x) => f(Math.sign(x) * Math.sqrt(Math.abs(x)));
  const centred = features.map((x, j) => f((root(root(f(x / length))) - mean[j]) / scale[j]));
  const mapped = matrix.map((row) => row.reduce((sum, m, j) => f(sum + f(m * centred[j])), 0));
  const drawn = gaussianVectors(key, bits, mapped.length);
  const vectors = [];
  while (drawn.length > 0) vectors.push(...basisFrom(drawn.splice(0, mapped.length)));
  return vectors.map((vector) => +(definedProjection(mapped, vector) >= 0));
}

test.each([5, 8])("codes follow the documented procedure, with %i directions", (directions) => {
  const file = stored(directions);
  const scheme = designedScheme(file.text);
  for (let k = 0; k < 20; k++) {
    const features = [...streamFor("features", k).normal(12)];
    expect([...scheme.protect(features, `key ${k}`)]).toEqual(definedCode(file, features, `key ${k}`, 28));
  }
});

test.each([
  ["zero", "0111001011111111001011000010"],
  ["mean", "0011001011111111001010000010"],
])("a version 1 file gives the same code for ever, at %s", (quantiser, code) => {
  expect(designedScheme(stored(8, { quantiser }).text).protect(pattern(12, 37), "btpeval").join("")).toBe(code);
});

test("without stages or a decision it is BioHashing", () => {
  const scheme = designedScheme(stored(8, { stages: [], bits: 12, mostDiffering: undefined }).text);
  const [a, b] = [37, 41].map((step) => scheme.protect(pattern(12, step), "key"));
  expect(a).toEqual(biohashing({ bits: 12 }).protect(pattern(12, 37), "key"));
  expect(scheme.distance(a, b)).toBe(biohashing().distance(a, b));
});

test("it answers yes or no, and refuses samples and codes of other lengths", () => {
  const scheme = designedScheme(stored(8).text);
  const ones = (count) => Array.from({ length: 28 }, (_, j) => +(j < count));
  expect([0, 5, 6, 28].map((count) => scheme.distance(ones(0), ones(count)))).toEqual([0, 0, 1, 1]);
  expect(() => scheme.protect([1, 2, 3], "key")).toThrow("fitted on samples of 12 features, and these have 3");
  expect(() => scheme.distance([0, 1], [0, 1])).toThrow("codes of 28 bits, not 2");
});

test("the decision accepts exactly the stated number of differing bits", () => {
  const ones = (count) => Array.from({ length: 100 }, (_, j) => +(j < count));
  for (let most = 0; most < 100; most++) {
    const scheme = designedScheme(stored(8, { bits: 100, mostDiffering: most }).text);
    expect([most, most + 1].map((count) => scheme.distance(ones(0), ones(count)))).toEqual([0, 1]);
  }
});

/** Version 1, for positive features near 10 that vary by about 1. */
const centred = (stages = []) => {
  const mean = new Array(64).fill(stages.length > 0 ? Math.sqrt(10) : 10);
  const affine = { kind: "affine", mean, scale: mean.map(() => 1) };
  return designedScheme(
    stored(8, { featureLength: 64, bits: 256, mostDiffering: 80, stages: [...stages, affine] }).text,
  );
};
const nearTen = (person, scale = 1) =>
  streamFor("person", person)
    .normal(64)
    .map((z) => scale * (10 + z));

test("enrol and verify say true for the owner alone", () => {
  const scheme = centred();
  const template = scheme.enrol(nearTen(0), "key");
  expect(template).toEqual(scheme.protect(nearTen(0), "key"));
  expect(scheme.verify(template, nearTen(0, 1.01), "key")).toBe(true);
  expect([scheme.verify(template, nearTen(1), "key"), scheme.verify(template, nearTen(0), "other")]).toEqual([
    false,
    false,
  ]);
  const mean = nearTen(0).map((x, j) => (f(x) + f(nearTen(1)[j])) / 2);
  expect(scheme.enrol([nearTen(0), nearTen(1)], "key")).toEqual(scheme.protect(mean, "key"));
  expect(() => scheme.enrol([nearTen(0), nearTen(0, 0)], "key")).toThrow(
    "every feature is 0, as after a failed capture",
  );
  expect(() => scheme.enrol([], "key")).toThrow("empty");
  const undecided = designedScheme(stored(8, { mostDiffering: undefined }).text);
  expect(() => undecided.verify(template, pattern(12, 37), "key")).toThrow("no threshold");
});

test.each([0, 0.05, 20])(
  "a version 1 file refuses samples at %f times its scale, and a study rejects them",
  async (scale) => {
    for (const scheme of [centred(), centred([{ kind: "root", degree: 2 }])]) {
      const sample = nearTen(0, scale);
      expect(() => scheme.enrol(sample, "key")).toThrow("designed refuses this sample");
      expect(() => scheme.protect(sample, "key")).toThrow("designed refuses this sample");
      const { keyed, space } = await scheme.configure({ featureLength: 64, length: 256 });
      const codes = keyed("key").protect(matrixOfRows([sample, nearTen(1, scale), nearTen(2)]));
      expect([...space.distances(codes, codes)]).toEqual([1, 1, 1]);
      expect([...space.distances(codes, codes, Int32Array.of(0, 1, 2))]).toEqual([1, 1, 0]);
      expect(scheme.verify(unpackCode(codes, 0), sample, "key")).toBe(false);
    }
  },
);

/** Version 3, whose directions are the first axes. */
function withOrdinary(rows, columns, changes = {}) {
  const axes = Array.from({ length: rows }, (_, i) => Array.from({ length: columns }, (_, j) => +(i === j)));
  const limits = { length: [1, 10], scale: [-0.5, 0.5], offset: [-0.5, 0.5], novelty: [-1, 0.5] };
  return { version: 3, ordinary: { ...limits, directions: { rows, columns, float32: base64(axes) } }, ...changes };
}

test.each([
  [[0.1, 0.1, 2, 1], undefined],
  [[2, 0, 2, 0], "its scale is not"],
  [[0, -2, 2, 0], "higher or lower"],
  [[0, 0, 1, 2], "unlike the data"],
  [[0, 0, 11, 0], "unlike the data"],
])("a version 3 file judges %j by the traits that docs/design.md defines", (sample, cause) => {
  const scheme = designedScheme(stored(8, withOrdinary(3, 4, { stages: [], featureLength: 4 })).text);
  expect(scheme.refusalOf(sample)).toEqual(cause && expect.stringContaining(cause));
});

test("a version 2 file refuses by length", () => {
  const limits = { before: [1, 10], after: [1, 10] };
  const scheme = designedScheme(stored(8, { version: 2, limits, stages: [], featureLength: 2 }).text);
  expect([scheme.refusalOf([3, 4]), scheme.refusalOf([30, 40])]).toEqual([
    undefined,
    expect.stringContaining("unlike"),
  ]);
});

test.each([{}, withOrdinary(3, 5)])("a blueprint is written and read back exactly (%#)", (changes) => {
  const { text, file } = stored(5, { fittedOn: ["0123456789ab"], ...changes });
  expect(JSON.parse(blueprintText(parseBlueprint(text)))).toEqual(file);
});

const withMatrix = (matrix) => ({ stages: [{ kind: "linear", matrix }] });

test.each([
  [{ format: undefined }, "is not a scheme"],
  [{ version: 4 }, "too old to read"],
  [withOrdinary(3, 7), "ordinary.directions needs three or more rows of the 8 values"],
  [{ version: 2, limits: { before: [-1, 1], after: [0, 1] } }, "limits.before.0"],
  [{ bits: 1e9 }, "bits"],
  [{ mostDiffering: 29 }, "more than bits"],
  [{ mostDifering: 3 }, "mostDifering"],
  [{ name: "\u001b[2J" }, "name"],
  [{ featureLength: 11 }, "stages.2 does not take the 11 values"],
  [{ stages: [{ kind: "eval", code: "process.exit()" }] }, "stages.0.kind"],
  [{ stages: [{ kind: "root", degree: 3 }] }, "stages.0.degree"],
  [{ stages: [{ kind: "affine", mean: pattern(12, 1), scale: new Array(12).fill(0) }] }, "stages.0.scale.0"],
  [withMatrix({ rows: 1e9, columns: 12, float32: "" }), "finite values"],
  [withMatrix({ rows: 1, columns: 12, float32: base64([new Array(12).fill(Number.NaN)]) }), "finite values"],
  [withMatrix({ rows: 1, columns: 12, float32: "not base64" }), "float32"],
])("a file with %j is refused in one line", (changes, cause) => {
  const load = () => designedScheme(stored(8, changes).text);
  expect(load).toThrow(cause);
  expect(load).toThrow(expect.objectContaining({ name: "InputError", message: expect.stringMatching(/^[ -~]+$/) }));
});

test("loadScheme reads a file as an editor saves it, and names one that is cut short", async () => {
  const [{ file, text }, folder] = [stored(8), scratchFolder()];
  const [path, cut] = [join(folder, "Scheme.JSON"), join(folder, "cut.json")];
  writeFileSync(path, `\uFEFF${JSON.stringify(file, null, 2).replaceAll("\n", "\r\n")}`);
  writeFileSync(cut, text.slice(0, 200));
  const scheme = await loadScheme(path);
  expect(scheme.spec).toBe(path);
  expect(scheme.protect(pattern(12, 37), "key")).toEqual(designedScheme(text).protect(pattern(12, 37), "key"));
  await expect(loadScheme(cut)).rejects.toThrow(`${cut}: is damaged`);
  expect(anchored("scheme", ["biohashing", "scheme.json"], folder)).toEqual([
    "biohashing",
    join(folder, "scheme.json"),
  ]);
});

test("its inverter rebuilds a sample from behind every kind of stage, and only from that sample's code", async () => {
  const random = streamFor("population");
  const samples = Array.from({ length: 220 }, () => random.normal(12));
  const population = matrixOfRows(samples.slice(20));
  const identity = Array.from({ length: 12 }, (_, i) => pattern(12, 7 + 5 * i).map((x, j) => x / 4 + +(i === j)));
  const [l2, , affine] = stored(12).file.stages;
  const linear = { kind: "linear", matrix: { rows: 12, columns: 12, float32: base64(identity) } };
  const scheme = designedScheme(
    stored(12, { bits: 256, stages: [l2, { kind: "root", degree: 2 }, affine, linear] }).text,
  );
  const transform = await scheme.configure({ featureLength: 12, length: 256 });
  const invert = transform.inverters[0].prepare({ population, space: transform.space });
  const rebuilt = samples
    .slice(0, 20)
    .map((sample, k) => invert([{ keyed: transform.keyed(`key ${k}`), code: scheme.protect(sample, `key ${k}`) }]));
  const meanCosine = (shift) => rebuilt.reduce((sum, each, k) => sum + cosine(each, samples[k + shift]), 0) / 20;
  expect(meanCosine(0)).toBeGreaterThan(0.95);
  expect(meanCosine(1)).toBeLessThan(0.3);
});
