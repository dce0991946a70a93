import { fromBase64 } from "@exodus/bytes/base64.js";
import { chacha20 } from "@noble/ciphers/chacha.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { once } from "../../core/remembered.ts";
import { half } from "./generated/normal-half.ts";

export type Key = string | Uint8Array;

/** Given a 32-byte key, gives the next `count` bytes of its ChaCha20 stream; `count` is a multiple of 64. */
export type Cipher = (key: Uint8Array) => (count: number) => Uint8Array;

/** The SHA-256 of the parts end to end. */
export type Hash = (parts: readonly Uint8Array[]) => Uint8Array;

const BLOCK = 64;
const SMALLEST_REFILL = 1024;
const LARGEST_REFILL = 65536;

/** Draws pass through here, which stays in the processor's cache. */
const words = new Int32Array(4096);
const halfWords = new Uint16Array(words.buffer);

let cipher: Cipher = (key) => {
  let counter = 0;
  return (count) => {
    const bytes = chacha20(key, new Uint8Array(12), new Uint8Array(count), undefined, counter);
    counter += count / BLOCK;
    return bytes;
  };
};

let hash: Hash = (parts) => parts.reduce((state, part) => state.update(part), sha256.create()).digest();

/** Swaps in a faster ChaCha20 and SHA-256. They must give the same bytes. */
export function usePrimitives(faster: { cipher: Cipher; hash: Hash }): void {
  ({ cipher, hash } = faster);
}

export const sha256Of = (...parts: Uint8Array[]): Uint8Array => hash(parts);

export function keyBytes(key: Key): Uint8Array {
  return typeof key === "string" ? new TextEncoder().encode(key) : key;
}

/** Entry k is the normal quantile of (k + 1/2) / 65536 as a float32. */
export const normalTable: () => Float32Array = once(() => {
  const positive = new Float32Array(new Uint8Array(fromBase64(half)).buffer);
  const table = new Float32Array(2 * positive.length);
  table.set(positive.map((value) => -value).reverse());
  table.set(positive, positive.length);
  return table;
});

/** A key's endless stream: ChaCha20 (RFC 8439) keyed by the key's SHA-256, with a zero nonce, from block 0. */
export class RandomStream {
  readonly key: Uint8Array;
  /** Started at the first draw, because many streams are never drawn from. */
  private next?: (count: number) => Uint8Array;
  private buffer: Uint8Array = new Uint8Array(0);
  private position = 0;

  constructor(key: Key) {
    this.key = Uint8Array.from(keyBytes(key));
  }

  bytes(count: number): Uint8Array {
    const bytes = new Uint8Array(count);
    this.fill(bytes);
    return bytes;
  }

  /** Writes the next bytes over `target`. */
  fill(target: ArrayBufferView): void {
    const bytes = new Uint8Array(target.buffer, target.byteOffset, target.byteLength);
    for (let done = 0; done < bytes.length; ) {
      if (this.position === this.buffer.length) this.refill(Math.max(bytes.length - done, 2 * this.buffer.length));
      const piece = this.buffer.subarray(this.position, this.position + bytes.length - done);
      bytes.set(piece, done);
      done += piece.length;
      this.position += piece.length;
    }
  }

  /** Uniform on [0, 1): the top 24 bits of each little-endian 32-bit word, over 2^24. */
  uniform(count: number): Float32Array {
    return this.drawn(count, words, (values) => {
      for (let i = 0; i < values.length; i++) values[i] = (words[i] >>> 8) * 2 ** -24;
    });
  }

  /** Standard normal: each little-endian 16-bit word picks one of 65,536 equally likely quantiles. */
  normal(count: number): Float32Array {
    const table = normalTable();
    return this.drawn(count, halfWords, (values) => {
      for (let i = 0; i < values.length; i++) values[i] = table[halfWords[i]];
    });
  }

  /** Uniform on 0 to `bound - 1`: a 32-bit word modulo `bound`, skipping the words that would bias it. */
  integer(bound: number): number {
    const limit = Math.floor(2 ** 32 / bound) * bound;
    for (;;) {
      const word = this.word();
      if (word < limit) return word - Math.floor(word / bound) * bound;
    }
  }

  /** `count` distinct integers below `size`: the first steps of a Fisher-Yates shuffle from the front. */
  sample(size: number, count: number): Int32Array {
    const items = new Int32Array(size);
    for (let i = 0; i < size; i++) items[i] = i;
    this.shuffleFront(items, count);
    return items.slice(0, count);
  }

  permutation(size: number): Int32Array {
    return this.sample(size, size);
  }

  /** Moves a uniform choice of `count` items to the front: step i swaps items i and i + integer(size - i). */
  shuffleFront(items: Int32Array, count: number): void {
    for (let i = 0; i < count; i++) {
      const j = i + this.integer(items.length - i);
      const chosen = items[j];
      items[j] = items[i];
      items[i] = chosen;
    }
  }

  /** `convert` makes a value of each word that is `staged`. */
  private drawn(
    count: number,
    staged: Int32Array | Uint16Array,
    convert: (values: Float32Array) => void,
  ): Float32Array {
    const values = new Float32Array(count);
    for (let start = 0; start < count; start += staged.length) {
      this.fill(staged.subarray(0, count - start));
      convert(values.subarray(start, start + staged.length));
    }
    return values;
  }

  private word(): number {
    const at = this.position;
    // Seldom, the four bytes are not all in the buffer yet.
    if (at + 4 > this.buffer.length) return new Uint32Array(this.bytes(4).buffer)[0];
    this.position += 4;
    const { buffer } = this;
    return (buffer[at] | (buffer[at + 1] << 8) | (buffer[at + 2] << 16) | (buffer[at + 3] << 24)) >>> 0;
  }

  private refill(wanted: number): void {
    this.next ??= cipher(hash([this.key]));
    this.buffer = this.next(Math.min(LARGEST_REFILL, Math.max(SMALLEST_REFILL, Math.ceil(wanted / BLOCK) * BLOCK)));
    this.position = 0;
  }
}

/** The stream of one named piece of work, such as `streamFor(seed, "guess", victim)`. */
export function streamFor(...identity: (string | number)[]): RandomStream {
  return new RandomStream(JSON.stringify(identity));
}
