/** Lays a figure out as SVG that needs no style sheet, so that pages, files and converters all draw it alike. */
import { type Content, type Markup, markup } from "../markup.ts";
import { shortened } from "../text.ts";
import { type AxisScale, scaleOf, ticksOf } from "./axes.ts";
import type { Axis, Figure } from "./chart.ts";
import { drawLegend } from "./legend.ts";
import { drawGuide, drawTiles, drawTrace, type Pixel, stroke, text, textWidth } from "./marks.ts";
import { FONT_SIZE, GREY, INK, SMALL_SIZE } from "./styles.ts";

/** 8.9 cm, a column of a two-column paper. The smallest text is then 7.5 pt. */
const WIDTH = 336;
const PLOT_HEIGHT = 176;
const LINE_HEIGHT = 14;
const FONTS = "Arimo, Arial, Helvetica, 'Liberation Sans', sans-serif";
const GRID = { colour: "#e0e0e0" };

export interface Drawing {
  svg: Markup;
  width: number;
  height: number;
}

type Box = Record<"left" | "right" | "top" | "bottom", number>;

const tickText = (anchor: string): Markup => markup`font-size="${SMALL_SIZE}" text-anchor="${anchor}"`;

/** The room that a vertical axis takes beside the frame. */
function marginOf(axis: Axis): number {
  const widest = Math.max(...ticksOf(axis).map(([, label]) => textWidth(label, SMALL_SIZE)));
  return Math.ceil(axis.label ? Math.max(42, widest + 21) : widest + 8);
}

/** Centred on `x` as far as the picture's edges allow. A long line shrinks rather than lose its end. */
function centred(line: string, [x, y]: Pixel, largest = FONT_SIZE, colour = INK): Markup {
  const size = Math.min(largest, (WIDTH - 8) / textWidth(line, 1));
  const middle = Math.min(x, WIDTH - 4 - textWidth(line, size) / 2);
  return text(line, [middle, y], markup`font-size="${size.toFixed(1)}" text-anchor="middle" fill="${colour}"`);
}

function drawBottomAxis(axis: Axis, x: AxisScale, frame: Box, hasGrid: boolean): Content {
  let clearFrom = -Infinity;
  const ticks = ticksOf(axis).filter(([value, label]) => {
    const half = textWidth(label, SMALL_SIZE) / 2 + 2;
    if (x(value) - half < clearFrom) return false;
    clearFrom = x(value) + half;
    return true;
  });
  return [
    hasGrid && stroke(ticks.map(([value]) => `M${x(value)},${frame.top}V${frame.bottom}`).join(""), GRID, 0.6),
    ticks.map(([value, label]) => text(label, [x(value), frame.bottom + 13], tickText("middle"))),
    centred(axis.label, [(frame.left + frame.right) / 2, frame.bottom + 27]),
  ];
}

function drawSideAxis(axis: Axis, frame: Box, side: "left" | "right", hasGrid = false): Content {
  const y = scaleOf(axis, frame.bottom, frame.top);
  const ticks = ticksOf(axis);
  const [tickX, anchor, labelX] = side === "left" ? [frame.left - 4, "end", 11] : [frame.right + 4, "start", WIDTH - 5];
  const turned = markup`transform="translate(${labelX} ${(frame.top + frame.bottom) / 2}) rotate(-90)"`;
  return [
    hasGrid && stroke(ticks.map(([value]) => `M${frame.left},${y(value)}H${frame.right}`).join(""), GRID, 0.6),
    ticks.map(([value, label]) => text(label, [tickX, y(value) + 3.5], tickText(anchor))),
    axis.label && text(axis.label, [0, 0], markup`${turned} text-anchor="middle"`),
  ];
}

/** A figure that leaves the page is headed with its title and its `subject`, which says what was measured. */
export function drawFigure(figure: Figure, subject?: string): Drawing {
  const top = subject ? 2 * LINE_HEIGHT + 5 : 6;
  const frame: Box = {
    left: marginOf(figure.y),
    right: WIDTH - (figure.rightY ? marginOf(figure.rightY) : 14),
    top,
    bottom: top + (figure.plotHeight ?? PLOT_HEIGHT),
  };
  const x = scaleOf(figure.x, frame.left, frame.right);
  const [y, rightY] = [figure.y, figure.rightY ?? figure.y].map((axis) => scaleOf(axis, frame.bottom, frame.top));
  const guides = (bands: boolean): Content =>
    figure.guides?.map((guide) => (guide.to !== undefined) === bands && drawGuide(guide, x, top, frame.bottom));
  const legend = drawLegend(figure, frame.bottom + 34, WIDTH);
  const height = frame.bottom + 37 + legend.height + (figure.note ? LINE_HEIGHT : 0);

  const content: Content = [
    subject && drawHeading(figure.title, subject),
    figure.tiles && drawTiles(figure.tiles, x, y),
    guides(true),
    drawBottomAxis(figure.x, x, frame, !figure.tiles),
    drawSideAxis(figure.y, frame, "left", !figure.tiles),
    figure.rightY && drawSideAxis(figure.rightY, frame, "right"),
    stroke(`M${frame.left},${top}H${frame.right}V${frame.bottom}H${frame.left}Z`, { colour: GREY }, 0.8),
    figure.traces.map((trace) => drawTrace(trace, x, trace.onRightAxis ? rightY : y)),
    guides(false),
    legend.content,
    figure.note && centred(figure.note, [WIDTH / 2, height - 5], SMALL_SIZE, GREY),
  ];
  const svg = markup`<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}"
    viewBox="0 0 ${WIDTH} ${height}" role="img" aria-label="${figure.title}" font-family="${FONTS}" font-size="${FONT_SIZE}"
    fill="${INK}" stroke-linejoin="round">
    <desc>${figure.title}. ${figure.caption}</desc>
    <rect width="${WIDTH}" height="${height}" fill="#fff"/>
    ${content}
  </svg>`;
  return { svg, width: WIDTH, height };
}

/** A long subject loses its middle, since its end may say that the data is synthetic. */
function drawHeading(title: string, subject: string): Content {
  const shown = [...subject].length > 90 ? shortened(subject, 60) + [...subject].slice(-30).join("") : subject;
  return [
    centred(shortened(title, 90), [WIDTH / 2, 12]),
    centred(shown, [WIDTH / 2, 12 + LINE_HEIGHT], SMALL_SIZE, GREY),
  ];
}
