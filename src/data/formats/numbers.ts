// Numbers as files store them.
import { checkLimit } from "./limits.ts";

const NUMBER_TYPES = {
  f4: Float32Array,
  f8: Float64Array,
  i1: Int8Array,
  i2: Int16Array,
  i4: Int32Array,
  i8: BigInt64Array,
  u1: Uint8Array,
  u2: Uint16Array,
  u4: Uint32Array,
  u8: BigUint64Array,
};

export type Numbers = (typeof NUMBER_TYPES)[keyof typeof NUMBER_TYPES]["prototype"];

/** NumPy's codes: the kind, then the bytes a value. */
export type NumberType = keyof typeof NUMBER_TYPES | "f2";

export const isNumberType = (code: string): code is NumberType => code === "f2" || Object.hasOwn(NUMBER_TYPES, code);

export const dataViewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** The first bytes, in hexadecimal. */
export const signatureOf = (bytes: Uint8Array, length = 8): string =>
  Array.from(bytes.subarray(0, length), (byte) => byte.toString(16).padStart(2, "0")).join("");

/** A view of `bytes` where their alignment and order allow it, else a copy. */
export function numbersOf(bytes: Uint8Array, type: NumberType, bigEndian = false): Numbers {
  const width = Number(type[1]);
  const count = Math.floor(bytes.length / width);
  checkLimit("values", count);
  const native = bigEndian || bytes.byteOffset % width ? new Uint8Array(bytes) : bytes;
  if (bigEndian) {
    for (let start = 0; start < count * width; start += width) {
      for (let j = 0; j < width; j++) native[start + j] = bytes[start + width - 1 - j];
    }
  }
  const buffer = native.buffer as ArrayBuffer;
  if (type === "f2") return widenHalves(new Uint16Array(buffer, native.byteOffset, count));
  return new NUMBER_TYPES[type](buffer, native.byteOffset, count);
}

/** IEEE 754 binary16: a sign, 5 bits of exponent, 10 of fraction. */
function widenHalves(halves: Uint16Array): Float32Array {
  const table = Float32Array.from({ length: 65536 }, (_, bits) => {
    const sign = bits >> 15 ? -1 : 1;
    const exponent = (bits >> 10) & 31;
    const fraction = bits & 1023;
    if (exponent === 31) return fraction ? Number.NaN : sign * Number.POSITIVE_INFINITY;
    return sign * (exponent ? (1024 + fraction) * 2 ** (exponent - 25) : fraction * 2 ** -24);
  });
  const values = new Float32Array(halves.length);
  for (let i = 0; i < halves.length; i++) values[i] = table[halves[i]];
  return values;
}
