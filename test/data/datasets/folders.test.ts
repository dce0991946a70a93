import { existsSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { labelsOfKeys } from "../../../src/data/datasets/from-keys.ts";
import { inspectionText } from "../../../src/data/datasets/inspection.ts";
import {
  inspectDataset,
  loadDataset,
  loadTraining,
  loadTrainingFeatures,
} from "../../../src/data/loading/load-dataset.ts";
import { planFolder } from "../../../src/data/loading/load-folder.ts";
import { saveFeatures } from "../../../src/data/loading/save-features.ts";
import { btpeval, scratchFolder } from "../../support/command.ts";
import {
  expectRefusal,
  expectTheDataset,
  fileWith,
  folderWith,
  IDS,
  LABELS,
  NUMBERS,
  npy,
  pgm,
  ROWS,
  TABLE,
  text,
} from "./files.ts";

function plan(paths, subjectPattern, subjectParts) {
  const { files, leftOut } = planFolder(paths.split(" "), { subjectPattern });
  return { files, ...labelsOfKeys(files, { leftOut }, { subjectPattern, subjectParts }) };
}

describe("subjects in paths", () => {
  it.each([
    ["101_2.tif 101_10.TIF 102_1.tif", "101 101 102"],
    ["van_der_Berg_1.png van_der_berg_2.PNG li_1.png", "li van_der_Berg van_der_Berg"],
    ["a-1.bmp a-2.bmp b-1.bmp", "a a b"],
    ["s1/1.pgm s1/2.pgm s2/1.pgm s2/2.pgm overview.png", "s1 s1 s2 s2"],
    ["db/img/a/x_1.jpg db/img/a/x_2.jpg db/img/b/x_1.jpg", "a a b"],
    ["a/7_1.png a/7_2.png b/8_1.png", "a a b"],
    ["a/session1/1.png a/session2/1.png b/session1/1.png", "a a b"],
    ["train/a/1.png train/b/1.png test/a/2.png", "a a b"],
    ["session1/7_1.png session1/8_1.png session2/7_1.png", "7 8 7"],
    ["gallery/ann.png gallery/bob.png probe/ann.png", "ann bob ann"],
    ["gallery/ann.png gallery/bob.png probe/ann_1.png", "ann bob ann"],
    ["gallery/ann.png gallery/bob.png probe/ann/1.png probe/bob/1.png", "ann bob ann bob"],
    ["Ann_Lee_1.png Ann_Lee_2.png Ann_Ko_1.png Bo_Yu_1.png", "Ann_Ko Ann_Lee Ann_Lee Bo_Yu"],
    ["db_1_M_1.png db_1_M_2.png db_2_M_1.png db_3_F_1.png", "db_1_M db_1_M db_2_M db_3_F"],
    ["a_1.png a_1.wsq a_1.xyt a_2.png b_1.png", "a a b"],
  ])("%s", (paths, labels) => expect(plan(paths).labels.join(" ")).toBe(labels));

  it.each([
    ["DB1/1_1.tif DB1/1_2.tif DB1/2_1.tif DB2/1_1.tif", "DB1/1 DB1/1 DB1/2 DB2/1", "^(.*)_"],
    ["a/L/1.png a/R/1.png b/L/1.png", "a/L a/R b/L", "^(.*)/"],
    ["a_session1_1.png a_session2_1.png b_session1_1.png", "a a b", "^([^_]+)_"],
    ["S01a.png s01b.png S02a.png", "01 02 01", "^s(\\d+)"],
    ["a_1.png a_1.jpg b_1.png", "a b", "(.*)_.*png$"],
  ])("asks about %s", (paths, labels, pattern) => {
    expect(() => plan(paths)).toThrow(/--subject-pattern/);
    expect(plan(paths, pattern).labels.join(" ")).toBe(labels);
  });

  const crossed = (name) => [1, 2, 3].flatMap((a) => [1, 2].flatMap((b) => [1, 2].map((c) => name(a, b, c)))).join(" ");
  it.each([
    [crossed((a, b, c) => `p${a}_${b}_${c}.png`), "1", 3, 4],
    [crossed((a, b, c) => `p${a}_${b}_${c}.png`), "1,2", 6, 2],
    [crossed((a, b, c) => `00${a}_${"AB"[b - 1]}_roll_0${c}.png`), "1,4", 6, 2],
    [crossed((a, b, c) => `10${a}-5${a}${b}-${c}.png`), "1", 3, 4],
    [crossed((a, b, c) => `cam${b}_${a}_${c}.png`), "2", 3, 4],
    [crossed((a, b, c) => `${["ann", "bob", "cy"][a - 1]}_${["glad", "sad"][b - 1]}_${c}.png`), "1", 3, 4],
    [crossed((a, b, c) => `${a}/${"LR"[b - 1]}/${c}.png`), "1,2", 6, 2],
  ])("offers each reading of several parts with its counts (%#)", (paths, parts, subjects, each) => {
    expect(() => plan(paths)).toThrow(
      new RegExp(`--subject-parts ${parts} \\("\\w+": ${subjects} subjects of ${each} samples\\)`),
    );
    expect(new Set(plan(paths, undefined, parts.split(",")).labels).size).toBe(subjects);
  });

  it("names what WSQ files are", () => expect(() => plan("a001.wsq a002.wsq")).toThrow(/dwsq/));

  it("skips and lists stray files", () => {
    const { files, reading } = plan(
      "a_1.tif a_2.tif b_1.tif Thumbs.db README.txt ._a_1.tif __MACOSX/b_1.tif .DS_Store",
    );
    expect([files.length, reading.leftOut.length]).toEqual([3, 5]);
  });

  it.each([
    ["(", /not a regular expression/],
    ["a", /no group/],
    ["(z)", /matches no image/],
  ])("refuses the pattern %s", (pattern, cause) => {
    expect(() => plan("a_1.png", pattern)).toThrow(cause);
  });
});

describe("folders of vectors", () => {
  const files = (name, write) => Object.fromEntries(ROWS.map((row, i) => [name(i), write(row)]));
  const named = (i) => `${LABELS[i]}_${NUMBERS[i] * 5}.txt`;

  it("reads NPY, a column of text and a row of text", async () => {
    expectTheDataset(
      await loadDataset(
        folderWith(
          files(
            (i) => `${IDS[i]}/${NUMBERS[i]}.npy`,
            (row) => npy(row, [1, 12]),
          ),
        ),
      ),
    );
    expectTheDataset(await loadDataset(folderWith(files(named, (row) => row.join("\n")))));
    expectTheDataset(await loadDataset(folderWith(files(named, (row) => row.join(",")))));
  });

  it("matches --labels by file name", async () => {
    const labels = fileWith("labels.csv", text(ROWS.map((_, i) => [`${i}.npy`, LABELS[i]]).reverse()));
    expectTheDataset(
      await loadDataset(
        folderWith(
          files(
            (i) => `${i}.npy`,
            (row) => npy(row),
          ),
        ),
        { labels },
      ),
    );
  });

  it("takes runs of files in natural order", async () => {
    expectTheDataset(
      await loadDataset(
        folderWith(
          files(
            (i) => `${i}.npy`,
            (row) => npy(row),
          ),
        ),
        { samplesPerSubject: 3 },
      ),
    );
  });

  it("follows links without looping", async () => {
    const [folder, elsewhere] = [scratchFolder(), folderWith(files(named, (row) => row.join(" ")))];
    symlinkSync(elsewhere, join(folder, "data"));
    symlinkSync(folder, join(elsewhere, "back"));
    expectTheDataset(await loadDataset(folder));
  });

  it("needs no subjects in the names of training data", async () => {
    const folder = folderWith(
      files(
        (i) => `${i}.npy`,
        (row) => npy(row),
      ),
    );
    expect([...(await loadTraining(folder)).labels]).toEqual([...ROWS.keys()]);
    const doubtful = folderWith(
      files(
        (i) => `${IDS[i]}_${NUMBERS[i]}_1.npy`,
        (row) => npy(row),
      ),
    );
    expect([...(await loadTrainingFeatures(doubtful)).data]).toEqual(ROWS.flat());
  });

  it.each([
    ["1 2 3", /s9_5.txt" has 3 features and .* has 12/],
    [["0.5x", ...ROWS[0]].join("\n"), /s9_5.txt: line 1/],
    [text(ROWS), /s9_5.txt" holds 48 x 12 values/],
    [text(TABLE), /s9_5.txt: holds samples of several subjects/],
  ])("names a bad file (%#)", async (content, cause) => {
    const folder = folderWith({ ...files(named, (row) => row.join(" ")), "s9_5.txt": content });
    await expectRefusal(loadDataset(folder), folder, cause);
  });
});

describe("btpeval inspect and btpeval features", () => {
  const stripes = (size, period) =>
    pgm(
      size,
      size,
      Array.from({ length: size * size }, (_, at) => 128 + 100 * Math.sin((at % size) / period)),
    );
  const IMAGES = {
    "=a_1.pgm": stripes(32, 1),
    "=a_2.pgm": stripes(40, 1.1),
    "b,c_1.pgm": stripes(32, 2),
    "b,c_2.pgm": stripes(33, 2.1),
    "Thumbs.db": "",
  };

  it("tells how a file was read", async () => {
    const path = fileWith("a.csv", text(TABLE.map((row, i) => [i ? i - 1 : "", ...row])));
    expect(JSON.parse(btpeval(["inspect", path, "--json"]).stdout)).toMatchObject({
      subjects: 16,
      samples: 48,
      featureLength: 12,
      leftOut: [{ name: "column 1", reason: "a row index" }],
    });
    expect(inspectionText(await inspectDataset(path))).toContain('subject "s2": line 5');
  });

  it("keeps control characters from the terminal", () => {
    const { stdout } = btpeval([
      "inspect",
      fileWith("a.csv", text(TABLE).replaceAll("s1,", "\x1b[2Js1,").replace("f0", "\x1b[2Jf0")),
    ]);
    expect(stdout).toContain("[2Js1");
    expect(stdout).not.toContain("\x1b");
  });

  it("writes the same features as NPZ and as CSV, for their owner alone", async () => {
    const [folder, out] = [folderWith(IMAGES), scratchFolder()];
    const bank = { scales: 2, orientations: 3, workers: 1 };
    const flags = Object.entries(bank).map(([name, value]) => `--${name}=${value}`);
    const said = {
      "f.npz": btpeval(["features", folder, "--out", join(out, "f.npz"), ...flags]).stdout,
      "f.csv": await saveFeatures(folder, join(out, "f.csv"), bank),
    };
    for (const [name, line] of Object.entries(said)) {
      expect(line).toContain("2 subjects, 4 samples, 12 features (subjects from file names; 1 file left out)");
      expect(statSync(join(out, name)).mode & 0o077).toBe(0);
    }
    const direct = await loadDataset(folder, bank);
    for (const name of ["f.npz", "f.csv"])
      expect((await loadDataset(join(out, name))).features).toEqual(direct.features);
    expect(readFileSync(join(out, "f.csv"), "utf8")).toContain(`\n"'=a","'=a_1.pgm",`);
  });

  it.each([
    ["a broken image", { "b,c_2.pgm": stripes(32, 1).subarray(0, 500) }, /b,c_2\.pgm: is damaged/],
    ["WSQ", { "d_1.wsq": Buffer.from("ffa0ffa8", "hex") }, /d_1\.wsq.*dwsq/],
  ])("stops at %s with one line and no output", (_, extra, cause) => {
    const out = join(scratchFolder(), "f.npz");
    const { status, stderr } = btpeval(["features", folderWith({ ...IMAGES, ...extra }), "--out", out]);
    expect([status, stderr.trim().split("\n").length, existsSync(out)]).toEqual([2, 1, false]);
    expect(stderr).toMatch(cause);
  });

  it("names a missing path", () => {
    const { status, stderr } = btpeval(["inspect", "nowhere"]);
    expect([status, stderr]).toEqual([2, "btpeval: nowhere: no such file or folder. Check the path.\n"]);
  });
});
