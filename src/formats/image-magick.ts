import { ColorSpace, initializeImageMagick, MagickImage, MagickReadSettings } from "@imagemagick/magick-wasm";
import { InputError } from "../core/errors.ts";
import type { GreyImage } from "../core/image.ts";
import { checkImageSize } from "./image-grey.ts";

export type MagickFormatName = "TIFF" | "TIFF64" | "PNG" | "BMP" | "PNM" | "JPEG";

/** Fetches `magick.wasm`. It is called once, when the first image needs it. */
export type MagickWasm = () => Promise<Uint8Array | WebAssembly.Module>;

/** The decoders fill in what is missing and only warn. Warnings about metadata are harmless. */
const LOST_PIXELS = /premature|corrupt|truncat|not enough|insufficient|unexpected end|bad code|length mismatch/i;
const FEWEST_LEVELS = 16;

let ready: Promise<void> | undefined;

/** Naming the format keeps the bytes away from ImageMagick's other decoders. */
export async function decodeWithMagick(
  bytes: Uint8Array,
  format: MagickFormatName,
  wasm: MagickWasm,
): Promise<GreyImage> {
  ready ??= wasm().then((binary) => initializeImageMagick(binary));
  await ready;
  const settings = new MagickReadSettings({ format, frameIndex: 0, frameCount: 1 });
  const image = MagickImage.create();
  try {
    let loss: string | undefined;
    image.onWarning = ({ error }): number => {
      if (LOST_PIXELS.test(error.message)) loss ??= error.message;
      return 0;
    };
    image.ping(bytes, settings);
    checkImageSize(image.width, image.height);
    image.read(bytes, settings);
    if (loss) throw new Error(loss);
    if (image.colorSpace !== ColorSpace.Gray) image.colorSpace = ColorSpace.sRGB;
    const { width, height, depth } = image;
    const channels = image.colorSpace === ColorSpace.Gray ? "R" : "RGB";
    const levels = image.getPixels((pixels) => pixels.toByteArray(0, 0, width, height, channels));
    if (!levels) throw new Error("it has no pixels");
    const pixels = channels === "R" ? new Float32Array(levels) : lumaOf(levels);
    if (depth > 8 && new Set(pixels).size < FEWEST_LEVELS) {
      const cause = `uses so little of its ${depth}-bit range that reading it at 8 bits would lose the picture`;
      throw new InputError(`${cause}. Save it as a 16-bit grey PNG or TIFF.`);
    }
    return { width, height, pixels };
  } catch (error) {
    // ImageMagick ends each message with a place in its own source.
    if (error instanceof Error) error.message = error.message.replace(/\s*(`[^`]*)?@ (error|warning)\/.*/s, "");
    throw error;
  } finally {
    image.dispose();
  }
}

/** Rec. 601 weights in 16-bit fixed point, rounded to whole levels, so that grey stored as colour keeps its values. */
function lumaOf(rgb: Uint8Array): Float32Array {
  const luma = new Float32Array(rgb.length / 3);
  for (let i = 0; i < luma.length; i++) {
    luma[i] = (19595 * rgb[3 * i] + 38470 * rgb[3 * i + 1] + 7471 * rgb[3 * i + 2] + 0x8000) >> 16;
  }
  return luma;
}
