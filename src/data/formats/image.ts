import { InputError } from "../../core/errors.ts";
import type { GreyImage } from "../../core/image.ts";
import { decoding, inFile } from "../../core/problems.ts";
import type { MagickFormatName } from "./image-magick.ts";
import { checkImageSize, greyImageOf, type Raster, type RasterSamples, type ReadOther, WSQ } from "./image-raster.ts";
import { readTiff } from "./image-tiff.ts";
import { readTiffTags } from "./image-tiff-tags.ts";
import { dataViewOf, numbersOf, signatureOf } from "./numbers.ts";

interface ImageFormat {
  readonly name: MagickFormatName;
  readonly signature: RegExp;
  /**
   * Without one, ImageMagick reads the file. Its WebAssembly build cannot do it all: it keeps 8 bits a sample, which
   * would leave a 10-bit scan in a 16-bit file with four grey levels; it wraps signed levels and clips fractional ones;
   * it lacks ZSTD; and it takes as long over a plain scan as extracting the features does.
   */
  readonly read?: (bytes: Uint8Array, readOther: ReadOther) => Promise<Raster>;
}

/** Signatures are matched against the first bytes in hexadecimal, since a file's ending is often wrong. */
const FORMATS: readonly ImageFormat[] = [
  { name: "TIFF", signature: /^(49492a00|4d4d002a)/, read: readTiff },
  { name: "TIFF64", signature: /^(49492b00|4d4d002b)/, read: readTiff },
  { name: "PNG", signature: /^89504e47/, read: readPng },
  { name: "BMP", signature: /^424d/ },
  { name: "PNM", signature: /^503[1-6]/, read: readPnm },
  { name: "JPEG", signature: /^ffd8ff/ },
];

/** The first page, upright, as Rec. 601 luma from 0 to 255. Errors name the file as `name`. */
export function decodeImage(bytes: Uint8Array, name: string): Promise<GreyImage> {
  return inFile(name, async () => {
    if (bytes.length === 0) throw new InputError("is empty. Copy or save it again.");
    const start = signatureOf(bytes);
    if (start.startsWith("ffa0ff")) throw new InputError(`is an image in ${WSQ}`);
    const format = FORMATS.find(({ signature }) => signature.test(start));
    if (!format) throw new InputError("is not a TIFF, PNG, BMP, PGM or JPEG image. Convert it to one of them.");
    const readOther: ReadOther = async (file) => (await import("./image-magick.ts")).readWithMagick(file, format.name);
    return decoding(`a ${format.name} image`, async () =>
      greyImageOf(await (format.read ?? readOther)(bytes, readOther)),
    );
  });
}

const FIRST_CHUNK = 8;
const EXIF_CHUNK = 0x65584966;

/** Files of 8 bits a sample or fewer go to `readOther`. */
async function readPng(bytes: Uint8Array, readOther: ReadOther): Promise<Raster> {
  const header = dataViewOf(bytes);
  const width = header.getUint32(16);
  const height = header.getUint32(20);
  const depth = header.getUint8(24);
  checkImageSize(width, height);
  if (depth !== 16) return readOther(bytes);
  const { data, channels } = (await import("fast-png")).decode(bytes, { checkCrc: true });
  return { width, height, channels, white: 65535, samples: data as RasterSamples, orientation: orientationOf(bytes) };
}

/** A chunk is its length, its type, its data and a checksum. Exif data has the form of a TIFF file. */
function orientationOf(bytes: Uint8Array): number | undefined {
  const view = dataViewOf(bytes);
  for (let at = FIRST_CHUNK; at + 12 <= bytes.length; at += 12 + view.getUint32(at)) {
    if (view.getUint32(at + 4) === EXIF_CHUNK) return readTiffTags(bytes.subarray(at + 8)).orientation?.[0];
  }
  return undefined;
}

const GAP = String.raw`(?:\s|#[^\n\r]*[\n\r])+`;
const HEADER = new RegExp(String.raw`^P([2356])${GAP}(\d+)${GAP}(\d+)${GAP}(\d+)\s`);

/** PGM and PPM, as text (P2, P3) or binary (P5, P6). Bitmaps go to `readOther`. */
async function readPnm(bytes: Uint8Array, readOther: ReadOther): Promise<Raster> {
  const text = (end: number): string => new TextDecoder("latin1").decode(bytes.subarray(0, end));
  const header = HEADER.exec(text(4096));
  if (!header) return readOther(bytes);
  const [kind, width, height, white] = header.slice(1).map(Number);
  checkImageSize(width, height);
  if (white < 1 || white > 65535) throw new Error(`its white level is ${white}`);
  const start = header[0].length;
  const channels = kind === 2 || kind === 5 ? 1 : 3;
  if (kind < 5) return { width, height, channels, white, samples: samplesOfText(text(bytes.length).slice(start)) };
  const body = bytes.subarray(start, start + width * height * channels * (white > 255 ? 2 : 1));
  const samples = white > 255 ? (numbersOf(body, "u2", true) as RasterSamples) : body;
  return { width, height, channels, white, samples };
}

function samplesOfText(text: string): RasterSamples {
  const body = text.replace(/#.*/g, "");
  if (/[^\d\s]/.test(body)) throw new Error("a grey level is not a number");
  return Uint16Array.from(body.match(/\d+/g) ?? [], Number);
}
