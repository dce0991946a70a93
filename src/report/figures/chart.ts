/** What a figure shows, apart from how it is drawn. */
import type { Result } from "../../study/results/results.ts";
import { repeatsOf } from "../lookup.ts";

export type Range = [low: number, high: number];

export interface Axis {
  label: string;
  domain: Range;
  /** "deviate" is the normal-deviate scale of DET plots. Linear by default. */
  scale?: "log" | "deviate";
  /** Its ticks are in per cent. */
  isShare?: boolean;
  ticks?: [value: number, label: string][];
}

export interface Point {
  x: number;
  y: number;
  xInterval?: Range;
  yInterval?: Range;
}

export type Marker = "circle" | "square" | "triangle" | "diamond" | "cross" | "star" | "wye" | "ring" | "dot";

export interface Style {
  colour: string;
  dash?: string;
  marker?: Marker;
  hollow?: boolean;
  /** Belongs to the trace before it, and stays under it in the legend. */
  isCompanion?: boolean;
}

export interface Trace extends Style {
  /** A trace without one stays out of the legend. */
  label?: string;
  points: Point[];
  /** Steps hold each value until the next x; an area is steps filled down to the axis. */
  join: "line" | "steps" | "area" | "none";
  onRightAxis?: boolean;
  /** Pixels to the right, so that the bars of several traces do not hide each other. */
  shift?: number;
}

/** A vertical line, or a band when `to` is given. */
export interface Guide extends Style {
  label?: string;
  x: number;
  to?: number;
}

/** A cell of a heat map, at whole positions on both axes. */
export interface Tile {
  x: number;
  y: number;
  /** The highest among the tiles is the darkest. */
  shade: number;
  lines: string[];
  isMarked: boolean;
}

export interface Words {
  /** Its file name, without the extension. */
  name: string;
  title: string;
  /** How to read it, in a sentence or two. */
  caption: string;
}

export interface Figure extends Words {
  x: Axis;
  y: Axis;
  rightY?: Axis;
  traces: Trace[];
  guides?: Guide[];
  tiles?: Tile[];
  plotHeight?: number;
  /** Written under the legend, so that it stays with the picture. */
  note?: string;
}

/** Tables hold the means of the repeats, and curves only the first: the picture itself must say so. */
export const firstRepeatNote = (result: Result): string | undefined =>
  repeatsOf(result) > 1 ? `The first of ${repeatsOf(result)} repeats` : undefined;
