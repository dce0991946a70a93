import { type Content, type Markup, markup } from "../markup.ts";
import { type Cell, footnotesOf, type Row, type Table } from "../tables/table.ts";

export function htmlTable(table: Table): Markup {
  const { marksOf, list } = footnotesOf(table);
  const cellOf = (cell: Cell): Content => [
    cell.isProse ? markup`<td class="prose">` : markup`<td>`,
    cell.text,
    marksOf(cell) && markup`<sup>${marksOf(cell)}</sup>`,
    cell.interval && markup` <small>${cell.interval}</small>`,
    cell.share !== undefined &&
      markup`<span class="bar"><i style="width:${(100 * cell.share).toFixed(1)}%"></i></span>`,
    markup`</td>`,
  ];
  const rowOf = ({ kind, label, explanation, cells, isChosen }: Row): Markup =>
    kind === "heading"
      ? markup`<tr class="heading"><th colspan="${table.columns.length}">${label}</th></tr>`
      : markup`<tr class="${kind}${isChosen && " chosen"}">
          <th scope="row"><span>${label}</span>${explanation && markup` <small>${explanation}</small>`}</th>${cells.map(cellOf)}
        </tr>`;
  return markup`<div class="table" data-table="${table.name[0]}">
    <h3>${table.title}</h3>
    <div class="scroll" tabindex="0" role="region" aria-label="${table.title}"><table>
      <thead><tr>${table.columns.map((column) => markup`<th scope="col">${column}</th>`)}</tr></thead>
      <tbody>${table.rows.map(rowOf)}</tbody>
    </table></div>
    <ul class="notes">
      ${list.map(([mark, text]) => markup`<li><sup>${mark}</sup> ${text}</li>`)}
      ${table.notes.map((note) => markup`<li>${note}</li>`)}
    </ul>
  </div>`;
}
