/** The SVG elements of traces, guides and text, in pixels. */
import * as d3 from "d3-shape";
import { type Content, type Markup, markup } from "../markup.ts";
import type { AxisScale } from "./axes.ts";
import type { Guide, Marker, Style, Tile, Trace } from "./chart.ts";
import { FONT_SIZE, INK, VERMILION } from "./styles.ts";

const BAND_COLOUR = "#ececec";
const AREA_OPACITY = 0.22;
const WHISKER_OPACITY = 0.45;

export type Pixel = [x: number, y: number];

const SYMBOLS: Record<Marker, [type: d3.SymbolType, area: number]> = {
  circle: [d3.symbolCircle, 34],
  square: [d3.symbolSquare, 32],
  triangle: [d3.symbolTriangle, 32],
  diamond: [d3.symbolDiamond, 30],
  cross: [d3.symbolCross, 36],
  star: [d3.symbolStar, 30],
  wye: [d3.symbolWye, 36],
  ring: [d3.symbolCircle, 170],
  dot: [d3.symbolCircle, 7],
};

function letterWidth(letter: string): number {
  if (/[ ,.:;()'ijlftr]/.test(letter)) return 0.34;
  return letter > "\u2e7f" ? 1 : 0.62;
}

/** A little wider than Arial, since the reader's machine may substitute another font. */
export const textWidth = (text: string, size = FONT_SIZE): number =>
  size * [...text].reduce((sum, letter) => sum + letterWidth(letter), 0);

export const text = (content: string, [x, y]: Pixel, attributes?: Content): Markup =>
  markup`<text x="${x.toFixed(1)}" y="${y.toFixed(1)}" ${attributes}>${content}</text>`;

export const stroke = (path: string, { colour, dash }: Style, width = 1.5): Markup =>
  markup`<path d="${path}" fill="none" stroke="${colour}" stroke-width="${width}"${dash && markup` stroke-dasharray="${dash}"`}/>`;

export const fill = (path: string, colour: string, opacity = AREA_OPACITY): Markup =>
  markup`<path d="${path}" fill="${colour}" fill-opacity="${opacity.toFixed(2)}"/>`;

export const band = (path: string): Markup => markup`<path d="${path}" fill="${BAND_COLOUR}"/>`;

export function marker([x, y]: Pixel, { marker: shape, colour, hollow }: Style): Content {
  if (!shape) return undefined;
  const inside = hollow ? "#fff" : colour;
  const outline = d3.symbol(...SYMBOLS[shape]).digits(2)() ?? "";
  return markup`<path transform="translate(${x} ${y})" d="${outline}" fill="${inside}" stroke="${colour}"/>`;
}

/** Drops the points that leave no trace: most of a curve is flat. */
function visible(pixels: Pixel[], join: Trace["join"]): Pixel[] {
  if (join === "line") return pixels.filter(([x, y], k) => x !== pixels[k - 1]?.[0] || y !== pixels[k - 1][1]);
  const lastOfColumn = pixels.filter(([x], index) => index === 0 || x !== pixels[index + 1]?.[0]);
  return lastOfColumn.filter(([, y], index, all) => index === all.length - 1 || y !== all[index - 1]?.[1]);
}

export function drawTrace(trace: Trace, x: AxisScale, y: AxisScale): Content {
  const { points, join, colour } = trace;
  if (points.length === 0) return undefined;
  const pixels = points.map((point): Pixel => [x(point.x) + (trace.shift ?? 0), y(point.y)]);
  const path = d3.line().curve(join === "line" ? d3.curveLinear : d3.curveStepAfter)(visible(pixels, join)) ?? "";
  const whiskers = points.flatMap(({ xInterval, yInterval }, index) => [
    ...(xInterval ? [`M${x(xInterval[0])},${pixels[index][1]}H${x(xInterval[1])}`] : []),
    ...(yInterval ? [`M${pixels[index][0]},${y(yInterval[0])}V${y(yInterval[1])}`] : []),
  ]);
  return [
    join === "area" && fill(`${path}V${y(0)}H${pixels[0][0]}Z`, colour),
    whiskers.length > 0 &&
      markup`<path d="${whiskers.join("")}" stroke="${colour}" stroke-opacity="${WHISKER_OPACITY}"/>`,
    join !== "none" && stroke(path, trace, join === "area" ? 1.2 : undefined),
    trace.marker && pixels.map((pixel) => marker(pixel, trace)),
  ];
}

export function drawGuide(guide: Guide, x: AxisScale, top: number, bottom: number): Markup {
  const edge = `M${x(guide.x)},${top}V${bottom}`;
  return guide.to === undefined ? stroke(edge, guide, 1.1) : band(`${edge}H${x(guide.to)}V${top}Z`);
}

export function drawTiles(tiles: Tile[], x: AxisScale, y: AxisScale): Content {
  const shades = tiles.map(({ shade }) => shade);
  const lightest = Math.min(...shades);
  const range = Math.max(...shades) - lightest || 1;
  const width = x(0.5) - x(-0.5);
  const height = y(-0.5) - y(0.5);
  const size = Math.min(FONT_SIZE, width / 4.5, height / 2.6);
  const outlineOf = (tile: Tile): string =>
    `M${x(tile.x - 0.5)},${y(tile.y + 0.5)}H${x(tile.x + 0.5)}V${y(tile.y - 0.5)}H${x(tile.x - 0.5)}Z`;
  const drawn = tiles.map((tile) => [
    fill(outlineOf(tile), VERMILION, 0.08 + (0.62 * (tile.shade - lightest)) / range),
    tile.lines.map((line, row) => {
      const baseline = y(tile.y) + size * (0.95 + 1.2 * (row - tile.lines.length / 2));
      return text(line, [x(tile.x), baseline], markup`font-size="${size.toFixed(1)}" text-anchor="middle"`);
    }),
  ]);
  return [drawn, tiles.map((tile) => tile.isMarked && stroke(outlineOf(tile), { colour: INK }, 2))];
}
