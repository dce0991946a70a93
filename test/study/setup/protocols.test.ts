/** Any scheme on any protocol, against the comparisons written out pair by pair. */
import { describe, expect, test } from "vitest";
import { evaluate } from "../../../dist/browser.js";
import { createDataset } from "../../../src/data/datasets/create.ts";
import { biohashing } from "../../../src/schemes/built-in/biohashing.ts";
import { analyseScores } from "../../../src/scores/analysis.ts";
import { generatedRows } from "../../support/subjects.ts";

const mean = (values) => values.reduce((a, b) => a + b, 0) / values.length;
const meanRow = (rows) => rows[0].map((_, j) => mean(rows.map((row) => row[j])));
const unit = (row) => row.map((x) => x / Math.hypot(...row));
function euclidean(a, b) {
  let squares = 0;
  for (let j = 0; j < a.length; j++) squares += (a[j] - b[j]) ** 2;
  return Math.sqrt(squares);
}

const eerOf = (genuine, impostor) => analyseScores(genuine, impostor, "dissimilarity").eer;

const rows = generatedRows({ subjects: 12, samples: 5, length: 24, noise: 1.6, offset: 0.3 });
const subjects = Array.from({ length: 12 }, (_, subject) => subject);
const samplesOf = (subject) => rows.features.slice(5 * subject, 5 * subject + 5);
const hashing = biohashing({ bits: 24 });
const protect = (row, subject) => hashing.protect(row, `btpeval/1/0/subject/${subject}`);

/** Genuine and impostor distances, given each subject's enrolled samples and probes. */
function distancesOf(partsOf, distance) {
  const all = subjects.flatMap((victim) =>
    subjects.flatMap((owner) =>
      partsOf(owner).probes.map((probe) => [
        victim === owner,
        distance(partsOf(victim).enrolled, probe, victim, owner),
      ]),
    ),
  );
  return [true, false].map((genuine) => all.flatMap(([same, value]) => (same === genuine ? value : [])));
}

const split = rows.labels.map((subject, row) => (row % 5 > 3 - (subject % 2) ? "enrol" : "probe"));

test.each([
  ["--enrol 3", {}, { enrol: 3 }, (s) => ({ enrolled: samplesOf(s).slice(0, 3), probes: samplesOf(s).slice(3) })],
  [
    "a split, which comes first",
    { split },
    { enrol: 3 },
    (s) => ({ enrolled: samplesOf(s).slice(4 - (s % 2)), probes: samplesOf(s).slice(0, 4 - (s % 2)) }),
  ],
])("with %s, the mean of the normalised samples is enrolled", async (_, marks, options, partsOf) => {
  const study = await evaluate(createDataset({ ...rows, ...marks }), {
    scheme: hashing,
    metrics: "paper",
    normalize: "l2",
    attempts: 60,
    ...options,
  });
  const [{ metrics }] = study.results;
  const reference = (enrolled) => meanRow(enrolled.map(unit));
  const coded = (enrolled, probe, victim, owner) =>
    hashing.distance(protect(reference(enrolled), victim), protect(unit(probe), owner));
  const [genuine, impostor] = distancesOf(partsOf, coded);
  expect([metrics.eer.value, metrics.A2.attempts]).toEqual([eerOf(genuine, impostor), impostor.length]);
  expect(metrics.stolenKeyEer.value).toBe(
    eerOf(...distancesOf(partsOf, (enrolled, probe, victim) => coded(enrolled, probe, victim, victim))),
  );
  expect(metrics.originalEer.value).toBeCloseTo(
    eerOf(...distancesOf(partsOf, (enrolled, probe) => euclidean(reference(enrolled), unit(probe)))),
    3,
  );
});

test("--enrol that leaves no probe is refused", async () => {
  await expect(evaluate(createDataset(rows), { enrol: 5 })).rejects.toThrow(
    /no subject has a probe left.*Lower --enrol/,
  );
});

describe("a scheme that enrols and verifies", () => {
  const POSITIONS = [...Array(24).keys()];
  // The template is fresh noise, then the first two samples with that noise and the key's mask added.
  const masked = (answer) => ({
    name: "masked",
    output: "reals",
    length: 72,
    keyed({ key }) {
      const shift = Number(new TextDecoder().decode(key).match(/\/(\d+)$/)?.[1] ?? 50) / 8;
      return {
        enrol(samples, fresh) {
          const noise = fresh.normal(24).map(Math.round);
          return [
            ...noise,
            ...[samples[0], samples.at(-1)].flatMap((sample) => [...sample.map((x, j) => x + noise[j] + shift)]),
          ];
        },
        verify(template, features) {
          const sampleAt = (start) => POSITIONS.map((j) => template[start + j] - template[j] - shift);
          return answer(Math.min(euclidean(features, sampleAt(24)), euclidean(features, sampleAt(48))));
        },
      };
    },
  });
  const partsOf = (s) => ({ enrolled: samplesOf(s).slice(0, 2), probes: samplesOf(s).slice(2) });
  const nearest = (enrolled, probe, victim, owner) =>
    Math.min(
      ...enrolled.map((sample) =>
        euclidean(
          probe,
          sample.map((x) => x + (victim - owner) / 8),
        ),
      ),
    );
  const QUICK = { enrol: 2, attempts: 40, attackerKeys: 11, calls: 64, queries: 10 };

  test("gets its own samples and each impostor's own key, and attacks on codes say why they do not run", async () => {
    const [{ metrics, accuracy }] = (
      await evaluate(createDataset(rows), { scheme: masked((distance) => distance), ...QUICK })
    ).results;
    expect(metrics.eer.value).toBeCloseTo(eerOf(...distancesOf(partsOf, nearest)), 3);
    expect(metrics.stolenKeyEer.value).toBeCloseTo(
      eerOf(...distancesOf(partsOf, (enrolled, probe) => nearest(enrolled, probe, 0, 0))),
      3,
    );
    const firsts = subjects.flatMap((owner) =>
      partsOf(owner).probes.map((probe) => {
        const distances = subjects.map((victim) => nearest(partsOf(victim).enrolled, probe, victim, owner));
        return +(distances[owner] === Math.min(...distances));
      }),
    );
    expect(accuracy.normal.rank1.value).toBeCloseTo(mean(firsts), 12);
    const withoutValue = Object.keys(metrics).filter((id) => metrics[id].value === null);
    expect(withoutValue).toEqual([
      "A3",
      "A7",
      "A8",
      "A9",
      "A7SameKey",
      "replay",
      "revokedCode",
      "diversity",
      "listening",
      "dSys",
      "maximalLeakage",
    ]);
    for (const id of withoutValue) expect(metrics[id].reason).toMatch(/only enrols and verifies/);
    expect(metrics.A5.attempts).toBe(12 * 3 * 11);
  });

  test("that answers yes or no keeps its own threshold, even when it rejects too many for --max-frr", async () => {
    const options = {
      scheme: masked((distance) => distance <= 9),
      ...QUICK,
      metrics: "A2,stolenKeyAccess",
      threshold: "frr=0.01",
    };
    const {
      results: [{ threshold, advice, warnings }],
      datasets,
    } = await evaluate(createDataset(rows), options);
    const [frr, far] = distancesOf(partsOf, nearest).map((distances, k) =>
      mean(distances.map((distance) => +(distance > 9 !== k > 0))),
    );
    expect(frr).toBeGreaterThan(0.2);
    expect(threshold).toMatchObject({
      yesOrNo: true,
      value: 0,
      worstInGap: 0,
      frr: expect.closeTo(frr, 12),
      far: expect.closeTo(far, 12),
    });
    expect([advice.threshold, advice.frr, datasets[0].recommendation.goodEnough]).toEqual([0, threshold.frr, false]);
    expect(warnings.map(({ code }) => code)).toContain("threshold-ignored");
  });
});

describe("a trained scheme", () => {
  const trained = (seen) => ({
    name: "trained",
    output: "reals",
    length: 1,
    distance: "euclidean",
    fit({ features, labels }) {
      seen.fitted = Array.from(labels, (label, row) => [label, features.data[row * features.columns]]);
      return { scale: 2 };
    },
    keyed:
      ({ parameters }) =>
      (features) => [features[0] * parameters.scale],
  });
  const spy = (victims) => ({
    ...{ id: "spy", title: "Spy", description: "Notes its victims.", needs: "", knows: ["biometric"] },
    presents: "features with the victim's key",
    forge({ biometric }) {
      victims.push(biometric.data[0]);
      return biometric;
    },
  });
  const ownerOf = (first) => rows.labels[rows.features.findIndex((row) => row[0] === first)];

  test("is fitted on whole subjects who are then no victims", async () => {
    const [seen, victims] = [{}, []];
    await evaluate(createDataset(rows), { scheme: trained(seen), metrics: "A2", attacks: [spy(victims)] });
    const owners = new Map(seen.fitted.map(([label, first]) => [label, ownerOf(first)]));
    expect(seen.fitted.every(([label, first]) => owners.get(label) === ownerOf(first))).toBe(true);
    expect([seen.fitted.length, [...owners.values(), ...victims.map(ownerOf)].sort((a, b) => a - b)]).toEqual([
      25,
      subjects,
    ]);
  });

  test("is fitted on train when it is given, and every subject is evaluated", async () => {
    const [seen, train] = [{}, createDataset(generatedRows({ subjects: 3, samples: 2, length: 24, seed: 2 }))];
    const { results } = await evaluate(createDataset(rows), { scheme: trained(seen), metrics: "A2", train });
    expect([seen.fitted.map(([label]) => label), results[0].metrics.A2.subjects]).toEqual([[0, 0, 1, 1, 2, 2], 12]);
  });

  test("is never fitted on a subject of a listed pair", async () => {
    const pairs = {
      enrolled: Int32Array.from(subjects, (s) => 5 * s),
      presented: Int32Array.from(subjects, (s) => 5 * s + 1),
    };
    await expect(evaluate(createDataset(rows), { scheme: trained({}), pairs })).rejects.toThrow(
      /in no listed pair.*--train/,
    );
  });
});

test("listed pairs, and no others, give the pair-list figures", async () => {
  const listed = Array.from({ length: 58 }, (_, row) => [row + 2, row % 2 ? row + 1 : (row * 7 + 11) % 60]).filter(
    ([a, b]) => a !== b,
  );
  const pairs = { enrolled: Int32Array.from(listed, ([a]) => a), presented: Int32Array.from(listed, ([, b]) => b) };
  const [{ metrics, threshold }] = (await evaluate(createDataset(rows), { scheme: hashing, metrics: "A2", pairs }))
    .results;
  const { features, labels } = rows;
  const scores = (distance) =>
    [true, false].map((same) => listed.filter(([a, b]) => (labels[a] === labels[b]) === same).map(distance));
  const coded = (keyOf) =>
    scores(([a, b]) => hashing.distance(protect(features[a], labels[a]), protect(features[b], labels[keyOf(a, b)])));
  const [same, other] = coded((_, b) => b);
  expect(metrics.pairsEer).toMatchObject({ value: eerOf(same, other), attempts: listed.length });
  expect(metrics.pairsStolenKeyEer.value).toBe(eerOf(...coded((a) => a)));
  expect(metrics.pairsOriginalEer.value).toBeCloseTo(
    eerOf(...scores(([a, b]) => euclidean(features[a], features[b]))),
    9,
  );
  expect(metrics.pairsAccuracy.successes).toBe(
    same.filter((d) => d <= threshold.value).length + other.filter((d) => d > threshold.value).length,
  );
});

describe.each([
  ["all", () => true, 1770],
  ["fvc", (a, b) => rows.labels[a] === rows.labels[b] || (a % 5) + (b % 5) === 0, 120 + 66],
])("--pairs %s", (pairs, isListed, count) => {
  const { features, labels } = rows;
  const listed = labels.flatMap((_, a) => labels.flatMap((_, b) => (a < b && isListed(a, b) ? [[a, b]] : [])));
  const eerBy = (distance) =>
    eerOf(...[true, false].map((same) => listed.filter(([a, b]) => (labels[a] === labels[b]) === same).map(distance)));
  const coded = (a, b, owner) => hashing.distance(protect(features[a], labels[a]), protect(features[b], labels[owner]));
  const verifying = {
    ...{ name: "verifying", output: "bits", length: 24 },
    keyed({ key }) {
      const codeOf = (row) => hashing.protect(row, key);
      return { enrol: ([row]) => codeOf(row), verify: (template, row) => hashing.distance(template, codeOf(row)) };
    },
  };

  test.each([hashing, verifying])("compares each of its pairs once, under $name", async (scheme) => {
    const options = { scheme, metrics: "A2", attempts: 5, pairs };
    const [{ metrics }] = (await evaluate(createDataset(rows), options)).results;
    expect(metrics.pairsEer).toMatchObject({ value: eerBy(([a, b]) => coded(a, b, b)), attempts: count });
    expect(metrics.pairsStolenKeyEer.value).toBe(eerBy(([a, b]) => coded(a, b, a)));
    expect(metrics.pairsOriginalEer.value).toBeCloseTo(
      eerBy(([a, b]) => euclidean(features[a], features[b])),
      3,
    );
  });
});

test("--pairs all leaves out the subjects set aside, adds up over several jobs, and has a limit", async () => {
  const run = (size) =>
    evaluate(createDataset(generatedRows({ ...size, length: 8 })), {
      scheme: "biohashing",
      metrics: "A2",
      normalize: "center",
      pairs: "all",
    });
  expect((await run({ subjects: 25, samples: 6 })).results[0].metrics.pairsEer.attempts).toBe((120 * 119) / 2);
  await expect(run({ subjects: 25, samples: 250 })).rejects.toThrow(/12,497,500 pairs, and the limit is 10 million/);
});

test("a yes-or-no matcher that only chooses a strict point on the unprotected curve costs no accuracy", async () => {
  const people = generatedRows({ subjects: 200, samples: 5, length: 24, noise: 0.55 });
  const scheme = {
    name: "strict",
    output: "reals",
    length: 24,
    distance: (a, b) => euclidean(a, b) < 4.7,
    keyed: () => (row) => row,
  };
  const [{ metrics, threshold, verdicts }] = (
    await evaluate(createDataset(people), { scheme, metrics: "eer,originalEer", attempts: 100 })
  ).results;
  expect(threshold.frr).toBeLessThan(0.1);
  expect(metrics.eer.value).toBeGreaterThan(1.25 * (metrics.originalEer.value + 0.01));
  expect(verdicts[0].level).toBe("holds");
});
