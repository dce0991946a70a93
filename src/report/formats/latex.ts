/** Tables as booktabs floats, to be `\input` into a paper. */
import { sum } from "../../core/lists.ts";
import { decimal, percent } from "../../core/wording.ts";
import { runsOf } from "../lookup.ts";
import { cellText, type PrintedTable, printed, type Table, type TableCell, type TableRow } from "../tables/table.ts";
import { latexNumbers, latexText } from "./latex-text.ts";

/** A float cannot break across pages, so a longer table continues in another. This many fit the article class's page. */
const MOST_LINES = 40;
/** The height of a line of intervals, in lines. */
const SMALL_LINE = 0.6;
/** The characters that fit one of a paper's two columns. A wider table spans both. */
const ONE_COLUMN = 66;
/** The characters of notes that take the height of a line in such a column. */
const NOTE_LINE = 90;
/** The characters at which labels and sentences wrap, so that they do not shrink the whole table. */
const LABEL_WRAP = 36;
const PROSE_WRAP = 48;

const END = " \\\\";

/** A row in LaTeX, and its height in lines. */
interface SetRow extends Pick<TableRow, "kind"> {
  source: string;
  height: number;
}

/** Every rate has two decimals and every score three, so that flush right their points line up. */
function fixed(cell: TableCell): string {
  const { value, spell } = cell.number ?? {};
  if (value === undefined || (spell !== percent && spell !== decimal)) return cellText(cell);
  const [scale, places, unit] = spell === percent ? [100, 2, "%"] : [1, 3, ""];
  const rounded = Number((scale * value).toFixed(places));
  const step = 10 ** -places;
  if (rounded === 0 && value > 0) return `<${step.toFixed(places)}${unit}`;
  if (rounded === scale && value < 1) return `>${(scale - step).toFixed(places)}${unit}`;
  return rounded.toFixed(places) + unit;
}

/** A character is about half an em wide. */
const wrapped = (source: string, length: number, room: number): string =>
  length > room ? `\\parbox[t]{${room / 2}em}{\\raggedright\\hspace{0pt}${source}\\strut}` : source;

function cellSource(cell: TableCell): string {
  const text = (cell.isProse || cell.level ? latexText : latexNumbers)(fixed(cell));
  const raised = cell.marks ? `\\textsuperscript{${cell.marks}}` : "";
  if (!cell.number) return wrapped(text + raised, cellText(cell).length, PROSE_WRAP);
  // A mark hangs outside its column, to keep the digits in line.
  return (cell.isBest ? `\\textbf{${text}}` : text) + (raised && `\\rlap{${raised}}`);
}

function setRow({ kind, label, cells }: TableRow, columns: number): SetRow {
  if (kind === "heading") {
    const source = `\\addlinespace\\multicolumn{${columns}}{l}{\\emph{${latexText(label)}}}${END}`;
    return { kind, height: 1.5, source };
  }
  const first = (kind === "detail" ? "\\quad " : "") + wrapped(latexText(label), label.length, LABEL_WRAP);
  const values = [first, ...cells.map(cellSource)].join(" & ") + END;
  const lines = [label.length / LABEL_WRAP, ...cells.map((cell) => cellText(cell).length / PROSE_WRAP)];
  const height = Math.ceil(Math.max(...lines));
  if (!cells.some(({ interval }) => interval)) return { kind, height, source: values };
  const small = cells.map(({ interval }) => (interval ? `{\\tiny ${latexNumbers(interval)}}` : ""));
  return { kind, height: height + SMALL_LINE, source: `${values}[-3pt]\n${["", ...small].join(" & ")}${END}` };
}

const heightOf = (rows: SetRow[]): number => sum(rows.map(({ height }) => height));

/** Into parts of about one height, each under the heading in force. The last leaves `notesHeight` lines free. */
function pagesOf(rows: SetRow[], notesHeight: number): SetRow[][] {
  const total = heightOf(rows) + notesHeight;
  const share = total / Math.ceil(total / MOST_LINES);
  // A row stays with its heading and, up to half a page, with its details.
  const runs = runsOf(rows, (run, row, index) => {
    const belongs = row.kind === "detail" || rows[index - 1].kind === "heading";
    return belongs && heightOf([...run, row]) <= MOST_LINES / 2;
  });
  const pages: SetRow[][] = [[]];
  for (const run of runs) {
    const used = heightOf(pages[pages.length - 1]);
    const needed = heightOf(run) + (run === runs.at(-1) ? notesHeight : 0);
    if (used >= share || (used > 0 && used + needed > MOST_LINES)) {
      const inForce = pages.flat().findLast(({ kind }) => kind === "heading");
      pages.push(inForce && run[0].kind !== "heading" ? [inForce] : []);
    }
    pages[pages.length - 1].push(...run);
  }
  return pages;
}

/** On two lines, broken at the space nearest its middle, so that a wide table is shrunk less. */
function stacked(title: string, alignment: string): string {
  const offCentre = (index: number): number => Math.abs(2 * index - title.length);
  const [at] = [...title.matchAll(/ /g)].map(({ index }) => index).sort((a, b) => offCentre(a) - offCentre(b));
  if (at === undefined) return latexText(title);
  return `\\shortstack[${alignment}]{${latexText(title.slice(0, at))}\\\\${latexText(title.slice(at + 1))}}`;
}

function headLines({ columns, rows, spans }: PrintedTable): string[] {
  const alignments = columns.map((_, column) => (rows.some(({ cells }) => cells[column - 1]?.number) ? "r" : "l"));
  const rules = spans.map(({ title, first, count }) => title && `\\cmidrule(lr){${first + 1}-${first + count}}`);
  const groups = spans.map(({ title, count }) => `\\multicolumn{${count}}{c}{${latexText(title)}}`);
  const titles = columns.map((title, k) => (spans.length > 0 ? stacked(title, alignments[k]) : latexText(title)));
  return [
    `\\begin{tabular}{${alignments.join("")}}`,
    "\\toprule",
    ...(spans.length > 0 ? [groups.join(" & ") + END, rules.join("")] : []),
    titles.join(" & ") + END,
    "\\midrule",
  ];
}

function widthOf({ columns, rows }: Table): number {
  const lines = [columns, ...rows.map(({ label, cells }) => [label, ...cells.map(cellText)])];
  return sum(columns.map((_, column) => 1 + Math.max(...lines.map((line) => line[column]?.length ?? 0))));
}

export function latexTable(given: Table, label: string): string {
  const table = printed(given);
  const hasBest = table.rows.some(({ cells }) => cells.some(({ isBest }) => isBest));
  const notes = [
    ...table.footnotes.map(([mark, text]) => `\\textsuperscript{${mark}}\\,${latexText(text)}`),
    ...(hasBest ? ["Bold marks the best in its column."] : []),
    ...table.notes.map(latexText),
  ];
  const rows = table.rows.map((row) => setRow(row, table.columns.length));
  const pages = pagesOf(rows, notes.join().length / NOTE_LINE);
  const float = widthOf(table) > ONE_COLUMN ? "table*" : "table";
  const footer =
    notes.length > 0 ? ["\\par\\smallskip\\parbox{\\linewidth}{\\scriptsize\\raggedright", ...notes, "}"] : [];
  const floats = pages.flatMap((part, page) => [
    `\\begin{${float}}`,
    "\\centering\\small\\sloppy\\setlength{\\tabcolsep}{4pt}\\setlength{\\belowcaptionskip}{4pt}",
    `\\caption{${latexText(table.title)}${page > 0 ? " (continued)" : ""}.}`,
    ...(page === 0 ? [`\\label{tab:${label.replace(/[^a-z\d]+/gi, "-")}}`] : []),
    "\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%",
    ...headLines(table),
    ...part.map(({ source }) => source),
    "\\bottomrule",
    "\\end{tabular}}",
    ...(page === pages.length - 1 ? footer : []),
    `\\end{${float}}`,
  ]);
  return `${["% Needs \\usepackage{booktabs,graphicx}", ...floats].join("\n")}\n`;
}

/** A document that compiles as it is, from any folder. */
export const latexDocument = (tables: string[]): string =>
  [
    "\\documentclass{article}",
    "\\usepackage{booktabs,graphicx}",
    "\\addtolength{\\textwidth}{4cm}\\addtolength{\\oddsidemargin}{-2cm}",
    "\\addtolength{\\textheight}{4cm}\\addtolength{\\topmargin}{-2cm}",
    "\\begin{document}",
    ...tables.map((table) => `${table}\\clearpage`),
    "\\end{document}\n",
  ].join("\n");
