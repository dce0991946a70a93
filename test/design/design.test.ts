import { expect, test } from "vitest";
import {
  createDataset,
  design,
  evaluate,
  failedRequirements,
  RandomStream,
  reportHtml,
  terminalReport,
} from "../../dist/index.js";
import { range, sum } from "../../src/core/lists.ts";
import { percent } from "../../src/core/wording.ts";
import { calibrate } from "../../src/design/calibrate.ts";
import { divide } from "../../src/design/divide.ts";
import { blueprintText } from "../../src/schemes/designed/file.ts";
import { designedScheme } from "../../src/schemes/designed/scheme.ts";
import { resultsSchema } from "../../src/study/results/results.ts";
import { capturedRows, QUICK } from "./people.ts";

const rows = capturedRows();
const datasetOf = (input) => createDataset({ name: "captures", ...input });
const codesOf = ({ datasets }) => datasets[0].warnings.map(({ code }) => code);
const eerOf = ({ metrics }) => metrics.stolenKeyEer.value;

const progress = [];
const onSearchProgress = (fraction) => progress.push(fraction);
const made = await design(datasetOf(rows), { ...QUICK, inverters: [], workers: 1, cache: false, onSearchProgress });

test("it finds the stages that the data was made to need, and beats the baselines on the other half", () => {
  const { design: record, results, datasets } = resultsSchema.parse(made.results);
  expect(results.map(({ scheme }) => scheme)).toEqual(["designed", "biohashing", "biohashing after zscore"]);
  for (const result of results) expect(result).toMatchObject({ bits: 128, threshold: { yesOrNo: true } });
  for (const { gain } of record.steps.slice(0, -1)) expect(gain).toBeGreaterThan(0);
  expect(record.steps.map(({ stage }) => stage)).toEqual(expect.arrayContaining(["compress", "centre", "whiten"]));
  expect([record.subjects, datasets[0].subjects, record.outcome]).toEqual([20, 20, "better"]);
  expect(record.pruned).toBeGreaterThan(0);
  expect(eerOf(results[0])).toBeLessThan(Math.min(...results.slice(1).map(eerOf)) / 3);
  expect(progress).toEqual(progress.toSorted((a, b) => a - b));
  expect([progress[0], progress.at(-1)]).toEqual([0, 1]);
});

test("the held-out subjects' samples cannot change the scheme, and the others' do", async () => {
  const others = capturedRows({ seed: 2, noise: 0.8 }).features;
  const isSearched = rows.features.map((sample) => made.scheme.wasFittedOn(sample));
  expect(isSearched.filter(Boolean)).toHaveLength(100);
  const replacing = (chosen) =>
    design(datasetOf({ ...rows, features: rows.features.map((sample, i) => (chosen(i) ? others[i] : sample)) }), QUICK);
  const changed = await replacing((i) => !isSearched[i]);
  const withoutFigures = (json) => ({ ...JSON.parse(json), measured: undefined });
  expect(withoutFigures(changed.json)).toEqual(withoutFigures(made.json));
  expect(eerOf(changed.results.results[0])).toBeGreaterThan(eerOf(made.results.results[0]));
  const { stages } = JSON.parse((await replacing((i) => i === isSearched.indexOf(true))).json);
  expect(stages).not.toEqual(JSON.parse(made.json).stages);
});

test("with shuffled labels it finds nothing, and says so", async () => {
  const labels = Array.from(new RandomStream("shuffle").permutation(200), (i) => rows.labels[i]);
  const { results } = await design(datasetOf({ ...rows, labels }), QUICK);
  expect(results.design.outcome).toBe("nothing");
  for (const text of [terminalReport(results), reportHtml(results)])
    expect(text).toContain("The search found nothing.");
});

test("the terminal, the page and scheme.json give one scheme and one set of figures", () => {
  const { name, mostDiffering, measured } = JSON.parse(made.json);
  const { threshold, metrics } = made.results.results.find(({ scheme }) => scheme === name);
  expect(measured).toEqual({
    deploy: made.results.design.deploy,
    subjects: 20,
    frr: threshold.frr,
    stolenKeyFar: metrics.A6.value,
    stolenKeyAccess: metrics.stolenKeyAccess.value,
  });
  for (const text of [terminalReport(made.results, { width: 300 }), reportHtml(made.results).split("<footer")[0]]) {
    expect(text).toMatch(new RegExp(`deploy \\S+${name}\\S+ the scheme in scheme.json`));
    expect(text).toContain(`at most ${mostDiffering} of 128 bits differ`);
    expect(text).toContain(`it rejects ${percent(measured.frr)} of their attempts`);
    expect(text).toContain(`${percent(measured.stolenKeyFar)} of strangers who meet`);
    expect(text).toContain(`opens ${percent(measured.stolenKeyAccess)} [`);
    expect(text).not.toMatch(/Try (<code>)?--normalize|--threshold frr|The best is/);
  }
});

/** The shares of 40 new people who pass as themselves, and as the next person, once every sample has changed. */
function admittedAfter(scheme, change, { features } = capturedRows({ seed: 5 })) {
  const changed = features.map((sample) => sample.map(change));
  const passes = (enrolled, probe) =>
    !scheme.refusalOf(changed[enrolled]) &&
    scheme.verify(scheme.enrol(changed[enrolled], "key"), changed[probe % 200], "key");
  const share = (shift) => range(0, 40).filter((k) => passes(5 * k, 5 * k + shift)).length / 40;
  return { owners: share(1), strangers: share(6) };
}

test.each([1, 0.01, 0.5, 255])("after a root, it tells owners from strangers at %f times the scale", (scale) => {
  const { owners, strangers } = admittedAfter(made.scheme, (x) => scale * x);
  expect(owners).toBeGreaterThan(0.8);
  expect(strangers).toBeLessThan(0.15);
});

test("it refuses failed captures, and features of another kind", () => {
  const { features } = capturedRows({ seed: 5 });
  const refused = (change) => features.filter((sample) => made.scheme.refusalOf(sample.map(change))).length / 200;
  expect(refused((x) => x)).toBeLessThan(0.02);
  for (const change of [() => 0, (x) => -x]) expect(refused(change)).toBeGreaterThan(0.97);
});

/** 80 people whose 48 features lie near 10, and differ in 8 directions alone. */
function flatRows(seed) {
  const directions = range(0, 8).map((k) => new RandomStream(`direction ${k}`).normal(48));
  const random = new RandomStream(`flat ${seed}`);
  const features = range(0, 80).flatMap(() => {
    const weights = random.normal(8);
    const person = range(0, 48).map((j) => sum(directions.map((direction, k) => weights[k] * direction[j])));
    return range(0, 5).map(() => [...random.normal(48)].map((z, j) => 10 + person[j] / 3 + z / 30));
  });
  return { features, labels: features.map((_, i) => Math.floor(i / 5)) };
}

test("a change of sensor that would let strangers in is refused", async () => {
  const goal = { bits: 256, seed: 1 };
  const { searched } = divide(datasetOf(flatRows(1)), undefined, { seed: 1, enrol: 1 });
  const { fitted } = await calibrate({ centre: "zscore" }, searched, goal, async () => {});
  const schemeWith = (ordinary) => designedScheme(blueprintText({ name: "flat", ...fitted, ordinary, fittedOn: [] }));
  const unlimited = Object.fromEntries(["scale", "offset", "novelty", "length"].map((trait) => [trait, [-1e9, 1e9]]));
  const [guarded, unguarded] = [fitted.ordinary, { ...fitted.ordinary, ...unlimited }].map(schemeWith);
  const others = flatRows(2);
  expect(admittedAfter(guarded, (x) => x, others).owners).toBeGreaterThan(0.9);
  const gains = new RandomStream("gains").normal(48);
  for (const change of [(x) => x / 2, (x) => 1.5 * x, (x) => x + 5, (x, j) => x * (1 + gains[j] / 2)]) {
    expect(admittedAfter(unguarded, change, others).strangers).toBeGreaterThan(0.3);
    expect(admittedAfter(guarded, change, others).strangers).toBe(0);
  }
});

test("no condition passes on samples that it was fitted on, and nothing advises or allows --normalize", async () => {
  const { bits: _, ...options } = { ...QUICK, scheme: made.scheme };
  const results = await evaluate(datasetOf(rows), options);
  expect(codesOf(made.results)).not.toContain("training-overlap");
  expect(codesOf(results)).toEqual(["training-overlap"]);
  expect(failedRequirements(results, "A4<=1")).toEqual([expect.stringContaining("also used for fitting")]);
  await expect(evaluate(datasetOf(rows), { ...options, normalize: "center" })).rejects.toThrow("would ruin");
  const raised = datasetOf({ ...rows, features: rows.features.map((sample) => sample.map((x) => x + 100)) });
  await expect(evaluate(raised, options)).rejects.toThrow("refuses most of these samples");
});

test("other samples of the same people in train are noticed, whatever their labels", async () => {
  const { features, labels } = capturedRows({ subjects: 30, samples: 6, length: 48, noise: 0.3 });
  const [train, data] = [0, 1].map((side) => {
    const isOwn = (_, i) => i % 2 === side;
    const logs = features.filter(isOwn).map((sample) => sample.map(Math.log));
    return datasetOf({ features: logs, labels: labels.filter(isOwn).map((label) => `${side} ${(7 * label) % 30}`) });
  });
  const { results } = await design(data, { ...QUICK, train });
  expect(codesOf(results)).toContain("training-overlap");
  expect(results.design).toMatchObject({ deploy: false, summary: expect.stringContaining("flatters") });
  expect(terminalReport(results, { width: 300 })).not.toContain("took no part");
  const centred = await evaluate(data, { ...QUICK, scheme: "biohashing", bits: 32, normalize: "center", train });
  expect(codesOf(centred)).toContain("training-overlap");
});

/** People who are round clouds about the origin, so that no stage has anything to mend. */
function roundPeople(samples, noise) {
  const random = new RandomStream("round");
  const features = Array.from({ length: 40 }, () => random.normal(8)).flatMap((person) =>
    Array.from({ length: samples }, () => random.normal(8).map((z, j) => person[j] + noise * z)),
  );
  return datasetOf({ features, labels: features.map((_, i) => Math.floor(i / samples)) });
}

test("where no stage can gain, none is kept, and the scheme is no better than BioHashing", async () => {
  const { results } = await design(roundPeople(3, 0.3), { ...QUICK, maxFrr: 0.05 });
  expect(results.design).toMatchObject({ outcome: "no-better", steps: [{ stage: "quantise" }] });
  expect(results.design.enrollingThree).toBeUndefined();
  expect(results.results[1].threshold).toEqual(results.results[0].threshold);
});

test("blank captures in the data do not teach it to accept faint ones", async () => {
  const random = new RandomStream("faint");
  const clear = Array.from({ length: 40 }, () => random.normal(16)).flatMap((person) =>
    [0, 1, 2].map(() => random.normal(16).map((z, j) => 3 + person[j] + 0.3 * z)),
  );
  const features = clear.map((sample, i) => (i % 12 === 11 ? sample.map((x) => x / 1000) : sample));
  const { scheme } = await design(datasetOf({ features, labels: clear.map((_, i) => Math.floor(i / 3)) }), QUICK);
  const faint = clear.map((sample) => sample.map((x) => x / 20));
  const codes = faint.filter((sample) => !scheme.refusalOf(sample)).map((sample) => scheme.protect(sample, "key"));
  const matches = codes.filter((code, i) => scheme.distance(code, codes[(i + 3) % codes.length]) === 0);
  expect(matches.length).toBeLessThan(12);
});

test("with samples to spare, it says what enrolling three would buy", async () => {
  const { json, results } = await design(roundPeople(12, 0.6), QUICK);
  const [one, three] = [JSON.parse(json).measured, results.design.enrollingThree];
  expect(three.frr + three.stolenKeyFar).toBeLessThan(one.frr + one.stolenKeyFar);
  expect(three.stolenKeyAccess).toBeLessThan(0.8 * one.stolenKeyAccess);
  expect(terminalReport(results, { width: 300 })).toContain("--enrol 3");
});

test("a held-out copy of a searched sample is left out of the study", async () => {
  const [searched, unseen] = [true, false].map((side) =>
    rows.features.findIndex((x) => made.scheme.wasFittedOn(x) === side),
  );
  const { results } = await design(
    datasetOf({ ...rows, features: rows.features.with(unseen, rows.features[searched]) }),
    QUICK,
  );
  expect(results.datasets[0].samples).toBe(99);
  expect(codesOf(results)).toContain("copies-left-out");
  expect(codesOf(results)).not.toContain("training-overlap");
});

test("with other people to train on, every subject is held out; maxFrr and maxFar are met", async () => {
  const [train, data] = [3, 4].map((seed) => datasetOf(capturedRows({ seed, noise: 1, subjects: 30, samples: 3 })));
  const guarded = await design(data, { ...QUICK, train, maxFar: 0.01, attempts: 100 });
  const lax = await design(data, { ...QUICK, train, maxFrr: 0.01 });
  expect(codesOf(lax.results)).not.toContain("training-overlap");
  expect([lax.results.design.subjects, lax.results.datasets[0].subjects]).toEqual([30, 30]);
  expect(guarded.results.design.steps.at(-1).frr).toBeGreaterThan(0.05);
  expect(lax.results.design.steps.at(-1).frr).toBeLessThanOrEqual(0.01);
  const [strict, loose] = [guarded, lax].map(({ results }) => results.results[0]);
  expect(loose.threshold.frr).toBeLessThan(strict.threshold.frr);
  expect(strict.metrics.A6.value).toBeLessThanOrEqual(0.01);
  expect(loose.metrics.A6.value).toBeGreaterThan(0.05);
});

test("the search enrols as many samples as the study does", async () => {
  const { results } = await design(datasetOf(rows), { ...QUICK, enrol: 3 });
  expect(results.results[0].accuracy.normal.trials.genuine).toBe(40);
  expect(results.design.steps).not.toEqual(made.results.design.steps);
  expect(results.design.enrollingThree).toBeUndefined();
});

test.each([
  [
    capturedRows({ subjects: 19 }),
    {},
    "half has 9 with a sample to enrol and another to try, and needs 10. Give at least 20",
  ],
  [{ ...rows, features: rows.features.map((_, i) => rows.features[i % 5]) }, {}, "are copies of the search's"],
  [rows, { enrol: 5 }, "half has 0"],
  [rows, { train: datasetOf(capturedRows({ subjects: 9 })) }, "--train has 9 subjects"],
  [rows, { train: datasetOf(capturedRows({ length: 8 })) }, "--train has 8 features"],
  [rows, { bits: 0 }, "--bits cannot be 0"],
  [rows, { maxFrr: 5 }, "--max-frr cannot be 5"],
  [rows, { maxFar: 0 }, "--max-far cannot be 0"],
  [rows, { metrics: "A99" }, "A99"],
  [rows, { normalize: "l2" }, 'design has no option "normalize"'],
])("bad input is refused before the search (%#)", async (input, options, cause) => {
  const onSearchProgress = () => expect.unreachable();
  await expect(design(datasetOf(input), { ...QUICK, ...options, onSearchProgress })).rejects.toThrow(cause);
});

test("a signal stops the search", async () => {
  const controller = new AbortController();
  const seen = [];
  const onSearchProgress = (fraction) => seen.push(fraction) && controller.abort(new Error("enough"));
  await expect(design(datasetOf(rows), { ...QUICK, signal: controller.signal, onSearchProgress })).rejects.toThrow(
    "enough",
  );
  expect(seen).toEqual([0]);
});
