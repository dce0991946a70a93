/** A section of the page as a function of the view, and the files behind its buttons. */
import { counted, percent, thresholdText } from "../../core/wording.ts";
import type { AdvicePoint } from "../advice.ts";
import { answerOn, findingsOn } from "../answer.ts";
import { type Exhibit, exhibitsIn, isTable, type Section } from "../catalogue.ts";
import { drawFigure } from "../figures/svg.ts";
import { fileNamer } from "../file-names.ts";
import { csvTable } from "../formats/csv.ts";
import { htmlCell, htmlTable } from "../formats/html.ts";
import { latexTable } from "../formats/latex.ts";
import { type Content, type Markup, markup } from "../markup.ts";
import type { Link } from "../tables/table.ts";
import { verdictCell } from "../tables/verdicts.ts";
import { verdictsOf } from "../verdict-words.ts";
import { type View, viewAt, viewOf } from "../view.ts";
import { fragmentOf } from "./controls.ts";

export interface Download {
  name: string;
  type: string;
  content: string;
}

/** Without it Excel takes a CSV file for Windows-1252. */
const BYTE_ORDER_MARK = "\uFEFF";

/** Commands are between backticks. A bare flag is set as code too, which keeps it from breaking after its dashes. */
const withCode = (text: string): Content =>
  text
    .split(/(`[^`]+`|(?<= )--[a-z-]+)/)
    .map((part, index) => (index % 2 === 1 ? markup`<code>${part.replaceAll("`", "")}</code>` : part));

const list = (name: string, items: Content[]): Content =>
  items.length > 0 && markup`<ul class="${name}">${items.map((item) => markup`<li>${item}</li>`)}</ul>`;

const pointOf = ({ lead, text }: AdvicePoint): Markup => markup`<b>${lead}</b> ${withCode(text)}`;

export const adviceList = (view: View): Content => list("advice", answerOn(view.results, view.ofDataset).map(pointOf));

export const findingList = (view: View): Content =>
  list("findings", findingsOn(view.results, view.peers).map(withCode));

/** Accuracy depends on no leak, so it stands under the grid, with the threshold that the grid is at. */
export function accuracyLine({ results, result }: View, hrefOf?: (link: Link) => string): Content {
  const { worstInGap, frr, far, yesOrNo, repeats } = result.threshold;
  const verdict = verdictsOf(result).find(({ property }) => property === "accuracy");
  const where = yesOrNo
    ? "its own threshold"
    : `${repeats ? "a mean threshold of" : "threshold"} ${thresholdText(worstInGap)}`;
  const accuracy = verdict && markup`Accuracy: ${htmlCell(verdictCell(results, result, verdict), hrefOf)}`;
  return markup`<p>These verdicts are at ${where}, which rejects ${percent(frr)} of genuine attempts and accepts
    ${percent(far)} of strangers. ${accuracy}</p>`;
}

/** The findings can run to pages, so the first one only points to them. */
function findingsPointer(view: View): Content {
  const { length } = findingsOn(view.results, view.peers);
  const link = markup`<a href="#findings">${counted(length, "finding")}</a>`;
  return (
    length > 0 && markup`<p class="notice">Before you rely on this, read the ${link} on the data and the schemes.</p>`
  );
}

/** Names the result even when it is the one shown, so that the link leads to it from a new tab too. */
function hrefOf(view: View, { result, anchor }: Link): string {
  const { results, bits } = view;
  const isFound = viewOf(results, { dataset: result.dataset, scheme: result.scheme, bits }).result === result;
  return fragmentOf({ view: viewAt(results, result, isFound ? bits : result.bits), at: anchor });
}

function exhibitMarkup(exhibit: Exhibit, index: number, view: View): Markup {
  const { title } = exhibit;
  const button = (format: string): Markup =>
    markup`<button type="button" data-download="${index} ${format}" aria-label="Download ${title} as ${format}">${format}</button>`;
  if (isTable(exhibit)) return htmlTable(exhibit, (link) => hrefOf(view, link), [button("CSV"), button("LaTeX")]);
  return markup`<figure data-figure="${exhibit.name}">
    <div class="title"><h3>${title}</h3>${button("SVG")}</div>${drawFigure(exhibit).svg}
    <figcaption><span class="subject">${exhibit.subject}</span>. ${exhibit.caption}</figcaption>
  </figure>`;
}

export function sectionBody(section: Section, view: View): Markup {
  const drawn = exhibitsIn(section, view).map((exhibit, index) => exhibitMarkup(exhibit, index, view));
  if (section.id === "findings") return markup`${findingList(view)}`;
  if (section.id !== "verdicts") return markup`${drawn}`;
  const [grid, ...requirements] = drawn;
  const accuracy = accuracyLine(view, (link) => hrefOf(view, link));
  return markup`${adviceList(view)}${grid}${accuracy}${requirements}${findingsPointer(view)}`;
}

/** `part` is a button's `data-download`: the position of an exhibit in its section, and a format. */
export function downloadOf(exhibits: Exhibit[], part: string): Download {
  const [index, format] = part.split(" ");
  const exhibit = exhibits[Number(index)];
  const partOf = fileNamer();
  if (!isTable(exhibit)) {
    const content = `${drawFigure(exhibit, exhibit.subject).svg.source}\n`;
    return { name: `${exhibit.name}.${partOf(exhibit.subject)}.svg`, type: "image/svg+xml", content };
  }
  const name = exhibit.name.map(partOf).join(".");
  return format === "CSV"
    ? { name: `${name}.csv`, type: "text/csv", content: BYTE_ORDER_MARK + csvTable(exhibit) }
    : { name: `${name}.tex`, type: "application/x-tex", content: latexTable(exhibit, name) };
}
