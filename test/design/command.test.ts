import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { saveScheme } from "../../src/design/save-scheme.ts";
import { blueprintText } from "../../src/schemes/designed/file.ts";
import { btpeval, scratchFolder } from "../support/command.ts";
import { capturedRows } from "./people.ts";

const modeOf = (path) => statSync(path).mode & 0o777;
const schemeOf = (bits) =>
  blueprintText({ name: "designed", featureLength: 4, bits, quantiser: "zero", stages: [], fittedOn: [] });

test("design writes a private scheme.json that --scheme takes, beside the report", () => {
  const cwd = scratchFolder();
  const { features, labels } = capturedRows({ subjects: 20, samples: 3 });
  const lines = [["subject", ...features[0].keys()].join(",f"), ...features.map((row, i) => `s${labels[i]},${row}`)];
  writeFileSync(join(cwd, "data.csv"), lines.join("\n"));
  const quick = ["--metrics", "A4", "--attempts", "20", "--calls", "50", "--workers", "1", "--json"];

  const designed = btpeval(["design", "data.csv", "--out", "mine", "--bits", "64", ...quick], { cwd });
  expect(designed.stderr).toContain("statistics of real people, so only you can read it");
  expect(JSON.parse(designed.stdout).design.bits).toBe(64);
  expect(modeOf(join(cwd, "mine/scheme.json"))).toBe(0o600);
  expect(readdirSync(join(cwd, "mine/tables"))).toContain("design.md");

  const { results, datasets } = JSON.parse(
    btpeval(["evaluate", "data.csv", "--scheme", "mine/scheme.json", ...quick], { cwd }).stdout,
  );
  expect(results).toMatchObject([{ scheme: "designed", bits: 64 }]);
  expect(datasets[0].warnings).toContainEqual({ code: "training-overlap", message: expect.stringMatching(/^30 of/) });
});

test("an earlier scheme is kept, as privately, and any other file of that name is left alone", async () => {
  const folder = scratchFolder();
  await saveScheme(schemeOf(8), folder);
  expect((await saveScheme(schemeOf(8), folder)).movedEarlierTo).toBeUndefined();
  const { path, movedEarlierTo } = await saveScheme(schemeOf(16), folder);
  expect([path, movedEarlierTo].map((each) => readFileSync(each, "utf8"))).toEqual([schemeOf(16), schemeOf(8)]);
  expect(modeOf(movedEarlierTo)).toBe(0o600);

  writeFileSync(path, "{}");
  await expect(saveScheme(schemeOf(8), folder)).rejects.toThrow("is in the way");
  expect(readFileSync(path, "utf8")).toBe("{}");
});
