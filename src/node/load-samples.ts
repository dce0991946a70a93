import { readFile } from "node:fs/promises";
import zlib from "node:zlib";
import { InputError } from "../core/errors.ts";
import type { Samples } from "../datasets/samples.ts";
import { readNpz } from "../formats/npz.ts";
import type { LoadOptions } from "./load-options.ts";

export async function loadSamples(path: string, _options: LoadOptions): Promise<Samples> {
  const { arrays } = readNpz(await readFile(path), zlib);
  const [features, labels] = ["features", "labels"].map((wanted) => arrays.find(({ name }) => name === wanted));
  if (!features || !labels) throw new InputError("needs the arrays features and labels.");
  const [rows, columns] = features.shape;
  return {
    features: { rows, columns, data: new Float32Array(features.values as Float32Array) },
    labels: Array.from(labels.values as string[], String),
    reading: { format: "NPZ", subjectsFrom: 'array "labels"', leftOut: [], notes: [] },
  };
}
