import type { Results } from "../../study/results/results.ts";
import { htmlTable } from "../formats/html.ts";
import { style } from "../generated/page.ts";
import { byDataset, distinct } from "../lookup.ts";
import { type Content, Markup, markup } from "../markup.ts";
import { sweepTable } from "../tables/comparison.ts";
import { hasRows, type Table } from "../tables/table.ts";
import { gridTable, requirementTable } from "../tables/verdicts.ts";
import { upgraded } from "../upgrade.ts";
import { viewAt, viewOf } from "../view.ts";
import { accuracyLine, adviceList, findingList } from "./blocks.ts";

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
