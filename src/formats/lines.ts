import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { checkLimit } from "./limits.ts";

const BLOCK_BYTES = 1 << 16;
const [LINE_FEED, CARRIAGE_RETURN] = [10, 13];

/** Decodes a block at a time, since a string holds only 512 MB. */
export function* linesOf(bytes: Uint8Array): Generator<string> {
  const decoder = new TextDecoder(getBOMEncoding(bytes) ?? "utf-8");
  let [rest, afterReturn] = ["", false];
  for (let start = 0; start < bytes.length; start += BLOCK_BYTES) {
    const end = start + BLOCK_BYTES;
    let block = decoder.decode(bytes.subarray(start, end), { stream: end < bytes.length });
    if (afterReturn && block[0] === "\n") block = block.slice(1);
    afterReturn = block.endsWith("\r");
    const lines = block.includes("\r") ? block.split(/\r\n?|\n/) : block.split("\n");
    lines[0] = rest + lines[0];
    checkLimit("lineLength", lines[0].length);
    rest = lines.pop() ?? "";
    yield* lines;
  }
  if (rest) yield rest;
}

/** An upper bound. */
export function countLines(bytes: Uint8Array): number {
  let count = 1;
  for (let at = -1; ; count++) {
    at = bytes.indexOf(LINE_FEED, at + 1);
    if (at < 0) break;
  }
  for (let at = bytes.indexOf(CARRIAGE_RETURN); at >= 0; at = bytes.indexOf(CARRIAGE_RETURN, at + 1)) {
    if (bytes[at + 1] !== LINE_FEED) count++;
  }
  return count;
}
