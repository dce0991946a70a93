/** Okabe and Ito's colours. Dashes and markers repeat what colour says, for print in grey. */
import type { Marker, Style } from "./chart.ts";

export const INK = "#1a1a1a";
export const GREY = "#6b6b6b";
export const BLUE = "#0072b2";
export const VERMILION = "#d55e00";
export const GREEN = "#009e73";

const COLOURS = [BLUE, "#e69f00", VERMILION, GREEN, "#cc79a7", "#56b4e9", GREY];
const DASHES = [undefined, "7 3", undefined, "3 2", "9 2 2 2", "4 2", "1 3", "12 3"];
const MARKERS: Marker[] = ["circle", "square", "triangle", "diamond", "cross", "star", "wye"];

const COMPANION_DASHES = ["6 2", "2 3", "2 3"];

const cycled = <Item>(items: Item[], index: number): Item => items[index % items.length];

export const lineStyle = (index: number): Style => ({ colour: cycled(COLOURS, index), dash: cycled(DASHES, index) });

/** Once the colours run out, they return with other markers. */
export const pointStyle = (index: number): Style => ({
  colour: cycled(COLOURS, index),
  marker: cycled(MARKERS, index + Math.floor(index / COLOURS.length)),
});

/** For a control, a floor or another reading of the trace drawn in `style`. */
export const companion = (style: Style, kind = 1): Style => ({
  ...style,
  dash: COMPANION_DASHES[kind],
  hollow: true,
  isCompanion: true,
});

export const FONT_SIZE = 11;
export const SMALL_SIZE = 10;
