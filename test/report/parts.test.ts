import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { acceptedAt, rejectedAt } from "../../src/report/curves.ts";
import { errorAxis, scaleOf } from "../../src/report/figures/axes.ts";
import { histogram } from "../../src/report/figures/distributions.ts";
import { drawTrace } from "../../src/report/figures/marks.ts";
import { fileNamer } from "../../src/report/file-names.ts";
import { latexNumbers } from "../../src/report/formats/latex-text.ts";
import { markup } from "../../src/report/markup.ts";
import { isOnFront } from "../../src/report/tables/ranking.ts";

const seeded = { seed: 1 };

function curveFrom(distances) {
  const thresholds = [...new Set(distances)].sort((a, b) => a - b);
  const counts = thresholds.map((threshold) => distances.filter((each) => each <= threshold).length);
  return { thresholds, counts, attempts: distances.length };
}

it("sets signs and powers of ten in LaTeX", () => {
  expect(latexNumbers("-7.2e-4")).toBe("{$-$}7.2{$\\cdot10^{-4}$}");
});

describe("curves", () => {
  const wholeDistances = fc.array(fc.integer({ min: 0, max: 512 }), { minLength: 1, maxLength: 200 });

  it("accept at the threshold and below it, like a count of the raw scores", () => {
    const property = fc.property(wholeDistances, fc.integer({ min: -1, max: 513 }), (distances, threshold) => {
      const share = distances.filter((each) => each <= threshold).length / distances.length;
      expect(acceptedAt(curveFrom(distances), threshold)).toBe(share);
      expect(rejectedAt(curveFrom(distances), threshold)).toBeCloseTo(1 - share, 12);
    });
    fc.assert(property, seeded);
  });

  it("become histograms in which each bar holds the scores between its edges", () => {
    const property = fc.property(wholeDistances, (whole) => {
      const distances = whole.map((each) => each / 512);
      const bars = histogram(curveFrom(distances), [Math.min(...distances), Math.max(...distances)], 72, 1 / 512);
      const shares = bars.map(
        ({ x }, at) => distances.filter((d) => d > x && d < bars[at + 1]?.x).length / whole.length,
      );
      expect(bars.map(({ y }) => y)).toEqual(shares);
      expect(shares.reduce((a, b) => a + b)).toBeCloseTo(1, 12);
    });
    fc.assert(property, seeded);
  });

  it("lose no real distance at either end", () => {
    const bars = histogram(curveFrom([0, 0, 0.3, 1]), [0, 1], 10);
    expect([bars[0].x, bars.at(-1).x]).toEqual([0, 1]);
    expect(bars.reduce((sum, { y }) => sum + y, 0)).toBeCloseTo(1, 12);
  });

  it("give flat bars for evenly spread whole distances", () => {
    const distances = Array.from({ length: 400 }, (_, index) => index / 512);
    const heights = histogram(curveFrom(distances), [0, 399 / 512], 72, 1 / 512).map(({ y }) => y);
    expect(new Set(heights.slice(1, -2)).size).toBe(1);
  });
});

describe("drawing", () => {
  it("steps up at the threshold where a rate changes, not before", () => {
    const points = [0, 0, 0, 5, 5, 9].map((y, x) => ({ x, y }));
    const same = (value) => value;
    const { source } = markup`${drawTrace({ points, join: "steps", colour: "red" }, same, same)}`;
    expect(source).toContain('d="M0,0L3,0L3,5L5,5L5,9"');
  });

  it("spaces a DET axis by normal deviates, and keeps 0 on its edge", () => {
    const x = scaleOf(errorAxis("", "deviate", 1000), 0, 1000);
    const [median, oneSigma, twoSigma] = [0.5, 0.158655, 0.02275].map(x);
    expect((median - twoSigma) / (median - oneSigma)).toBeCloseTo(2, 2);
    expect(x(0)).toBe(x(0.001));
  });
});

it("puts on the front what meets the FRR and is beaten by nothing that does, ties included", () => {
  const points = [
    [32, 0.9, 0.05, true],
    [64, 0.5, 0.05, true],
    [64, 0.5, 0.01, true],
    [64, 0.6, 0.05, false],
    [128, 0.5, 0.05, false],
    [256, 0, 0.05, true],
    [16, 0, 0.3, false],
  ];
  const results = points.map(([sizeInBits, stolenKeyAccess, frr]) => ({
    template: { sizeInBits },
    advice: { stolenKeyAccess, frr, maxFrr: 0.05 },
  }));
  expect(results.map((result) => isOnFront(result, results))).toEqual(points.map((point) => point[3]));
});

it("gives different names different, harmless file names", () => {
  const names = ["a b", "A-b", "a/b", "..", "", "nul", "指".repeat(200), `x${"指".repeat(200)}`, "iom-grp:q=32"];
  const partOf = fileNamer();
  const parts = names.map(partOf);
  expect(parts.slice(0, 6)).toEqual(["a-b", "A-b-2", "a-b-3", "unnamed", "unnamed-2", "nul-2"]);
  expect(new Set(parts).size).toBe(names.length);
  expect(Math.max(...parts.map((part) => Buffer.byteLength(part)))).toBeLessThan(70);
  expect(partOf("iom-grp:q=32")).toBe("iom-grp-q-32");
});
