/** The report as a page of its own, and its answer as a part of another. */
import { counted, listed } from "../../core/wording.ts";
import type { Results } from "../../study/results/results.ts";
import { SECTIONS } from "../catalogue.ts";
import { htmlTable } from "../formats/html.ts";
import { script, scriptHash, style } from "../generated/page.ts";
import { datasetLabel, describeDataset, SYNTHETIC_NOTICE } from "../labels.ts";
import { byDataset, distinct, familyOf } from "../lookup.ts";
import { type Content, Markup, markup } from "../markup.ts";
import { sweepTable } from "../tables/comparison.ts";
import { hasRows, type Table } from "../tables/table.ts";
import { gridTable, requirementTable } from "../tables/verdicts.ts";
import { upgraded } from "../upgrade.ts";
import { viewAt, viewOf } from "../view.ts";
import { accuracyLine, adviceList, findingList, sectionBody } from "./blocks.ts";
import { selectors, slider } from "./controls.ts";

const POLICY = `default-src 'none'; script-src 'sha256-${scriptHash}'; style-src 'unsafe-inline'; img-src data:`;

const named = (names: string[], noun: string): string =>
  names.length > 3 ? counted(names.length, noun) : listed(names);

function provenance(results: Results): Markup {
  const datasets = results.datasets.map(
    (dataset) =>
      markup`<dt>${datasetLabel(results, dataset.name)}</dt><dd>${describeDataset(dataset)}; SHA-256 <code>${dataset.sha256}</code></dd>`,
  );
  const options = Object.entries(results.options).map(([name, value]) => `${name}: ${JSON.stringify(value)}`);
  return markup`<footer id="files">
    <h2>Files and method</h2>
    <dl>
      <dt>Files</dt><dd>The button beside a figure or a table saves it as shown. Beside this page, <code>figures/</code> and
      <code>tables/</code> have the main ones (all, with <code>--details</code>), and <code>results.json</code> has every number.</dd>
      <dt>Program</dt><dd>btpeval ${results.version}, seed ${results.seed}</dd>
      ${datasets}
      <dt>Options</dt><dd><code>${options.join(", ")}</code></dd>
      <dt>Method</dt><dd>A1 to A9 follow C. Rosenberger, <i>Evaluation of Biometric Template Protection Schemes based on a
      Transformation</i>, ICISSP 2018 (“the paper”). This page holds no features, codes or keys.</dd>
    </dl>
  </footer>`;
}

/** The whole report as one page that loads nothing. Without scripts it still shows its first view. */
export function reportHtml(stored: Results): string {
  const results = upgraded(stored);
  const view = viewOf(results);
  const drawn = SECTIONS.map((section) => {
    const { id, title, isFolded } = section;
    const body = sectionBody(section, view);
    const hidden = !body.source && markup` hidden`;
    return {
      link: markup`<a href="#${id}"${hidden}>${title}</a>`,
      element: markup`<details id="${id}"${hidden}${!isFolded && markup` open`}><summary><h2>${title}</h2></summary><div>${body}</div></details>`,
    };
  });
  const elements = drawn.map(({ element }) => element);
  const from = SECTIONS.findIndex(({ followsSlider }) => followsSlider);
  const to = SECTIONS.findLastIndex(({ followsSlider }) => followsSlider) + 1;
  const schemes = named(distinct(results.results.map(familyOf)), "scheme");
  const datasets = named(distinct(results.results.map(({ dataset }) => dataset)), "data set");
  const data = new Markup(JSON.stringify(results).replaceAll("<", "\\u003c"));
  return markup`<!doctype html>
    <html lang="en">
    <head>
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <meta http-equiv="Content-Security-Policy" content="${POLICY}">
    <link rel="icon" href="data:,">
    <title>${schemes} on ${datasets} · btpeval</title>
    <style>${new Markup(style)}</style>
    </head>
    <body>
    <header>
      <h1>Template protection report</h1>
      <span>${schemes} on ${datasets}</span>
      ${results.datasets.some(({ synthetic }) => synthetic) && markup`<p class="notice">${SYNTHETIC_NOTICE}</p>`}
      <noscript><p class="notice">Scripts are off, so this page shows only one data set, scheme and size.</p></noscript>
    </header>
    <div id="controls"><div id="selectors">${selectors(view)}</div><p id="remark" class="notice" role="status"></p></div>
    <main>
      ${elements[0]}
      <nav aria-label="Contents">${drawn.slice(1).map(({ link }) => link)}<a href="#files">Files and method</a></nav>
      ${elements.slice(1, from)}
      <div id="sliding">${slider(view)}${elements.slice(from, to)}</div>
      ${elements.slice(to)}
    </main>
    ${provenance(results)}
    <script type="application/json" id="results">${data}</script>
    <script>${new Markup(script)}</script>
    </body>
    </html>
`.source;
}

const tablesOf = (...tables: (Table | undefined)[]): Content => tables.filter(hasRows).map((table) => htmlTable(table));

/** The answer as HTML to put into another page, such as a notebook. It has no script, and its style stays inside it. */
export function answerHtml(stored: Results): string {
  const results = upgraded(stored);
  const answers = byDataset(results).map(([{ dataset }]) => {
    const best = viewOf(results, { dataset });
    const schemes = distinct([best.result, ...best.peers]).map((result) => viewAt(results, result));
    const verdicts = schemes.map((view) => [tablesOf(sweepTable(view), gridTable(view)), accuracyLine(view)]);
    return [adviceList(best), verdicts, findingList(best)];
  });
  const requirements = tablesOf(requirementTable(results));
  const scoped = new Markup(`.btpeval { padding: 0.5rem; ${style.replaceAll(":root", "&")} }`);
  return markup`<meta charset="utf-8"><div class="btpeval"><style>${scoped}</style>${answers}${requirements}</div>\n`
    .source;
}
