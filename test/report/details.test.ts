import { describe, expect, it } from "vitest";
import { decidingAnchor } from "../../src/report/estimates.ts";
import { detailTable } from "../../src/report/tables/details.ts";
import { evaluated } from "./results.ts";

const study = await evaluated({ scheme: "biohashing", bits: 16, metrics: "paper" }, [12]);

describe("the table of every metric, when the classes overlap", () => {
  const [result] = study.results;
  const tableWith = (worstInGap) =>
    detailTable({
      results: study,
      threshold: 0.25,
      result: {
        ...result,
        threshold: { ...result.threshold, gap: undefined, value: 0.25, worstInGap },
        metrics: { A6: { value: 0.125, worstInGap: worstInGap > 0.25 ? 0.875 : 0.125 } },
      },
    });

  it("shows the laxest threshold and the rate there, which the verdicts use", () => {
    const { columns, rows, notes } = tableWith(0.375);
    const column = columns.indexOf("Worst in gap") - 1;
    expect([rows[0], rows.at(-1)].map(({ cells }) => cells[column]?.text)).toEqual(["0.375", "87.5%"]);
    expect(notes.join()).toContain("laxest threshold");
  });

  it("leaves that column out when no laxer threshold has the same error rates", () => {
    const { columns, notes } = tableWith(0.25);
    expect(columns).not.toContain("Worst in gap");
    expect(notes.join()).not.toContain("laxest threshold");
  });
});

it.each([
  ["the accounts opened at the laxest threshold", 0.9],
  ["the control, where blind guesses did better", 0.75],
  ["the rate itself", 0.5],
])("a verdict on access leads to %s", (_, value) => {
  const A6 = { value: 0.5, opened: { value: 0.6, worstInGap: 0.9 }, control: { value: 0.75 } };
  const result = { ...study.results[0], metrics: { A6 } };
  const anchor = decidingAnchor(result, { property: "access", metric: "A6", value });
  const cells = detailTable({ results: study, result, threshold: 0 }).rows.flatMap((row) => row.cells);
  expect(cells.find((cell) => cell.anchor === anchor).text).toBe(`${100 * value}%`);
});
