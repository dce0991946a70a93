// Putting samples together: beside their masks, and below each other.

import { InputError } from "../../core/errors.ts";
import { bestBy, sum } from "../../core/lists.ts";
import { createMatrix, type Matrix, rowOf } from "../../core/matrix.ts";
import { counted } from "../../core/wording.ts";
import { describeShape } from "../formats/array.ts";
import { checkLimit } from "../formats/limits.ts";
import { checkedLabels } from "./checks.ts";
import type { ReadingOptions } from "./options.ts";
import { placeOfFeature, placeOfRow, type Reading, type RowLayout, type SampleBlock, type Samples } from "./samples.ts";

/** Puts each code's mask after it in its row. */
export function withMasks({ features: codes, layout }: SampleBlock, masks: Matrix, masksFrom?: string): SampleBlock {
  if (codes.rows !== masks.rows || codes.columns !== masks.columns) {
    throw new InputError(
      `has ${codes.rows} codes of ${codes.columns} bits, but ${masks.rows} masks of ${masks.columns}. Give each bit a mask.`,
    );
  }
  const both = createMatrix(codes.rows, 2 * codes.columns);
  for (let i = 0; i < codes.rows; i++) {
    rowOf(both, i).set(rowOf(codes, i));
    rowOf(both, i).set(rowOf(masks, i), codes.columns);
  }
  return { features: both, layout: { shape: [codes.columns], ...layout, masksFrom } };
}

export function oneSample(data: Float32Array, layout?: RowLayout): SampleBlock {
  return { features: { rows: 1, columns: data.length, data }, layout };
}

/** What all samples must share. Only the number of points may vary. */
function sizeOfSamples({ features, layout }: SampleBlock): string {
  if (layout?.isPoints) return `points of ${counted(layout.shape[1], "column")}`;
  if (layout?.masksFrom) return `${describeShape(layout.shape)} bits with a mask`;
  return counted(features.columns, "feature");
}

/** Each part's rows below those of the one before. Short sets of points are padded with NaN. */
export function stacked(parts: readonly SampleBlock[], nameOf: (part: number) => string): SampleBlock {
  const sizes = parts.map(sizeOfSamples);
  const odd = sizes.findIndex((size) => size !== sizes[0]);
  if (odd >= 0)
    throw new InputError(
      `${nameOf(odd)} has ${sizes[odd]} and ${nameOf(0)} has ${sizes[0]}. Give all samples one size.`,
    );
  const { features: widest, layout } = bestBy(parts, ({ features }) => features.columns);
  const rows = sum(parts.map(({ features }) => features.rows));
  checkLimit("samples", rows);
  checkLimit("values", rows * widest.columns);
  const whole = createMatrix(rows, widest.columns);
  if (layout?.isPoints) whole.data.fill(Number.NaN);
  let row = 0;
  for (const { features } of parts) for (let i = 0; i < features.rows; i++) rowOf(whole, row++).set(rowOf(features, i));
  return { features: whole, layout };
}

/** Samples that enrol, followed by probes. Without a `source` for the split, they are only put together. */
export function joinedSides(enrol: Samples, probe: Samples, source?: string): Samples {
  const sides = [enrol, probe];
  const { rows } = enrol.features;
  const both = (key: "sampleNames" | "sortKeys"): string[] | undefined => probe[key] && enrol[key]?.concat(probe[key]);
  const labels = sides.flatMap(checkedLabels);
  const readings = sides.map(({ reading }) => reading as Reading);
  return {
    ...stacked(sides, (side) => (side ? "a probe" : "an enrolment sample")),
    stored: enrol.stored,
    labels,
    sampleNames: both("sampleNames"),
    sortKeys: both("sortKeys"),
    split: source === undefined ? undefined : { source, enrols: labels.map((_, row) => row < rows) },
    reading: {
      format: readings[0].format,
      subjectsFrom: [...new Set(readings.map(({ subjectsFrom }) => subjectsFrom))].join(" and "),
      leftOut: readings.flatMap(({ leftOut }) => leftOut),
      notes: [...new Set(readings.flatMap(({ notes }) => notes))],
    },
    warnings: sides.flatMap(({ warnings = [] }) => warnings),
    placeOfRow: (row) =>
      row < rows ? `enrolment ${placeOfRow(enrol, row)}` : `probe ${placeOfRow(probe, row - rows)}`,
  };
}

/** Two files must mean the same by a subject and by a feature. */
export function checkProbes(probe: Samples, enrol: Samples, { samplesPerSubject }: ReadingOptions): void {
  checkedLabels(probe);
  if (samplesPerSubject && probe.features.rows !== enrol.features.rows) {
    throw new InputError(
      `has ${probe.features.rows} samples where ${enrol.features.rows} enrol, so --samples-per-subject cannot tell whose they are. Put the subjects in both files.`,
    );
  }
  for (let j = 0; j < Math.min(probe.features.columns, enrol.features.columns); j++) {
    const titles = [probe, enrol].map((samples) => placeOfFeature(samples, j));
    if (titles[0] !== titles[1] && titles.every((title) => title.endsWith('"')))
      throw new InputError(`has ${titles[0]} where the file that enrols has ${titles[1]}. Give both the same columns.`);
  }
}
