/** A stage turns samples into samples, with no key. It is plain data, so it can be stored and sent to a worker. */
import { columnMoments, createMatrix, type Matrix, rowOf } from "../../core/matrix.ts";
import { remembered } from "../../core/remembered.ts";
import { norm } from "../../maths/inference/algebra.ts";
import { multiply, packVectors } from "../../maths/kernels/linear.ts";

export const ROOT_DEGREES = [2, 4, 8, 16] as const;

export type Stage =
  /** Compresses each sample to length 1. A sample of zeros stays as it is. */
  | { readonly kind: "l2" }
  /**
   * Compresses each feature to sign(x) |x|^(1 / degree), for energies and durations, which vary in proportion to their
   * size. A high degree stands in for the logarithm: square roots are the same on every machine, and logarithms are not.
   */
  | { readonly kind: "root"; readonly degree: (typeof ROOT_DEGREES)[number] }
  /** Takes each feature's mean away, and may divide by its spread. Strangers then point in different directions. */
  | { readonly kind: "affine"; readonly mean: Float64Array; readonly scale: Float64Array }
  /** Output i is the dot product of the matrix's row i and the input. Reducing, whitening and weighing all come to this. */
  | { readonly kind: "linear"; readonly matrix: Matrix };

export type StageOf<Kind extends Stage["kind"]> = Extract<Stage, { kind: Kind }>;

export function toUnitLength(rows: Matrix): Matrix {
  const result = createMatrix(rows.rows, rows.columns);
  for (let i = 0; i < rows.rows; i++) {
    const from = rowOf(rows, i);
    const to = rowOf(result, i);
    const length = norm(from) || 1;
    for (let j = 0; j < to.length; j++) to[j] = from[j] / length;
  }
  return result;
}

function takeRoots({ degree }: StageOf<"root">, rows: Matrix): Matrix {
  const data = rows.data.slice();
  for (let left: number = degree; left > 1; left /= 2) {
    for (let at = 0; at < data.length; at++) data[at] = data[at] < 0 ? -Math.sqrt(-data[at]) : Math.sqrt(data[at]);
  }
  return { ...rows, data };
}

export function fitCentring(training: Matrix, method: "center" | "zscore"): StageOf<"affine"> {
  const { mean, spread } = columnMoments(training);
  return { kind: "affine", mean, scale: spread.map((sd) => (method === "zscore" && sd > 0 ? sd : 1)) };
}

function centreRows({ mean, scale }: StageOf<"affine">, { rows, columns, data }: Matrix): Matrix {
  const result = createMatrix(rows, columns);
  for (let start = 0; start < data.length; start += columns) {
    for (let j = 0; j < columns; j++) result.data[start + j] = (data[start + j] - mean[j]) / scale[j];
  }
  return result;
}

const packed = remembered(packVectors);

export function applyStage(stage: Stage, rows: Matrix): Matrix {
  if (stage.kind === "l2") return toUnitLength(rows);
  if (stage.kind === "root") return takeRoots(stage, rows);
  if (stage.kind === "affine") return centreRows(stage, rows);
  return multiply(rows, packed(stage.matrix));
}

export const applyStages = (stages: readonly Stage[], rows: Matrix): Matrix =>
  stages.reduce((before, stage) => applyStage(stage, before), rows);

/** Features that the stage turns into `row`, or into its direction. */
export function undoStage(stage: StageOf<"l2" | "root" | "affine">, row: Float32Array): Float32Array {
  if (stage.kind === "l2") return row;
  if (stage.kind === "root") return row.map((value) => Math.sign(value) * Math.abs(value) ** stage.degree);
  return row.map((value, j) => value * stage.scale[j] + stage.mean[j]);
}

/** How many values a sample has after the stage. */
export const lengthAfter = (length: number, stage: Stage): number =>
  stage.kind === "linear" ? stage.matrix.rows : length;
