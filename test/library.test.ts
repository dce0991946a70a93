/** The built library, as users import it. */
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { createDataset, evaluate, InputError } from "../dist/index.js";
import { launchChromium } from "./report/browser.ts";
import { needs } from "./support/programs.ts";
import { generatedRows } from "./support/subjects.ts";

const { features, labels } = generatedRows({ subjects: 10, noise: 1.1, offset: 1 });

test("an abort rejects with its reason, before or during the run, and bad input is an InputError", async () => {
  const data = createDataset({ features, labels });
  const control = new AbortController();
  const options = {
    cache: false,
    signal: control.signal,
    onProgress: ({ fraction }) => fraction > 0 && control.abort(new Error("enough")),
  };
  await expect(evaluate(data, options)).rejects.toThrow("enough");
  await expect(evaluate(data, options)).rejects.toThrow("enough");
  await expect(evaluate(data, { bits: 65 })).rejects.toBeInstanceOf(InputError);
});

test.runIf(needs("chromium"))("a browser gives the same results as Node's threads", async () => {
  const options = {
    scheme: ["biohashing", "biophasor", "iom-grp"],
    bits: 64,
    metrics: "paper",
    attempts: 60,
    attackerKeys: 12,
  };
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    const source = JSON.stringify(readFileSync(new URL("../dist/browser.js", import.meta.url), "utf8"));
    const input = JSON.stringify({ features: features.map((row) => [...row]), labels });
    const inBrowser =
      await page.evaluate(`import(URL.createObjectURL(new Blob([${source}], { type: "text/javascript" })))
      .then((btpeval) => btpeval.evaluate(btpeval.createDataset(${input}), ${JSON.stringify(options)}))`);
    const inNode = await evaluate(createDataset({ features, labels }), { ...options, cache: false });
    // Engines may differ in the last digits of a logarithm, which an interval can show.
    const rounded = (results) =>
      JSON.parse(JSON.stringify(results, (_, x) => (typeof x === "number" ? Number(x.toFixed(8)) : x)));
    expect(rounded(inBrowser)).toEqual(rounded(inNode));
  } finally {
    await browser.close();
  }
});
