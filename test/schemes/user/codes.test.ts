import { describe, expect, test } from "vitest";
import { packCodes } from "../../../src/core/codes.ts";
import { matrixOfRows } from "../../../src/core/matrix.ts";
import { RandomStream } from "../../../src/maths/random/stream.ts";
import { biohashing } from "../../../src/schemes/built-in/biohashing.ts";
import { bitSpace, realSpace, symbolSpace } from "../../../src/schemes/spaces.ts";
import { adaptScheme } from "../../../src/schemes/user/adapt.ts";
import { codesOf, listed, normalRows } from "../support.ts";

const ROWS = matrixOfRows([
  [1, -2, 3],
  [-4, 5, 0.5],
]);
const SHAPE = { featureLength: 3, length: 3 };
const simple = (protect, more) => adaptScheme({ name: "mine", output: "bits", keyed: () => protect, ...more });
const full = (space, protect, more) =>
  adaptScheme({ name: "mine", configure: () => ({ space, keyed: () => ({ protect }), ...more }) });
const refusal = (message) => ({ name: "InputError", message: expect.stringMatching(message) });

describe("the simple form", () => {
  test("gets the key's own stream, and may answer with booleans or promises", async () => {
    const scheme = simple(undefined, {
      async keyed({ random, length }) {
        const levels = random.normal(length);
        return async (features) => Array.from(levels, (level, i) => features[i % 3] > level);
      },
    });
    const levels = [...new RandomStream("key").normal(40)];
    const expected = [0, 3].map((start) => levels.map((level, i) => +(ROWS.data[start + (i % 3)] > level)));
    expect(await codesOf(scheme, ROWS, 40)).toEqual(expected);
  });

  test("may set its own length, reuse its buffer and write over its input", async () => {
    const buffer = new Float32Array(2);
    const protect = (features) => {
      buffer.set(features.reverse().subarray(1));
      return buffer;
    };
    expect(await codesOf(simple(protect, { output: "reals", length: (n) => n - 1 }), ROWS)).toEqual([
      [-2, 1],
      [5, -4],
    ]);
    expect([...ROWS.data]).toEqual([1, -2, 3, -4, 5, 0.5]);
  });

  test("an undeclared alphabet is found by trial, and enforced", async () => {
    const scheme = simple((features) => features.map((x) => (x > 90 ? 7 : x > 0 ? 4 : 0)), { output: "symbols" });
    expect((await scheme.configure(SHAPE)).space.alphabet).toBe(5);
    await expect(codesOf(scheme, matrixOfRows([[1, 2, 99]]), 3)).rejects.toThrow(/returned 7 .* declare the alphabet/);
  });

  test.each([
    [undefined, 1 - -12.5 / Math.sqrt(14 * 41.25)],
    ["euclidean", Math.sqrt(25 + 49 + 6.25)],
    ["manhattan", 14.5],
    ["hamming", 1],
    [(a, b) => 10 * Math.abs(a[0]) + Math.abs(b[0]), 41],
  ])("reals under the distance %s", async (distance, expected) => {
    const { space, keyed } = await simple((features) => features, { output: "reals", distance }).configure(SHAPE);
    const codes = await keyed("key").protect(ROWS);
    expect(space.hamming).toBe(false);
    expect(space.distances(codes, codes, Int32Array.of(1, 0))[0]).toBeCloseTo(expected, 12);
  });

  test.each(["bits", "symbols", "reals"])(
    "a distance function gets its own copy of each code of %s",
    async (output) => {
      const seen = [];
      const distance = (a, b) => seen.push([a, [...a], [...b]]) && b.fill(0) && a.reverse()[0];
      const scheme = simple((features) => [...features].map((x) => x > 0), { output, distance });
      const { space, keyed } = await scheme.configure({ featureLength: 77, length: 77 });
      const codes = await keyed("key").protect(normalRows(900, 77));
      const [before, pairing] = [listed(codes), Int32Array.from({ length: 900 }, (_, i) => i % 7)];
      expect([...space.distances(codes, codes, pairing)]).toEqual([...pairing].map((k) => before[k][76]));
      const shown = (values) => values.join("");
      expect(seen.map((each) => each.map(shown))).toEqual(
        before.map((code, i) => [before[i % 7].toReversed(), before[i % 7], code].map(shown)),
      );
      expect(listed(codes).map(shown)).toEqual(before.map(shown));
    },
  );

  test("a distance may answer yes or no, and may be async", async () => {
    const configured = (distance) => simple((features) => features, { output: "reals", distance }).configure(SHAPE);
    const [now, later] = [await configured((a, b) => a[0] === b[0]), await configured(async (a, b) => a[0] === b[0])];
    const codes = await now.keyed("key").protect(ROWS);
    expect([...now.space.distances(codes, codes)]).toEqual([0, 1]);
    expect([...(await later.distances(codes, codes, Int32Array.of(1, 1)))]).toEqual([1, 0]);
    expect(() => later.space.distances(codes, codes)).toThrow(/must be awaited/);
  });

  test("its inverter gets the code, the key's stream and the population", async () => {
    const invert = ({ code, random, population }) => [code[1], random.normal(1)[0], population.rows];
    const { space, keyed, inverters } = await simple(() => [0, 1, 0], { invert }).configure(SHAPE);
    const record = { key: Buffer.from("key"), keyed: keyed("key"), code: Uint8Array.of(0, 1, 0) };
    const estimate = await inverters[0].prepare({ population: ROWS, space })([record], new RandomStream("other"));
    expect([...estimate]).toEqual([1, new RandomStream("key").normal(1)[0], 2]);
  });

  test.each([
    [() => {}, {}, /returned undefined as a code/],
    [() => "010", {}, /returned "010" as a code/],
    [() => [0, 1], {}, /length 2 where 3 was due/],
    [() => [0, 1, -1], {}, /returned -1 in a code of bits/],
    [() => [0, 1, 0.5], {}, /returned 0.5 in a code of bits/],
    [() => [true, 1, 2], {}, /returned 2 in a code of bits/],
    [() => [0, 1, "1"], {}, /returned "1" in a code of bits/],
    [() => [0, 1, 4], { output: "symbols", alphabet: 4 }, /from 0 to 3/],
    [() => [0, 1, Number.NaN], { output: "reals" }, /returned NaN/],
    [() => [0, 1, 1e39], { output: "reals" }, /fit a float32/],
    [(features) => features.missing.length, {}, /TypeError.*codes\.test\.ts:\d+/],
    [[0, 1, 0], {}, /returned an array from keyed/],
    [() => [0, 1, null], { output: "reals" }, /returned null/],
    [() => Float64Array.of(0, 1, -1e39), { output: "reals" }, /returned -1e\+39/],
    [() => [0, 1, 1.5], { output: "symbols" }, /returned 1.5/],
    [() => [0, 1, 65536], { output: "symbols" }, /returned 65536/],
    [() => [], { length: 0 }, /whole numbers from 1/],
    [() => [], { length: 70000 }, /Keep to 65536/],
    [() => [], { nominalBits: "many" }, /"many" as its nominal bits/],
  ])("fault %#", async (protect, more, message) => {
    await expect(codesOf(simple(protect, more), ROWS, 3)).rejects.toMatchObject(refusal(message));
  });

  test.each([
    [{ output: "bytes" }, /Use "bits", "symbols" or "reals"/],
    [{ output: "symbols", alphabet: 1 }, /from 2 to 65536/],
    [{ distance: "jaccard" }, /Use one of hamming/],
    [{ secretMatcher: "yes" }, /Give true or false/],
    [{ secret_matcher: true }, /Write secretMatcher/],
    [{ fit: {} }, /an object as fit/],
    [{ name: undefined }, /no name/],
    [{ keyed: undefined }, /must be an object with/],
  ])("declaration %j", (more, message) => {
    expect(() => simple(() => [], more)).toThrow(message);
  });

  test.each([-0.5, Number.NaN, undefined])("the distance %s is refused", async (value) => {
    const { space, keyed } = await simple(() => [0, 1, 0], { distance: () => value }).configure(SHAPE);
    const codes = await keyed("key").protect(ROWS);
    expect(() => space.distances(codes, codes)).toThrow(String(value));
  });
});

describe("the full form", () => {
  test("adapting twice, or a built-in scheme, changes nothing", () => {
    for (const scheme of [biohashing(), simple(() => []), full()]) expect(adaptScheme(scheme)).toBe(scheme);
  });

  test("an altered copy of a built-in scheme is not mistaken for it by workers", () => {
    const copy = { ...biohashing(), configure: (shape) => biohashing({ tau: 1 }).configure(shape) };
    expect(adaptScheme(copy).spec).toBeUndefined();
  });

  test("codes with spare room are accepted, and survive the next call", async () => {
    const data = new Float32Array(8);
    const protect = (rows) => {
      data.set([...rows.data.subarray(0, 3), Number.NaN, ...rows.data.subarray(3)]);
      return { kind: "reals", count: 2, length: 3, stride: 4, data };
    };
    const keyed = (await full(realSpace(3), protect).configure(SHAPE)).keyed("key");
    const first = await keyed.protect(ROWS);
    await keyed.protect(normalRows(2, 3));
    expect(listed(first).flat()).toEqual([...ROWS.data]);
  });

  test.each([
    [bitSpace(4), () => {}, /no code space of length 3/],
    [bitSpace(3), () => [[0, 1, 0]], /no batch of bits/],
    [bitSpace(3), () => packCodes("bits", 3, [0, 1, 0]), /1 codes of length 3 where 2/],
    [
      symbolSpace(3, 2),
      () => packCodes("symbols", 3, [0, 1, 0, 0, 2, 0]),
      /returned 2 in a code of symbols.* from 0 to 1/,
    ],
    [realSpace(3), () => packCodes("reals", 3, [0, 1, 0, 0, 1e39, 0]), /returned Infinity/],
  ])("fault %#", async (space, protect, message) => {
    await expect(codesOf(full(space, protect), ROWS, 3)).rejects.toMatchObject(refusal(message));
  });
});
