import { InputError } from "../../core/errors.ts";
import { checkImageSize, type Raster, type RasterSamples, type ReadOther } from "./image-raster.ts";
import { bitsAt, CLEAR, CODECS, type Codec, LZW, PACK_BITS, UNCOMPRESSED } from "./image-tiff-codecs.ts";
import { isBigEndian, readTiffTags, type TiffTags, withoutOrientation } from "./image-tiff-tags.ts";
import { type NumberType, numbersOf } from "./numbers.ts";

const WHITE_IS_ZERO = 0;
const BLACK_IS_ZERO = 1;
const RGB = 2;
const SEPARATE_PLANES = 2;
const HORIZONTAL_DIFFERENCES = 2;
const BYTE_DIFFERENCES = 3;
const PREMULTIPLIED_ALPHA = 1;
const SIGNED = 2;
const FLOAT = 3;
const LOWEST_BIT_FIRST = 2;
const SAVE_AGAIN = "Save it as PNG, or as TIFF with unsigned levels and LZW or Deflate.";

/** Grey and RGB are read here. Palettes, other colour spaces, and fax and JPEG compression go to `readOther`. */
export async function readTiff(bytes: Uint8Array, readOther: ReadOther): Promise<Raster> {
  const tags = readTiffTags(bytes);
  const [compression] = tags.compression ?? [UNCOMPRESSED];
  // tifffile then stores differences, and libtiff stores levels. Nothing in the file tells which it was.
  if (compression === PACK_BITS && (tags.predictor?.[0] ?? 1) > 1)
    throw new InputError(`has a predictor with PackBits, which programs read in two different ways. ${SAVE_AGAIN}`);
  const codec = CODECS[compression];
  // Before TIFF 6.0, some writers packed LZW codes lowest bit first.
  const isOldLzw = (): boolean => compression === LZW && bitsAt(storedBlock(bytes, tags, 0, 2), 0, 9) !== CLEAR;
  const isPlain = codec && holdsPlainLevels(tags) && !isOldLzw();
  if (!isPlain && tags.sampleFormat?.some((format) => format === SIGNED || format === FLOAT))
    throw new InputError(`has signed or floating-point levels of a kind that is not read. ${SAVE_AGAIN}`);
  // ImageMagick applies half of the orientation to some kinds of file, and none of it to others.
  const raster = isPlain ? fromBlack(readBlocks(bytes, tags, codec), tags) : await readOther(withoutOrientation(bytes));
  return { ...raster, orientation: tags.orientation?.[0] };
}

function holdsPlainLevels(tags: TiffTags): boolean {
  const { bitsPerSample = [1], samplesPerPixel: [channels] = [1], sampleFormat = [], extraSamples = [] } = tags;
  const colours = { [WHITE_IS_ZERO]: 1, [BLACK_IS_ZERO]: 1, [RGB]: 3 }[tags.photometric?.[0] ?? -1];
  const [bits] = bitsPerSample;
  const isFloat = [16, 32, 64].includes(bits) && tags.predictor?.[0] !== HORIZONTAL_DIFFERENCES;
  return (
    (colours === channels || (colours === channels - 1 && !extraSamples.includes(PREMULTIPLIED_ALPHA))) &&
    bitsPerSample.every((each) => each === bits) &&
    (sampleFormat[0] === FLOAT ? isFloat : bits <= 16)
  );
}

function readBlocks(bytes: Uint8Array, tags: TiffTags, codec: Codec): Raster {
  const tag = (name: keyof TiffTags, otherwise = 0): number => tags[name]?.[0] || otherwise;
  const width = tag("width");
  const height = tag("height");
  checkImageSize(width, height);

  // The image is cut into blocks: tiles, or strips of whole rows. A block holds every channel, or one.
  const bits = tag("bitsPerSample", 1);
  const isFloat = tag("sampleFormat") === FLOAT;
  const channels = tag("samplesPerPixel", 1);
  const blockWidth = tag("tileWidth", width);
  const blockHeight = tag("tileHeight", Math.min(tag("rowsPerStrip", height), height));
  checkImageSize(blockWidth, blockHeight);
  const blockChannels = tag("planarConfiguration") === SEPARATE_PLANES ? 1 : channels;
  const rowBytes = Math.ceil((blockWidth * blockChannels * bits) / 8);
  const predictor = tag("compression", UNCOMPRESSED) === UNCOMPRESSED ? undefined : tag("predictor");
  const samples = new (isFloat ? Float32Array : Uint16Array)(width * height * channels);

  function rowOf(packed: Uint8Array): RasterSamples {
    const float = `f${bits / 8}` as NumberType;
    if (isFloat && predictor === BYTE_DIFFERENCES)
      return numbersOf(floatBytesOf(packed, bits / 8, blockChannels), float, true) as RasterSamples;
    if (isFloat) return numbersOf(packed, float, isBigEndian(bytes)) as RasterSamples;
    const row = unpack(packed, bits, isBigEndian(bytes));
    return predictor === HORIZONTAL_DIFFERENCES ? accumulated(row, blockChannels) : row;
  }

  function place(block: Uint8Array, left: number, top: number, channel: number): void {
    const rows = Math.min(blockHeight, height - top);
    const columns = Math.min(blockWidth, width - left);
    if (block.length < rows * rowBytes) throw new Error("it is cut short");
    for (let y = 0; y < rows; y++) {
      const row = rowOf(block.subarray(y * rowBytes, (y + 1) * rowBytes));
      const start = ((top + y) * width + left) * channels + channel;
      if (blockChannels === channels) samples.set(row.subarray(0, columns * channels), start);
      else for (let x = 0; x < columns; x++) samples[start + x * channels] = row[x];
    }
  }

  const size = blockHeight * rowBytes;
  let index = 0;
  for (let channel = 0; channel < channels; channel += blockChannels) {
    for (let top = 0; top < height; top += blockHeight) {
      for (let left = 0; left < width; left += blockWidth)
        place(codec(storedBlock(bytes, tags, index++, size), size), left, top, channel);
    }
  }
  return { width, height, channels, white: isFloat ? 1 : 2 ** bits - 1, samples };
}

/** Resampling overshoots black and white a little. */
const OVERSHOOT = 0.25;

/** Makes 0 black, in place. */
function fromBlack(raster: Raster, { sampleFormat: [format] = [], photometric: [photometric] = [] }: TiffTags): Raster {
  const { samples, white } = raster;
  const stray = format === FLOAT ? samples.find((level) => !(Math.abs(level - 0.5) <= 0.5 + OVERSHOOT)) : undefined;
  if (stray !== undefined) {
    throw new InputError(
      `has a floating-point level of ${stray.toPrecision(3)}, where black is 0 and white is 1. Scale all the images alike to that range.`,
    );
  }
  // In two's complement, turning over the sign bit adds half of the range.
  if (format === SIGNED) for (let i = 0; i < samples.length; i++) samples[i] ^= (white + 1) / 2;
  if (photometric === WHITE_IS_ZERO) for (let i = 0; i < samples.length; i++) samples[i] = white - samples[i];
  return raster;
}

function accumulated<Row extends RasterSamples>(differences: Row, stride: number): Row {
  for (let i = stride; i < differences.length; i++) differences[i] += differences[i - stride];
  return differences;
}

/** TIFF Technical Note 3: a row holds every float's highest byte, then every float's next, all as differences. */
function floatBytesOf(row: Uint8Array, size: number, stride: number): Uint8Array {
  const planes = accumulated(row, stride);
  return planes.map((_, i) => planes[(i % size) * (row.length / size) + Math.floor(i / size)]);
}

/** Writers often misstate the byte count of an uncompressed block, so `expandedSize` is taken for it. */
function storedBlock(bytes: Uint8Array, tags: TiffTags, index: number, expandedSize: number): Uint8Array {
  const { offsets, byteCounts, compression: [compression] = [UNCOMPRESSED], fillOrder } = tags;
  const start = offsets?.[index];
  if (!start) throw new Error("part of it is missing");
  const size = compression === UNCOMPRESSED ? expandedSize : (byteCounts?.[index] ?? bytes.length);
  const block = bytes.subarray(start, start + size);
  return fillOrder?.[0] === LOWEST_BIT_FIRST ? block.map(withBitsReversed) : block;
}

function withBitsReversed(byte: number): number {
  let reversed = 0;
  for (let bit = 0; bit < 8; bit++) reversed |= ((byte >> bit) & 1) << (7 - bit);
  return reversed;
}

function unpack(row: Uint8Array, bits: number, bigEndian: boolean): RasterSamples {
  if (bits === 8) return row;
  if (bits === 16) return numbersOf(row, "u2", bigEndian) as RasterSamples;
  return new Uint16Array(Math.floor((8 * row.length) / bits)).map((_, i) => bitsAt(row, i * bits, bits));
}
