import Papa from "papaparse";
import { describe, expect, it } from "vitest";
import { sliderReading } from "../../src/report/page/controls.ts";
import { detailTable } from "../../src/report/tables/details.ts";
import { terminalReport } from "../../src/report/terminal.ts";
import { viewOf } from "../../src/report/view.ts";
import { evaluated, figuresOf, filesOf, numberIn, YES_OR_NO } from "./results.ts";

const ratesOf = ({ results: [{ threshold, metrics }] }) => [threshold.frr, threshold.far, metrics.A6.value];

describe.each([
  ["biohashing", 48],
  ["polyprotect", undefined],
])("a threshold of %s, length %s", async (scheme, bits) => {
  const run = (threshold) => evaluated({ scheme, bits, metrics: "A6,stolenKeyAccess", threshold }, [12]);
  const study = await run("eer");
  const [result] = study.results;

  it("is printed alike everywhere, and gives the same rates when it is given back", async () => {
    const files = filesOf(study);
    const printed = [
      terminalReport(study).match(/^Threshold +(\S+)/m)[1],
      files["tables/all.tex"].match(/^Threshold & (\S+)/m)[1],
      Papa.parse(files["tables/nine-metrics.csv"], { header: true }).data[0].threshold,
      sliderReading(viewOf(study)).split(" ")[0],
      ...Object.values(figuresOf(study)).flatMap((svg) => svg.match(/>Threshold ([^<]+)</)?.[1] ?? []),
    ];
    expect(printed.length).toBeGreaterThan(6);
    expect(new Set(printed).size).toBe(1);
    expect(ratesOf(await run(printed[0]))).toEqual(ratesOf(study));
  });

  it("gives the advised rates when the advised one is given back", async () => {
    const [{ threshold, metrics }] = (await run(terminalReport(study, { width: 500 }).match(/at threshold (\S+)\./)[1]))
      .results;
    const { frr, far, stolenKeyAccess } = result.advice;
    expect([threshold.frr, threshold.far, metrics.stolenKeyAccess.value]).toEqual([frr, far, stolenKeyAccess]);
  });

  it("gives the slider's rates when the slider's is given back", async () => {
    const { thresholds, accepted } = result.curves;
    const position = accepted.A6.counts.findIndex((count) => count > accepted.A6.attempts / 2);
    const [printed] = sliderReading({ ...viewOf(study), threshold: thresholds[position] }).split(" ");
    expect(ratesOf(await run(printed))[2]).toBe(accepted.A6.counts[position] / accepted.A6.attempts);
  });
});

describe("with repeats", async () => {
  const options = { scheme: "biohashing", bits: 64, metrics: "paper,dSys" };
  const [study, first] = await Promise.all([3, 1].map((repeats) => evaluated({ ...options, repeats }, [10])));
  const [result] = study.results;
  const { threshold, metrics } = result;

  it("the threshold is called a mean, beside each repeat's and the spread", () => {
    const text = terminalReport(study, { width: 300, details: true });
    expect(new Set(threshold.repeats.values).size).toBeGreaterThan(1);
    expect(text).toMatch(/^Threshold +mean 0\./m);
    expect(text).toContain(`biohashing, 64 bits: ${threshold.repeats.values.join(", ")}`);
    expect(numberIn(text.match(/SD of repeats +(\S+)/)[1])).toBeCloseTo(threshold.repeats.sd, 3);
  });

  it("every metric gives means as reported, and the first repeat at the slider", () => {
    const { columns, rows } = detailTable(viewOf(study));
    const cell = (label, column) => rows.find((row) => row.label === label).cells[columns.indexOf(column) - 1].text;
    expect(cell("FAR", "Reported")).toBe(cell("A2 Zero effort", "Reported"));
    expect(numberIn(cell("A6 Worst case", "Reported"))).toBeCloseTo(metrics.A6.value, 2);
    expect([cell("FRR", "At the stolen-key EER"), cell("FAR", "At the stolen-key EER")]).toEqual(["", ""]);
    expect(["FRR", "FAR", "A6 Worst case"].map((label) => numberIn(cell(label, "First repeat at the slider")))).toEqual(
      ratesOf(first).map((rate) => expect.closeTo(rate, 2)),
    );
  });

  const [figures, figuresOfFirst] = [figuresOf(study), figuresOf(first)];

  it.each(["attacks", "det", "roc", "distances", "linkability", "det-schemes"])("%s says which it shows", (name) => {
    const labels = (drawn) => drawn[name].match(/(?<=>)(Threshold|The first|.{0,20}, EER) [^<>]*/g) ?? [];
    expect(labels(figures)).toEqual([...labels(figuresOfFirst), "The first of 3 repeats"]);
  });
});

it("a matcher that answers yes or no shows its rates, and no threshold", async () => {
  const study = await evaluated({ scheme: YES_OR_NO, metrics: "paper,stolenKeyAccess,dSys,openSetRate" }, [10]);
  const figures = figuresOf(study, true);
  expect(terminalReport(study, { width: 300 })).toMatch(/^Threshold +its own$.*at its own threshold/ms);
  expect(Object.keys(figures).sort()).toEqual([
    "attacks",
    "det",
    "det-schemes",
    "further-attacks",
    "roc",
    "unprotected-distances",
  ]);
  const text = terminalReport(study, { width: 300, details: true });
  expect(text).toMatch(/^Own keys +[\d.]+%.*(n\/a \(.\) *){6}$/m);
  expect(text).not.toMatch(/stolen-key EER threshold|at the stolen-key EER|scores leak/);
  expect(figures.attacks).toContain("A6 Worst case");
  expect(Object.values(figures).join()).not.toMatch(/>Threshold|Decision threshold/);
});

it("with the keys on a server, the slider's FAR and accounts opened are those of the study, and tables say so", async () => {
  const study = await evaluated({ scheme: "biohashing", bits: 16, metrics: "stolenKeyAccess", keys: "server" }, [12]);
  const [{ threshold, metrics, curves }] = study.results;
  const [, , far, opened] = sliderReading(viewOf(study)).split(" · ");
  const ownKey = curves.accepted.impostor;
  expect(threshold.far).toBeGreaterThan(
    ownKey.counts[curves.thresholds.indexOf(threshold.value)] / ownKey.attempts + 0.01,
  );
  expect(numberIn(far.replace("FAR ", ""))).toBeCloseTo(threshold.far, 2);
  expect(numberIn(opened)).toBeCloseTo(metrics.stolenKeyAccess.value, 2);
  const verdictFiles = Object.entries(filesOf(study, true)).filter(([path]) =>
    /\/(threats|verdicts|grid|reasons)\./.test(path),
  );
  expect(verdictFiles).toHaveLength(10);
  for (const [path, content] of verdictFiles) expect(content, path).toMatch(/if a server holds the keys|,server,/);
});
