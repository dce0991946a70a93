import { describe, expect, test } from "vitest";
import { packCodes, prefixOf } from "../../../src/core/codes.ts";
import { createMatrix, dot, matrixOfRows, rowOf } from "../../../src/core/matrix.ts";
import { looksLogNormal } from "../../../src/maths/inference/features.ts";
import { isFlat } from "../../../src/maths/inference/flat-prior.ts";
import { priorOf } from "../../../src/maths/inference/prior.ts";
import { posteriorMean } from "../../../src/maths/inference/propagation.ts";
import { millsRatio } from "../../../src/maths/inference/sites.ts";
import { disagreements } from "../../../src/maths/kernels/code-counts.ts";
import { solve } from "../../../src/maths/kernels/inference.ts";
import { streamFor } from "../../../src/maths/random/stream.ts";
import { average, people } from "../../support/correlated-people.ts";

const gaussian = (rows, columns, name) => ({ rows, columns, data: streamFor(name).normal(rows * columns) });
const rowsOf = (matrix) => Array.from({ length: matrix.rows }, (_, i) => rowOf(matrix, i));

test.each([-30, -6, -3.01, -2.99, -1, 0, 0.5, 3, 7])("the Mills ratio at %s matches quadrature", (z) => {
  // Phi(z) / phi(z) is the integral over t > 0 of exp(z t - t^2 / 2).
  let integral = 0;
  for (let t = 5e-5; t < 20; t += 1e-4) integral += 1e-4 * Math.exp(z * t - (t * t) / 2);
  expect(millsRatio(z) * integral).toBeCloseTo(1, 5);
});

describe("kernels", () => {
  test.each([
    [1, 5],
    [7, 30],
    [33, 80],
    [9, 4],
  ])("solve satisfies a system of %s rows made from %s columns", (count, columns) => {
    const rows = rowsOf(gaussian(count, columns, "system"));
    const k = matrixOfRows(rows.map((a) => rows.map((b) => dot(a, b))));
    const b = Float32Array.from(rowsOf(k), (row) => average(row));
    const x = solve(k, b);
    for (const [i, row] of rowsOf(k).entries()) expect(dot(row, x)).toBeCloseTo(b[i], 3);
  });

  test.each([
    ["bits", 2],
    ["symbols", 5],
  ])("disagreements counts unequal %s, and none past the length", (kind, alphabet) => {
    const random = streamFor(kind);
    const codes = Array.from({ length: 6 }, () => Array.from({ length: 200 }, () => random.integer(alphabet)));
    for (const length of [1, 37, 128, 200]) {
      const batches = [codes.slice(0, 5), codes.slice(5)].map((some) =>
        prefixOf(packCodes(kind, 200, some.flat()), length),
      );
      const expected = codes.flatMap((a) =>
        codes.map((b) => a.filter((value, j) => j < length && value !== b[j]).length),
      );
      expect([...disagreements(batches).data]).toEqual(expected);
    }
  });
});

describe("the posterior mean", () => {
  test("matches rejection sampling, with bounds and noise", () => {
    const prior = {
      mean: Float32Array.of(0.5, -1, 0, 2, 0.3, 0),
      factors: gaussian(6, 6, "factors"),
      tail: new Float32Array(6),
    };
    const rows = gaussian(7, 6, "rows");
    const bounds = rowsOf(rows).map((row, i) => dot(row, prior.mean) + 0.5 - 0.4 * i);
    const noise = [0, 0, 1, 0, 4, 0, 0];
    const random = streamFor("rejection");
    const [factors, constraints, kept] = [rowsOf(prior.factors), rowsOf(rows), []];
    while (kept.length < 4000) {
      const z = random.normal(13);
      const x = prior.mean.map((mean, j) => factors.reduce((sum, factor, k) => sum + z[k] * factor[j], mean));
      if (constraints.every((row, i) => dot(row, x) + Math.sqrt(noise[i]) * z[6 + i] >= bounds[i])) kept.push(x);
    }
    const exact = prior.mean.map((_, j) => average(kept.map((x) => x[j])));
    const apart = (other) => Math.hypot(...exact.map((value, j) => value - other[j]));
    expect(apart(posteriorMean(prior, { rows, bounds, noise }))).toBeLessThan(0.05 * apart(prior.mean));
  });

  test("is exact for independent half-normals, whether factors or the tail hold the variance", () => {
    const rows = matrixOfRows([
      [1, 0, 0],
      [0, -1, 0],
    ]);
    const mean = new Float32Array(3);
    const factors = matrixOfRows([0, 1, 2].map((k) => mean.map((_, j) => (j === k ? 2 : 0))));
    for (const prior of [
      { mean, factors, tail: mean },
      { mean, factors: createMatrix(1, 3), tail: Float32Array.of(4, 4, 4) },
    ]) {
      const half = 2 * Math.sqrt(2 / Math.PI);
      expect([...posteriorMean(prior, { rows })]).toEqual([half, -half, 0].map((value) => expect.closeTo(value, 5)));
    }
  });

  test("stays between bounds that contradict each other", () => {
    const prior = { mean: new Float32Array(1), factors: matrixOfRows([[1]]), tail: new Float32Array(1) };
    const [x] = posteriorMean(prior, { rows: matrixOfRows([[1], [-1]]), bounds: [3, 3] }, 20);
    expect(Math.abs(x)).toBeLessThan(3.5);
  });
});

describe("the posterior mean under a flat prior", () => {
  const LENGTH = 96;
  const mean = new Float32Array(LENGTH).fill(0.2);
  const spreads = mean.map((_, j) => 0.7 + (0.6 * j) / LENGTH);
  const diagonal = matrixOfRows(Array.from(spreads, (spread, k) => mean.map((_, j) => (j === k ? spread : 0))));
  const PRIORS = {
    factors: { mean, factors: diagonal, tail: new Float32Array(LENGTH) },
    tail: { mean, factors: createMatrix(1, LENGTH), tail: spreads.map((spread) => spread ** 2) },
  };

  /** Slice sampling, one feature at a time, from a point that meets every inequality. */
  function sampledMean(rows, start, sweeps = 4000) {
    const random = streamFor("slices");
    const x = Float64Array.from(start);
    const margins = rows.map((row) => dot(row, start));
    const total = new Float64Array(LENGTH);
    for (let sweep = 0; sweep < sweeps; sweep++) {
      const uniforms = random.uniform(2 * LENGTH);
      for (let j = 0; j < LENGTH; j++) {
        const reach = Math.sqrt((x[j] - mean[j]) ** 2 - 2 * spreads[j] ** 2 * Math.log(1 - uniforms[2 * j]));
        let low = mean[j] - reach - x[j];
        let high = mean[j] + reach - x[j];
        for (let i = 0; i < rows.length; i++) {
          if (rows[i][j] > 0) low = Math.max(low, -margins[i] / rows[i][j]);
          else high = Math.min(high, -margins[i] / rows[i][j]);
        }
        const step = low + uniforms[2 * j + 1] * (high - low);
        for (let i = 0; i < rows.length; i++) margins[i] += step * rows[i][j];
        x[j] += step;
        total[j] += x[j];
      }
    }
    return total.map((value) => value / sweeps);
  }

  test.each([24, 128])("matches sampling with %i inequalities, whether factors or the tail vary", (count) => {
    const truth = streamFor("truth")
      .normal(LENGTH)
      .map((z, j) => mean[j] + z * spreads[j]);
    const rows = rowsOf(gaussian(count, LENGTH, "rows")).map((row) => {
      const sign = Math.sign(dot(row, truth));
      return row.map((value) => sign * value);
    });
    const exact = sampledMean(rows, truth);
    const apart = (other) => Math.hypot(...exact.map((value, j) => value - other[j]));
    for (const prior of Object.values(PRIORS)) {
      expect(isFlat(prior)).toBe(true);
      const found = posteriorMean(prior, { rows: { ...matrixOfRows(rows), areRandom: true } });
      expect(apart(found)).toBeLessThan(0.15 * apart(mean));
    }
  });

  test("is exact for rows that are not random: one inequality on each feature gives half-normals", () => {
    const prior = { ...PRIORS.factors, mean: new Float32Array(LENGTH) };
    const halves = Array.from(spreads, (spread) => expect.closeTo(spread * Math.sqrt(2 / Math.PI), 4));
    expect([...posteriorMean(prior, { rows: diagonal })]).toEqual(halves);
  });

  test("is not taken for a prior with a few main directions", () => {
    expect(isFlat(priorOf(people({ length: 128 }).population))).toBe(false);
  });
});

describe("the prior", () => {
  test.each([64, 700])("has the samples' variance in any direction, at a low rank, for %s features", (length) => {
    const { population } = people({ length });
    const { mean, factors, tail } = priorOf(population);
    expect(factors.rows).toBeLessThanOrEqual(48);
    for (const direction of rowsOf(gaussian(5, length, "directions"))) {
      const observed = average(rowsOf(population).map((row) => (dot(row, direction) - dot(mean, direction)) ** 2));
      const squares = direction.map((value) => value * value);
      const modelled = rowsOf(factors).reduce((sum, factor) => sum + dot(factor, direction) ** 2, dot(tail, squares));
      expect(Math.abs(modelled / observed - 1)).toBeLessThan(0.2);
    }
  });

  test("is log-normal only for features that look it", () => {
    const uniform = {
      rows: 200,
      columns: 8,
      data: streamFor("uniform")
        .uniform(1600)
        .map((u) => u + 1e-6),
    };
    const sets = [people({ shape: (x) => Math.exp(x / 4) }).population, people().population, uniform];
    expect(sets.map(looksLogNormal)).toEqual([true, false, false]);
  });
});
