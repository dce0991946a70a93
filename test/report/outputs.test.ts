import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv";
import { decode } from "fast-png";
import Papa from "papaparse";
import { beforeAll, describe, expect, it } from "vitest";
import schema from "../../schema/results.schema.json" with { type: "json" };
import { InputError } from "../../src/core/errors.ts";
import { exhibitsIn, isTable, SECTIONS } from "../../src/report/catalogue.ts";
import { resultsJsonSchema } from "../../src/report/formats/json-schema.ts";
import { latexDocument } from "../../src/report/formats/latex.ts";
import { latexText } from "../../src/report/formats/latex-text.ts";
import { downloadOf } from "../../src/report/page/blocks.ts";
import { answerHtml, reportHtml } from "../../src/report/page/document.ts";
import { terminalReport } from "../../src/report/terminal.ts";
import { viewOf } from "../../src/report/view.ts";
import { loadResults } from "../../src/report/writing/load-results.ts";
import { writeOutputs } from "../../src/report/writing/write-outputs.ts";
import { commandIn } from "../cli/in-process.ts";
import { btpeval, scratchFolder } from "../support/command.ts";
import { needs } from "../support/programs.ts";
import { generatedCsv } from "../support/subjects.ts";
import {
  evaluated,
  figuresOf,
  filesOf,
  numberIn,
  ODD_DATASET,
  ODD_SCHEME,
  usualStudy,
  withOddNames,
  YES_OR_NO,
} from "./results.ts";

const NINE = ["A1", "A2", "A3", "A4", "A5", "A6", "A7", "A8", "A9"];
const folder = scratchFolder();
const study = await usualStudy();
const everyMetric = await evaluated({ scheme: "biohashing", bits: 16, metrics: "all", keys: "shared" }, [10]);

const read = (name) => readFileSync(join(folder, name), "utf8");
const rowsOf = (csv) => Papa.parse(csv, { header: true, skipEmptyLines: true, dynamicTyping: true }).data;
const readable = (results) => [
  terminalReport(results),
  terminalReport(results, { details: true }),
  reportHtml(results).split("<script")[0],
  answerHtml(results),
  ...Object.values(filesOf(results, true)),
];

function expectNine(cells, { threshold, metrics }) {
  const values = [threshold.value, threshold.frr, ...NINE.map((id) => metrics[id].value)];
  expect(cells).toHaveLength(values.length);
  values.forEach((value, index) => {
    expect(Math.abs(numberIn(cells[index].trim()) - value)).toBeLessThanOrEqual(
      5.001e-4 * Math.max(1, Math.abs(value)),
    );
  });
}

beforeAll(() => writeOutputs(study, folder, { details: true }));

describe("results.json", () => {
  it("has a current schema (npm run schema rewrites it)", () => expect(schema).toEqual(resultsJsonSchema()));

  it("meets the schema, which can also fail", () => {
    const validate = new Ajv({ strict: false }).compile(schema);
    const written = JSON.parse(read("results.json"));
    expect(validate(written), JSON.stringify(validate.errors)).toBe(true);
    written.results[0].metrics.A1.value = "1";
    expect(validate(written)).toBe(false);
  });

  it("loads as it was written", async () => expect(await loadResults(folder)).toEqual(study));
});

describe("tables", () => {
  it("print the paper's layout in the terminal: per scheme and data set, the longest code first", () => {
    const lines = terminalReport(study, { width: 200, details: true })
      .split("Rosenberger's metrics")
      .slice(1)
      .join()
      .split("accuracy on")[0]
      .split("\n");
    const rows = lines.filter((line) => /^\d+ bits /.test(line)).map((line) => line.split(/ {2,}/).slice(1));
    const inOrder = study.results.toSorted(
      (a, b) => a.scheme.localeCompare(b.scheme) || a.dataset.localeCompare(b.dataset) || b.bits - a.bits,
    );
    expect(rows).toHaveLength(inOrder.length);
    for (const [index, result] of inOrder.entries()) expectNine(rows[index], result);
  });

  it("fit a narrow terminal, and cannot steer it", () => {
    const odd = withOddNames(study);
    odd.results[0].warnings.push({ code: "odd", message: "\u001b[2Jcleared" });
    const text = terminalReport(odd, { width: 70 }) + terminalReport(odd, { width: 70, details: true });
    expect(Math.max(...text.split("\n").map((line) => line.length))).toBeLessThanOrEqual(70);
    expect(text).toContain("[2Jcleared");
    expect(text).not.toContain("\u001b");
  });

  it("give a zero its attempts and its upper bound", () => {
    const result = study.results.find(({ metrics }) => metrics.A3.value === 0);
    const { attempts, subjects, interval } = result.metrics.A3;
    const evidence = `none of ${attempts.toLocaleString("en-US")} attempts on ${subjects} subjects`;
    expect(terminalReport({ ...study, results: [result] }, { width: 500, details: true })).toContain(
      `${evidence} (upper bound ${Number((100 * interval[1]).toFixed(1))}%)`,
    );
  });

  it("hold the same numbers in Markdown", () => {
    const result = study.results.find(({ scheme, bits }) => scheme === "biophasor" && bits === 64);
    const row = read("tables/nine-metrics.biophasor.md")
      .split("\n")
      .find((line) => line.startsWith("| 64 bits"));
    expectNine(row.replaceAll("\\", "").split("|").slice(2, -1), result);
  });

  it("hold every metric, control and attacker at full precision in CSV", () => {
    const expected = study.results.flatMap(({ dataset, scheme, bits, metrics }) =>
      Object.entries(metrics)
        .flatMap(([id, each]) => [
          [id, each],
          [`${id}.opened`, each.opened],
          [`${id}.control`, each.control],
        ])
        .filter(([, estimate]) => estimate)
        .map(([metric, { value, interval, worstInGap = null }]) => ({
          dataset,
          scheme,
          bits,
          metric,
          value,
          worstInGap,
          high: interval?.[1] ?? null,
        })),
    );
    expect(rowsOf(read("tables/metrics.csv"))).toMatchObject(expected);
    const { attackers } = study.results[0].metrics.inversionCosine;
    const rows = rowsOf(read("tables/attackers.csv")).filter(({ metric }) => metric === "inversionCosine");
    expect(attackers.length).toBeGreaterThan(1);
    expect(rows.slice(0, attackers.length)).toMatchObject(
      attackers.map(({ name, value }) => ({ attacker: name, value })),
    );
  });

  it("set the schemes under the unprotected system, with their trials", () => {
    const lines = read("tables/comparison.set0.md").replaceAll("\\", "").split("\n");
    const [columns, , ...rows] = lines.filter((line) => line.startsWith("|")).map((line) => line.split(/ ?\| ?/));
    const cell = (row, column) => numberIn(rows[row][columns.indexOf(column)].replaceAll("*", ""));
    const { accuracy, metrics, template } = study.results.find(
      ({ dataset, scheme, bits }) => dataset === "set0" && rows[1][1] === `${scheme}, ${bits} bits`,
    );
    expect(rows.map((row) => row[1].split(",")[0])).toEqual(["Unprotected", "biohashing", "biophasor"]);
    expect(cell(0, "Own keys, EER")).toBeCloseTo(accuracy.unprotected.eer.value, 2);
    expect(cell(1, "Template bits")).toBe(template.sizeInBits);
    expect(cell(1, "Own keys, TMR at 0.01%")).toBeCloseTo(1 - accuracy.normal.frrAtFar["0.0001"].value, 2);
    expect(cell(1, "Stolen key, TMR at 0.1%")).toBeCloseTo(1 - accuracy.stolenKey.frrAtFar["0.001"].value, 2);
    expect(cell(1, "Inversion, Cosine")).toBeCloseTo(metrics.inversionCosine.value, 2);
    expect(cell(1, "Linking, EER with keys")).toBeCloseTo(metrics.knownKeyLinkEer.value, 2);
    // 12 subjects with 3 probes each: against the 11 others' probes.
    expect(lines.join()).toContain("own keys, 36 genuine and 396 impostor");
  });

  it("give a column to each number of stolen templates", () => {
    const { series } = study.results.find(({ scheme, bits }) => scheme === "biohashing" && bits === 64);
    const [counts, , cosines] = read("tables/multiplicity.set0.biohashing.64.md")
      .match(/^\|.*/gm)
      .map((line) => line.split("| ").slice(2).map(numberIn));
    expect(counts.map((x, column) => [x, cosines[column]])).toEqual(
      series.multiplicityCosine.map(({ x, metric }) => [x, expect.closeTo(metric.value, 2)]),
    );
  });

  it("give both error areas where A1 has no interval", () => {
    const [result] = structuredClone(study.results);
    result.metrics.A1 = { value: -16, reason: "Too few errors to divide by" };
    result.accuracy.unprotected.errorArea.value = 0.0001;
    result.accuracy.normal.errorArea.value = 0.0017;
    const text = terminalReport({ ...study, results: [result] }, { width: 300 });
    expect(text).toMatch(/-16 \(a\).*\(a\) Too few errors to divide by.*0\.01% unprotected; 0\.17% for/s);
  });

  it("say why a metric does not apply, and never show it as 0", () => {
    const [result] = structuredClone(study.results);
    result.metrics.A4 = { value: null, reason: "there is no such thing here" };
    const one = { ...study, results: [result] };
    const files = filesOf(one);
    expect(rowsOf(files["tables/nine-metrics.csv"])[0].A4).toBeNull();
    for (const text of [
      terminalReport(one),
      reportHtml(one),
      files["tables/all.tex"],
      files["tables/nine-metrics.biohashing.md"],
    ]) {
      expect(text).toContain("n/a");
      expect(text).toContain("Does not apply: there is no such thing here.");
    }
    expect(figuresOf(one).attacks).not.toContain("A4");
  });

  it("keep names as text in CSV and Markdown", () => {
    const files = filesOf(withOddNames(study), true);
    expect(rowsOf(files["tables/metrics.csv"])[0]).toMatchObject({
      dataset: `'${ODD_DATASET}`,
      scheme: `'${ODD_SCHEME}`,
    });
    const rows = files["tables/verdicts.md"].split("\n").filter((line) => line.startsWith("|"));
    expect(new Set(rows.map((row) => row.split(/(?<!\\)\|/).length)).size).toBe(1);
    expect(rows.join()).toContain("\\</script\\>\\<img");
  });
});

describe.runIf(needs("pdflatex") && needs("pdftotext"))("LaTeX", () => {
  function typeset(source) {
    const cwd = scratchFolder();
    writeFileSync(join(cwd, "all.tex"), source);
    const { status, stdout } = spawnSync("pdflatex", ["-interaction=nonstopmode", "-halt-on-error", "all.tex"], {
      cwd,
      encoding: "utf8",
    });
    expect(status, stdout.slice(-1500)).toBe(0);
    return { log: stdout, text: execFileSync("pdftotext", ["-layout", "all.pdf", "-"], { cwd, encoding: "utf8" }) };
  }

  const MISFITS = /Float too large|Overfull|multiply.defined/;

  it("compiles all.tex, with names as text", () => {
    const { log, text } = typeset(filesOf(withOddNames(study))["tables/all.tex"]);
    expect(log).not.toMatch(MISFITS);
    expect(text).toContain("@[x] \\input{y} 5% $");
    expect(text).toContain("(U+6307)");
  });

  it.each(["onecolumn", "twocolumn"])(
    "fits every download of the page into a %s article, and loses no metric",
    (layout) => {
      const downloadsOf = (results) =>
        SECTIONS.map((section) => exhibitsIn(section, viewOf(results, { scheme: "biophasor" }))).flatMap((all) =>
          all.flatMap((each, index) => (isTable(each) ? downloadOf(all, `${index} LaTeX`).content : [])),
        );
      const tables = [...downloadsOf(everyMetric), ...downloadsOf(study)].map((table) => `${table}\\clearpage`);
      const { log, text } = typeset(
        `\\documentclass[${layout}]{article}\\usepackage{booktabs,graphicx}\\begin{document}${tables.join("\n")}\\end{document}`,
      );
      expect(log).not.toMatch(/Float too large|Overfull/);
      const everyMetricPages = text.split("\f").filter((page) => /Every\s+metric.*shares/s.test(page));
      for (const { title } of everyMetric.definitions) expect(everyMetricPages.join()).toContain(title.slice(0, 24));
    },
  );

  it("sets a column at one precision, flush right, with its best in bold", () => {
    const results = structuredClone(study.results.filter(({ dataset, bits }) => dataset === "set0" && bits === 64));
    results[0].accuracy.normal.eer.value = 0.5;
    results[1].accuracy.normal.eer.value = 0.00001;
    const source = filesOf({ ...study, results })["tables/comparison.set0.tex"];
    expect(source).toMatch(/\\begin\{tabular\}\{lr+\}/);
    expect(source).toContain("biohashing, 64 bits & 64 & 50.00\\% &");
    expect(source).toContain("biophasor, 64 bits & 64 & \\textbf{\\textless{}0.01\\%} &");
  });

  it("compiles any character", () => {
    const letters = Array.from({ length: 0x500 }, (_, code) => String.fromCodePoint(code));
    expect(typeset(latexDocument([[...letters, "😀", "→"].map(latexText).join("\n")])).text).toContain("(U+1F600)");
  });
});

describe("figures", () => {
  it("are written as SVG for every result, size sweep and data set", () => {
    const figures = (path) => readdirSync(join(folder, "figures", path)).map((name) => name.replace(".svg", ""));
    expect(figures("set1/biophasor/16")).toEqual(
      expect.arrayContaining([
        "attacks",
        "further-attacks",
        "det",
        "roc",
        "cmc",
        "distances",
        "linkability",
        "listening",
        "differences",
      ]),
    );
    expect(figures("set1/biophasor")).toContain("attacks-by-size");
    expect(figures("set1")).toEqual(expect.arrayContaining(["pareto", "det-schemes", "unprotected-distances"]));
  });

  it("are headed with what they show and what it was measured on, and the unprotected system's names no scheme", () => {
    const heading = (source) => source.match(/(?<=>)[^<>]+(?=<\/text)/g).slice(0, 2);
    expect(heading(read("figures/set0/biophasor/16/det.svg"))).toEqual([
      "Detection error trade-off (DET)",
      "biophasor, 16 bits, on set0",
    ]);
    const exhibits = SECTIONS.flatMap((section) => exhibitsIn(section, viewOf(study)));
    const { content } = downloadOf(
      exhibits,
      `${exhibits.findIndex(({ name }) => name === "unprotected-distances")} SVG`,
    );
    expect(heading(content)).toEqual(["Distances without protection", "set0"]);
  });

  it("give the revocability figure its means and spreads", () => {
    const { mean, sd } = everyMetric.results[0].revocability.otherKeys;
    expect(figuresOf(everyMetric).revocability).toContain(`other keys: ${mean.toFixed(3)} ± ${sd.toFixed(3)}`);
  });

  it("come as PNG and as PDF with its font on request, the same each time", async () => {
    const one = {
      ...study,
      datasets: study.datasets.slice(0, 1),
      results: study.results.slice(0, 1),
      definitions: study.definitions.slice(0, 4),
    };
    const out = scratchFolder();
    await writeOutputs(one, out, { figures: ["pdf", "png"] });
    const path = join(out, "figures/set0/biohashing", String(one.results[0].bits), "attacks");
    expect(readFileSync(`${path}.pdf`, "latin1")).toMatch(/^%PDF.*Arimo.*%%EOF\s*$/s);
    const { width, data, channels } = decode(readFileSync(`${path}.png`));
    const heading = data.subarray(0, 60 * width * channels);
    expect(width).toBe(1344);
    const [, points] = readFileSync(`${path}.pdf`, "latin1").match(/MediaBox \[0 0 ([\d.]+)/);
    expect((points / 72) * 2.54).toBeCloseTo(8.9, 1);
    expect(heading.filter((level) => level < 100).length).toBeGreaterThan(1000);
    expect((await writeOutputs(one, out, { figures: ["pdf"] })).movedEarlierTo).toBeUndefined();
  });
});

describe("every output", () => {
  it.each([
    ["the whole study", () => study],
    ["every metric", () => everyMetric],
    ["one metric", () => evaluated({ bits: [16, 32], metrics: "A7" }, [10])],
    [
      "symbols, reals and fixed lengths",
      () => evaluated({ bits: 16, scheme: ["iom-grp", "polyprotect", "bloom"] }, [10]),
    ],
    ["too few subjects for intervals", () => evaluated({ bits: 32, scheme: "biohashing" }, [3])],
    ["repeats at a fixed threshold", () => evaluated({ bits: 32, metrics: "paper", repeats: 2, threshold: 0.3 }, [10])],
    ["a matcher that answers yes or no", () => evaluated({ scheme: YES_OR_NO }, [8])],
  ])("is complete for %s", async (_, results) => {
    for (const text of readable(await results())) expect(text).not.toMatch(/NaN|undefined\b(?!\\)|Infinity|\[object/);
  });

  it("marks synthetic data", () => {
    const synthetic = { ...study, datasets: study.datasets.map((dataset) => ({ ...dataset, synthetic: true })) };
    for (const text of readable({ ...synthetic, results: study.results.slice(0, 4) }))
      expect(text).toContain("synthetic");
  });
});

it("the command gives requirements and their outcomes in the terminal, the report and results.json", async () => {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, "people.csv"), generatedCsv({ subjects: 10 }));
  const flags = "--scheme biohashing --bits 32 --metrics A6 --threshold 0 --require A6<0.5 --out .".split(" ");
  const { status, stdout } = await commandIn(cwd, ["evaluate", "people.csv", ...flags, "--workers", "1"]);
  const { requirements } = JSON.parse(readFileSync(join(cwd, "results.json"), "utf8"));
  expect([status, requirements.map(({ passed }) => passed)]).toEqual([1, [true, false]]);
  expect(stdout).toMatch(/FRR 100%, FAR 0%.*A6<0\.5: passed.*frr<=0\.1 .*: failed/s);
  expect(readFileSync(join(cwd, "report.html"), "utf8").split("<script")[0]).toContain("rejects 100% of genuine");
});

it("writes at most 60 files for two schemes with every metric: the comparison, and each one's best size", async () => {
  const sized = (scheme, bits) => ({ ...everyMetric.results[0], scheme, bits });
  const results = ["a", "b"].flatMap((scheme) => [8, 16, 32, 64, 128].map((bits) => sized(scheme, bits)));
  const recommendation = { ranking: [sized("b", 32), sized("a", 8)], goodEnough: false };
  const times = results.map(({ dataset, scheme, bits }) => ({ dataset, scheme, bits, key: 1, enrol: 1, verify: 1 }));
  const out = scratchFolder();
  await writeOutputs({ ...everyMetric, datasets: [{ ...everyMetric.datasets[0], recommendation }], results }, out, {
    extras: { times },
  });
  expect(
    readdirSync(out, { recursive: true, withFileTypes: true }).filter((each) => each.isFile()).length,
  ).toBeLessThanOrEqual(60);
  expect(["a", "b"].map((scheme) => readdirSync(join(out, "figures/set0", scheme)))).toEqual([["8"], ["32"]]);
});

it("keeps times and scores in files of their own, which btpeval report takes along", async () => {
  const [{ dataset, scheme, bits }] = everyMetric.results;
  const times = [{ dataset, scheme, bits, key: 0.002, enrol: 0.0004, verify: 0.0005 }];
  const scores = [{ dataset, scheme, bits, kind: "genuine", distances: Float64Array.of(0, 1 / 3) }];
  const out = scratchFolder();
  const copy = scratchFolder();
  await writeOutputs(everyMetric, out, { extras: { times, scores } });
  expect((await commandIn(out, ["report", out, "--out", copy])).status).toBe(0);
  const copied = (name) => readFileSync(join(copy, name), "utf8");
  expect(copied("report.html")).toBe(readFileSync(join(out, "report.html"), "utf8"));
  expect(copied("tables/times.tex")).toContain("16 & 2.000 & 0.400 & 0.500");
  const [{ file }] = rowsOf(copied("scores/index.csv"));
  expect([file, copied(`scores/${file}`)]).toEqual(["set0/biohashing/16/genuine.txt", `0\n${1 / 3}\n`]);
});

describe("with --vary", async () => {
  const options = { scheme: "iom-grp", bits: 16, metrics: "stolenKeyAccess" };
  const pathsTo = (name) => Object.keys(filesOf(varied)).filter((path) => path.endsWith(`/${name}`));
  const varied = await evaluated({ ...options, vary: { q: [2, 4, 8], enrol: [1, 2] } }, [12]);
  const [{ scheme }] = varied.datasets[0].recommendation.ranking;
  const best = varied.results.find((result) => result.scheme === scheme);

  it("the answer names the best setting, and that it was chosen on the same data", () => {
    expect(terminalReport(varied, { width: 300 })).toContain(
      `best setting of iom-grp is q=${best.varied.q}, enrol=${best.varied.enrol}. It was chosen on the same data`,
    );
    const winner = { ...best, scheme: "other", varied: undefined, variedFrom: undefined };
    const [dataset] = structuredClone(varied.datasets);
    dataset.recommendation.ranking.unshift(winner);
    const beaten = terminalReport(
      { ...varied, datasets: [dataset], results: [...varied.results, winner] },
      { width: 300 },
    );
    expect(beaten).toMatch(
      new RegExp(`(choose|The best is) other.*best setting of iom-grp is q=${best.varied.q}`, "s"),
    );
    expect(pathsTo("det")).toHaveLength(1);
  });

  it("one table and the summary have a row for each setting", () => {
    const files = filesOf(varied);
    const rows = files["tables/sweep.set0.iom-grp.md"]
      .replaceAll("*", "")
      .match(/^\| q=.*/gm)
      .map((row) => row.split("| "));
    expect(rows.map((cells) => [cells[1].trim(), numberIn(cells[9])])).toEqual(
      varied.results.map(({ varied: { q, enrol }, advice }) => [
        `q=${q}, enrol=${enrol}`,
        expect.closeTo(advice.stolenKeyAccess, 2),
      ]),
    );
    expect(rowsOf(files["tables/summary.csv"])).toMatchObject(
      varied.results.map((each) => ({
        ...each.varied,
        stolenKeyAccess: each.metrics.stolenKeyAccess.value,
        accuracy: each.verdicts[0].level,
      })),
    );
  });

  it("two options make a heat map, and one a line", () => {
    const chartOf = (results) =>
      SECTIONS.flatMap((section) => exhibitsIn(section, viewOf(results))).find(({ name }) => name === "sweep");
    const { tiles, x, y } = chartOf(varied);
    const marked = tiles.filter(({ isMarked }) => isMarked);
    expect([tiles.length, pathsTo("sweep").length]).toEqual([6, 1]);
    expect(marked.map((tile) => [x.ticks[tile.x][1], y.ticks[tile.y][1], tile.shade])).toEqual([
      [String(best.varied.q), String(best.varied.enrol), best.advice.stolenKeyAccess],
    ]);
    const results = varied.results.filter((each) => each.varied.enrol === 1);
    const { points } = chartOf({ ...varied, results }).traces.find(({ label }) => label === "EER, stolen key");
    expect(points).toMatchObject(results.map((each) => ({ x: each.varied.q, y: each.accuracy.stolenKey.eer.value })));
  });
});

describe("btpeval report", () => {
  it("writes the same files again from results.json alone", () => {
    const cwd = scratchFolder();
    writeFileSync(join(cwd, "results.json"), read("results.json"));
    const { status, stdout } = btpeval(["report", "results.json", "--details"], { cwd });
    expect([status, stdout]).toEqual([0, terminalReport(study, { details: true })]);
    for (const name of read("btpeval-files.txt").trim().split("\n"))
      expect(readFileSync(join(cwd, name), "utf8"), name).toBe(read(name));
  });

  it("draws results of the last release beside them, and leaves them as they are", async () => {
    const cwd = scratchFolder();
    const stored = readFileSync(new URL("../released/0.1.0/results.json", import.meta.url), "utf8");
    writeFileSync(join(cwd, "results.json"), stored);
    expect((await commandIn(cwd, ["report", "."])).stdout).toMatch(/^Irreversibility +broken/m);
    expect(readFileSync(join(cwd, "results.json"), "utf8")).toBe(stored);
    expect(readFileSync(join(cwd, "report.html"), "utf8")).toContain('data-figure="multiplicity-cosine"');
  });

  const edited = (edit) => () => {
    const copy = structuredClone(study);
    edit(copy);
    return JSON.stringify(copy);
  };

  it.each([
    ["a file cut short", () => read("results.json").slice(0, 500), /damaged or not a results\.json/],
    ["other JSON", () => "null", /top level/],
    ["a later version", edited((copy) => Object.assign(copy, { schemaVersion: 2 })), /Update btpeval/],
    ["a missing field", edited((copy) => delete copy.results[1].threshold), /results\.1\.threshold/],
    ["no results", edited((copy) => copy.results.splice(0)), /holds no results/],
    ["an unknown data set", edited((copy) => copy.datasets.shift()), /not among the datasets/],
    ["short curves", edited((copy) => copy.results[0].curves.thresholds.pop()), /a count for each threshold/],
  ])("refuses %s in one line", async (_, content, message) => {
    const path = join(scratchFolder(), "saved.json");
    writeFileSync(path, content());
    const error = await loadResults(path).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toMatch(/^.*saved\.json: .*$/);
    expect(error.message).toMatch(message);
  });

  it("writes nothing from a file that it refuses", () => {
    const cwd = scratchFolder();
    writeFileSync(join(cwd, "saved.json"), "null");
    expect(btpeval(["report", "saved.json"], { cwd }).status).toBe(2);
    expect(readdirSync(cwd)).toEqual(["saved.json"]);
  });
});
