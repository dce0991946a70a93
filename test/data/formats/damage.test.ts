import fc from "fast-check";
import { parquetWriteBuffer } from "hyparquet-writer";
import { describe, expect, it } from "vitest";
import { datasetOf } from "../../../src/data/datasets/create.ts";
import { samplesOfArrayFile } from "../../../src/data/datasets/from-arrays.ts";
import { decodeImage } from "../../../src/data/formats/image.ts";
import { sourceOf } from "../../../src/data/formats/source.ts";
import { readContents } from "../../../src/data/loading/load-contents.ts";
import { samplesOfTables } from "../../../src/data/tables/from-table.ts";
import {
  arkEntry,
  BY_SUBJECT,
  IDS,
  KEYS,
  LABELS,
  mat,
  matrix,
  NAMES,
  npy,
  npz,
  pgm,
  png,
  RECORDS,
  ROWS,
  safetensors,
  TABLE,
  text,
  tiff,
  transpose,
  xlsx,
} from "../datasets/files.ts";

const RUNS = { seed: 1, numRuns: Number(process.env.BTPEVAL_TEST_RUNS ?? 120) };

const IMAGE = /pgm|tif|png/;

const contentsOf = (bytes, name) => readContents(sourceOf(new Uint8Array(bytes)), name);

async function read(bytes, name) {
  if (IMAGE.test(name)) return (await decodeImage(new Uint8Array(bytes), name)).pixels;
  const contents = await contentsOf(bytes, name);
  return datasetOf(name, "arrays" in contents ? samplesOfArrayFile(contents, {}) : samplesOfTables(contents, {}))
    .features.data;
}

/** Undefined for a clear refusal. Any other failure is thrown on. */
const outcome = (reading) =>
  reading.catch((error) => {
    if (error.name !== "InputError") throw error;
    expect(error.message).toMatch(/^\P{Cc}{10,600}$/u);
  });

const LEVELS = Array.from({ length: 96 }, (_, i) => (i * 37) % 256);
const columnData = [{ name: "id", data: IDS }, ...transpose(ROWS).map((data, j) => ({ name: NAMES[j], data }))];

/** With whether a checksum guards the values. */
const BINARY = [
  ["a.npy", matrix(ROWS.map((row, i) => [IDS[i], ...row])), false],
  ["stored.npz", npz({ X: matrix(ROWS), y: npy(LABELS) }, 0), true],
  ["deflated.npz", npz({ X: matrix(ROWS), y: npy(LABELS) }), true],
  ["keys.npz", npz(Object.fromEntries(BY_SUBJECT.map(([label, rows]) => [label, matrix(rows)]))), true],
  [
    "a.safetensors",
    safetensors({ X: ["F32", [48, 12], Float32Array.from(ROWS.flat())], y: ["I32", [48], Int32Array.from(IDS)] }),
    false,
  ],
  ["records.json", Buffer.from(JSON.stringify(RECORDS)), false],
  ["keys.json", Buffer.from(JSON.stringify(Object.fromEntries(BY_SUBJECT))), false],
  ["plain.mat", mat({ y: [IDS], X: ROWS }), false],
  ["compressed.mat", mat({ y: [IDS], X: ROWS }, true), true],
  ["a.xlsx", xlsx({ Data: TABLE }), true],
  ["a.parquet", new Uint8Array(parquetWriteBuffer({ columnData })), false],
  ["a.pgm", pgm(12, 8, LEVELS), false],
  ["a.tif", tiff(8, 8, 12, 1, LEVELS), false],
  ["a.png", png(48, [LEVELS], 16, 0), true],
];

/** Structure lies near both ends, so those bytes are hit most. */
const placeIn = ({ length }) =>
  fc.oneof(
    fc.nat(length - 1),
    fc.nat(Math.min(length - 1, 250)),
    fc.nat(Math.min(length - 1, 200)).map((back) => length - 1 - back),
  );

describe.each(BINARY)("%s", (name, bytes, guarded) => {
  it("is refused when cut short", async () => {
    const whole = await read(bytes, name);
    if (!IMAGE.test(name)) expect([...whole]).toEqual(ROWS.flat());
    const property = fc.asyncProperty(placeIn(bytes), async (length) => {
      const values = await outcome(read(bytes.subarray(0, length), name));
      // Only PNG ends with bytes that hold nothing.
      if (values) expect([name, values]).toEqual(["a.png", whole]);
    });
    await fc.assert(property, RUNS);
  });

  it(guarded ? "is refused or unchanged when damaged" : "does not crash the reader when damaged", async () => {
    const whole = await read(bytes, name);
    const hits = fc.array(fc.tuple(placeIn(bytes), fc.nat(255)), { minLength: 1, maxLength: 4 });
    const property = fc.asyncProperty(hits, async (changes) => {
      const damaged = new Uint8Array(bytes);
      for (const [at, byte] of changes) damaged[at] = byte;
      const values = await outcome(read(damaged, name));
      if (values && guarded) expect(values).toEqual(whole);
      if (values) expect(values.every(Number.isFinite)).toBe(true);
    });
    await fc.assert(property, RUNS);
  });
});

/** These have no end mark, so a cut between two samples leaves a sound file. */
describe.each([
  ["a.ark", Buffer.concat(ROWS.map((row, i) => arkEntry(KEYS[i], row)))],
  ["text.ark", Buffer.from(ROWS.map((row, i) => `${KEYS[i]}  [ ${row.join(" ")} ]\n`).join(""))],
  ["a.jsonl", Buffer.from(RECORDS.map((record) => `${JSON.stringify(record)}\n`).join(""))],
])("%s", (name, bytes) => {
  it("gives only whole samples when cut short", async () => {
    expect([...(await read(bytes, name))]).toEqual(ROWS.flat());
    const lastCut = await read(
      bytes.subarray(0, bytes.lastIndexOf(name === "a.jsonl" ? '{"name"' : KEYS.at(-1))),
      name,
    );
    expect([...lastCut]).toEqual(ROWS.slice(0, -1).flat());
    const property = fc.asyncProperty(placeIn(bytes), async (length) => {
      const values = await outcome(read(bytes.subarray(0, length), name));
      if (values) expect([...values]).toEqual(ROWS.slice(0, Math.ceil(values.length / 12)).flat());
    });
    await fc.assert(property, RUNS);
  });

  it("does not crash the reader when damaged", async () => {
    expect([...(await read(bytes, name))]).toEqual(ROWS.flat());
    const property = fc.asyncProperty(placeIn(bytes), fc.nat(255), async (at, byte) => {
      const values = await outcome(read(new Uint8Array(bytes).with(at, byte), name));
      if (values) expect(values.every(Number.isFinite)).toBe(true);
    });
    await fc.assert(property, RUNS);
  });
});

it("reads or refuses JSON of any shape", async () => {
  const key = fc.constantFrom(
    "0",
    "1",
    "name",
    "embeddings",
    "data",
    "columns",
    "a_1",
    "a_2",
    "probe",
    "gallery",
    "mask",
  );
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom(
        null,
        true,
        1,
        0.5,
        "a",
        "",
        "01010101",
        [0.5, 1.5],
        [
          [1, 2],
          [3, 4],
        ],
      ),
      fc.array(tie("value"), { maxLength: 4 }),
      fc.dictionary(key, tie("value"), { maxKeys: 4 }),
    ),
  }));
  const property = fc.asyncProperty(value, async (json) => {
    const values = await outcome(read(Buffer.from(JSON.stringify(json)), "a.json"));
    if (values) expect(values.every(Number.isFinite)).toBe(true);
  });
  await fc.assert(property, { ...RUNS, numRuns: RUNS.numRuns * 10 });
});

describe("text", () => {
  it("never loses a row or a column to one bad cell", async () => {
    for (const table of [TABLE, TABLE.slice(1)])
      expect([...(await read(Buffer.from(text(table)), "a.csv"))]).toEqual(ROWS.flat());
    const cell = fc.constantFrom(
      "",
      " ",
      "NaN",
      "n/a",
      "-",
      "x",
      "1,5",
      "1.2.3",
      "1 2",
      '"',
      "[",
      "0.5 ms",
      "#REF!",
      "inf",
      "\t",
    );
    const property = fc.asyncProperty(
      fc.boolean(),
      fc.oneof(fc.nat(1), fc.nat(47)),
      fc.nat(11),
      cell,
      async (header, row, column, bad) => {
        const table = TABLE.with(row + 1, TABLE[row + 1].with(column + 1, bad));
        expect(await outcome(read(Buffer.from(text(table.slice(header ? 0 : 1))), "a.csv"))).toBeUndefined();
      },
    );
    await fc.assert(property, RUNS);
  });

  it("is read or refused, whatever it holds", async () => {
    const piece = fc.constantFrom(
      ...'\n\n\n,,,;\t "[]#\r'.split(""),
      "1",
      "0",
      "2",
      "0.5",
      "-3,5",
      "a",
      "b_1",
      "subject",
      "label",
      "score",
      "NaN",
      "Total",
    );
    const property = fc.asyncProperty(fc.array(piece, { maxLength: 40, size: "max" }), async (pieces) => {
      const bytes = Buffer.from(pieces.join(""));
      const values = await outcome(read(bytes, "a.csv"));
      if (values) expect(values.length > 0 && values.every(Number.isFinite)).toBe(true);
    });
    await fc.assert(property, { ...RUNS, numRuns: RUNS.numRuns * 10 });
  });
});
