import { inflateSync } from "node:zlib";
import { decompress as unzstd } from "fzstd";

export const UNCOMPRESSED = 1;
export const PACK_BITS = 32773;
export const LZW = 5;

/** Expands a strip or tile that should hold `size` bytes. A damaged one may give fewer. */
export type Codec = (bytes: Uint8Array, size: number) => Uint8Array;

/** Some writers pad a strip beyond the image's last row. */
const PADDING_BYTES = 2 ** 20;

const inflate: Codec = (bytes, size) => inflateSync(bytes, { maxOutputLength: size + PADDING_BYTES });

/** By the value of the Compression tag. */
export const CODECS: Partial<Record<number, Codec>> = {
  [UNCOMPRESSED]: (bytes) => bytes,
  [LZW]: expandLzw,
  8: inflate,
  [PACK_BITS]: expandPackBits,
  32946: inflate,
  50000: (bytes) => unzstd(bytes),
};

export const CLEAR = 256;
const END = 257;
const FIRST_STRING = 258;

/** TIFF 6.0, section 13. Code 258 + k is the k-th string written since the last CLEAR, and the byte after it. */
function expandLzw(bytes: Uint8Array, size: number): Uint8Array {
  const out = new Uint8Array(size);
  let starts: number[] = [];
  let length = 0;
  for (let bit = 0; length < size; ) {
    const width = Math.min(12, 32 - Math.clz32(FIRST_STRING + starts.length));
    if (bit + width > 8 * bytes.length) break;
    const code = bitsAt(bytes, bit, width);
    bit += width;
    if (code === END) break;
    if (code === CLEAR) {
      starts = [];
      continue;
    }
    starts.push(length);
    if (code < CLEAR) out[length++] = code;
    else {
      const k = code - FIRST_STRING;
      if (k + 1 >= starts.length) throw new Error("it has a bad LZW code");
      for (let from = starts[k]; from <= starts[k + 1]; from++) out[length++] = out[from];
    }
  }
  return out.subarray(0, length);
}

/** TIFF 6.0, section 9. */
function expandPackBits(bytes: Uint8Array, size: number): Uint8Array {
  const out = new Uint8Array(size);
  let length = 0;
  for (let at = 0; at + 1 < bytes.length && length < size; ) {
    const header = bytes[at++];
    if (header < 128) for (const end = Math.min(at + header + 1, bytes.length); at < end; ) out[length++] = bytes[at++];
    else if (header > 128) {
      out.fill(bytes[at++], length, length + 257 - header);
      length += 257 - header;
    }
  }
  return out.subarray(0, length);
}

/** A number of up to 16 bits, highest bit first. */
export function bitsAt(bytes: Uint8Array, bit: number, width: number): number {
  const at = bit >>> 3;
  return (((bytes[at] << 16) | (bytes[at + 1] << 8) | bytes[at + 2]) >> (24 - width - (bit & 7))) & ((1 << width) - 1);
}
