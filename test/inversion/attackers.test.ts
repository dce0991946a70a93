import { describe, expect, test } from "vitest";
import { blackBoxSearch } from "../../src/attacks/black-box.ts";
import { climb } from "../../src/attacks/hill-climbing.ts";
import { LINK_SCORERS } from "../../src/attacks/link-scorers.ts";
import { packCodes } from "../../src/core/codes.ts";
import { matrixOfRows, rowRange } from "../../src/core/matrix.ts";
import { streamFor } from "../../src/random/stream.ts";
import { biohashing } from "../../src/schemes/biohashing.ts";
import { biophasor } from "../../src/schemes/biophasor.ts";
import { iomGrp } from "../../src/schemes/iom-grp.ts";
import { realSpace } from "../../src/schemes/spaces.ts";
import { average, meanCosine, people, preimages, stolen } from "./people.ts";

const configured = (scheme, featureLength = 64, length = featureLength) => scheme.configure({ featureLength, length });
const named = ({ inverters }, name) => inverters.find((inverter) => inverter.name === name);
const cosineOf = async (transform, name, data, records) =>
  meanCosine(await preimages(transform, named(transform, name), data, records), data);

const centred = people();
const positive = people({ shape: (x) => Math.exp(x / 3) });
const hashing = configured(biohashing());

describe("BioHashing", () => {
  test.each([16, 64])("the closed form of %s bits gives the code back, at cosine sqrt(2 m / pi n)", async (length) => {
    const transform = configured(biohashing(), 64, length);
    const found = await preimages(transform, named(transform, "closed form"), centred);
    for (const [v, preimage] of found.entries()) {
      expect(stolen(transform, preimage, v)[0].code).toEqual(stolen(transform, centred.victims[v][0], v)[0].code);
    }
    expect(Math.abs(meanCosine(found, centred) - Math.sqrt((2 * length) / (Math.PI * 64)))).toBeLessThan(0.04);
  });

  test.each([
    ["centred", centred],
    ["positive", positive],
  ])("the posterior mean of %s features beats it, and gains with every record", async (_, data) => {
    const cosines = [await cosineOf(hashing, "closed form", data)];
    for (const records of [1, 2, 3, 5]) cosines.push(await cosineOf(hashing, "posterior mean", data, records));
    expect(cosines).toEqual(cosines.toSorted());
    expect(cosines[1]).toBeGreaterThan(0.93);
    expect(cosines[4]).toBeGreaterThan(0.99);
  });

  test("the prior works on long features", async () => {
    expect(
      await cosineOf(configured(biohashing(), 1030, 64), "posterior mean", people({ length: 1030 })),
    ).toBeGreaterThan(0.93);
  });

  test.each([0, 1.5, -1.5])("with tau = %s, preimages lie near the features in size too", async (tau) => {
    const transform = configured(biohashing({ tau }));
    const found = await preimages(transform, named(transform, "posterior mean"), centred, 3);
    const errors = centred.victims.map(
      ([x], v) => Math.hypot(...x.map((value, j) => value - found[v][j])) / Math.hypot(...x),
    );
    expect(average(errors)).toBeLessThan(tau === 0 ? 0.4 : 0.25);
  });

  test("the typical sample lies nearer the victim's other samples", async () => {
    const data = people({ habits: 1.5 });
    const [plain, typical] = [
      await preimages(hashing, named(hashing, "posterior mean"), data),
      await preimages(hashing, named(hashing, "posterior mean, as a typical sample"), data),
    ];
    expect(meanCosine(typical, data, { sample: 1 })).toBeGreaterThan(meanCosine(plain, data, { sample: 1 }) + 0.05);
  });
});

describe("BioPhasor", () => {
  const transform = configured(biophasor());

  test("phases give away positive features", async () => {
    const data = people({ shape: (x) => 0.3 * Math.exp(x / 3) });
    const found = await preimages(transform, named(transform, "posterior phases"), data, 3);
    expect(1 - meanCosine(found, data)).toBeLessThan((1 - meanCosine(found, data, { shift: 1 })) / 3);
  });

  test("of signed features they give away the sizes, but no sign", async () => {
    const data = people({ shape: (x) => x / 16 });
    const found = await preimages(transform, named(transform, "posterior phases"), data, 3);
    expect(Math.abs(meanCosine(found, data))).toBeLessThan(0.15);
    const sizes = [found.map((x) => x.map(Math.abs)), { victims: data.victims.map(([x]) => [x.map(Math.abs)]) }];
    expect(meanCosine(...sizes)).toBeGreaterThan(meanCosine(...sizes, { shift: 1 }) + 0.1);
  });
});

describe("black-box search", () => {
  const cubing = {
    space: realSpace(64),
    keyed(key) {
      const weights = streamFor(key).normal(64);
      return {
        protect: ({ data }) =>
          packCodes(
            "reals",
            64,
            data.map((x, at) => weights[at % 64] * x ** 3),
          ),
      };
    },
  };

  test.each([
    ["bits", hashing],
    ["symbols", configured(iomGrp())],
    ["reals", cubing],
  ])("inverts codes of %s", async (_, transform) => {
    expect(meanCosine(await preimages(transform, blackBoxSearch(512), centred), centred)).toBeGreaterThan(0.9);
  });

  test.each([16, 33, 512, 700])("keeps to a budget of %s calls a record, and uses it", async (calls) => {
    const used = [0, 0];
    const records = stolen(hashing, centred.victims[0][0], "budget", 2).map(({ keyed, code }, k) => {
      const protect = (rows) => {
        used[k] += rows.rows;
        return keyed.protect(rows);
      };
      return { code, keyed: { protect } };
    });
    await blackBoxSearch(calls).prepare({ ...centred, space: hashing.space })(records, streamFor(1));
    expect(Math.max(...used)).toBeLessThanOrEqual(calls);
    expect(Math.min(...used)).toBeGreaterThan(0.95 * calls);
  });
});

describe("hill climbing", () => {
  async function distancesAsked(sample, queries, population = centred.population) {
    const keyed = hashing.keyed("climbed");
    const [enrolled, asked] = [keyed.protect(matrixOfRows([sample])), []];
    const matcher = async (rows) => {
      expect(rows.data.every(Number.isFinite)).toBe(true);
      const distances = hashing.space.distances(enrolled, keyed.protect(rows));
      asked.push(...distances);
      return distances;
    };
    await climb({ population, matcher, queries, random: streamFor("climb") });
    return asked;
  }

  test.each([1, 49, 50, 333])("asks exactly %s queries", async (queries) => {
    expect(await distancesAsked(centred.victims[0][0], queries)).toHaveLength(queries);
    expect(await distancesAsked(centred.victims[0][0], queries, rowRange(centred.population, 0, 1))).toHaveLength(
      queries,
    );
  });

  test("gets far nearer than the population's samples do", async () => {
    const [tried, climbed] = [[], []];
    for (const [sample] of centred.victims) {
      const asked = await distancesAsked(sample, 1000);
      tried.push(Math.min(...asked.slice(0, 49)));
      climbed.push(Math.min(...asked));
    }
    expect(average(climbed)).toBeLessThan(average(tried) / 4);
  });
});

test("whitening links people whose samples vary in a few strong ways", () => {
  const { population, victims } = people({ habits: 2 });
  const [plain, whitened] = LINK_SCORERS.map((scorer) => {
    const distance = scorer.prepare(population);
    expect(distance(victims[0][0], victims[0][0])).toBeCloseTo(0, 5);
    return average(victims.map(([a, b]) => +victims.every(([, other]) => distance(a, b) <= distance(a, other))));
  });
  expect(whitened).toBeGreaterThan(Math.max(0.85, plain + 0.3));
});

describe.each([
  ["BioHashing", biohashing()],
  ["BioHashing with tau", biohashing({ tau: 1 })],
  ["BioPhasor", biophasor()],
])("every inverter of %s", (_, scheme) => {
  const invertersOf = (transform) => [...transform.inverters, blackBoxSearch(64)];

  test("answers alike whatever it was asked before", async () => {
    const transform = configured(scheme);
    for (const inverter of invertersOf(transform)) {
      const inTurn = await preimages(transform, inverter, positive, 2);
      const invert = inverter.prepare({ population: structuredClone(positive.population), space: transform.space });
      expect(await invert(stolen(transform, positive.victims[7][0], 7, 2), streamFor(7))).toEqual(inTurn[7]);
    }
  });

  const few = (options, rows = 8) => {
    const { population, victims } = people({ subjects: 24, length: 9, ...options });
    return { population: rowRange(population, 0, rows), victims: victims.slice(0, 3) };
  };

  test.each([
    ["one row", few({}, 1)],
    ["two rows", few({}, 2)],
    ["one feature", few({ length: 1 })],
    ["long features", few({ length: 600 })],
    ["equal rows", few({ shape: () => 2 })],
    ["zeros", few({ shape: () => 0 })],
    ["sparse rows", few({ shape: (x) => +(x > 3) })],
    ["huge values", few({ shape: (x) => x * 1e15 })],
    ["tiny values", few({ shape: (x) => x * 1e-15 })],
    ["values of every size", few({ shape: (x) => Math.exp(4 * x) })],
  ])("gives finite preimages and links from a population of %s", async (_, data) => {
    const { columns } = data.population;
    const transform = configured(scheme, columns, Math.min(columns, 16));
    for (const inverter of invertersOf(transform)) {
      const found = await preimages(transform, inverter, data, 2);
      expect(
        found.every((x) => x.length === columns && x.every(Number.isFinite)),
        inverter.name,
      ).toBe(true);
      for (const scorer of LINK_SCORERS)
        expect(scorer.prepare(data.population)(found[0], found[1])).toBeGreaterThanOrEqual(0);
    }
  });
});
