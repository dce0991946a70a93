import { InputError } from "../core/errors.ts";
import type { Matrix } from "../core/matrix.ts";
import { type Numbers, type StoredArray, stridesOf } from "../formats/array.ts";
import { quoted } from "../formats/problems.ts";
import { isBorneOut } from "./grouping.ts";
import type { ReadingOptions } from "./samples.ts";

export type Axis = "subjects" | "samples" | "features";

/** An array of 2 or 3 axes, seen as one sample a row. */
export interface Oriented {
  readonly axes: readonly Axis[];
  readonly rows: number;
  readonly columns: number;
  /** The length of the "samples" axis. */
  readonly samples: number;
  readonly columnStride: number;
  startOf(row: number): number;
  value(row: number, column: number): number;
}

export const describeShape = (shape: readonly number[]): string => shape.join(" x ");

export function parseAxes(text: string): Axis[] {
  const axes = text
    .toLowerCase()
    .split(",")
    .map((axis) => axis.trim());
  if (/^features,samples(,subjects)?$/.test(axes.toSorted().join())) return axes as Axis[];
  throw new InputError(
    `--axes ${quoted(text)} is not understood. List samples, features and perhaps subjects, as in features,samples.`,
  );
}

function orient(array: StoredArray, axes: readonly Axis[]): Oriented {
  const strides = stridesOf(array);
  const [subjects, samples, columns] = ["subjects", "samples", "features"].map(
    (axis) => array.shape[axes.indexOf(axis as Axis)] ?? 1,
  );
  const [subjectStride, sampleStride, columnStride] = ["subjects", "samples", "features"].map(
    (axis) => strides[axes.indexOf(axis as Axis)] ?? 0,
  );
  const startOf = (row: number): number => Math.floor(row / samples) * subjectStride + (row % samples) * sampleStride;
  const value = (row: number, column: number): number => Number(array.values[startOf(row) + column * columnStride]);
  return { axes, rows: subjects * samples, columns, samples, columnStride, startOf, value };
}

/** The labels that there are for this many samples, if any. */
export type LabelsFor = (count: number) => readonly string[] | undefined;

/** Decides which axis is which, or asks. MATLAB users keep samples in rows and in columns alike. */
export function chooseAxes(
  array: StoredArray,
  matlab: boolean,
  labelsFor: LabelsFor,
  options: ReadingOptions,
): Oriented {
  const { shape } = array;
  if (options.axes) {
    const axes = parseAxes(options.axes);
    if (axes.length === shape.length) return orient(array, axes);
    throw new InputError(
      `holds a ${describeShape(shape)} array, but --axes names ${axes.length} axes. Name ${shape.length}.`,
    );
  }
  return shape.length === 2
    ? matrixAxes(array, matlab, labelsFor, options.samplesPerSubject)
    : stackAxes(array, matlab, labelsFor);
}

export function question(
  shape: readonly number[],
  readings: readonly Pick<Oriented, "axes" | "rows" | "columns" | "samples">[],
): InputError {
  const choices = readings.map(({ axes, rows, columns, samples }) => {
    const size =
      axes.length === 3 ? `${rows / samples} subjects, ${columns} features` : `${rows} samples of ${columns} features`;
    return `--axes ${axes} (${size})`;
  });
  return new InputError(
    `its ${describeShape(shape)} values can be read in more than one way. Give ${choices.join(" or ")}.`,
  );
}

function matrixAxes(array: StoredArray, matlab: boolean, labelsFor: LabelsFor, each?: number): Oriented {
  const both = [orient(array, ["samples", "features"]), orient(array, ["features", "samples"])];
  const [byRows, byColumns] = both;
  const labelled = both.filter(({ rows }) => labelsFor(rows));
  if (labelled.length === 1) return labelled[0];
  const fitting = labelled.length ? labelled : both.filter(({ rows }) => each && rows % each === 0 && rows > each);
  if (!fitting.includes(byColumns)) return byRows;
  const [rowsHold, columnsHold] = both.map((view) => {
    const labels = labelsFor(view.rows);
    return fitting.includes(view) && isBorneOut({ ...view, label: (i) => labels?.[i] ?? Math.floor(i / (each ?? 1)) });
  });
  // A mistyped --samples-per-subject must not turn the matrix over unless the values agree.
  if (!fitting.includes(byRows) && columnsHold) return byColumns;
  if (fitting.includes(byRows) && (matlab ? rowsHold && !columnsHold : rowsHold || !columnsHold)) return byRows;
  throw question(array.shape, both);
}

const ORDERS: readonly (readonly Axis[])[] = [
  ["subjects", "samples", "features"],
  ["samples", "subjects", "features"],
  ["features", "samples", "subjects"],
  ["features", "subjects", "samples"],
  ["subjects", "features", "samples"],
  ["samples", "features", "subjects"],
];

function stackAxes(array: StoredArray, matlab: boolean, labelsFor: LabelsFor): Oriented {
  const views = ORDERS.map((axes) => orient(array, axes));
  const [usual, swapped] = views;
  const [subjects, samples, features] = array.shape;
  const labels = labelsFor(subjects);
  if (labels && new Set(labels).size < subjects) {
    throw new InputError(
      `holds a ${samples} x ${features} array for each label, as images would be. Flatten each into one row, or give --axes ${usual.axes}.`,
    );
  }
  const holds = (view: Oriented): boolean => isBorneOut({ ...view, label: (i) => Math.floor(i / view.samples) });
  // As a rule a subject has fewer samples than a sample has features.
  const plausible = views.filter((view) => view.samples === Math.min(...array.shape));
  // The values cannot tell subjects from features, since both differ more than samples do. Only the lengths can.
  const firstLooksLikeFeatures =
    subjects > features && (matlab || array.columnMajor || (subjects % 32 === 0 && features % 32 !== 0));
  const lastIsShort = features < (matlab ? samples : Math.min(subjects, samples));
  const labelled = labels && subjects !== features;
  if (lastIsShort || (firstLooksLikeFeatures && !labelled))
    throw question(array.shape, [...new Set([usual, ...plausible])]);
  if (labels || holds(usual)) return usual;
  if (holds(swapped) || labelsFor(samples)) throw question(array.shape, [usual, swapped]);
  return usual;
}

const TILE = 64;

/** Float32 values that are in order already are taken over, not copied. */
export function matrixOf(values: Numbers, { rows, columns, columnStride, startOf, samples }: Oriented): Matrix {
  const inOrder =
    columnStride === 1 && startOf(1) === columns && (samples === rows || startOf(samples) === samples * columns);
  const wide = values instanceof BigInt64Array || values instanceof BigUint64Array;
  if (inOrder && !wide)
    return { rows, columns, data: values instanceof Float32Array ? values : new Float32Array(values) };
  const data = new Float32Array(rows * columns);
  // A band of rows at a time keeps a transposition within the cache.
  for (let top = 0; top < rows; top += TILE) {
    const starts = Int32Array.from({ length: Math.min(TILE, rows - top) }, (_, i) => startOf(top + i));
    for (let j = 0; j < columns; j++) {
      for (let i = 0; i < starts.length; i++)
        data[(top + i) * columns + j] = Number(values[starts[i] + j * columnStride]);
    }
  }
  return { rows, columns, data };
}
