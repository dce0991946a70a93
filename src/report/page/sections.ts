/** The page's body, as a function of the view. It is drawn once into the file, and again on every change. */
import { datasetOf } from "../curves.ts";
import { accuracyFigures } from "../figures/accuracy.ts";
import { attackFigures } from "../figures/attacks.ts";
import type { Figure } from "../figures/chart.ts";
import { differenceFigures, paretoFigures } from "../figures/comparison.ts";
import { distributionFigure, unprotectedFigure } from "../figures/distributions.ts";
import { effortFigures } from "../figures/effort.ts";
import { linkabilityFigures } from "../figures/linkability.ts";
import { sizeFigures } from "../figures/sizes.ts";
import { drawFigure } from "../figures/svg.ts";
import { htmlTable } from "../formats/html.ts";
import { type Content, type Markup, markup } from "../markup.ts";
import { datasetLabel, repeatsOf, resultLabel, sweepLabel } from "../study.ts";
import { accuracyTable } from "../tables/accuracy.ts";
import { comparisonTables, differenceTables } from "../tables/comparison.ts";
import { detailTable } from "../tables/details.ts";
import { nineMetricTables } from "../tables/nine-metrics.ts";
import { INTERVAL_NOTE } from "../tables/notes.ts";
import { hasIntervals, type Table } from "../tables/table.ts";
import { verdictTables } from "../tables/verdicts.ts";
import { verdicts } from "./verdicts.ts";
import { onDataset, peersOf, sweepOf, type View } from "./view.ts";

export interface Section {
  id: string;
  title: string;
  followsSlider: boolean;
  /** Nothing when the study has nothing for it. */
  body: (view: View) => Content[];
}

function figures(list: Figure[]): Markup[] {
  const figureOf = (figure: Figure): Markup => markup`<figure data-figure="${figure.name}">
    <figcaption><b>${figure.title}</b> ${figure.caption}</figcaption>${drawFigure(figure).svg}
  </figure>`;
  return list.length > 0 ? [markup`<div class="figures">${list.map(figureOf)}</div>`] : [];
}

const tables = (list: Table[]): Markup[] =>
  list.map((table) => htmlTable(hasIntervals(table) ? { ...table, notes: [...table.notes, INTERVAL_NOTE] } : table));

/** Says what a section is about, since print has no selectors. */
const about = (subject: string, content: Markup[]): Content[] =>
  content.length > 0 ? [markup`<p class="subject">${subject}</p>`, content] : [];

function chosen({ study, result }: View): string {
  const repeats = repeatsOf(result) > 1 ? ". Curves and the slider show the first repeat" : "";
  return resultLabel(study, result) + repeats;
}

function accuracy(view: View): Content[] {
  const { study, result, threshold } = view;
  const dataset = datasetOf(study, result);
  const shown = [...accuracyFigures(study, result, threshold), ...(dataset ? [unprotectedFigure(dataset)] : [])];
  return about(chosen(view), [...tables([accuracyTable(study, [result])]), ...figures(shown)]);
}

function comparison(view: View): Content[] {
  const { study, result } = view;
  const peers = peersOf(view);
  const compared = result.differences ? result : peers.find(({ differences }) => differences);
  return [
    ...tables(comparisonTables(study, peers)),
    ...figures([...paretoFigures(study, onDataset(view)), ...(compared ? differenceFigures(study, compared) : [])]),
    ...tables(differenceTables(study, peers)),
  ];
}

export const SECTIONS: Section[] = [
  {
    id: "verdicts",
    title: "Verdicts",
    followsSlider: false,
    body: (view) => [
      markup`<p class="subject">On ${datasetLabel(view.study, view.result.dataset)}</p>`,
      verdicts(view),
    ],
  },
  {
    id: "nine-metrics",
    title: "The nine metrics",
    followsSlider: true,
    body: (view) => tables(nineMetricTables(view.study, sweepOf(view), view)),
  },
  {
    id: "attacks",
    title: "Attacks against the threshold",
    followsSlider: true,
    body: (view) =>
      about(chosen(view), [
        ...figures([
          ...attackFigures(view.study, view.result, view.threshold),
          distributionFigure(view.result, view.threshold),
        ]),
        ...tables([detailTable(view.study, view.result, view.threshold)]),
      ]),
  },
  { id: "accuracy", title: "Accuracy", followsSlider: true, body: accuracy },
  {
    id: "effort",
    title: "Linkage and repeated attacks",
    followsSlider: false,
    body: (view) => about(chosen(view), figures([...linkabilityFigures(view.result), ...effortFigures(view.result)])),
  },
  {
    id: "sizes",
    title: "Code size",
    followsSlider: false,
    body: (view) => about(sweepLabel(view.study, view.result), figures(sizeFigures(view.study, sweepOf(view)))),
  },
  { id: "comparison", title: "Schemes compared", followsSlider: false, body: comparison },
  {
    id: "all-verdicts",
    title: "The whole study",
    followsSlider: false,
    body: ({ study }) => (study.results.length > 1 ? tables(verdictTables(study)) : []),
  },
];

export function sectionMarkup({ title, body }: Section, view: View): Markup {
  const content = body(view);
  return markup`${content.length > 0 && markup`<h2>${title}</h2>${content}`}`;
}
