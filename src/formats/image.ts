import { InputError } from "../core/errors.ts";
import type { GreyImage } from "../core/image.ts";
import { signatureOf } from "./array.ts";
import { decodeGreyPng, decodeGreyTiff, decodePgm } from "./image-grey.ts";
import type { MagickFormatName, MagickWasm } from "./image-magick.ts";
import { asDamage, damaged, inFile } from "./problems.ts";

interface ImageFormat {
  readonly name: MagickFormatName;
  readonly signature: RegExp;
  /** Takes the grey images that it can; ImageMagick takes the rest. */
  readonly decodeGrey?: (bytes: Uint8Array) => Promise<GreyImage | undefined> | GreyImage | undefined;
}

/** Signatures are matched against the first bytes in hexadecimal, since a file's ending is often wrong. */
const FORMATS: readonly ImageFormat[] = [
  { name: "TIFF", signature: /^(49492a00|4d4d002a)/, decodeGrey: decodeGreyTiff },
  { name: "TIFF64", signature: /^(49492b00|4d4d002b)/ },
  { name: "PNG", signature: /^89504e47/, decodeGrey: decodeGreyPng },
  { name: "BMP", signature: /^424d/ },
  { name: "PNM", signature: /^503[1-6]/, decodeGrey: decodePgm },
  { name: "JPEG", signature: /^ffd8ff/ },
];

const WSQ_SIGNATURE = /^ffa0ff/;

const WSQ_ADVICE =
  "is a WSQ image, which is not read. Decode it with NIST's dwsq (part of NBIS) and save it as PGM, PNG or TIFF.";

/** The first page, as Rec. 601 luma from 0 to 255. Errors name the file as `name`. */
export function decodeImage(bytes: Uint8Array, name: string, magickWasm: MagickWasm): Promise<GreyImage> {
  return inFile(name, async () => {
    const start = signatureOf(bytes);
    if (WSQ_SIGNATURE.test(start)) throw new InputError(WSQ_ADVICE);
    const format = FORMATS.find(({ signature }) => signature.test(start));
    if (!format) throw damaged("a TIFF, PNG, BMP, PGM or JPEG image", bytes.length ? "unknown signature" : "empty");
    try {
      const grey = await format.decodeGrey?.(bytes);
      return grey ?? (await (await import("./image-magick.ts")).decodeWithMagick(bytes, format.name, magickWasm));
    } catch (error) {
      throw asDamage(`a ${format.name} image`, error);
    }
  });
}
