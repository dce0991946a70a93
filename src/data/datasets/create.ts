import { InputError } from "../../core/errors.ts";
import { bestBy } from "../../core/lists.ts";
import { type Matrix, matrixOfRows, rowOf } from "../../core/matrix.ts";
import { firstFew, naming, oneLine, quoted } from "../../core/problems.ts";
import { counted } from "../../core/wording.ts";
import { sizeOf } from "../formats/array.ts";
import { checkedLabels, checkFeatures, checkGroups, type Groups, warningsOf } from "./checks.ts";
import type { Dataset } from "./dataset.ts";
import { groupedBy, inNaturalOrder } from "./grouping.ts";
import { oneSample, stacked, withMasks } from "./join.ts";
import type { ReadingOptions } from "./options.ts";
import { inSampleSpace } from "./sample-kinds.ts";
import type { SampleBlock, Samples, Split } from "./samples.ts";
import { sideOfValue } from "./split.ts";

type Rows = Matrix | readonly ArrayLike<number>[];

export interface DatasetInput extends Pick<ReadingOptions, "maskUsable" | "shifts"> {
  readonly name?: string;
  /** One sample a row. The data set takes a copy. */
  readonly features?: Rows;
  /** In place of `features`: each sample's points, such as [x, y, angle]. */
  readonly points?: readonly Rows[];
  /** For iris codes: the rows and columns that each row of `features` holds, and a mask for each. */
  readonly shape?: readonly number[];
  readonly masks?: Rows;
  /** Each row's subject. */
  readonly labels: ArrayLike<string | number>;
  /** Each subject's samples are put in natural order of these names; without them, they keep their order. */
  readonly sampleNames?: ArrayLike<string | number>;
  /** "enrol" or "probe" for each row; "reference", "gallery" and "query" also do. */
  readonly split?: ArrayLike<string>;
  readonly synthetic?: boolean;
}

/** Checks the samples and groups them by subject. */
export function createDataset(input: DatasetInput): Dataset {
  const { name = "dataset", labels, split, maskUsable, shifts, synthetic = false } = input;
  const sampleNames = input.sampleNames && Array.from(input.sampleNames, String);
  try {
    const samples = {
      ...rowsOfInput(input),
      labels: labels && Array.from(labels, (label) => String(label ?? "")),
      sampleNames,
      sortKeys: sampleNames,
      split: split && splitOf(split),
    };
    return { ...datasetOf(name, inSampleSpace(samples, { maskUsable, shifts })), synthetic };
  } catch (error) {
    throw naming(`data set ${quoted(name)}`, error);
  }
}

function rowsOfInput({ features = [], points, shape, masks }: DatasetInput): SampleBlock {
  if (points?.length) {
    const sets = points.map(copyOf);
    const width = bestBy(sets, ({ rows }) => rows).columns;
    const parts = sets.map(({ rows, columns, data }) =>
      oneSample(data, { shape: [rows, columns || width], isPoints: true }),
    );
    return stacked(parts, (k) => `sample ${k + 1}`);
  }
  const matrix = copyOf(features);
  if (shape && sizeOf(shape) !== matrix.columns)
    throw new InputError(`has ${matrix.columns} features, which do not fill ${shape.join(" x ")}. Correct the shape.`);
  const codes = { features: matrix, layout: { shape: shape ?? [matrix.columns] } };
  return masks ? withMasks(codes, copyOf(masks), "the given list") : codes;
}

function splitOf(values: ArrayLike<string>): Split {
  const enrols = Array.from(values, (value, row) => {
    const side = sideOfValue(String(value));
    if (side) return side === "enrol";
    throw new InputError(`sample ${row + 1} has the split ${quoted(String(value))}. Give "enrol" or "probe".`);
  });
  return { source: "the given list", enrols };
}

function copyOf(features: Rows): Matrix {
  if ("data" in features) {
    const { rows, columns, data } = features;
    if (data.length === rows * columns) return { rows, columns, data: new Float32Array(data) };
    throw new InputError(`has ${data.length} values for ${rows} x ${columns} features. Correct the matrix's size.`);
  }
  for (const [i, row] of features.entries()) {
    if (row.length !== features[0].length) {
      const lengths = `sample ${i + 1} has ${row.length} features and sample 1 has ${features[0].length}`;
      throw new InputError(`${lengths}. Give every sample the same number.`);
    }
    // A typed array would turn null and "" into 0.
    const odd = Array.isArray(row) ? row.findIndex((value) => typeof value !== "number") : -1;
    if (odd >= 0) throw new InputError(`sample ${i + 1}, feature ${odd + 1} is not a number. Convert or remove it.`);
  }
  return matrixOfRows(features);
}

/** The one path from any reader's samples to a data set. It reorders `samples.features` in place. */
export function datasetOf(name: string, samples: Samples): Dataset {
  const { features, sampleSpace, sampleNames: names } = samples;
  const hashes = checkFeatures(samples);
  const { order, ...groups } = groupBySubject(checkedLabels(samples), samples);
  checkGroups(groups, samples);
  const warnings = [...(samples.warnings ?? []), ...warningsOf(samples, groups, hashes)];
  const sampleNames = names && Array.from(order, (row) => names[row]);
  const places = order.map((row) => samples.sourceRows?.[row] ?? row);
  const sourceRows = places.some((place, row) => place !== row) ? places : undefined;
  reorderRows(features, order);
  const summary = sizeOfData(groups.subjects.length, samples) + describe(samples);
  return { name, features, sampleSpace, ...groups, sampleNames, sourceRows, summary, warnings, synthetic: false };
}

export function sizeOfData(subjects: number, { features: { rows, columns }, sampleSpace: space }: Samples): string {
  const start = `${subjects} subjects, ${rows}`;
  if (space?.kind === "points") return `${start} sets of points with ${counted(space.columns, "column")}`;
  if (space?.kind === "iris")
    return `${start} iris codes of ${space.shape.join(" x ")} bits, ${counted(space.shifts, "shift")} each way`;
  return `${start} samples, ${counted(columns, "feature")}`;
}

/** `order[i]` is the input row that becomes row i. */
export function groupBySubject(
  labels: readonly string[],
  { sortKeys, split }: Samples,
): Groups & { order: Int32Array } {
  const rowsOf = groupedBy(labels.keys(), (row) => labels[row]);
  const subjects = inNaturalOrder(rowsOf.keys());
  const owned = subjects.map((subject) => rowsOf.get(subject) ?? []);
  const sorted = sortKeys ? owned.map((rows) => inNaturalOrder(rows, (row) => sortKeys[row])) : owned;
  if (split) for (const rows of sorted) rows.sort((a, b) => Number(split.enrols[b]) - Number(split.enrols[a]));
  const enrolling = split && Int32Array.from(sorted, (rows) => rows.filter((row) => split.enrols[row]).length);
  const offsets = new Int32Array(subjects.length + 1);
  for (const [s, rows] of sorted.entries()) offsets[s + 1] = offsets[s] + rows.length;
  return { subjects, offsets, order: Int32Array.from(sorted.flat()), ...(enrolling && { enrolling }) };
}

/** Follows the permutation's cycles, so that a large matrix is never held twice. */
function reorderRows(features: Matrix, order: Int32Array): void {
  for (let start = 0; start < order.length; start++) {
    if (order[start] === start) continue;
    const held = rowOf(features, start).slice();
    for (let row = start; order[row] !== row; ) {
      const source = order[row];
      rowOf(features, row).set(source === start ? held : rowOf(features, source));
      order[row] = row;
      row = source;
    }
  }
}

function describe({ reading, split, masks }: Samples): string {
  if (!reading) return "";
  const { format, subjectsFrom, leftOut } = reading;
  const names = leftOut.map(({ name }) => oneLine(name, 40));
  const parts = [format, `subjects from ${subjectsFrom}`];
  if (masks) parts.push(`masks from ${masks.source}, where ${masks.usable} is usable`);
  if (split) parts.push(`split from ${split.source}`);
  if (names.length) parts.push(`left out: ${firstFew(names, 4)}`);
  return ` (${parts.join("; ")})`;
}
