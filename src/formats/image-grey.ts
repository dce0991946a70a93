import type { TiffIfd } from "tiff";
import type { GreyImage } from "../core/image.ts";
import { numbersOf, viewOf } from "./array.ts";
import { checkLimit } from "./limits.ts";

// ImageMagick for WebAssembly is slow to start and keeps 8 bits a sample, which would leave a 10-bit scan in a
// 16-bit file with four grey levels. So plain and deep grey images are decoded here.

export function checkImageSize(width: number, height: number): void {
  if (!(width >= 1 && height >= 1)) throw new Error("it has no pixels");
  checkLimit("pixels", width * height);
}

function scaled(width: number, height: number, levels: ArrayLike<number>, white: number): GreyImage {
  if (levels.length !== width * height) throw new Error(`${levels.length} pixels for ${width} x ${height}`);
  const pixels = new Float32Array(levels);
  if (white !== 255) for (let i = 0; i < pixels.length; i++) pixels[i] = (pixels[i] * 255) / white;
  return { width, height, pixels };
}

const TIFF_UNCOMPRESSED = 1;
const WHITE_IS_ZERO = 0;
const TIFF_LZW_AND_DEFLATE = [5, 8, 32946];

export async function decodeGreyTiff(bytes: Uint8Array): Promise<GreyImage | undefined> {
  const { decode } = await import("tiff");
  const [page] = decode(bytes, { ignoreImageData: true, pages: [0] });
  const { width, height, bitsPerSample: bits, compression, type: photometric } = page;
  checkImageSize(width, height);
  const upright = (page.orientation ?? 1) === 1 && page.fillOrder === 1;
  if (!(upright && photometric <= 1 && page.samplesPerPixel === 1 && page.sampleFormat === 1)) return undefined;
  if (bits === 16 && [TIFF_UNCOMPRESSED, ...TIFF_LZW_AND_DEFLATE].includes(compression)) {
    return scaled(width, height, decode(bytes, { pages: [0] })[0].data, 65535);
  }
  if (compression !== TIFF_UNCOMPRESSED || page.tiled || !(bits >= 2 && bits < 16)) return undefined;
  const [levels, white] = [unpackStrips(bytes, page), 2 ** bits - 1];
  return scaled(width, height, photometric === WHITE_IS_ZERO ? levels.map((level) => white - level) : levels, white);
}

/** Samples are packed highest bit first, and each row starts on a byte. */
function unpackStrips(bytes: Uint8Array, page: TiffIfd): Uint8Array | Uint16Array {
  const { width, height, bitsPerSample: bits, stripOffsets } = page;
  const rowsPerStrip = page.rowsPerStrip || height;
  const rowBytes = Math.ceil((width * bits) / 8);
  const levels = new (bits === 8 ? Uint8Array : Uint16Array)(width * height);
  for (let y = 0; y < height; y++) {
    const start = stripOffsets[Math.floor(y / rowsPerStrip)] + (y % rowsPerStrip) * rowBytes;
    if (!(start + rowBytes <= bytes.length)) throw new Error("it is cut short");
    if (bits === 8) levels.set(bytes.subarray(start, start + width), y * width);
    else {
      for (let x = 0; x < width; x++) {
        const at = start + ((x * bits) >> 3);
        const window = (bytes[at] << 16) | (bytes[at + 1] << 8) | bytes[at + 2];
        levels[y * width + x] = (window >> (24 - bits - ((x * bits) & 7))) & (2 ** bits - 1);
      }
    }
  }
  return levels;
}

export async function decodeGreyPng(bytes: Uint8Array): Promise<GreyImage | undefined> {
  const [width, height] = [viewOf(bytes).getUint32(16), viewOf(bytes).getUint32(20)];
  checkImageSize(width, height);
  const [depth, colourType, , , interlaced] = bytes.subarray(24);
  if (depth !== 16 || colourType !== 0 || interlaced) return undefined;
  const { decode } = await import("fast-png");
  return scaled(width, height, decode(bytes, { checkCrc: true }).data, 65535);
}

export function decodePgm(bytes: Uint8Array): GreyImage | undefined {
  const text = (end: number): string => new TextDecoder("latin1").decode(bytes.subarray(0, end));
  const gap = String.raw`(?:\s|#[^\n\r]*[\n\r])+`;
  const header = new RegExp(String.raw`^P([25])${gap}(\d+)${gap}(\d+)${gap}(\d+)\s`).exec(text(4096));
  if (!header) return undefined;
  const [kind, width, height, white] = header.slice(1).map(Number);
  checkImageSize(width, height);
  if (white < 1 || white > 65535) throw new Error(`its white level is ${white}`);
  const start = header[0].length;
  if (kind === 2) {
    const body = text(bytes.length).slice(start).replace(/#.*/g, "");
    if (/[^\d\s]/.test(body)) throw new Error("a grey level is not a number");
    return scaled(width, height, (body.match(/\d+/g) ?? []).map(Number), white);
  }
  const body = bytes.subarray(start, start + width * height * (white > 255 ? 2 : 1));
  return scaled(width, height, white > 255 ? (numbersOf(body, "u2", true) as Uint16Array) : body, white);
}
