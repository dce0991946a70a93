import { expect, test } from "vitest";
import { matrixOfRows } from "../../src/core/matrix.ts";
import { codeNoise, countAngles, leastErrors } from "../../src/design/errors.ts";
import { foldsOf, peopleOf } from "../../src/design/folds.ts";

const counts = (...rows) => rows.map((row) => Float64Array.from(row));

test("the threshold balances the FRR against whichever attack is strongest", () => {
  const [genuine, strangers, guesses] = counts([5, 3, 1, 1, 0], [0, 0, 0, 1, 9], [0, 1, 3, 0, 6]);
  expect(leastErrors([genuine, strangers])).toMatchObject({ threshold: 2, attack: 0, error: expect.closeTo(0.1) });
  expect(leastErrors([genuine, strangers, guesses])).toMatchObject({ threshold: 1, error: expect.closeTo(0.2) });
});

test("a limit on the FRR is a constraint, and a gap is split in the middle", () => {
  expect(leastErrors(counts([18, 1, 1, 0], [1, 1, 2, 6]), { maxFrr: 0.05 })).toMatchObject({
    threshold: 1,
    error: 0.2,
  });
  expect(leastErrors(counts([4, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 4]))).toMatchObject({ threshold: 2, error: 0 });
});

test("a baseline is balanced only as far as the winner's FRR allows", () => {
  const trials = counts([7, 2, 1, 0], [3, 2, 2, 3]);
  expect(leastErrors(trials).threshold).toBe(0);
  expect(leastErrors(trials, { balancedUpTo: 0.1 })).toMatchObject({ threshold: 1, attack: 0.5 });
});

test("a FAR too rare to count is read from the tail, with a margin of four", () => {
  // Of 10,000 strangers, 10 are within 40 steps and 100 within 50: ten times fewer every ten steps.
  const strangers = Object.assign(new Array(101).fill(0), { 40: 10, 50: 90, 80: 9900 });
  const genuine = new Array(101).fill(1);
  const thresholdFor = (maxFar) => leastErrors(counts(genuine, strangers), { maxFar }).threshold;
  expect([4.2e-3, 4.2e-4, 4.2e-5, 1e-30].map(thresholdFor)).toEqual([49, 30, 20, 0]);
  // Equal codes are no way round the target: such a recipe must lose the search.
  expect(leastErrors(counts([9, 1], [3, 7]), { maxFar: 0.01 })).toMatchObject({ threshold: 0, error: 1 });
});

test("the estimate gives a code's binomial mean and variance at each angle", () => {
  const [references, attempts] = [matrixOfRows([[2, 0]]), matrixOfRows([[3, 3]])];
  const trials = { references, attempts, owners: Int32Array.of(0), attacks: Int32Array.of(0) };
  const [genuine] = codeNoise(256)(countAngles(trials));
  const moment = (of) => genuine.reduce((sum, count, d) => sum + count * of(d / (genuine.length - 1)), 0);
  expect(moment((p) => p)).toBeCloseTo(0.25, 6);
  expect(moment((p) => (p - 0.25) ** 2)).toBeCloseTo((0.25 * 0.75) / 256, 7);
});

test("no fold tries a subject whom it fits on, and every subject is tried alike", () => {
  const persons = Array.from({ length: 23 }, (_, k) => ({ enrolled: [2 * k], probes: [2 * k + 1] }));
  const people = peopleOf(matrixOfRows([]), persons, false);
  const folds = foldsOf(people, 1);
  for (const person of people.persons) {
    for (const { fitted, tried } of folds)
      expect(fitted.persons.includes(person)).toBe(!tried.persons.includes(person));
    expect(folds.filter(({ tried }) => tried.persons.includes(person))).toHaveLength(folds.length / 5);
  }
});
