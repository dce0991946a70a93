import { cellText, printed, type Table, type TableCell, type TableRow } from "../tables/table.ts";
import { plain } from "../text.ts";

/** Also defuses bare addresses, which GitHub would make into links, and whatever would open a list. */
const escaped = (text: string): string =>
  plain(text)
    .trim()
    .replace(
      /[\\`*[\]<>|&~$#@]|(?<![a-z\d])_|_(?![a-z\d])|:(?=\/\/)|(?<=www)\.|^[-+=](?!\d)|(?<=^\d+)[.)](?= )/gi,
      "\\$&",
    );

function textOf(cell: TableCell): string {
  const words = cell.isBest ? `**${escaped(cell.text)}**` : escaped(cellText(cell));
  return [words, cell.interval, cell.marks && `<sup>${cell.marks}</sup>`].filter(Boolean).join(" ");
}

export function markdownTable(table: Table): string {
  const { title, fullColumns, rows, footnotes, notes } = printed(table);
  const cellsOf = ({ kind, label, cells }: TableRow): string[] =>
    kind === "heading"
      ? [`**${escaped(label)}**`, ...fullColumns.slice(1).map(() => "")]
      : [kind === "detail" ? `&emsp;*${escaped(label)}*` : escaped(label), ...cells.map(textOf)];
  const grid = [fullColumns.map(escaped), fullColumns.map(() => "---"), ...rows.map(cellsOf)];
  const lines = grid.map((cells) => `| ${cells.join(" | ")} |`);
  const items = [...footnotes.map(([mark, text]) => `<sup>${mark}</sup> ${escaped(text)}`), ...notes.map(escaped)];
  return `${[`**${escaped(title)}**`, "", ...lines, "", ...items.map((item) => `- ${item}`)].join("\n").trimEnd()}\n`;
}
