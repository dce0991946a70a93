import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import Papa from "papaparse";
import type { Browser, Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, describe, expect, it } from "vitest";
import { writeOutputs } from "../../src/report/writing/write-outputs.ts";
import type { Results } from "../../src/study/results/results.ts";
import { checkRequirements } from "../../src/study/verdicts/requirements.ts";
import { scratchFolder } from "../support/command.ts";
import { needs } from "../support/programs.ts";
import { launchChromium } from "./browser.ts";
import { figuresOf, numberIn, ODD_DATASET, ODD_SCHEME, usualStudy, withOddNames } from "./results.ts";

describe.runIf(needs("chromium"))("report.html in Chromium", () => {
  let browser: Browser;
  let study: Results;
  let report: string;
  let tab: Page;
  let visits = 0;
  let troubles = [];

  beforeAll(async () => {
    study = withOddNames(await usualStudy());
    study.requirements = checkRequirements(study, ["A6<0", "frr<=1"]);
    ({ report } = await writeOutputs(study, scratchFolder()));
    browser = await launchChromium();
    tab = await watchedTab();
  });
  afterAll(() => browser?.close());
  afterEach(() => {
    const seen = troubles;
    troubles = [];
    expect(seen).toEqual([]);
  });

  async function watchedTab(options = {}) {
    const page = await browser.newPage(options);
    page.on("console", (message) => troubles.push(message.text()));
    page.on("pageerror", (error) => troubles.push(error));
    page.on(
      "request",
      (request) => !request.url().startsWith(pathToFileURL(report).href) && troubles.push(request.url()),
    );
    return page;
  }

  /** One tab serves all, since a new one costs more than the page itself. A new query loads the page afresh. */
  async function open({ viewport = { width: 1280, height: 720 }, media = "screen" } = {}, fragment = "") {
    await tab.setViewportSize(viewport);
    await tab.emulateMedia({ media });
    await tab.goto(`${pathToFileURL(report)}?${++visits}${fragment}`);
    return tab;
  }

  async function blank() {
    await tab.goto("about:blank");
    await tab.emulateMedia({ media: "screen" });
    return tab;
  }

  const firstResult = () => {
    const [best] = study.datasets[0].recommendation.ranking;
    return study.results.find(({ scheme, bits }) => scheme === best.scheme && bits === best.bits);
  };
  const scrolled = (page) => page.evaluate(() => scrollY);
  const choose = (page, name, label) =>
    page.locator("#selectors").getByLabel(name, { exact: true }).selectOption({ label });

  /** Per row of the table of every metric: its label, and its cells by column. */
  const details = (page) =>
    page.$eval('[data-table="details"] table', (table) => {
      const [columns, ...rows] = [...table.rows].map((row) =>
        [...row.cells].map((cell) => cell.firstChild?.textContent.trim()),
      );
      return rows.map((cells) => Object.fromEntries(cells.map((cell, index) => [columns[index], cell])));
    });

  it("opens with the advice, the requirements and the verdicts, and explains every metric", async () => {
    const page = await open();
    const { scheme, bits, advice } = firstResult();
    const opening = page.locator("main > :visible").first();
    expect(await opening.locator(".advice").innerText()).toContain(
      `${scheme}, ${bits} bits, at threshold ${advice.threshold}.`,
    );
    expect(await opening.locator('[data-table="requirements"]').innerText()).toMatch(/A6<0.*failed.*frr<=1.*passed/s);
    const text = await page.innerText("main");
    for (const { description } of study.definitions) expect(text).toContain(description);
  });

  it.each([1280, 375])(
    "leads from a verdict to the figure that decided it, under its heading, at a width of %d",
    async (width) => {
      const page = await open({ viewport: { width, height: 720 } });
      const { threats } = firstResult();
      const links = page.locator('[data-table="grid"] td a');
      expect(await links.count()).toBe(threats.length);
      for (const [index, { value, leaked, level }] of threats.entries()) {
        if (!["nothing", "key", "templates-and-keys"].includes(leaked) || value === undefined) continue;
        await links.nth(index).click();
        const target = page.locator(
          `td.target[id="${new URLSearchParams(await links.nth(index).getAttribute("href")).get("at")}"]`,
        );
        expect(numberIn(await target.innerText())).toBeCloseTo(value, 2);
        expect(await target.locator("..").innerText()).toContain(`: ${level}.`);
        const isHeaded = (cell) => {
          const heading = cell.closest("table").tHead.rows[0].cells[cell.cellIndex];
          const isOnTop = (each, { x, y } = each.getBoundingClientRect()) =>
            each.contains(document.elementFromPoint(x + 4, y + 4));
          return (
            isOnTop(cell) &&
            (isOnTop(heading) || getComputedStyle(cell, "::before").content.includes(heading.textContent))
          );
        };
        expect(await target.evaluate(isHeaded)).toBe(true);
      }
    },
  );

  it("shows the same result's verdict when its link is opened afresh", async () => {
    const page = await open();
    await choose(page, "Data set", "set1");
    await choose(page, "Size", "16 bits");
    const links = await page.$$eval('[data-table="threats"] tbody tr:last-child a', (all) =>
      all.map(({ hash }) => hash),
    );
    for (const [column, scheme] of [ODD_SCHEME, "biophasor"].entries()) {
      await open({}, links[column]);
      expect(await page.textContent("#attacks .subject")).toBe(`${scheme}, 16 bits, on set1`);
    }
  });

  it("takes any threshold from the address, and says where that puts the slider", async () => {
    const { thresholds } = firstResult().curves;
    const page = await open({}, `#threshold=${(thresholds[3] + thresholds[4]) / 2}`);
    expect(await page.innerText("#reading")).toMatch(new RegExp(`^${thresholds[3]} .* of accounts opened`));
    expect(await page.innerText("#remark")).toContain(`the slider is at ${thresholds[3]}.`);
    await page.goto(`${page.url().split("#")[0]}#threshold=high`);
    await page.locator("#remark", { hasText: "not a number" }).waitFor();
  });

  it("keeps its view through a reload, in a link, and on a visit to the contents", async () => {
    const page = await open();
    await choose(page, "Data set", "set1");
    await choose(page, "Scheme", "biophasor");
    await choose(page, "Size", "16 bits");
    await page.locator("#threshold").fill("3");
    await page.click('nav [href="#sizes"]');
    await page.locator("#sizes[open] figure").first().waitFor();
    const viewOf = async (shown) => [
      await shown.locator("#attacks .subject").first().innerText(),
      await shown.innerText("#reading"),
    ];
    const expected = ["biophasor, 16 bits, on set1", expect.stringMatching(/^0\.1875 /)];
    await page.reload();
    expect(await viewOf(page)).toEqual(expected);
    const other = await open({}, new URL(page.url()).hash);
    expect(await viewOf(other)).toEqual(expected);
    expect((await other.locator("#sizes").boundingBox()).y).toBeLessThan(150);
  });

  it("stays where it is while the controls are used", async () => {
    const page = await open();
    await page.click('nav [href="#accuracy"]');
    await page.locator("#accuracy.target").waitFor();
    const [before, { y }] = [await scrolled(page), await page.locator("#accuracy").boundingBox()];
    await page.focus("#dataset");
    for (let tabs = 0; tabs < 2; tabs++) await page.keyboard.press("Tab");
    expect(await scrolled(page)).toBe(before);
    await choose(page, "Scheme", "biophasor");
    await page.locator("#threshold").fill("2");
    expect(Math.abs((await page.locator("#accuracy").boundingBox()).y - y)).toBeLessThan(2);
  });

  it("saves a figure and a table as they are shown", async () => {
    const page = await open();
    await page.locator("#threshold").fill("8");
    const [threshold] = (await page.innerText("#reading")).split(" ");
    const saved = async (selector) => {
      const [download] = await Promise.all([page.waitForEvent("download"), page.click(selector)]);
      return readFileSync(await download.path(), "utf8");
    };
    expect(await saved('[data-figure="det"] button')).toMatch(new RegExp(`^<svg xmlns.*>Threshold ${threshold}<`, "s"));
    expect(await saved('#nine-metrics button:text("LaTeX")')).toContain(`\\quad at the slider & ${threshold} &`);
    const { data } = Papa.parse(await saved('#metrics button:text("CSV")'), { header: true, skipEmptyLines: true });
    const twoColumns = (rows) => rows.map((row) => [row.Metric, row["At the slider"] ?? ""]);
    expect(twoColumns(data)).toEqual(twoColumns(await details(page)));
  });

  it("shows the result that the selectors name, and keeps names as text", async () => {
    const page = await open();
    await page.selectOption("#size", { index: 1 });
    expect(await page.innerText("#verdicts")).toContain(ODD_DATASET);
    expect(await page.title()).toContain(ODD_SCHEME);
    expect(await page.locator("img").count()).toBe(0);
    for (const result of study.results.filter((_, index) => index % 3 === 0)) {
      await choose(page, "Data set", result.dataset);
      await choose(page, "Scheme", result.scheme);
      await choose(page, "Size", `${result.bits} bits`);
      expect(await page.textContent("#attacks .subject")).toBe(
        `${result.scheme}, ${result.bits} bits, on ${result.dataset}`,
      );
      const a6 = (await details(page)).find(({ Metric }) => Metric.startsWith("A6"));
      expect(numberIn(a6.Reported)).toBeCloseTo(result.metrics.A6.value, 2);
    }
  });

  it("moves every rate and the figures from the reported ones with the slider, and back on Reset", async () => {
    const page = await open();
    const unmoved = (await details(page)).filter((row) => row["At the slider"]);
    expect(unmoved.length).toBeGreaterThan(10);
    for (const row of unmoved) expect(row["At the slider"], row.Metric).toBe(row.Reported);
    const { curves, metrics } = firstResult();
    const before = await page.innerHTML("main");
    const figureBefore = await page.innerHTML('[data-figure="attacks"]');
    const attacks = study.definitions.filter(({ id }) => metrics[id].curve);
    for (const position of [0, Math.floor(curves.thresholds.length / 2), curves.thresholds.length - 1]) {
      await page.locator("#threshold").fill(String(position));
      const rows = await details(page);
      const shown = (title) =>
        numberIn(rows.find(({ Metric }) => Metric.replace(/^A\d /, "") === title)["At the slider"]);
      const rate = (name) => curves.accepted[name].counts[position] / curves.accepted[name].attempts;
      expect(shown("FRR")).toBeCloseTo(1 - rate("genuine"), 2);
      expect(shown("FAR")).toBeCloseTo(rate("impostor"), 2);
      for (const { id, title } of attacks) expect(shown(title), id).toBeCloseTo(rate(metrics[id].curve), 2);
    }
    const nine = await page.locator('#nine-metrics tr:has-text("at the slider") td').allTextContents();
    expect(nine.slice(1)).toEqual(["0%", "", ...Array(5).fill("100%"), "", "100%", "100%"]);
    expect(await page.innerHTML('[data-figure="attacks"]')).not.toBe(figureBefore);
    await page.click("#reset");
    expect(await page.innerHTML("main")).toBe(before);
  });

  it.each([
    [320, 640],
    [844, 390],
  ])("fits a phone of %d by %d, with controls for fingers and row labels that stay", async (width, height) => {
    const page = await open({ viewport: { width, height } });
    const heights = await page.$$eval("select, input, #reset", (all) => all.map(({ offsetHeight }) => offsetHeight));
    expect(Math.min(...heights)).toBeGreaterThanOrEqual(44);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
    expect((await page.locator("#slider").boundingBox()).height).toBeLessThan(height / 4);
    await page.$eval("#nine-metrics .scroll", (table) => table.scrollTo(1000, 0));
    const [label, last] = await Promise.all(
      [".main th", "thead th:last-child"].map((cell) => page.locator(`#nine-metrics ${cell}`).first().boundingBox()),
    );
    expect([label.x >= 0, last.x + last.width <= width]).toEqual([true, true]);
  });

  it("fits an A4 page in print, without its controls, and has the whole answer on the first", async () => {
    const page = await open({ viewport: { width: 688, height: 1000 }, media: "print" });
    expect(await page.isVisible("#controls")).toBe(false);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(688);
    const { y, height } = await page.locator("#verdicts").boundingBox();
    // 297 mm, less the margins.
    expect(y + height).toBeLessThan(1016);
    const sizes = await page.$$eval("td, small", (all) => all.map((each) => getComputedStyle(each).fontSize));
    expect(0.75 * Math.min(...sizes.map(Number.parseFloat))).toBeGreaterThanOrEqual(7.5);
  });

  it("has an answer for notebooks, whose style reaches nothing around it", async () => {
    const page = await blank();
    await page.setContent(
      `<ul id="other"><li>x</li></ul>${readFileSync(report.replace(/report\.html$/, "answer.html"), "utf8")}`,
    );
    expect(await page.locator(".advice").first().innerText()).toContain(firstResult().scheme);
    const bullets = await page.$$eval("#other, .advice", (all) =>
      all.map((each) => getComputedStyle(each).listStyleType),
    );
    expect([bullets, await page.locator("script").count()]).toEqual([["disc", "none", "none"], 0]);
  });

  it("can be read without scripts", async () => {
    const page = await watchedTab({ javaScriptEnabled: false });
    await page.goto(pathToFileURL(report).href);
    expect(await page.isVisible('[data-figure="det"] svg')).toBe(true);
    expect(await page.isVisible("#controls")).toBe(false);
  });

  it("has SVG files that parse, with all their text inside the picture", async () => {
    const page = await blank();
    const sources = Object.entries(figuresOf(study, true));
    expect(sources.length).toBeGreaterThan(12);
    const faults = await page.evaluate(
      (all) =>
        all.flatMap(([name, source]) => {
          const svg = new DOMParser().parseFromString(source, "image/svg+xml").documentElement;
          document.body.replaceChildren(svg);
          const picture = svg.getBoundingClientRect();
          const isCut = ({ left, right, bottom }) =>
            left < picture.left - 1 || right > picture.right + 1 || bottom > picture.bottom + 1;
          const texts = [...svg.querySelectorAll("text")].filter((text) => isCut(text.getBoundingClientRect()));
          return [...svg.querySelectorAll("parsererror"), ...texts].map(({ textContent }) => `${name}: ${textContent}`);
        }),
      sources,
    );
    expect(faults).toEqual([]);
  });
});
