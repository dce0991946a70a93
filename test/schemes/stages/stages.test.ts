import { expect, test } from "vitest";
import { unpackCode } from "../../../src/core/codes.ts";
import { dot, matrixOfRows, rowOf } from "../../../src/core/matrix.ts";
import { fitReduction, fitWeighing, fitWhitening } from "../../../src/design/linear-stages.ts";
import { fitSteps } from "../../../src/design/recipe.ts";
import { unpackVectors } from "../../../src/maths/kernels/linear.ts";
import { projectionBits } from "../../../src/maths/kernels/projection.ts";
import { RandomStream, streamFor } from "../../../src/maths/random/stream.ts";
import { keyedVectors, vectorsToSign } from "../../../src/schemes/designed/scheme.ts";
import { fitNormalisation, normalise, restore } from "../../../src/schemes/stages/normalisation.ts";
import { applyStage, applyStages, undoStage } from "../../../src/schemes/stages/stage.ts";

const rowsOf = (matrix) => Array.from({ length: matrix.rows }, (_, i) => [...rowOf(matrix, i)]);
const closeTo = (rows, digits) => rows.map((row) => row.map((value) => expect.closeTo(value, digits)));

/** Four people at the corners (+-a, +-b), each with four samples that lie 1 from their mean along `axes`. */
function corners([a, b], axes, scale = 1) {
  const centres = [1, -1].flatMap((s) => [1, -1].map((t) => [s * a, t * b]));
  const steps = axes.flatMap((axis) => [axis, axis.map((x) => -x)]);
  const rows = centres.flatMap((centre) => steps.map((step) => step.map((x, j) => scale * (x + centre[j]))));
  return { features: matrixOfRows(rows), labels: Int32Array.from(rows, (_, i) => i >> 2) };
}

test("roots keep the sign, and can be undone", () => {
  const rows = matrixOfRows([[65536, -256, 0]]);
  expect(rowsOf(applyStage({ kind: "root", degree: 2 }, rows))).toEqual([[256, -16, 0]]);
  expect(rowsOf(applyStage({ kind: "root", degree: 8 }, rows))).toEqual([[4, -2, 0]]);
  expect([...undoStage({ kind: "root", degree: 8 }, Float32Array.of(4, -2, 0))]).toEqual([65536, -256, 0]);
});

test.each([
  ["none", [3, 4]],
  ["l2", [Math.fround(0.6), Math.fround(0.8)]],
  ["center", [-4, -1]],
  ["zscore", [-2, -1]],
])("--normalize %s", (name, expected) => {
  const fitted = fitNormalisation(name, matrixOfRows([5, 7, 9].map((x) => [x, 5])));
  const { data } = normalise(fitted, matrixOfRows([[3, 4]]));
  expect([...data]).toEqual(expected);
  if (name !== "l2") expect([...restore(fitted, data)]).toEqual([3, 4]);
});

test.each([1, 1e-25, 1e25])("whitening inverts the shrunk covariance, at scale %s", (scale) => {
  const axes = [
    [1, 0],
    [0.6, 0.8],
  ];
  // Within: 8 of each axis's outer product over 16 - 4 degrees of freedom. Between: diag(9, 1). Mixed 95 to 5.
  const within = [0, 1].map((i) => [0, 1].map((j) => (8 / 12) * (axes[0][i] * axes[0][j] + axes[1][i] * axes[1][j])));
  const mixed = within.map((row, i) => row.map((w, j) => 0.95 * w + (i === j ? 0.05 * [9, 1][i] : 0)));
  const shrunk = mixed.map((row, i) => row.map((c, j) => 0.7 * c + (i === j ? 0.15 * (mixed[0][0] + mixed[1][1]) : 0)));
  const rows = rowsOf(fitWhitening(corners([3, 1], axes, scale), 0.3).matrix).map((row) => row.map((x) => x * scale));
  const whitened = rows.map((u) => rows.map((v) => dot(u, [dot(shrunk[0], v), dot(shrunk[1], v)])));
  expect(whitened.flat()).toEqual(closeTo([[1, 0, 0, 1]], 4)[0]);
});

test("one wild capture does not turn the whitening", () => {
  const random = streamFor("wild");
  const rows = Array.from({ length: 400 }, () => random.normal(2));
  rows[0][0] = 300;
  const labels = Int32Array.from(rows, (_, i) => i >> 2);
  const [[first], [, second]] = rowsOf(fitWhitening({ features: matrixOfRows(rows), labels }, 0).matrix);
  // Taken at its word, it would make the first feature's spread 15 times the second's.
  expect(second / first).toBeLessThan(1.2);
});

test("weighing multiplies a direction by (b + floor) / (b + floor + 1)", () => {
  const { matrix } = fitWeighing(
    corners(
      [3, 0],
      [
        [1, 0],
        [0, 1],
      ],
    ),
    0.25,
  );
  expect([...matrix.data]).toEqual(closeTo([[9.25 / 10.25, 0, 0, 0.25 / 1.25]], 5)[0]);
});

test("reduction finds orthonormal axes of the strongest directions", () => {
  const random = streamFor("reduction");
  const strong = [3, 17, 30];
  const rows = Array.from({ length: 200 }, () => random.normal(40).map((z, j) => (strong.includes(j) ? 10 * z : z)));
  const axes = rowsOf(fitReduction(matrixOfRows(rows), 3).matrix);
  expect(axes.map((u) => axes.map((v) => dot(u, v)))).toEqual(
    closeTo(
      axes.map((_, i) => axes.map((_, k) => +(i === k))),
      5,
    ),
  );
  for (const j of strong) expect(axes.reduce((sum, axis) => sum + axis[j] ** 2, 0)).toBeGreaterThan(0.99);
});

test("chained products give what they give one after another", () => {
  const linear = (rows) => ({ kind: "linear", matrix: matrixOfRows(rows) });
  const stages = [
    linear([
      [1, 2, 3],
      [0, 1, 0],
    ]),
    linear([[1, -1]]),
    { kind: "root", degree: 2 },
  ];
  const chained = fitSteps(
    stages.map((stage) => ({ fit: () => stage })),
    { features: matrixOfRows([[0, 0, 0]]) },
  );
  expect(chained).toHaveLength(2);
  for (const each of [stages, chained]) {
    expect(rowsOf(applyStages(each, matrixOfRows([[1, 2, 2]])))).toEqual([[3]]);
  }
});

test("the mean quantiser compares each projection with the mean of them all", () => {
  const vectors = keyedVectors(new RandomStream("key"), 40, 16);
  const sample = streamFor("sample").normal(16);
  const projections = rowsOf(unpackVectors(vectors)).map((vector) => dot(vector, sample));
  const mean = projections.reduce((a, b) => a + b) / 40;
  const bitsAt = (quantiser) => [
    ...unpackCode(projectionBits(matrixOfRows([sample]), vectorsToSign(quantiser, vectors), 0), 0),
  ];
  expect(bitsAt("mean")).toEqual(projections.map((each) => +(each >= mean)));
  expect(bitsAt("zero")).toEqual(projections.map((each) => +(each >= 0)));
  expect(bitsAt("mean")).not.toEqual(bitsAt("zero"));
});
