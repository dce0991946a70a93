import { dataViewOf } from "./numbers.ts";

const TAG_NAMES = {
  256: "width",
  257: "height",
  258: "bitsPerSample",
  259: "compression",
  262: "photometric",
  266: "fillOrder",
  273: "offsets",
  274: "orientation",
  277: "samplesPerPixel",
  278: "rowsPerStrip",
  279: "byteCounts",
  284: "planarConfiguration",
  317: "predictor",
  322: "tileWidth",
  323: "tileHeight",
  324: "offsets",
  325: "byteCounts",
  338: "extraSamples",
  339: "sampleFormat",
} as const;

/** Bytes a value, for the types that hold whole numbers. */
const TYPE_SIZES: Partial<Record<number, number>> = { 1: 1, 3: 2, 4: 4, 6: 1, 8: 2, 9: 4, 16: 8, 17: 8 };
const BIG_TIFF = 43;

type TagName = (typeof TAG_NAMES)[keyof typeof TAG_NAMES];
export type TiffTags = Partial<Record<TagName, number[]>>;

interface Entry {
  readonly name: TagName;
  readonly values: number[];
  /** The values as they lie in the file. */
  readonly field: Uint8Array;
}

export const isBigEndian = (bytes: Uint8Array): boolean => bytes[0] === "M".charCodeAt(0);

/** The tags that say how the first page of a TIFF or BigTIFF file is stored. */
export function readTiffTags(bytes: Uint8Array): TiffTags {
  return Object.fromEntries(Array.from(entriesOf(bytes), ({ name, values }) => [name, values]));
}

/** A copy that claims to be upright. */
export function withoutOrientation(bytes: Uint8Array): Uint8Array {
  const copy = new Uint8Array(bytes);
  for (const { name, field } of entriesOf(copy)) {
    if (name === "orientation") field.fill(0)[isBigEndian(copy) ? field.length - 1 : 0] = 1;
  }
  return copy;
}

function* entriesOf(bytes: Uint8Array): Generator<Entry> {
  const view = dataViewOf(bytes);
  const little = !isBigEndian(bytes);
  const numberAt = (at: number, size: number): number => {
    if (at + size > bytes.length) throw new Error("it is cut short");
    if (size === 8) return Number(view.getBigUint64(at, little));
    if (size === 4) return view.getUint32(at, little);
    return size === 2 ? view.getUint16(at, little) : bytes[at];
  };
  const [word, countSize] = numberAt(2, 2) === BIG_TIFF ? [8, 8] : [4, 2];
  const directory = numberAt(word, word);
  // An entry is a tag, a type, a count, and the values if they fit in a word, or else their offset.
  for (let left = numberAt(directory, countSize), at = directory + countSize; left > 0; left--, at += 4 + 2 * word) {
    const name = TAG_NAMES[numberAt(at, 2) as keyof typeof TAG_NAMES];
    const size = TYPE_SIZES[numberAt(at + 2, 2)];
    if (!name || !size) continue;
    const count = numberAt(at + 4, word);
    const start = count * size <= word ? at + 4 + word : numberAt(at + 4 + word, word);
    if (start + count * size > bytes.length) throw new Error("it is cut short");
    const values = Array.from({ length: count }, (_, k) => numberAt(start + k * size, size));
    yield { name, values, field: bytes.subarray(start, start + count * size) };
  }
}
