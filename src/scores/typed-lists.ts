/** Plain loops over lists of many millions, which the built-in methods take several times as long for. */
import { sum } from "../core/lists.ts";

type List = Float64Array | Float32Array | Int32Array | Uint8Array;

export function indicesWhere(length: number, holds: (index: number) => boolean): Int32Array {
  const indices = new Int32Array(length);
  let count = 0;
  for (let i = 0; i < length; i++) if (holds(i)) indices[count++] = i;
  return indices.subarray(0, count);
}

export function picked<Kind extends List>(list: Kind, indices: ArrayLike<number>): Kind {
  const copy = new (list.constructor as new (length: number) => Kind)(indices.length);
  for (let k = 0; k < indices.length; k++) copy[k] = list[indices[k]];
  return copy;
}

export function concatenated<Kind extends List>(Kind: new (length: number) => Kind, first: List, second: List): Kind {
  const both = new Kind(first.length + second.length);
  both.set(first);
  both.set(second, first.length);
  return both;
}

/** How many different numbers, from 0 up, the lists hold. */
export function countDifferent(...lists: Int32Array[]): number {
  let highest = 0;
  for (const list of lists) for (let i = 0; i < list.length; i++) if (list[i] > highest) highest = list[i];
  const seen = new Uint8Array(highest + 1);
  for (const list of lists) for (let i = 0; i < list.length; i++) seen[list[i]] = 1;
  return sum(seen);
}
