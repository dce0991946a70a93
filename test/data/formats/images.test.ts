import { crc32 } from "node:zlib";
import { ColorSpace, CompressionMethod, ImageMagick } from "@imagemagick/magick-wasm";
import { beforeAll, describe, expect, it } from "vitest";
import { decodeImage } from "../../../src/data/formats/image.ts";
import { readTiffTags } from "../../../src/data/formats/image-tiff-tags.ts";
import { expectRefusal, pgm, png, tiff } from "../datasets/files.ts";
import { noise } from "../features/images.ts";
import { tiffOf } from "./tiff-writer.ts";

const pixelsOf = async (bytes) => [...(await decodeImage(bytes, "image")).pixels];

// Decoding a colour image starts ImageMagick, which then writes files for the tests.
beforeAll(() => pixelsOf(png(1, [[1, 2, 3]], 8, 2)));

const rewritten = (bytes, format, prepare = () => {}) =>
  ImageMagick.read(bytes, (image) => {
    prepare(image);
    return image.write(format, (written) => Buffer.from(written));
  });

/** Puts a chunk after the header. */
function withChunk(file, type, data) {
  const chunk = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
  chunk.writeUInt32BE(data.length);
  chunk.writeUInt32BE(crc32(chunk.subarray(4, -4)), chunk.length - 4);
  return Buffer.concat([file.subarray(0, 33), chunk, file.subarray(33)]);
}

const GAMMA_1 = Buffer.from("000186a0", "hex");

describe("grey levels", () => {
  it.each([
    ["PGM", pgm(2, 1, [0, 200]), [0, 200]],
    ["plain PGM with its own white", Buffer.from("P2\n# note\n2 1\n5\n1 5\n"), [51, 255]],
    ["16-bit PNG", png(2, [[0x80, 0x80, 0, 1]], 16, 0), [128, Math.fround(1 / 257)]],
    ["colour PNG, as Rec. 601 luma", png(3, [[255, 0, 0, 0, 255, 0, 0, 0, 255]], 8, 2), [76, 150, 29]],
    ["16-bit colour PNG, at its full depth", png(1, [[0, 9, 0, 9, 0, 9]], 16, 2), [Math.fround(9 / 257)]],
    ["16-bit PPM", Buffer.from("P3 1 1 65535 9 9 9"), [Math.fround(9 / 257)]],
    ["grey PNG with a gamma of 1", withChunk(png(2, [[50, 128]], 8, 0), "gAMA", GAMMA_1), [50, 128]],
    ["colour PNG with a gamma of 1", withChunk(png(1, [[128, 0, 0]], 8, 2), "gAMA", GAMMA_1), [38]],
    ["TIFF with the lowest bit first", tiffOf(2, 1, (x) => 1 + x, { tags: { 266: 2 } }), [128, 64]],
    ["palette PNG", png(2, [[1, 0]], 8, 3, [10, 10, 10, 255, 0, 0]), [76, 10]],
    ["TIFF", tiff(2, 1, 8, 1, [3, 250]), [3, 250]],
    ["4-bit TIFF in which white is zero", tiff(2, 1, 4, 0, [0x0e]), [255, 17]],
    ["12-bit TIFF", tiff(2, 1, 12, 1, [0xff, 0xf3, 0x33]), [255, 51]],
    ["16-bit TIFF in which white is zero", tiff(2, 1, 16, 0, [0, 0, 1, 1]), [255, 254]],
  ])("%s", async (_, bytes, levels) => expect(await pixelsOf(bytes)).toEqual(levels));
});

describe("BMP and JPEG", () => {
  const RAMP = Array.from({ length: 64 * 64 }, (_, at) => (at % 64) * 2 + (at >> 6));
  const encoded = (format) => rewritten(pgm(64, 64, RAMP), format);

  it.each([
    ["BMP", 0],
    ["JPEG", 2],
  ])("reads %s, and refuses it cut short", async (format, tolerance) => {
    const bytes = encoded(format);
    expect(Math.max(...(await pixelsOf(bytes)).map((level, at) => Math.abs(level - RAMP[at])))).toBeLessThanOrEqual(
      tolerance,
    );
    await expectRefusal(decodeImage(bytes.subarray(0, bytes.length - 60), "image"), "image", /is damaged/);
  });

  it.each([0, 54, 2 ** 20])("reads a BMP whose size field says %i", async (size) => {
    const bytes = encoded("BMP");
    bytes.writeUInt32LE(size, 2);
    expect(await pixelsOf(bytes)).toEqual(RAMP);
  });
});

describe("TIFF", () => {
  const either = (name, values) => (options) => values.map((value) => ({ ...options, [name]: value }));
  const LAYOUTS = [{ compression: "none" }]
    .concat([{ compression: "deflate" }, { compression: "zstd" }].flatMap(either("predictor", [false, true])))
    .flatMap(either("tile", [undefined, 16]))
    .flatMap(either("bigEndian", [false, true]))
    .flatMap(either("planes", [false, true]));
  const [WIDTH, HEIGHT] = [21, 18];

  it.each([8, 16].flatMap((bits) => [1, 2, 3, 4].map((channels) => ({ bits, channels }))))(
    "$channels channels of $bits bits give the same pixels however they are stored",
    async ({ bits, channels }) => {
      const sampleAt = (x, y, channel) => (x * x * 7919 + y * 104729 + channel * 31337) % 2 ** bits;
      const expected = Array.from({ length: WIDTH * HEIGHT }, (_, at) => {
        const [r, g, b] = [0, 1, 2].map((k) => sampleAt(at % WIDTH, Math.floor(at / WIDTH), channels < 3 ? 0 : k));
        return 0.299 * r + 0.587 * g + 0.114 * b;
      });
      for (const layout of LAYOUTS) {
        const pixels = await pixelsOf(tiffOf(WIDTH, HEIGHT, sampleAt, { ...layout, bits, channels }));
        const errors = expected.map((level, at) => Math.abs((pixels[at] * (2 ** bits - 1)) / 255 - level));
        // Luma is rounded to a whole level, from weights of 16 bits.
        expect(Math.max(...errors), JSON.stringify(layout)).toBeLessThan(channels < 3 ? 0.01 : bits === 8 ? 0.51 : 1);
      }
    },
  );

  const LEVELS = [...noise(200, 200).pixels].fill(7, 9000, 30_000);
  const compressed = (compression, depth) =>
    rewritten(pgm(200, 200, LEVELS), "TIFF", (image) => {
      image.depth = depth;
      image.settings.compression = compression;
    });

  it.each(["LZW", "RLE", "Zip"].flatMap((method) => [8, 16].map((depth) => [method, depth])))(
    "reads libtiff's %s at %i bits, and refuses a strip that is cut short",
    async (method, depth) => {
      const bytes = compressed(CompressionMethod[method], depth);
      expect((await pixelsOf(bytes)).join()).toBe(LEVELS.join());
      const byteCount = bytes.lastIndexOf(Buffer.from("1701040001000000", "hex")) + 8;
      bytes.writeUInt32LE(bytes.readUInt32LE(byteCount) - 100, byteCount);
      await expectRefusal(decodeImage(bytes, "image"), "image", /is damaged/);
    },
  );

  const bitsOfFloat = (level) => new Uint32Array(Float32Array.of(level).buffer)[0];
  const floats = (levels, options) =>
    tiffOf(levels.length, 1, (x) => bitsOfFloat(levels[x]), { bits: 32, tags: { 339: 3 }, ...options });

  it.each([8, 16].flatMap((bits) => [false, true].map((predictor) => ({ bits, predictor }))))(
    "reads signed levels of $bits bits from the lowest, which is black",
    async ({ bits, predictor }) => {
      const levels = [0, 51, 127, 128, 255];
      const signedAt = (x) => (levels[x] * (2 ** bits - 1)) / 255 - 2 ** (bits - 1);
      const bytes = tiffOf(5, 1, signedAt, { bits, predictor, compression: "deflate", tags: { 339: 2 } });
      expect(await pixelsOf(bytes)).toEqual(levels);
    },
  );

  it.each([false, true])("reads floating-point levels at their full depth (big-endian: %s)", async (bigEndian) =>
    expect(await pixelsOf(floats([0, 2 ** -10, 0.5, 1], { bigEndian }))).toEqual([0, 255 / 1024, 127.5, 255]),
  );

  it("reads libtiff's floating-point predictor", async () => {
    const bytes = rewritten(pgm(4, 1, [0, 51, 102, 255]), "TIFF", (image) => {
      image.depth = 32;
      image.settings.compression = CompressionMethod.Zip;
      image.settings.setDefine("quantum:format", "floating-point");
      image.settings.setDefine("tiff:predictor", "3");
    });
    expect(readTiffTags(bytes)).toMatchObject({ predictor: [3], sampleFormat: [3] });
    expect((await pixelsOf(bytes)).map(Math.round)).toEqual([0, 51, 102, 255]);
  });

  it.each([
    ["floats from -1 to 1", floats([-1, 0, 1]), /level of -1.00, where black is 0/],
    ["floats up to 255", floats([0, 255]), /level of 255, where black is 0/],
    ["signed levels of 32 bits", tiffOf(32, 1, (x) => (x - 16) << 26, { bits: 32, tags: { 339: 2 } }), /signed/],
    // Two literal bytes, after the header that says so.
    ["PackBits with a predictor", tiffOf(3, 1, () => 1, { tags: { 256: 2, 259: 32773, 317: 2 } }), /predictor/],
  ])("refuses %s, whose levels it could only guess", (_, bytes, cause) =>
    expectRefusal(decodeImage(bytes, "image"), "image", cause),
  );

  it("does not call a file damaged for a compression that it lacks", () =>
    expectRefusal(
      decodeImage(
        tiffOf(2, 2, () => 1, { tags: { 259: 34925 } }),
        "image",
      ),
      "image",
      /not read/,
    ));
});

// The stored rows are 1 2 3 and 4 5 6. Each is a patch of 8 x 8 pixels, so that JPEG keeps it.
describe.each([
  [1, "123 456"],
  [2, "321 654"],
  [3, "654 321"],
  [4, "456 123"],
  [5, "14 25 36"],
  [6, "41 52 63"],
  [7, "63 52 41"],
  [8, "36 25 14"],
])("orientation %i is seen as %s", (orientation, seen) => {
  const levelAt = (x, y) => 40 * (1 + (x >> 3) + 3 * (y >> 3));
  const rows = (copies) =>
    Array.from({ length: 16 }, (_, y) => Array.from({ length: 24 * copies }, (_, x) => levelAt(x / copies, y)));
  const exif = Buffer.from(`4d4d002a0000000800010112000300000001000${orientation}000000000000`, "hex");
  const tagged = (channels) => tiffOf(24, 16, levelAt, { channels, tags: { 274: orientation } });

  it.each(
    Object.entries({
      TIFF: () => tagged(1),
      "TIFF with JPEG in YCbCr": () =>
        rewritten(tagged(3), "TIFF", (image) => {
          image.colorSpace = ColorSpace.YCbCr;
          image.settings.compression = CompressionMethod.JPEG;
        }),
      PNG: () => withChunk(png(24, rows(1), 8, 0), "eXIf", exif),
      "16-bit PNG": () => withChunk(png(24, rows(2), 16, 0), "eXIf", exif),
      JPEG: () => {
        const plain = rewritten(png(24, rows(1), 8, 0), "JPEG");
        const segment = [Buffer.of(0xff, 0xe1, 0, 8 + exif.length), Buffer.from("Exif\0\0"), exif];
        return Buffer.concat([plain.subarray(0, 2), ...segment, plain.subarray(2)]);
      },
    }),
  )("%s", async (_, file) => {
    const { width, height, pixels } = await decodeImage(file(), "image");
    const patches = (length, at) => Array.from({ length: length / 8 }, (_, k) => at(8 * k + 4));
    const digits = patches(height, (y) => patches(width, (x) => Math.round(pixels[y * width + x] / 40)).join(""));
    expect(digits.join(" ")).toBe(seen);
  });
});

it.each([pgm(9000, 9000, []), tiff(9000, 9000, 8, 1, [0]), png(30_000_000, [[0]], 8, 0)])(
  "refuses too many pixels (%#)",
  (bytes) => expectRefusal(decodeImage(bytes, "image"), "image", /the limit is 25,000,000/),
);
