/** The demo and the examples begin by making the same data, which takes longer than their studies. It is made once. */
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import * as library from "../../dist/index.js";
import * as demo from "../../src/data/loading/demo-dataset.ts";
import { scratchFolder } from "../support/command.ts";
import { commandIn } from "./in-process.ts";

let data: ReturnType<typeof library.demoDataset>;

function demoDataset(options) {
  data ??= library.demoDataset(options);
  return data;
}

async function printedBy(example) {
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  log.mockClear();
  await import(`../../examples/${example}.ts`);
  return log.mock.calls.join("\n");
}

test("the demo prints tables, says that it is synthetic, and writes a report", async () => {
  vi.spyOn(demo, "demoDataset").mockImplementation(demoDataset);
  const cwd = scratchFolder();
  const { status, stdout } = await commandIn(
    cwd,
    "demo --metrics A1,A2 --attempts 20 --attacker-keys 11 --workers 1".split(" "),
  );
  expect(status).toBe(0);
  expect(stdout).toMatch(/synthetic[\s\S]*A1 +A2[\s\S]*512 bits/);
  const { datasets, results } = JSON.parse(readFileSync(join(cwd, "btpeval-results/results.json"), "utf8"));
  expect([datasets[0].synthetic, results.length]).toEqual([true, 10]);
  expect(existsSync(join(cwd, "btpeval-results/report.html"))).toBe(true);
});

test("the examples run", async () => {
  vi.doMock("btpeval", () => ({ ...library, demoDataset }));
  onTestFinished(() => vi.doUnmock("btpeval"));
  expect(await printedBy("study")).toMatch(/^128 bits: A6 is [\d.]+, .*\n512 bits/);
  expect(JSON.parse(await printedBy("my-attack"))).toMatchObject({
    attempts: 48 * 693,
    worstInGap: expect.any(Number),
  });
});
