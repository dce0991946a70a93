import { expect, test, vi } from "vitest";
import { cosine, createMatrix, matrixOfRows } from "../../src/core/matrix.ts";
import { beginSearch } from "../../src/maths/kernels/word-search.ts";
import * as stream from "../../src/maths/random/stream.ts";
import { ironmask } from "../../src/schemes/built-in/ironmask.ts";

const { streamFor } = stream;
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));

/** Independent normal features about `mean`, of which the first `empty` hardly vary. */
function people(count, n, { empty = 0, mean = 0 } = {}) {
  const random = streamFor("people");
  return times(count, () => random.normal(n).map((z, j) => mean + (j < empty ? 0.02 * z : z)));
}

/** The first `victims` people are attacked, and the others are the population. */
function attack(
  everyone,
  { alpha, records = 1, victims = 3, population = matrixOfRows(everyone.slice(victims)), alter },
) {
  const { space, keyed, inverters } = ironmask({ alpha }).configure({ featureLength: population.columns });
  const invert = inverters[0].prepare({ population, space });
  const sha256Of = vi.spyOn(stream, "sha256Of");
  return everyone.slice(0, victims).map((sample, v) => {
    const stolen = times(records, (k) => ({ code: keyed("").enrol(matrixOfRows([sample]), streamFor(v, k)) }));
    alter?.(stolen[0].code);
    sha256Of.mockClear();
    const spent = [];
    const estimate = invert(stolen, streamFor(v), (guesses) => spent.push(guesses));
    expect(spent).toEqual([sha256Of.mock.calls.length]);
    return { estimate, likeness: cosine(estimate, sample), guesses: spent[0] };
  });
}

const rebuilt = (outcomes) => outcomes.map(({ likeness }) => likeness > 0.999999);

test.each([
  ["half the directions are empty", people(600, 250, { empty: 125 }), { alpha: 12 }],
  ["a quarter are", people(900, 250, { empty: 62 }), { alpha: 8 }],
  ["none is, from two records", people(600, 250), { alpha: 10, records: 2 }],
  ["none is and the population is small, from two records", people(60, 250), { alpha: 10, records: 2 }],
  ["none is, from five records", people(300, 128), { alpha: 10, records: 5 }],
  ["the words are few enough to try", people(300, 40), { alpha: 2 }],
])("the sample is rebuilt exactly when %s", (_, everyone, options) => {
  expect(rebuilt(attack(everyone, options))).toEqual([true, true, true]);
});

test("a shared mean is enough, even when the likeliest word is a near miss", () => {
  const outcomes = attack(people(900, 128, { mean: 1.5 }), { alpha: 12, victims: 6 });
  expect(rebuilt(outcomes)).not.toContain(false);
  expect(Math.max(...outcomes.map(({ guesses }) => guesses))).toBeGreaterThan(10);
});

test("it stops at the first match, and answers on the population's scale", () => {
  const everyone = people(300, 64, { mean: 50 });
  for (const { guesses, estimate } of attack(everyone, { alpha: 8 })) {
    expect(guesses).toBe(1);
    expect(Math.hypot(...estimate) / 400).toBeCloseTo(1, 1);
  }
});

test("one record of isotropic features gives nothing away, at a bounded cost", () => {
  for (const { likeness, guesses } of attack(people(600, 128), { alpha: 16, victims: 2 })) {
    expect(Math.abs(likeness)).toBeLessThan(0.3);
    expect(guesses).toBeLessThan(10_000);
  }
});

test("when no hash matches, the estimate still draws on the words that were met", () => {
  const everyone = people(300, 64, { empty: 32, mean: 0.5 });
  const [{ likeness }] = attack(everyone, { alpha: 6, victims: 1, alter: (template) => template.fill(0, -32) });
  expect(likeness).toBeGreaterThan(cosine(everyone[0], new Array(64).fill(1)) + 0.2);
});

test.each([
  ["zeros", createMatrix(5, 12), 4],
  ["one row", matrixOfRows(people(1, 12)), 4],
  ["huge values", matrixOfRows(people(5, 12, { mean: 1e15 })), 10],
  ["as many features as alpha", matrixOfRows(people(5, 12)), 12],
])("a population of %s gives finite features", (_, population, alpha) => {
  const [{ estimate }] = attack(people(2, 12).slice(1), { alpha, population, victims: 1, records: 2 });
  expect([estimate.length, estimate.every(Number.isFinite)]).toEqual([12, true]);
});

test("the search finds the best pair of words that trying every pair does", () => {
  const [n, random] = [11, streamFor("score")];
  const factors = times(2 * n, () => random.normal(6));
  const pull = random.normal(2 * n);
  const coupling = (a, b) => factors[a].reduce((total, value, f) => total + value * factors[b][f], 0);
  const block = (k, l) => matrixOfRows(times(n, (i) => times(n, (j) => coupling(k * n + i, l * n + j))));
  const scoreOf = (words) => {
    const entries = words.flatMap((word, k) => [...word].map((entry) => [k * n + (entry >> 1), 1 - 2 * (entry & 1)]));
    const fieldAt = (a) => entries.reduce((total, [b, sign]) => total + (sign * coupling(a, b)) / 2, pull[a]);
    return entries.reduce((total, [a, sign]) => total + sign * fieldAt(a), 0);
  };
  const words = times(2 * n, (b) => times(b & ~1, (a) => [a, b])).flat();
  const best = Math.max(...words.map((first) => Math.max(...words.map((second) => scoreOf([first, second])))));

  const blocks = [[block(0, 0)], [block(1, 0), block(1, 1)]];
  const search = beginSearch({ blocks, pulls: [pull.subarray(0, n), pull.subarray(n)] }, 2);
  const start = () => times(2, () => words[random.integer(words.length)]);
  const found = times(40, () => scoreOf(search(start(), 50)));
  expect(Math.max(...found)).toBeCloseTo(best, 6);
});
