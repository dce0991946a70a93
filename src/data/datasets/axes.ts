// Which axis of an array is which, and its values as one sample a row.

import { InputError } from "../../core/errors.ts";
import type { Matrix } from "../../core/matrix.ts";
import { quoted } from "../../core/problems.ts";
import { counted } from "../../core/wording.ts";
import { describeShape, isBits, isText, type StoredArray, sizeOf, stridesOf } from "../formats/array.ts";
import { formsGroups } from "./grouping.ts";
import { withMasks } from "./join.ts";
import { isPointsName } from "./names.ts";
import type { ReadingOptions } from "./options.ts";
import type { RowLayout, SampleBlock } from "./samples.ts";

/** An array with no axis of length 1, and the mask that goes with it. */
export interface MaskedArray extends StoredArray {
  readonly mask?: StoredArray;
}

type ArrayAxis = "subjects" | "samples" | "masks" | "points" | "features";

export type Axes = readonly ArrayAxis[];

const IN_ROWS: Axes = ["samples", "features"];
const IN_COLUMNS: Axes = ["features", "samples"];
export const POINTS: Axes = ["points", "features"];

export const allFeatures = (shape: readonly number[]): Axes => shape.map(() => "features");

/** An array, seen as one sample a row. A sample's own axes are flattened, the last one fastest. */
export interface Oriented {
  readonly rows: number;
  readonly columns: number;
  /** The length of the "samples" axis. */
  readonly samples: number;
  readonly layout: RowLayout;
  startOf(row: number): number;
  /** Where a feature is stored, from the start of its row. */
  offsetOf(column: number): number;
}

/** Under a key of its own, an array may be all features. */
export function parseAxes(text: string, keyed = false): ArrayAxis[] {
  const axes = text.toLowerCase().replaceAll(" ", "").split(",");
  const [, rest] = /^(?:features,points,|(?:features,)+(?:masks,)?)(.*)$/.exec(`${axes.toSorted()},`) ?? [];
  if (["samples,", keyed ? "" : "samples,subjects,"].includes(rest)) return axes as ArrayAxis[];
  const example = keyed ? "samples,features or points,features" : "features,samples or samples,points,features";
  throw new InputError(`--axes ${quoted(text)} is not understood here. Name each axis, as in ${example}.`);
}

export function orient(array: StoredArray, axes: Axes): Oriented {
  const { shape } = array;
  if (axes.length !== shape.length)
    throw new InputError(`holds ${describeShape(shape)} values, but --axes names ${axes.length} axes. Name each.`);
  const positionsOf = (...names: Axes): number[] =>
    names.flatMap((name) => [...axes.keys()].filter((axis) => axes[axis] === name));
  const lengthsOf = (...names: Axes): number[] => positionsOf(...names).map((axis) => shape[axis]);
  const [masks] = positionsOf("masks");
  if (masks !== undefined && shape[masks] !== 2)
    throw new InputError(`has an axis of ${shape[masks]} for masks, where a code and its mask make 2. Correct --axes.`);
  const masksFrom = masks === undefined ? undefined : `the second half of axis ${masks + 1}`;
  return {
    rows: sizeOf(lengthsOf("subjects", "samples")),
    columns: sizeOf(lengthsOf("masks", "points", "features")),
    samples: sizeOf(lengthsOf("samples")),
    layout: { shape: lengthsOf("points", "features"), masksFrom, isPoints: axes.includes("points") },
    startOf: placesAlong(array, positionsOf("subjects", "samples")),
    offsetOf: placesAlong(array, positionsOf("masks", "points", "features")),
  };
}

/** Counts through some of an array's axes, the last one fastest, and tells where each count is stored. */
function placesAlong(array: StoredArray, axes: readonly number[]): (count: number) => number {
  const { shape } = array;
  const strides = stridesOf(array);
  const spans = axes.map((_, k) => sizeOf(axes.slice(k + 1).map((axis) => shape[axis])));
  return (count) => axes.reduce((at, axis, k) => at + (Math.floor(count / spans[k]) % shape[axis]) * strides[axis], 0);
}

/** Lists the readings, each with what it would give. */
function axesQuestion(array: StoredArray, readings: readonly Axes[]): InputError {
  const choices = readings.map((axes) => {
    const { rows, samples, layout } = orient(array, axes);
    const subjects = axes.includes("subjects") ? `${rows / samples} subjects with ` : "";
    const size = layout.isPoints ? `${layout.shape[0]} points` : `${sizeOf(layout.shape)} features`;
    return `--axes ${axes} (${subjects}${counted(samples, "sample")} of ${size}${layout.masksFrom ? " and a mask" : ""})`;
  });
  const holder = array.name ? `${quoted(array.name)} holds` : "holds";
  return new InputError(
    `${holder} ${describeShape(array.shape)} values, which can be read in more than one way. Give ${[...new Set(choices)].join(" or ")}.`,
  );
}

const TILE = 64;

/** Float32 values that are in order already are taken over, not copied. */
export function matrixOf(array: StoredArray, axes: Axes): Matrix {
  const { rows, columns, offsetOf, startOf, samples } = orient(array, axes);
  const { values } = array;
  const offsets = Int32Array.from({ length: columns }, (_, j) => offsetOf(j));
  const inOrder =
    offsets.every((offset, j) => offset === j) &&
    startOf(1) === columns &&
    (samples === rows || startOf(samples) === samples * columns);
  const isPlain = !(isText(values) || values instanceof BigInt64Array || values instanceof BigUint64Array);
  if (inOrder && isPlain)
    return { rows, columns, data: values instanceof Float32Array ? values : new Float32Array(values) };
  const data = new Float32Array(rows * columns);
  // A band of rows at a time keeps a transposition within the cache.
  for (let top = 0; top < rows; top += TILE) {
    const starts = Int32Array.from({ length: Math.min(TILE, rows - top) }, (_, i) => startOf(top + i));
    for (let j = 0; j < columns; j++) {
      for (let i = 0; i < starts.length; i++) data[(top + i) * columns + j] = Number(values[starts[i] + offsets[j]]);
    }
  }
  return { rows, columns, data };
}

/** An array's samples, each followed by its mask if there are any. */
export function blockOf(codes: MaskedArray, axes: Axes, titleOfMasks: (name: string) => string): SampleBlock {
  const { mask, shape } = codes;
  const block = { features: matrixOf(codes, axes), layout: orient(codes, axes).layout };
  if (!mask) return block;
  if (String(mask.shape) === String(shape)) return withMasks(block, matrixOf(mask, axes), titleOfMasks(mask.name));
  throw new InputError(
    `has codes of ${describeShape(shape)}, but ${quoted(mask.name)} is ${describeShape(mask.shape)}. Give each bit a mask, or give --no-masks.`,
  );
}

/** What a file says of an array, beyond its shape. */
interface Clues {
  /** The labels that there are for this many samples, if any. */
  labelsFor(count: number): readonly string[] | undefined;
  /** How many file names it lists. */
  readonly files?: number;
  /** MATLAB users keep samples in rows and in columns alike. */
  readonly isMatlab: boolean;
}

/** A table of points has a few columns, such as x, y and an angle, and more rows. */
const mayBePoints = (shape: readonly number[]): boolean => shape.length === 2 && shape[1] <= 8 && shape[0] > shape[1];

/** For an array that holds all the samples. */
export function chooseAxes(array: MaskedArray, clues: Clues, { axes, samplesPerSubject }: ReadingOptions): Axes {
  if (axes) return parseAxes(axes);
  if (array.shape.length === 3 && isPointsName(array.name)) return ["samples", ...POINTS];
  return (array.shape.length === 2 ? matrixAxes : stackAxes)(array, clues, samplesPerSubject);
}

function matrixAxes(array: StoredArray, { labelsFor, files, isMatlab }: Clues, each?: number): Axes {
  const [rows, columns] = array.shape;
  const isLabelled = Boolean(labelsFor(rows) ?? labelsFor(columns));
  const fits = (count: number): boolean =>
    isLabelled ? labelsFor(count) !== undefined : each !== undefined && count % each === 0 && count > each;
  if (!fits(columns)) return IN_ROWS;
  if (isLabelled && !fits(rows)) return IN_COLUMNS;
  // `btpeval features` lists the files, and its matrix may happen to be square.
  if (fits(rows) && !isMatlab && (rows !== columns || files === rows)) return IN_ROWS;
  throw axesQuestion(array, [IN_ROWS, IN_COLUMNS]);
}

const ORDERS: readonly Axes[] = [
  ["samples", "subjects", "features"],
  ["features", "samples", "subjects"],
  ["features", "subjects", "samples"],
  ["subjects", "features", "samples"],
];

/** More than two axes: samples that have several, such as iris codes, or subjects x samples x features. */
function stackAxes(array: MaskedArray, { labelsFor, files, isMatlab }: Clues, each?: number): Axes {
  const { shape } = array;
  const samplesOn = (axes: Axes): number => shape[axes.indexOf("samples")];
  const stacks = [0, shape.length - 1].map((axis) => allFeatures(shape).with(axis, "samples"));
  const named = stacks.filter((axes) => samplesOn(axes) === files || formsGroups(labelsFor(samplesOn(axes)) ?? []));
  const bySubject: Axes = ["subjects", "samples", ...allFeatures(shape.slice(2))];
  if (shape[1] === 2 && isBits(array.values) && !array.mask) {
    const masked = stacks[0].with(1, "masks");
    // A cell array with a code and its mask in each row.
    if (isMatlab && shape.length === 4) return masked;
    throw axesQuestion(array, [masked, bySubject, stacks[0]]);
  }
  if (mayBePoints(shape.slice(1)) && !array.mask && named[0] !== stacks[1])
    throw axesQuestion(array, [["samples", ...POINTS], stacks[0], bySubject]);
  if (named.length === 1) return named[0];
  if (named.length === 2) throw axesQuestion(array, named);
  if (shape.length > 3) throw axesQuestion(array, [bySubject, ...stacks]);
  const [subjects, samples, length] = shape;
  if (labelsFor(subjects) && samples <= length) return bySubject;
  const shortest = Math.min(...shape);
  const mayBeCodes = isBits(array.values) || (each !== undefined && subjects % each === 0);
  if (samples === shortest && !array.columnMajor && !mayBeCodes) return bySubject;
  throw axesQuestion(array, [bySubject, ...ORDERS.filter((axes) => samplesOn(axes) === shortest), ...stacks]);
}

/** Under a key, a matrix may hold a subject's samples in its rows or in its columns, or be one sample. */
export function axesUnderKeys(matrices: readonly MaskedArray[], isKeyOfSample: boolean): Axes {
  const [first] = matrices;
  const { shape } = first;
  const alike = (axis: number): boolean => matrices.every((other) => other.shape[axis] === shape[axis]);
  const isOneShape = shape.every((_, axis) => alike(axis));
  const whole = allFeatures(shape);
  const hasBits = isBits(first.values);
  if (hasBits && shape[0] === 2 && !first.mask && isKeyOfSample)
    throw axesQuestion(first, [whole.with(0, "masks"), whole, whole.with(0, "samples")]);
  if (hasBits && isOneShape && isKeyOfSample) return whole;
  const hasPoints = matrices.some((other) => mayBePoints(other.shape));
  const mayBeOther = hasPoints || (isOneShape && shape[0] >= shape[1]);
  if (shape.length === 2 && alike(1) && !mayBeOther && !hasBits && !isKeyOfSample) return IN_ROWS;
  const readings = [
    ...(hasPoints && alike(1) ? [POINTS] : []),
    ...(alike(1) ? [whole.with(0, "samples")] : []),
    ...(alike(0) && shape.length === 2 ? [IN_COLUMNS] : []),
    ...(isOneShape ? [whole] : []),
  ];
  // No reading fits all the matrices, and the check of their lengths will name one.
  if (readings.length === 0) return whole.with(0, "samples");
  throw axesQuestion(first, readings);
}
