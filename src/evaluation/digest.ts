import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";

/** The SHA-256 of the parts end to end: text as UTF-8, arrays as their little-endian bytes. */
export function digestOf(...parts: (string | ArrayBufferView)[]): string {
  const hash = sha256.create();
  for (const part of parts) {
    hash.update(
      typeof part === "string" ? utf8ToBytes(part) : new Uint8Array(part.buffer, part.byteOffset, part.byteLength),
    );
  }
  return bytesToHex(hash.digest());
}
