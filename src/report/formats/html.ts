import type { Verdict } from "../../study/results/results.ts";
import { type Content, type Markup, markup } from "../markup.ts";
import { type Link, printed, type Table, type TableCell, type TableRow } from "../tables/table.ts";

/** Shapes say what the colours say. */
const SIGNS: Record<Verdict["level"], string> = { holds: "✓", weak: "!", broken: "✕", unclear: "?" };

const badge = (text: string, level: Verdict["level"]): Markup =>
  markup`<span class="level ${level}"><span aria-hidden="true">${SIGNS[level]} </span>${text}</span>`;

export function htmlCell({ text, level, evidence, link, isBest }: TableCell, hrefOf?: (link: Link) => string): Content {
  if (isBest) return markup`<b>${text}</b>`;
  const content = [level ? badge(text, level) : text, evidence && markup` <span class="evidence">${evidence}</span>`];
  return link && hrefOf ? markup`<a href="${hrefOf(link)}">${content}</a>` : content;
}

/** `actions` are shown beside the title. */
export function htmlTable(given: Table, hrefOf?: (link: Link) => string, actions?: Content): Markup {
  const table = printed(given);
  // A narrow screen stacks some tables' cells, each under its column's name.
  const [, ...labels] = table.fullColumns;
  const cellOf = (cell: TableCell, column: number): Content => [
    markup`<td data-label="${labels[column]}"${cell.isProse && markup` class="prose"`}${cell.anchor && markup` id="${cell.anchor}"`}>`,
    htmlCell(cell, hrefOf),
    cell.marks && markup`<sup>${cell.marks}</sup>`,
    cell.interval && markup` <small>${cell.interval}</small>`,
    cell.share !== undefined && markup`<span class="bar" style="--share:${(100 * cell.share).toFixed(1)}%"></span>`,
    markup`</td>`,
  ];
  const rowOf = ({ kind, label, explanation, cells, isChosen, anchor }: TableRow): Markup =>
    kind === "heading"
      ? markup`<tr class="heading"><th colspan="${table.columns.length}"><span>${label}</span></th></tr>`
      : markup`<tr class="${kind}${isChosen && " chosen"}"${anchor && markup` id="${anchor}"`}>
          <th scope="row"><span>${label}</span>${explanation && markup` <small>${explanation}</small>`}</th>${cells.map(cellOf)}
        </tr>`;
  const spans = table.spans.map(({ title, count }) =>
    title ? markup`<th scope="colgroup" colspan="${count}">${title}</th>` : markup`<td colspan="${count}"></td>`,
  );
  return markup`<div class="table" data-table="${table.name[0]}">
    <div class="title"><h3>${table.title}</h3>${actions}</div>
    <div class="scroll" tabindex="0" role="region" aria-label="${table.title}"><table>
      <thead>${spans.length > 0 && markup`<tr class="groups">${spans}</tr>`}<tr>${table.columns.map((column) => markup`<th scope="col">${column}</th>`)}</tr></thead>
      <tbody>${table.rows.map(rowOf)}</tbody>
    </table></div>
    <ul class="notes">
      ${table.footnotes.map(([mark, text]) => markup`<li><sup>${mark}</sup> ${text}</li>`)}
      ${table.notes.map((note) => markup`<li>${note}</li>`)}
    </ul>
  </div>`;
}
