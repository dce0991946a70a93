import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { checkLimit } from "./limits.ts";

/** A file's bytes. Text is read in blocks, so that a large table is never in memory beside its numbers. */
export interface Source {
  /** At least the first 4 kB, or all of a smaller file. */
  readonly head: Uint8Array;
  whole(): Uint8Array | Promise<Uint8Array>;
  /** Starts again at each call. A block is valid until the next is asked for. */
  blocks(): Iterable<Uint8Array>;
}

export const BLOCK_BYTES = 1 << 16;

export function sourceOf(bytes: Uint8Array): Source {
  function* blocks(): Generator<Uint8Array> {
    for (let start = 0; start < bytes.length; start += BLOCK_BYTES) yield bytes.subarray(start, start + BLOCK_BYTES);
  }
  return { head: bytes, whole: () => bytes, blocks };
}

type LineLimit = "lineLength" | "jsonBytes";

const LINE_FEED = 10;
const CARRIAGE_RETURN = 13;

/** UTF-8, or UTF-16 after a byte-order mark, with any kind of line end. */
export function* linesOf(source: Source, limit: LineLimit = "lineLength"): Generator<string> {
  const decoder = new TextDecoder(getBOMEncoding(source.head) ?? "utf-8");
  let rest = "";
  let afterReturn = false;
  for (const bytes of source.blocks()) {
    let block = decoder.decode(bytes, { stream: true });
    if (afterReturn && block[0] === "\n") block = block.slice(1);
    afterReturn = block.endsWith("\r");
    const lines = block.includes("\r") ? block.split(/\r\n?|\n/) : block.split("\n");
    lines[0] = rest + lines[0];
    checkLimit(limit, lines[0].length);
    rest = lines.pop() ?? "";
    yield* lines;
  }
  rest += decoder.decode();
  if (rest) yield rest;
}

export function* filledLines(source: Source, limit?: LineLimit): Generator<{ line: number; text: string }> {
  let line = 0;
  for (const text of linesOf(source, limit)) {
    line++;
    if (text.trim()) yield { line, text };
  }
}

/** An upper bound. */
export function countLines(source: Source): number {
  let count = 1;
  for (const bytes of source.blocks()) {
    for (let at = bytes.indexOf(LINE_FEED); at >= 0; at = bytes.indexOf(LINE_FEED, at + 1)) count++;
    for (let at = bytes.indexOf(CARRIAGE_RETURN); at >= 0; at = bytes.indexOf(CARRIAGE_RETURN, at + 1)) {
      if (bytes[at + 1] !== LINE_FEED) count++;
    }
  }
  return count;
}
