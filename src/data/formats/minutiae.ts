// Finger minutiae records of ISO/IEC 19794-2, in the editions of 2005 and 2011. All numbers are big-endian.

import { InputError } from "../../core/errors.ts";
import { damaged } from "../../core/problems.ts";
import type { StoredArray } from "./array.ts";
import { dataViewOf, signatureOf } from "./numbers.ts";

const FORMAT = "an ISO/IEC 19794-2 template";
/** "FMR", and then the version: " 20" or "030". */
export const TEMPLATE_SIGNATURE = /^464d5200/;
const EDITION_2005 = "464d520020323000";
const EDITION_2011 = "464d520030333000";
const POSITION_BITS = 0x3fff;
const RESERVED_TYPE = 3;

interface Header {
  /** How many impressions the record holds. */
  readonly views: number;
  /** Where the number of the first one's minutiae is. They follow it. */
  readonly countAt: number;
  readonly minutiaBytes: number;
}

/** A row for each minutia: x and y in pixels, the angle in degrees, and the type. */
export function readTemplate(bytes: Uint8Array): Omit<StoredArray, "name"> {
  const edition = signatureOf(bytes);
  if (edition !== EDITION_2005 && edition !== EDITION_2011)
    throw damaged(FORMAT, bytes.length < 8 ? "it is cut short" : "its signature is of neither 2005 nor 2011");
  const record = dataViewOf(bytes);
  try {
    // ANSI 378 starts as ISO's 2005 edition does, but gives the length in two bytes.
    if (record.getUint16(8) === bytes.length)
      throw new InputError("is an ANSI 378 template. Save it as ISO/IEC 19794-2, or as a table of x, y and angle.");
    const declared = record.getUint32(8);
    if (declared > bytes.length)
      throw damaged(FORMAT, `it has ${bytes.length} of the ${declared} bytes that it declares`);
    const { views, countAt, minutiaBytes } = (edition === EDITION_2005 ? header2005 : header2011)(record);
    if (views !== 1) throw new InputError(`holds ${views} impressions. Save one in each file.`);
    const count = record.getUint8(countAt);
    const end = countAt + 1 + count * minutiaBytes;
    // Extended data, such as ridge counts, follows its own length and ends the record.
    if (minutiaBytes < 5 || minutiaBytes > 6 || end + 2 + record.getUint16(end) !== declared) throw new RangeError();
    const minutiae = Array.from({ length: count }, (_, i) => minutiaAt(record, countAt + 1 + i * minutiaBytes));
    return { shape: [count, 4], values: Float32Array.from(minutiae.flat()) };
  } catch (error) {
    throw error instanceof RangeError ? damaged(FORMAT, "its parts do not add up to its length") : error;
  }
}

/** 24 bytes on the record, then the finger's position, view and quality. */
function header2005(record: DataView): Header {
  return { views: record.getUint8(22), countAt: 27, minutiaBytes: 6 };
}

/** 15 bytes on the record, 18 on the capture, lists of quality scores and certificates, and 11 bytes on the image. */
function header2011(record: DataView): Header {
  const qualitiesAt = 33;
  const certificatesAt = qualitiesAt + 1 + 5 * record.getUint8(qualitiesAt);
  const imageAt = record.getUint8(14) ? certificatesAt + 1 + 3 * record.getUint8(certificatesAt) : certificatesAt;
  return { views: record.getUint16(12), countAt: imageAt + 12, minutiaBytes: record.getUint8(imageAt + 11) >> 4 };
}

/** The type is in the two bits above x, and the angle is in 256ths of a turn. */
function minutiaAt(record: DataView, at: number): number[] {
  const type = record.getUint8(at) >> 6;
  if (type === RESERVED_TYPE) throw damaged(FORMAT, "a minutia is of no known type");
  const angle = (record.getUint8(at + 4) * 360) / 256;
  return [record.getUint16(at) & POSITION_BITS, record.getUint16(at + 2) & POSITION_BITS, angle, type];
}
