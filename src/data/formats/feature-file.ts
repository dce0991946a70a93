import { zipSync } from "fflate";
import { type Matrix, rowOf } from "../../core/matrix.ts";
import { type Sample, type SampleSpace, sampleIn, VECTORS } from "../../core/sample-space.ts";
import { writeNpy } from "./npy.ts";

interface FeatureFile {
  readonly features: Matrix;
  readonly sampleSpace?: SampleSpace;
  readonly labels: readonly string[];
  readonly files: readonly string[];
  /** For each sample: enrol, probe or none. */
  readonly split?: readonly string[];
}

export function featuresAsNpz({ features, sampleSpace = VECTORS, labels, files, split }: FeatureFile): Uint8Array {
  const arrays = {
    ...arraysOf(features, sampleSpace),
    "labels.npy": writeNpy(labels, [labels.length]),
    "files.npy": writeNpy(files, [files.length]),
    ...(split && { "split.npy": writeNpy(split, [split.length]) }),
  };
  // A fixed date gives the same bytes for the same features.
  return zipSync(arrays, { level: 0, mtime: new Date(1980, 0, 2) });
}

/** Samples in their own shape, with all that is needed to read them again as they are. */
function arraysOf(features: Matrix, space: SampleSpace): Record<string, Uint8Array> {
  const { rows, columns, data } = features;
  if (space.kind === "vector") return { "features.npy": writeNpy(data, [rows, columns]) };
  const samples = Array.from({ length: rows }, (_, i) => sampleIn(space, rowOf(features, i)));
  const width = space.kind === "iris" ? columns / 2 : columns - 1;
  function gathered<Values extends Float32Array | Uint8Array>(all: Values, part: keyof Sample): Values {
    for (const [i, sample] of samples.entries()) all.set(sample[part] ?? [], i * width);
    return all;
  }
  if (space.kind === "points") {
    const padded = gathered(new Float32Array(rows * width).fill(Number.NaN), "values");
    return { "points.npy": writeNpy(padded, [rows, width / space.columns, space.columns]) };
  }
  return {
    "features.npy": writeNpy(gathered(new Uint8Array(rows * width), "values"), [rows, ...space.shape]),
    "masks.npy": writeNpy(gathered(new Uint8Array(rows * width), "mask"), [rows, ...space.shape]),
    "mask_usable.npy": writeNpy(Uint8Array.of(1), [1]),
    "shifts.npy": writeNpy(Float32Array.of(space.shifts), [1]),
  };
}

/** A line at a time, since the whole may not fit in one string. Nine digits give back every float32 exactly. */
export function featuresAsCsv({ features, labels, files, split }: FeatureFile): Uint8Array[] {
  const encoder = new TextEncoder();
  const titles = Array.from({ length: features.columns }, (_, j) => `f${j}`);
  const header = ["subject", "file", ...(split ? ["split"] : []), ...titles];
  const line = (cells: readonly (string | number)[]): Uint8Array => encoder.encode(`${cells.join(",")}\n`);
  const numbers = (row: number): number[] => Array.from(rowOf(features, row), (value) => Number(value.toPrecision(9)));
  return [
    line(header),
    ...labels.map((label, i) => line([asText(label), asText(files[i]), ...(split ? [split[i]] : []), ...numbers(i)])),
  ];
}

/** The apostrophe keeps a spreadsheet from running a name as a formula. */
function asText(name: string): string {
  const safe = /^[=+\-@\t\r]/.test(name) ? `'${name}` : name;
  return /^[\w./-]+$/.test(safe) ? safe : `"${safe.replaceAll('"', '""')}"`;
}
