// From rows as a reader leaves them to the rows of a sample space: iris codes with masks, or sets of points.

import { InputError } from "../../core/errors.ts";
import { range, sum } from "../../core/lists.ts";
import { createMatrix, matrixOfRows, rowOf } from "../../core/matrix.ts";
import { firstFew, quoted } from "../../core/problems.ts";
import type { IrisSpace } from "../../core/sample-space.ts";
import { percent } from "../../core/wording.ts";
import { isBits, sizeOf } from "../formats/array.ts";
import { withMasks } from "./join.ts";
import type { ReadingOptions } from "./options.ts";
import { MASK, type MaskReading, placeOfRow, type Samples, withWarning } from "./samples.ts";

type IrisOptions = Pick<ReadingOptions, "masks" | "maskUsable" | "shifts">;

/** It may change `read.features` in place. */
export function inSampleSpace(read: Samples, options: IrisOptions): Samples {
  const samples = options.masks === false ? codesAlone(read) : warnedOfMasks(read);
  const { layout } = samples;
  if (options.masks && !layout?.masksFrom)
    throw new InputError(`has no masks called ${quoted(options.masks)}. Correct --masks.`);
  if (layout?.masksFrom || options.shifts !== undefined) return asIrisCodes(samples, options);
  return layout?.isPoints ? asPoints(samples, layout.shape[1]) : samples;
}

function codesAlone(samples: Samples): Samples {
  const { features, layout } = samples;
  if (!layout?.masksFrom) return samples;
  const codes = range(0, features.rows).map((i) => rowOf(features, i).subarray(0, features.columns / 2));
  return { ...samples, features: matrixOfRows(codes), layout: { shape: layout.shape } };
}

function warnedOfMasks(samples: Samples): Samples {
  const unused = samples.reading?.leftOut.filter(({ reason }) => reason === MASK).map(({ name }) => quoted(name)) ?? [];
  const message = `The data has masks (${firstFew(unused, 3)}), which are not used. Masks apply to codes of bits, and must have their shape. Every value counts, masked or not.`;
  return unused.length > 0 ? withWarning(samples, "unused-masks", message) : samples;
}

const FLAT =
  "The iris codes are flat, so they are compared without shifts. Save each as rows by columns, or give --shifts.";

function asIrisCodes(samples: Samples, options: IrisOptions): Samples {
  const { features: read, layout, stored } = samples;
  const { shifts = stored?.shifts, maskUsable = stored?.maskUsable } = options;
  const source = layout?.masksFrom;
  const { features } = source ? samples : withMasks(samples, createMatrix(read.rows, read.columns));
  const bits = features.columns / 2;
  const marks = range(0, features.rows).map((i) => {
    toBits(rowOf(features, i).subarray(0, bits), `${placeOfRow(samples, i)} has a code`);
    return toBits(rowOf(features, i).subarray(bits), `${placeOfRow(samples, i)} has a mask`);
  });
  const masks = source ? readMasks(sum(marks.map(sum)) / (features.rows * bits), source, maskUsable) : undefined;
  if (masks?.usable !== 1) for (const mask of marks) for (let j = 0; j < bits; j++) mask[j] = 1 - mask[j];
  const sampleSpace = irisSpace(layout && layout.shape.length > 1 ? layout.shape : [bits], shifts);
  const codes = { ...samples, features, sampleSpace, masks };
  return shifts === undefined && sampleSpace.shape[0] === 1 ? withWarning(codes, "flat-codes", FLAT) : codes;
}

/** In place. */
function toBits(values: Float32Array, holder: string): Float32Array {
  if (!isBits(values, values.length)) {
    const odd = Number(values.find((value) => value !== 0 && value !== 1)?.toPrecision(6));
    throw new InputError(
      `${holder} that holds ${odd}, but masks and shifts are for bits. Save one bit in each value, or give --no-masks and no --shifts.`,
    );
  }
  for (let j = 0; j < values.length; j++) values[j] = values[j] > 0 ? 1 : 0;
  return values;
}

/** Eyelids and lashes hide well under half of an iris, and a code that is taken for a mask is half ones. */
const CLEAR_MAJORITY = 0.6;

function readMasks(ones: number, source: string, told?: number): MaskReading {
  if (told !== undefined && told !== 0 && told !== 1)
    throw new InputError(`--mask-usable cannot be ${told}. Give 0 or 1.`);
  if (told === undefined && Math.max(ones, 1 - ones) < CLEAR_MAJORITY) {
    throw new InputError(
      `the masks from ${source} are ${percent(ones)} ones, so either value could mean usable. Give --mask-usable 1 or --mask-usable 0, or --no-masks if they are not masks.`,
    );
  }
  const usable = told ?? (ones > 0.5 ? 1 : 0);
  return { source, usable, usableShare: usable ? ones : 1 - ones };
}

/** A turn of 11 degrees each way. */
const SHIFTED_SHARE = 1 / 32;

/** The columns go round the eye. A last axis of 2 holds the two bits of each phase, which shift together. */
function irisSpace(axes: readonly number[], told?: number): IrisSpace {
  const columns = sizeOf(axes.slice(axes.length > 2 && axes.at(-1) === 2 ? -2 : -1));
  const rows = sizeOf(axes) / columns;
  if (told === undefined && rows > columns) {
    throw new InputError(
      `has iris codes of ${rows} rows by ${columns} columns, but it is the columns that go round the eye and are shifted. Transpose the codes, or give --shifts if they are right.`,
    );
  }
  const shifts = told ?? (rows > 1 ? Math.round(columns * SHIFTED_SHARE) : 0);
  if (Number.isInteger(shifts) && shifts >= 0 && shifts <= columns / 2)
    return { kind: "iris", shape: [rows, columns], shifts };
  throw new InputError(`has codes of ${columns} columns, so --shifts cannot be ${shifts}. Give 0 to ${columns >> 1}.`);
}

/** Short sets are padded with NaN, or in data that has no NaN, perhaps with zeros. */
function asPoints(samples: Samples, columns: number): Samples {
  const { features } = samples;
  const isPadding = features.data.some(Number.isNaN) ? Number.isNaN : (value: number): boolean => value === 0;
  const sets = createMatrix(features.rows, 1 + features.columns);
  for (let i = 0; i < features.rows; i++) {
    const row = rowOf(features, i);
    const count = Math.ceil((row.findLastIndex((value) => !isPadding(value)) + 1) / columns);
    rowOf(sets, i)[0] = count;
    rowOf(sets, i).set(row.subarray(0, count * columns), 1);
  }
  const placeOfFeature = (at: number): string => `point ${Math.ceil(at / columns)}, column ${((at - 1) % columns) + 1}`;
  return { ...samples, features: sets, sampleSpace: { kind: "points", columns }, placeOfFeature };
}
