/** What attackers count across many codes. */
import { type Codes, isolatedPrefix, joinCodes } from "../../core/codes.ts";
import { createMatrix, type Matrix } from "../../core/matrix.ts";
import { wasm } from "./generated/code-counts.ts";
import { bytesPerCode, copyRows, roundUp } from "./linear.ts";
import { bytesOf, lazyWorkspace } from "./workspace.ts";

const CACHE_LINE = 64;

/** Codes that lie a round number of bytes apart would share a few lines of the processor's cache. */
function strideFor(codes: Codes): number {
  const bytes = roundUp(bytesPerCode(codes), 16);
  return bytes % (8 * CACHE_LINE) === 0 ? bytes + CACHE_LINE : bytes;
}

const workspace = lazyWorkspace(wasm);

/** Copies the codes in, each padded with zeros to `bytes`, after a code of zeros. */
function putCodes(codes: Codes, bytes: number): number {
  const space = workspace();
  const address = space.zeros((codes.count + 1) * bytes) + bytes;
  const staged = space.view(Uint8Array, address, codes.count * bytes);
  copyRows(bytesOf(codes.data), bytesPerCode(codes), staged, bytes, codes.count);
  return address;
}

/**
 * For each `q` picks in turn, the commonest bit or symbol at each position of those codes. Of bits, the first pick
 * breaks a tie; of symbols, the first to reach that count wins.
 */
export function majorityOf(codes: Codes, picks: Int32Array, q: number): Codes {
  const count = picks.length / q;
  const bytes = strideFor(codes);
  const space = workspace();
  space.begin();
  const source = putCodes(codes, bytes);
  const out = space.reserve(count * bytes);
  const vote = codes.kind === "bits" ? space.kernels.majority : space.kernels.commonest;
  vote(source, bytes, space.put(picks), count, q, space.reserve((33 + q) * 16), out);
  const { buffer } = space.view(Uint8Array, out, count * bytes).slice();
  const data = codes.kind === "bits" ? new Int32Array(buffer) : new Uint16Array(buffer);
  return { ...codes, count, stride: bytes / data.BYTES_PER_ELEMENT, data };
}

/** Element (i, k) counts the positions where codes i and k differ. The batches, of bits or symbols, lie end to end. */
export function disagreements(batches: readonly Codes[]): Matrix {
  const { kind, length } = batches[0];
  const codes = joinCodes(batches.map((batch) => isolatedPrefix(batch, length)));
  const { count } = codes;
  const bytes = roundUp(bytesPerCode(codes), 16);
  const space = workspace();
  space.begin();
  const out = space.reserve(count * count * 4);
  space.kernels.disagreements(putCodes(codes, bytes), count, bytes, kind === "bits", out);
  return { rows: count, columns: count, data: space.view(Float32Array, out, count * count).slice() };
}

const CHUNK = 32;

/** Copies the rows in, less their mean, a run of `CHUNK` columns after another. */
function putChunks({ rows, columns, data }: Matrix, mean: Float64Array): number {
  const space = workspace();
  const size = rows * roundUp(columns, CHUNK);
  const address = space.zeros(size * 4);
  const chunks = space.view(Float32Array, address, size);
  for (let first = 0; first < columns; first += CHUNK) {
    const end = Math.min(columns, first + CHUNK);
    for (let i = 0; i < rows; i++) {
      const to = first * rows + i * CHUNK - first;
      for (let j = first; j < end; j++) chunks[to + j] = data[i * columns + j] - mean[j];
    }
  }
  return address;
}

/** Row j is the sum of the rows whose code has bit j set, each less `mean`. */
export function sumsByBit({ count, length, stride, data }: Codes, rows: Matrix, mean: Float64Array): Matrix {
  const byteCount = Math.ceil(length / 8);
  const width = roundUp(rows.columns, CHUNK);
  const space = workspace();
  space.begin();
  const chunks = putChunks(rows, mean);
  const bytes = space.reserve(byteCount * count);
  const buckets = space.reserve(256 * CHUNK * 4);
  const out = space.zeros(byteCount * 32 * width);
  const source = bytesOf(data);
  const staged = space.view(Uint8Array, bytes, byteCount * count);
  for (let i = 0; i < count; i++)
    for (let b = 0; b < byteCount; b++) staged[b * count + i] = source[4 * i * stride + b];
  space.kernels.bitSums(chunks, count, width / CHUNK, bytes, byteCount, buckets, out);
  const sums = createMatrix(length, rows.columns);
  copyRows(space.view(Float32Array, out, length * width), width, sums.data, rows.columns, length);
  return sums;
}
