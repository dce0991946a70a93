import { deflateSync } from "node:zlib";

/** One Zstandard frame that holds one raw block (RFC 8878). */
function zstdFrame(bytes) {
  const header = Buffer.from("28b52ffd0058000000", "hex");
  header.writeUIntLE((bytes.length << 3) | 1, 6, 3);
  return Buffer.concat([header, bytes]);
}

const COMPRESSIONS = { none: [1, (bytes) => bytes], deflate: [8, deflateSync], zstd: [50000, zstdFrame] };
const range = (length, step = 1) => Array.from({ length: Math.ceil(length / step) }, (_, k) => k * step);

/** `sampleAt(x, y, channel)` gives 8, 16 or 32 bits. `tags` are added last. */
export function tiffOf(width, height, sampleAt, options = {}) {
  const { bits = 8, channels = 1, compression = "none", tile, predictor, bigEndian, planes, tags } = options;
  const numbers = (values, size) => {
    const bytes = Buffer.alloc(values.length * size);
    for (let at = 0; at < bytes.length; at++)
      bytes[at] = values[Math.floor(at / size)] >>> (8 * (bigEndian ? size - 1 - (at % size) : at % size));
    return bytes;
  };
  const [code, compress] = COMPRESSIONS[compression];
  const [across, down] = tile ? [tile, tile] : [width, 4];
  function block(left, top, held) {
    const values = [];
    for (let y = top; y < top + (tile ?? Math.min(down, height - top)); y++) {
      for (let x = left; x < left + across; x++) {
        for (const channel of held) {
          const before = predictor && x > left ? sampleAt(x - 1, y, channel) : 0;
          values.push(((sampleAt(x, y, channel) - before) & (2 ** bits - 1)) >>> 0);
        }
      }
    }
    return values;
  }
  const blocks = (planes ? range(channels).map((channel) => [channel]) : [range(channels)]).flatMap((held) =>
    range(height, down).flatMap((top) =>
      range(width, across).map((left) => compress(numbers(block(left, top, held), bits / 8))),
    ),
  );

  const parts = [];
  const append = (bytes) => parts.slice(0, parts.push(bytes) - 1).reduce((at, { length }) => at + length, 8);
  const [offsets, counts] = [blocks.map(append), blocks.map(({ length }) => length)];
  const entries = Object.entries({
    256: width,
    257: height,
    258: range(channels).fill(bits),
    259: code,
    262: channels < 3 ? 1 : 2,
    277: channels,
    284: planes ? 2 : 1,
    317: predictor ? 2 : 1,
    ...(tile ? { 322: tile, 323: tile, 324: offsets, 325: counts } : { 273: offsets, 278: down, 279: counts }),
    ...tags,
  }).map(([tag, value]) => {
    const values = [value].flat();
    const field = values.length === 1 ? values[0] : append(numbers(values, 4));
    return Buffer.concat([numbers([Number(tag), 4], 2), numbers([values.length, field], 4)]);
  });
  const directory = append(Buffer.concat([numbers([entries.length], 2), ...entries, Buffer.alloc(4)]));
  return Buffer.concat([Buffer.from(bigEndian ? "MM" : "II"), numbers([42], 2), numbers([directory], 4), ...parts]);
}
