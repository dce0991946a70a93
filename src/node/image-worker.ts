/** The entry of the threads that `ImagePool` starts. */
import { isInputError } from "../core/errors.ts";
import { gaborFeatures } from "../features/gabor.ts";
import type { GaborOptions } from "../features/gabor-options.ts";
import { inFile } from "../formats/problems.ts";
import { decodeImage } from "./load-image.ts";

export interface ImageTask {
  readonly path: string;
  readonly bytes: Uint8Array;
  readonly bank: GaborOptions;
}

/** The features, or an InputError's message: a thrown error would lose its name on the way to the main thread. */
export default async function run({ path, bytes, bank }: ImageTask): Promise<Float32Array | string> {
  try {
    return await inFile(path, async () => gaborFeatures(await decodeImage(bytes, path), bank));
  } catch (error) {
    if (isInputError(error)) return error.message;
    throw error;
  }
}
