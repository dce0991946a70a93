import { createCipheriv } from "node:crypto";
import { useCipher } from "../random/stream.ts";

let zeros = new Uint8Array(0);

/** OpenSSL's ChaCha20 gives the same bytes as the portable one, several times faster. */
export function useNativeCipher(): void {
  useCipher((key) => {
    const cipher = createCipheriv("chacha20", key, new Uint8Array(16));
    return (count) => {
      if (zeros.length < count) zeros = new Uint8Array(count);
      return cipher.update(zeros.subarray(0, count));
    };
  });
}
