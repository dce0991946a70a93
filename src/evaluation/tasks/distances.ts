import { type Codes, prefixOf } from "../../core/codes.ts";
import { cosine, type Matrix, rowOf } from "../../core/matrix.ts";
import type { CodeSpace } from "../../schemes/contract.ts";
import type { Settings } from "../settings.ts";

/** Between the prefixes that fit the space. */
export function distancesAt(space: CodeSpace, references: Codes, attempts: Codes, pairing?: Int32Array): Float64Array {
  return space.distances(prefixOf(references, space.length), prefixOf(attempts, space.length), pairing);
}

function euclidean(a: Float32Array, data: Float32Array, start: number): number {
  let even = 0;
  let odd = 0;
  let j = 0;
  for (; j + 1 < a.length; j += 2) {
    const first = a[j] - data[start + j];
    const second = a[j + 1] - data[start + j + 1];
    even += first * first;
    odd += second * second;
  }
  if (j < a.length) even += (a[j] - data[start + j]) ** 2;
  return Math.sqrt(even + odd);
}

/** The unprotected matcher's distances from one vector to some rows of `features`. */
export function featureDistances(
  { distance }: Settings,
  reference: Float32Array,
  features: Matrix,
  rows: ArrayLike<number>,
): Float64Array {
  const distances = new Float64Array(rows.length);
  for (let i = 0; i < rows.length; i++) {
    distances[i] =
      distance === "cosine"
        ? 1 - cosine(reference, rowOf(features, rows[i]))
        : euclidean(reference, features.data, rows[i] * features.columns);
  }
  return distances;
}
