/** The entry of the threads that image-features.ts starts. */

import { isInputError } from "../../core/errors.ts";
import { matrixOfRows } from "../../core/matrix.ts";
import { inFile } from "../../core/problems.ts";
import { gaborFeatures } from "../features/gabor.ts";
import type { GaborOptions } from "../features/gabor-options.ts";
import { decodeImage } from "../formats/image.ts";
import { readBytes } from "./read-file.ts";

type FileTask = { readonly path: string; readonly bank: GaborOptions };
type FingerTask = Readonly<Record<"seed" | "finger" | "impressions", number>>;
export type ImageTask = FileTask | FingerTask;

/** The features, or an InputError's message: a thrown error would lose its name on the way to the main thread. */
export default async function run(task: ImageTask): Promise<Float32Array | string> {
  try {
    return await ("path" in task ? fileFeatures(task) : fingerFeatures(task));
  } catch (error) {
    if (isInputError(error)) return error.message;
    throw error;
  }
}

function fileFeatures({ path, bank }: FileTask): Promise<Float32Array> {
  return inFile(path, async () => gaborFeatures(await decodeImage(await readBytes(path), path), bank));
}

async function fingerFeatures({ seed, finger, impressions }: FingerTask): Promise<Float32Array> {
  const { syntheticFingerprints } = await import("../features/synthetic-fingerprints.ts");
  (await import("../../maths/random/native-crypto.ts")).useNativeCrypto();
  return matrixOfRows(syntheticFingerprints(seed, finger, impressions).map((image) => gaborFeatures(image))).data;
}
