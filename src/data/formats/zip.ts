import zlib from "node:zlib";
import { quoted } from "../../core/problems.ts";
import { dataViewOf } from "./numbers.ts";

// fflate's reader verifies no checksum, so a flipped bit would pass for data. Field offsets follow PKWARE's APPNOTE 4.3.

const BROKEN = "its directory is broken";
const SEE_ZIP64 = 0xffffffff;

export interface ZipEntry {
  readonly name: string;
  /** Once expanded. */
  readonly size: number;
  /** Checked against the archive's CRC-32. A view when the entry is not compressed. */
  read(): Uint8Array;
  /** What the first `packedBytes` expand to, unchecked. */
  start(packedBytes: number): Uint8Array;
}

export function zipEntries(bytes: Uint8Array): ZipEntry[] {
  const view = dataViewOf(bytes);
  const u16 = (at: number): number => view.getUint16(at, true);
  const u32 = (at: number): number => view.getUint32(at, true);
  const u64 = (at: number): number => Number(view.getBigUint64(at, true));

  function directory(): { count: number; start: number } {
    for (let end = bytes.length - 22; end >= Math.max(0, bytes.length - 22 - 0xffff); end--) {
      if (u32(end) !== 0x06054b50) continue;
      if (end < 20 || u32(end - 20) !== 0x07064b50) return { count: u16(end + 10), start: u32(end + 16) };
      return { count: u64(u64(end - 12) + 32), start: u64(u64(end - 12) + 48) };
    }
    throw new Error("its end is missing");
  }

  function entryAt(at: number): ZipEntry {
    if (u32(at) !== 0x02014b50) throw new Error(BROKEN);
    const nameAt = (start: number, length: number): string =>
      new TextDecoder().decode(bytes.subarray(start, start + length));
    const name = nameAt(at + 46, u16(at + 28));
    let extra = at + 46 + u16(at + 28);
    const extrasEnd = extra + u16(at + 30);
    while (extra < extrasEnd && u16(extra) !== 1) extra += 4 + u16(extra + 2);
    let wide = 0;
    const [size, packedSize, local] = [24, 20, 42].map((field) =>
      u32(at + field) === SEE_ZIP64 ? u64(extra + 4 + 8 * wide++) : u32(at + field),
    );
    if (nameAt(local + 30, u16(local + 26)) !== name) throw new Error(BROKEN);
    const start = local + 30 + u16(local + 26) + u16(local + 28);
    const packed = bytes.subarray(start, start + packedSize);
    const stored = u16(at + 10) === 0;
    const expanded = (part: Uint8Array, options: zlib.ZlibOptions): Uint8Array =>
      stored ? part : zlib.inflateRawSync(part, options);
    function read(): Uint8Array {
      const room = Math.max(size + 1, 64);
      const content = expanded(packed, { maxOutputLength: room, chunkSize: room });
      if (content.length === size && zlib.crc32(content) === u32(at + 16)) return content;
      throw new Error(`${quoted(name)} fails its checksum`);
    }
    const finishFlush = zlib.constants.Z_SYNC_FLUSH;
    return { name, size, read, start: (packedBytes) => expanded(packed.subarray(0, packedBytes), { finishFlush }) };
  }

  const { count, start } = directory();
  const entries: ZipEntry[] = [];
  let at = start;
  for (; entries.length < count; at += 46 + u16(at + 28) + u16(at + 30) + u16(at + 32)) entries.push(entryAt(at));
  if (u32(at) === 0x02014b50) throw new Error(BROKEN);
  return entries;
}
