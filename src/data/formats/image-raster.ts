/** What every decoder gives, and the one way from there to grey levels. */

import type { GreyImage } from "../../core/image.ts";
import { checkLimit } from "./limits.ts";

export type RasterSamples = Uint8Array | Uint16Array | Float32Array;

/** Samples as the file stores them, with no gamma or colour profile applied. */
export interface Raster {
  readonly width: number;
  readonly height: number;
  /** Row by row and pixel by pixel: grey, or red, green and blue. An alpha sample may follow, and is ignored. */
  readonly samples: RasterSamples;
  readonly channels: number;
  readonly white: number;
  /** As in TIFF and Exif, from 1 (upright) to 8. */
  readonly orientation?: number;
}

/** ImageMagick, for the kinds of file that a format's own reader leaves. */
export type ReadOther = (bytes: Uint8Array) => Promise<Raster>;

export function checkImageSize(width: number, height: number): void {
  if (!(width >= 1 && height >= 1)) throw new Error("it has no pixels");
  checkLimit("pixels", width * height);
}

export function greyImageOf(raster: Raster): GreyImage {
  const { width, height, samples, channels, white, orientation } = raster;
  if (samples.length !== width * height * channels) {
    throw new Error(`${Math.floor(samples.length / channels)} pixels for ${width} x ${height}`);
  }
  const pixels = channels === 1 ? new Float32Array(samples) : lumaOf(raster);
  if (white !== 255) for (let i = 0; i < pixels.length; i++) pixels[i] = (pixels[i] * 255) / white;
  return upright({ width, height, pixels }, orientation);
}

/** Rec. 601 weights in 16-bit fixed point, rounded to whole levels, so that grey stored as colour keeps its values. */
function lumaOf({ samples, channels }: Raster): Float32Array {
  const [green, blue] = channels < 3 ? [0, 0] : [1, 2];
  const luma = new Float32Array(samples.length / channels);
  for (let i = 0, at = 0; i < luma.length; i++, at += channels) {
    const level = (19595 * samples[at] + 38470 * samples[at + green] + 7471 * samples[at + blue]) / 65536;
    luma[i] = samples instanceof Float32Array ? level : Math.round(level);
  }
  return luma;
}

function upright(stored: GreyImage, orientation = 1): GreyImage {
  if (!(orientation >= 2 && orientation <= 8)) return stored;
  const rowsAreColumns = orientation >= 5;
  const fromRight = [2, 3, 6, 7].includes(orientation);
  const fromBottom = [3, 4, 7, 8].includes(orientation);
  const [width, height] = rowsAreColumns ? [stored.height, stored.width] : [stored.width, stored.height];
  const pixels = new Float32Array(width * height);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const across = fromRight ? width - 1 - x : x;
      const down = fromBottom ? height - 1 - y : y;
      pixels[y * width + x] = stored.pixels[rowsAreColumns ? across * height + down : down * width + across];
    }
  }
  return { width, height, pixels };
}

export const WSQ = "WSQ, which is not read. Decode it with NIST's dwsq (part of NBIS) and save it as PGM, PNG or TIFF.";
