import { execFileSync } from "node:child_process";
import { join } from "node:path";
import h5wasm from "h5wasm/node";
import { describe, expect, it } from "vitest";
import { loadDataset } from "../../../src/data/loading/load-dataset.ts";
import { scratchFolder } from "../../support/command.ts";
import { hasNumpy, needs } from "../../support/programs.ts";
import {
  expectRefusal,
  expectTheDataset,
  fileWith,
  folderWith,
  IDS,
  KEYS,
  LABELS,
  mat,
  matrix,
  NAMES,
  NUMBERS,
  npy,
  npyHeader,
  npz,
  ROWS,
  text,
  transpose,
} from "./files.ts";

const [X, TURNED] = [matrix(ROWS), matrix(transpose(ROWS))];
const bySample = [1, 2, 3].flatMap((number) => ROWS.filter((_, i) => NUMBERS[i] === number));

describe("arrays", () => {
  it.each([
    ["features and labels", npz({ features: X, labels: npy(LABELS) }, 0)],
    ["unnamed arrays", npz({ arr_0: X, arr_1: npy(IDS) })],
    ["the transpose", npz({ X: TURNED, y: npy(IDS), feature_names: npy(NAMES) })],
    ["Fortran order", npz({ X: npy(transpose(ROWS), [48, 12], true), y: npy(IDS) })],
    ["labels in the last column", matrix(ROWS.map((row, i) => [...row, IDS[i]]))],
    ["labels too large for float32", matrix(ROWS.map((row, i) => [2 ** 40 + IDS[i], ...row]))],
    ["labels in the matrix and beside it", npz({ X: matrix(ROWS.map((row, i) => [IDS[i], ...row])), y: npy(IDS) })],
    ["subjects x samples x features", npy(ROWS, [16, 3, 12])],
    [
      "samples ordered by their file names",
      npz({ X: matrix(ROWS.toReversed()), y: npy(IDS.toReversed()), files: npy(ROWS.map((_, i) => `${48 - i}.png`)) }),
    ],
    ["samples with two axes", npz({ X: npy(ROWS, [48, 3, 4]), y: npy(IDS) })],
    ["samples with three axes", npz({ codes: npy(ROWS, [48, 3, 2, 2]), y: npy(IDS) })],
    ["samples with two axes, stacked along the last", npz({ X: npy(transpose(ROWS), [3, 4, 48]), y: npy(IDS) })],
    ["MAT", mat({ fea: ROWS, gnd: [IDS] })],
    ["compressed MAT with a sample in each column", mat({ F: transpose(ROWS), who: transpose([IDS]) }, true)],
  ])("reads %s", async (_, content) => expectTheDataset(await loadDataset(fileWith("data", content))));

  it("reads HDF5", async () => {
    await h5wasm.ready;
    const path = join(scratchFolder(), "a.h5");
    const file = new h5wasm.File(path, "w");
    const data = Float32Array.from(ROWS.flat());
    file
      .create_group("db")
      .create_dataset({ name: "embeddings", data, shape: [48, 12], chunks: [8, 12], compression: "gzip" });
    file.create_dataset({ name: "labels", data: LABELS });
    file.close();
    expectTheDataset(await loadDataset(path));
  });

  it.each([
    ["NPY", npy(IDS)],
    ["MAT", mat({ y: [IDS] })],
    ["lines", LABELS.join("\n")],
    ["one line", LABELS.join(" ")],
    ["names with spaces", IDS.map((id) => `Subject ${id}\n`).join("")],
    ["an unknown title", ["who", ...LABELS].join("\n")],
    ["a pandas series", text([["", 0], ...LABELS.entries()])],
    ["a table", text([["sample", "person"], ...LABELS.map((label, i) => [NUMBERS[i], label])])],
  ])("takes --labels from %s", async (_, content) => {
    const labels = fileWith("labels", content);
    for (const data of [X, TURNED, text(ROWS), text(transpose(ROWS))])
      expectTheDataset(await loadDataset(fileWith("x", data), { labels }));
  });

  it.each([
    [
      "two matrices",
      npz({ X_train: X, y_train: npy(IDS), X_test: X, y_test: npy(NUMBERS) }),
      {},
      /--variable/,
      { variable: "X_train" },
    ],
    ["two lists", npz({ X, a: npy(IDS), b: npy(NUMBERS) }), {}, /--subject-column/, { subjectColumn: "a" }],
    [
      "samples with two axes and no labels",
      npy(ROWS, [48, 3, 4]),
      { samplesPerSubject: 3 },
      /--axes samples,features,features/,
      { axes: "samples,features,features" },
    ],
    ["no labels", X, {}, /--samples-per-subject/, { samplesPerSubject: 3 }],
    [
      "a MAT matrix whose axes both divide",
      mat({ F: transpose(ROWS) }),
      { samplesPerSubject: 3 },
      /--axes features,samples \(48 samples of 12/,
      { axes: "features,samples" },
    ],
    [
      "a column-major stack",
      npy(ROWS, [12, 3, 16], true),
      {},
      /--axes features,samples,subjects \(16 subjects with 3 samples of 12/,
      { axes: "features,samples,subjects" },
    ],
    [
      "samples x subjects x features",
      npy(bySample, [3, 16, 12]),
      {},
      /--axes samples,subjects,features/,
      { axes: "samples,subjects,features" },
    ],
  ])("asks about %s, and the flag settles it", async (_, content, options, question, answer) => {
    const path = fileWith("data", content);
    await expectRefusal(loadDataset(path, options), path, question);
    expectTheDataset(await loadDataset(path, { ...options, ...answer }));
  });

  it("asks about a square matrix, unless its file names are listed too", async () => {
    const square = ROWS.map((row) => [0, 1, 2, 3].flatMap((k) => row.map((x) => x + k)));
    const path = fileWith("a.npz", npz({ X: matrix(transpose(square)), y: npy(IDS) }));
    await expectRefusal(loadDataset(path), path, /--axes features,samples/);
    expect([...(await loadDataset(path, { axes: "features,samples" })).features.data]).toEqual(square.flat());
    const own = fileWith("a.npz", npz({ features: matrix(square), labels: npy(IDS), files: npy(KEYS) }));
    expect([...(await loadDataset(own)).features.data]).toEqual(square.flat());
  });

  it.each([
    ["too few labels", npz({ X, y: npy(IDS.slice(1)) }), {}, /48 samples, but array "y" has 47 labels/],
    ["runs that do not divide", X, { samplesPerSubject: 5 }, /do not divide/],
    ["runs that fit only the columns", npy(ROWS, [9, 64]), { samplesPerSubject: 4 }, /--axes features,samples/],
    [
      "labels of pairs",
      npz({ X, issame: npy(IDS.slice(0, 24).map((id) => id % 2)) }),
      {},
      /each of 24 pairs.*btpeval scores/,
    ],
    [
      "NaN",
      npz({ X: matrix(ROWS.with(4, ROWS[4].with(6, Number.NaN))), y: npy(IDS) }),
      {},
      /sample 5, column 7 is NaN/,
    ],
    ["pickled labels", npz({ X, y: npyHeader("|O", [48]) }), {}, /pickled.*numpy\.savez/],
    ["a pickle", Buffer.from("80049505000000", "hex"), {}, /pickle.*pickle\.load/],
    ["a size past the limit", npyHeader("<f4", [1e6, 1e6]), {}, /the limit is 500,000,000/],
  ])("refuses %s", async (_, content, options, cause) => {
    const path = fileWith("data", content);
    await expectRefusal(loadDataset(path, options), path, cause);
  });
});

const RAW = { "x.txt": text(ROWS, " "), "y.txt": IDS.join("\n") };

describe.runIf(hasNumpy())("files written by NumPy", () => {
  it("reads every float type, byte order and layout", async () => {
    const cwd = folderWith(RAW);
    const script = `import numpy as n
x, y = n.loadtxt("x.txt"), n.loadtxt("y.txt", dtype=int)
for i, (t, labels) in enumerate([("<f2", y), (">f2", y.astype(">i2")), (">f4", y.astype(">U4")), (">f8", y.astype("S")), ("<f4", y.astype("u8"))]):
    n.savez_compressed(f"{i}.npz", X=n.asfortranarray(x.astype(t)) if i % 2 else x.astype(t), y=labels)`;
    execFileSync("python3", ["-c", script], { cwd });
    for (let i = 0; i < 5; i++) expectTheDataset(await loadDataset(join(cwd, `${i}.npz`)));
  });
});

describe.runIf(needs("octave"))("files written by Octave", () => {
  it("reads matrices, cells, structs and characters", async () => {
    const cwd = folderWith(RAW);
    const script = `X = load("x.txt"); y = load("y.txt"); names = num2str(y, "s%02d"); list = cellstr(names);
      save -v6 0.mat X names; data.X = single(X'); data.labels = list; save -v7 1.mat data;
      t = struct("id", num2cell(y), "feat", num2cell(X, 2)); save -v7 2.mat t;
      c = mat2cell(X, 3 * ones(1, 16), 12); save -v7 3.mat c; save -v4 old.mat X; save text.mat X`;
    execFileSync("octave", ["--norc", "--eval", script], { cwd, stdio: "ignore" });
    for (let i = 0; i < 3; i++) expectTheDataset(await loadDataset(join(cwd, `${i}.mat`)));
    expectTheDataset(await loadDataset(join(cwd, "3.mat"), { axes: "subjects,samples,features" }));
    for (const name of ["old.mat", "text.mat"])
      await expectRefusal(loadDataset(join(cwd, name)), join(cwd, name), /-v7/);
  });
});
