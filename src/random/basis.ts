import { gramSchmidt, type Vectors } from "../kernels/linear.ts";
import { normalTable } from "./normal-table.ts";
import type { RandomStream } from "./stream.ts";

/** The vectors of `random.normal(count * length)`, made orthonormal. Asking for fewer gives a prefix. */
export function orthonormalVectors(random: RandomStream, count: number, length: number): Vectors {
  return gramSchmidt({ table: normalTable(), fill: (words: Uint16Array): void => random.fill(words) }, count, length);
}
