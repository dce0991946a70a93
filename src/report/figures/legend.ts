import { runsOf } from "../lookup.ts";
import { type Content, markup } from "../markup.ts";
import { shortened } from "../text.ts";
import type { Figure, Guide, Trace } from "./chart.ts";
import { band, fill, marker, type Pixel, stroke, text, textWidth } from "./marks.ts";
import { SMALL_SIZE } from "./styles.ts";

const ROW = 13;
const SWATCH = 18;
const GAP = 4;
const GUTTER = 6;
const LONGEST_LABEL = 52;

type Entry = (Trace | Guide) & { label: string };

/** A companion stays under its trace. */
const columnsOf = (entries: Entry[], rows: number): Entry[][] =>
  runsOf(entries, (column, { isCompanion }, index) => {
    const needed = entries[index + 1]?.isCompanion ? 2 : 1;
    return isCompanion || column.length + needed <= rows;
  });

function swatch(entry: Entry, [x, y]: Pixel): Content {
  const box = `M${x},${y - 5}h${SWATCH}v10h${-SWATCH}Z`;
  if ("x" in entry) return entry.to === undefined ? stroke(`M${x + SWATCH / 2},${y - 6}v12`, entry, 1.1) : band(box);
  if (entry.join === "area") return [fill(box, entry.colour), stroke(box, entry, 1.2)];
  return [entry.join !== "none" && stroke(`M${x},${y}h${SWATCH}`, entry), marker([x + SWATCH / 2, y], entry)];
}

/** As many columns as fit into `width`, each read downwards, centred. */
export function drawLegend(figure: Figure, top: number, width: number): { content: Content; height: number } {
  const drawn = figure.traces.filter(({ points }) => points.length > 0);
  const entries = [...drawn, ...(figure.guides ?? [])].flatMap((entry) =>
    entry.label ? { ...entry, label: shortened(entry.label, LONGEST_LABEL) } : [],
  );
  const widthOf = (column: Entry[]): number =>
    Math.ceil(SWATCH + GAP + Math.max(...column.map(({ label }) => textWidth(label, SMALL_SIZE))) + GUTTER);
  const total = (columns: Entry[][]): number => columns.reduce((sum, each) => sum + widthOf(each), -GUTTER);

  let rows = 1;
  while (rows < entries.length && total(columnsOf(entries, rows)) > width - GUTTER) rows++;
  const columns = columnsOf(entries, rows);
  const margin = Math.max(GAP, Math.round((width - total(columns)) / 2));
  const content = columns.map((column, at) => {
    const left = margin + total(columns.slice(0, at)) + GUTTER;
    return column.map((entry, row) => {
      const middle = top + (row + 0.5) * ROW;
      const words = text(entry.label, [left + SWATCH + GAP, middle + 3.5], markup`font-size="${SMALL_SIZE}"`);
      return [swatch(entry, [left, middle]), words];
    });
  });
  return { content, height: Math.max(0, ...columns.map(({ length }) => length)) * ROW };
}
