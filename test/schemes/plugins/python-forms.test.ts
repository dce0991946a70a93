import { describe, expect, test, vi } from "vitest";
import { prefixOf } from "../../../src/core/codes.ts";
import { RandomStream } from "../../../src/maths/random/stream.ts";
import { makesCodes } from "../../../src/schemes/contract.ts";
import { Program } from "../../../src/schemes/plugins/program.ts";
import { checkScheme } from "../../../src/schemes/user/check/check.ts";
import { hasNumpy } from "../../support/programs.ts";
import { listed, normalRows, written } from "../support.ts";
import { loaded, ROWS, SEED } from "./support.ts";

const SHAPE = { featureLength: 3, length: 3 };

const serving = (settings, definitions = "") =>
  loaded(
    `python3 "${written({ "mine.py": `import btpeval, numpy as np\n${definitions}\nbtpeval.serve(${settings})` })}"`,
  );

/** The size in bytes of each request that `work` sends. */
async function requestsOf(work) {
  const write = vi.spyOn(Program.prototype, "write");
  await work();
  const sizes = write.mock.calls.map(([parts]) => Buffer.concat(parts).length);
  write.mockRestore();
  return sizes;
}

describe.runIf(hasNumpy())("the Python helper", () => {
  test("fits in one process, and another uses the parameters, which it is sent once", async () => {
    const settings = `
      lambda features, key, parameters: features - parameters["mean"], output="reals", secret_matcher=True,
      fit=lambda features, labels: {"mean": features[labels == 7][0], "ballast": bytes(50000)},
      length=lambda n, parameters: len(parameters["mean"]), nominal_bits=lambda length: 2.5 * length`;
    const [trainer, worker] = await Promise.all([serving(settings), serving(settings)]);
    const [first, second] = await Promise.all(
      [Int32Array.of(7, 0), Int32Array.of(0, 7)].map((labels) => trainer.fit({ features: ROWS, labels })),
    );
    expect([worker.secretMatcher, await worker.lengths(3, first)]).toEqual([true, { fixed: 3 }]);
    const [one, other] = [await worker.configure(SHAPE, first), await worker.configure(SHAPE, second)];
    expect(one.nominalBits).toBe(7.5);
    const rows = [];
    const sizes = await requestsOf(async () => {
      for (const { keyed } of [one, one, other]) rows.push(listed(await keyed("key").protect(ROWS))[0].join());
    });
    expect(rows).toEqual(["0,0,0", "0,0,0", "5,-7,2.5"]);
    expect(sizes.map((size) => size > 50000)).toEqual([true, false, true]);
  });

  test.each([
    ["bits", "features > 0", "distance=lambda a, b: np.maximum(a - b, 0) @ np.arange(len(a))"],
    ["symbols", "(features > 0) * 300", "distances=lambda a, b: np.maximum(a - b, 0) @ np.arange(a.shape[1])"],
    ["reals", "features.round()", "distance=lambda a, b, length: np.maximum(a - b, 0) @ np.arange(length)"],
  ])("compares many pairs of %s in one round trip", async (output, codes, distance) => {
    const scheme = await serving(`lambda features, key: ${codes}, output="${output}", alphabet=301, ${distance}`);
    const configured = (length) => scheme.configure({ featureLength: 70, length });
    const long = await (await configured(70)).keyed("key").protect(normalRows(300, 70));
    const [{ distances, space }, short] = [await configured(37), prefixOf(long, 37)];
    const [plain, pairing] = [listed(short), Int32Array.from({ length: 300 }, (_, i) => 299 - (i % 9))];
    const expected = plain.map((b, i) => b.reduce((sum, y, j) => sum + j * Math.max(0, plain[pairing[i]][j] - y), 0));
    const sizes = await requestsOf(async () => expect([...(await distances(short, short, pairing))]).toEqual(expected));
    expect([sizes.length, space.hamming]).toEqual([1, false]);
  });

  test("enrols and verifies, and is sent each large template once", async () => {
    const scheme = await serving(`output="reals",
      enrol=lambda samples, fresh, key: np.r_[samples.sum(), key >> 16, fresh.random(512 * 512 - 2)],
      verify=lambda template, features: [True, abs(template[0] - features[1, 0])]`);
    const { fixed } = await scheme.lengths(3);
    const transform = await scheme.configure({ featureLength: 3, length: fixed });
    const keyed = transform.keyed("key");
    const [a, again, b] = await Promise.all(["a", "a", "b"].map((seed) => keyed.enrol(ROWS, new RandomStream(seed))));
    expect([makesCodes(keyed), fixed, a[0], a[1]]).toEqual([false, 512 * 512, 3.5, SEED >>> 16]);
    expect([a[2] === again[2], a[2] === b[2]]).toEqual([true, false]);
    b[0] = 10;
    const answers = [];
    const sizes = await requestsOf(async () => {
      for (const template of [a, b, again, b]) answers.push(...(await transform.keyed("other").verify(template, ROWS)));
      a[0] = 1;
      answers.push(...(await keyed.verify(a, ROWS)));
    });
    expect(answers).toEqual([0, 7.5, 0, 14, 0, 7.5, 0, 14, 0, 5]);
    expect(sizes.map((size) => size > 1000)).toEqual([true, true, false, false, true]);
  });

  test("answers for the right template after more than it can hold", async () => {
    const scheme = await serving('enrol=lambda s: [0], verify=lambda t, f: [t[0]] * len(f), output="reals"');
    const keyed = (await scheme.configure({ featureLength: 3, length: 1 })).keyed("key");
    const asked = Array.from({ length: 700 }, (_, i) => (i % 2 ? i % 7 : i % 600));
    const answers = await Promise.all(
      asked.map(async (value) => (await keyed.verify(Float32Array.of(value), ROWS))[0]),
    );
    expect(answers).toEqual(asked);
  });

  test("expands a key in recent use only once", async () => {
    const counting = "seen = []\ndef keyed(key):\n  seen.append(key)\n  return lambda x: [[seen.count(key)]] * len(x)";
    const { keyed } = await (await serving('keyed=keyed, output="reals"', counting)).configure({ ...SHAPE, length: 1 });
    const expansions = async (key) => (await keyed(key).protect(ROWS)).data[0];
    for (let k = 0; k < 40; k++) expect([await expansions("often"), await expansions(`once ${k}`)]).toEqual([1, 1]);
    expect(await expansions("once 0")).toBe(2);
  });

  test("its inverter has a name, gets the key and the population, and reports its guesses", async () => {
    const guess =
      "def guess(code, key, population, spend):\n  spend(5)\n  return [code[1], key >> 16, population.sum()]";
    const scheme = await serving("lambda features, key: features > 0, invert=guess", guess);
    const { space, keyed, inverters } = await scheme.configure(SHAPE);
    const [record, spent] = [{ key: Buffer.from("key"), keyed: keyed("key"), code: Uint8Array.of(0, 1, 0) }, []];
    const estimate = await inverters[0].prepare({ population: ROWS, space })([record], undefined, (n) => spent.push(n));
    expect([inverters[0].name, ...estimate, ...spent]).toEqual(["guess", 1, SEED >>> 16, 3.5, 5]);
  });

  const PROTECT = "lambda features, key: features > 0";
  const ENROL = "enrol=lambda samples: samples[0] > 0";

  test.each([
    [ENROL, /Give a scheme one of these/],
    ["lambda features, key, parameters: features", /asks for `parameters`. It can have: features, key/],
    ["keyed=lambda key: 3", /keyed\(\) must return a function/],
    [`${PROTECT}, fit=lambda x, y: None`, /fit\(\) returned nothing/],
    [`${PROTECT}, fit=lambda x, y: lambda: 0`, /what pickle cannot send/],
    [`${PROTECT}, distance=lambda a, b: (a != b).mean(axis=1)`, /pass a function of matrices as `distances`/],
    [`${PROTECT}, distance=lambda a, b: a - b`, /distance\(\) returned the wrong shape/],
    [`${PROTECT}, distance=lambda a, b: np.nan`, /gave the distance NaN/],
    [`${PROTECT}, invert=lambda code: [1, 2]`, /invert\(\) returned the wrong shape .* Return 8 numbers/],
    [`${ENROL}, verify=lambda template, features: True`, /for each row of features/],
    ["enrol=lambda samples: np.eye(2), verify=lambda t, f: 0", /one flat array/],
  ])("%s is refused", async (settings, message) => {
    const said = await serving(settings)
      .then((scheme) => checkScheme(scheme, { featureLength: 8 }))
      .then(({ checks }) => checks.map(({ detail }) => detail).join(), String);
    expect(said).toMatch(message);
    expect(said).not.toMatch(/src.btpeval/);
  });
});
