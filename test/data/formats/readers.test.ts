import { execFileSync } from "node:child_process";
import { dirname, join } from "node:path";
import zlib from "node:zlib";
import { beforeAll, describe, expect, it, vi } from "vitest";
import { sourceOf } from "../../../src/data/formats/source.ts";
import { readContents } from "../../../src/data/loading/load-contents.ts";
import { loadDataset } from "../../../src/data/loading/load-dataset.ts";
import { hasNumpy } from "../../support/programs.ts";
import {
  arkEntry,
  BY_SUBJECT,
  expectRefusal,
  expectTheDataset,
  fileWith,
  folderWith,
  IDS,
  KEYS,
  LABELS,
  matrix,
  npy,
  npyHeader,
  npz,
  RECORDS,
  ROWS,
  safetensors,
  TABLE,
  text,
  transpose,
} from "../datasets/files.ts";

const withGaps = (cells) => Object.fromEntries(cells.map((cell, i) => [2 * i, cell]));

describe("JSON", () => {
  it.each([
    ["records", RECORDS],
    ["records within an object", { version: 1, faces: RECORDS }],
    [
      "records with other fields",
      ROWS.map((embedding, i) => ({
        meta: { subject: IDS[i] },
        box: { w: i, eye: [1, 2] },
        embedding,
        confidence: 0.5,
      })),
    ],
    ["several descriptors in a record", BY_SUBJECT.map(([label, descriptors]) => ({ label, descriptors }))],
    [
      "typed arrays",
      BY_SUBJECT.map(([label, rows]) => ({ label, descriptors: rows.map((row) => Float32Array.from(row)) })),
    ],
    [
      "records within records",
      BY_SUBJECT.map(([subject, rows]) => ({ subject, images: rows.map((vector) => ({ vector })) })),
    ],
    [
      "records under each subject",
      Object.fromEntries(BY_SUBJECT.map(([label, rows]) => [label, rows.map((vector) => ({ vector }))])),
    ],
    ["a sample with two axes", ROWS.map((row, i) => ({ name: LABELS[i], code: [row.slice(0, 6), row.slice(6)] }))],
    ["a key for each subject", Object.fromEntries(BY_SUBJECT)],
    ["a key for each sample", Object.fromEntries(ROWS.map((row, i) => [KEYS[i], row]))],
    ["a matrix and its labels", { encodings: ROWS, names: LABELS, model: "x" }],
    ["pandas' columns", { name: { ...LABELS }, embedding: { ...ROWS } }],
    ["pandas' columns after rows were dropped", { subject: withGaps(LABELS), embedding: withGaps(ROWS) }],
    [
      "pandas' columns of numbers",
      Object.fromEntries(transpose(TABLE).map(([title, ...cells]) => [title, withGaps(cells)])),
    ],
  ])("reads %s", async (_, value) =>
    expectTheDataset(await loadDataset(fileWith("data", JSON.stringify(value, null, 1)))),
  );

  it("reads JSON Lines, and keeps long ids apart", async () => {
    const lines = ROWS.map((row, i) => `{"id": ${2n ** 62n + BigInt(IDS[i])}, "vector": [${row}]}\r\n`);
    expectTheDataset(await loadDataset(fileWith("data", `\ufeff${lines.join("")}\r\n`)));
  });

  it.each([
    [
      "NaN",
      JSON.stringify(RECORDS).replace(String(ROWS[1]), ROWS[1].with(2, "NaN")),
      /row 2, column "embedding" item 3/,
    ],
    ["a failed capture", JSON.stringify(RECORDS.with(4, { name: "s2", embedding: null })), /row 5/],
    ["unequal rows", JSON.stringify({ X: ROWS.with(3, [1, 2]), y: IDS }), /unequal lengths/],
    ["a broken line", `${JSON.stringify(RECORDS[0])}\n{"name":\n`, /line 2 is not valid JSON/],
  ])("refuses %s", async (_, content, cause) => {
    const path = fileWith("a.json", content);
    await expectRefusal(loadDataset(path), path, cause);
  });
});

describe("safetensors", () => {
  it("reads a matrix and its labels", async () => {
    const tensors = {
      labels: ["I64", [48], BigInt64Array.from(IDS, BigInt)],
      embeddings: ["F32", [48, 12], Float32Array.from(ROWS.flat())],
    };
    expectTheDataset(await loadDataset(fileWith("data", safetensors(tensors))));
  });

  it("reads bfloat16", async () => {
    const keys = { a_1: [0x3f80, 0xc020], a_2: [0x3e20, 0], b_1: [0x42f7, 0xbf00] };
    const tensors = Object.entries(keys).map(([key, halves]) => [key, ["BF16", [2], Uint16Array.from(halves)]]);
    const { features } = await loadDataset(fileWith("data", safetensors(Object.fromEntries(tensors))));
    expect([...features.data]).toEqual([1, -2.5, 0.15625, 0, 123.5, -0.5]);
  });
});

describe("Kaldi", () => {
  const UTTERANCES = ROWS.map((_, i) => `utt${i}`);
  const utt2spk = text(UTTERANCES.map((key, i) => [key, LABELS[i]]).reverse(), " ");
  const entries = (type, shape) => ROWS.map((row, i) => arkEntry(UTTERANCES[i], row, type, shape));

  it.each([
    ["float vectors", Buffer.concat(entries("FV"))],
    ["double matrices of one row", Buffer.concat(entries("DM", [1, 12]))],
    ["text", ROWS.map((row, i) => `${UTTERANCES[i]}  [ ${row.join(" ")} ]\n`).join("")],
  ])("reads %s, with utt2spk given or beside it", async (_, ark) => {
    expectTheDataset(await loadDataset(fileWith("x.ark", ark), { labels: fileWith("speakers", utt2spk) }));
    expectTheDataset(await loadDataset(join(folderWith({ "x.ark": ark, utt2spk }), "x.ark")));
  });

  it("follows a script into several archives that have moved", async () => {
    const all = entries("FV");
    const halves = [0, 1].map((half) => all.filter((_, i) => i % 2 === half));
    const offsetOf = (i) => Buffer.concat(halves[i % 2].slice(0, i >> 1)).length + UTTERANCES[i].length + 1;
    const script = text(
      UTTERANCES.map((key, i) => [key, `${["exp", "/gone/exp"][i % 2]}/x.${i % 2}.ark:${offsetOf(i)}`]),
      " ",
    );
    const files = {
      "exp/x.scp": script,
      "exp/x.0.ark": Buffer.concat(halves[0]),
      "exp/x.1.ark": Buffer.concat(halves[1]),
      "exp/utt2spk": utt2spk,
    };
    expectTheDataset(await loadDataset(join(folderWith(files), "exp/x.scp")));
  });

  it.each([
    ["frames", { "x.ark": Buffer.concat(entries("FM", [3, 4])) }, /matrix of frames/],
    [
      "another set's utt2spk",
      { "x.ark": Buffer.concat(entries("FV")), utt2spk: utt2spk.replaceAll("utt", "other") },
      /utt2spk does not name/,
    ],
    ["a command", { "x.scp": "utt1 gunzip -c a.ark.gz |\n" }, /line 1 is not a key followed by/],
    ["a missing archive", { "x.scp": "utt1 gone.ark:5\n" }, /gone.ark, which does not exist/],
    ["an offset past the end", { "x.scp": "utt1 a.ark:5000\n", "a.ark": entries("FV")[0] }, /a.ark: is damaged/],
  ])("refuses %s", async (_, files, cause) => {
    const folder = folderWith(files);
    await expectRefusal(loadDataset(join(folder, Object.keys(files)[0])), folder, cause);
  });
});

describe("limits", () => {
  const HUGE = Buffer.concat([npyHeader("|u1", [48, 4000, 4000]), Buffer.alloc(8_000_000)]);

  it("refuses an NPZ array by its header, without expanding it", async () => {
    const inflateRawSync = vi.spyOn(zlib, "inflateRawSync");
    const reading = readContents(sourceOf(npz({ X: HUGE })), "a.npz");
    await expect(reading).rejects.toThrow(/768,000,000 values/);
    const lengths = inflateRawSync.mock.results.map(({ value }) => value.length);
    inflateRawSync.mockRestore();
    expect(lengths).toHaveLength(1);
    expect(lengths[0]).toBeLessThan(2_000_000);
  });

  it("never reads a large array beside the features", async () => {
    expectTheDataset(await loadDataset(fileWith("a.npz", npz({ images: HUGE, features: matrix(ROWS), y: npy(IDS) }))));
    expectTheDataset(
      await loadDataset(fileWith("a.npz", npz({ X: HUGE, F: matrix(ROWS), y: npy(IDS) })), { variable: "F" }),
    );
  });
});

it.each([
  ["464d520020323000", /minutiae/],
  ["ffa0ffa80004", /dwsq/],
  [Buffer.from("SQLite format 3\0\x10\0\x01\x01").toString("hex"), /^(?!.*damaged).*Save its numbers as CSV or NPY/],
  [Buffer.from(Float64Array.from(ROWS.flat(), Math.sin).buffer, 0, 160).toString("hex"), /^(?!.*damaged).*bare floats/],
])("names a file that starts with %s", async (start, cause) => {
  const path = fileWith("a.dat", Buffer.from(start, "hex"));
  await expectRefusal(loadDataset(path), path, cause);
});

describe.runIf(hasNumpy())("a remedy in Python", () => {
  const SAVES = {
    "dict.npy": "numpy.save(FILE, {k: x[y == k] for k in y})",
    "records.npy": "numpy.save(FILE, [dict(id=k, vector=v) for k, v in zip(y, x)])",
    "fields.npy": "numpy.save(FILE, numpy.array(list(zip(y, x)), dtype=[('subject', 'i4'), ('emb', 'f4', 12)]))",
    "labels.npz": "numpy.savez(FILE, X=x, y=y.astype(str).astype(object))",
    "dict.npz": "numpy.savez(FILE, {str(k): x[y == k] for k in y})",
    "pair.pkl": "pickle.dump((x, y), open(FILE, 'wb'))",
  };
  const names = Object.keys(SAVES);
  const paths = names.map((name) => join(folderWith({ "x.txt": text(ROWS, " "), "y.txt": IDS.join("\n") }), name));

  /** Runs a script beside each file. They share one process, but no names. */
  function python(scripts) {
    const jobs = scripts.map((script, k) => [dirname(paths[k]), script.replaceAll("FILE", `'${names[k]}'`)]);
    const runner =
      "import json, os, sys\nfor folder, script in json.load(sys.stdin): os.chdir(folder); exec(script, {})";
    execFileSync("python3", ["-c", runner], { input: JSON.stringify(jobs) });
  }

  let messages = [];
  beforeAll(async () => {
    const start = "import numpy, pickle; x, y = numpy.loadtxt('x.txt'), numpy.loadtxt('y.txt', dtype=int); ";
    python(Object.values(SAVES).map((save) => start + save));
    messages = await Promise.all(paths.map((path) => loadDataset(path).catch(({ message }) => message)));
    python(messages.map((message) => message.split("in Python: ")[1]));
  });

  it.each([...names.entries()].map(([k, name]) => [name, k]))("turns %s into a file that is read", async (_, k) =>
    expectTheDataset(await loadDataset(join(dirname(paths[k]), /new\.\w+/.exec(messages[k])[0]))),
  );
});
