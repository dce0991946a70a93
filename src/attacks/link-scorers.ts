/** Ways to tell whether two preimages, made from different samples under different keys, are of one person. */
import { columnMoments, cosine, type Matrix } from "../core/matrix.ts";

/** 0 or more; small for one person. */
export type LinkDistance = (a: Float32Array, b: Float32Array) => number;

export interface LinkScorer {
  readonly name: string;
  prepare(population: Matrix): LinkDistance;
}

export const LINK_SCORERS: readonly LinkScorer[] = [
  { name: "cosine", prepare: (): LinkDistance => (a, b) => 1 - cosine(a, b) },
  {
    name: "centred cosine",
    prepare(population: Matrix): LinkDistance {
      const { mean } = columnMoments(population);
      const centred = (row: Float32Array): Float32Array => row.map((value, j) => value - mean[j]);
      return (a, b) => 1 - cosine(centred(a), centred(b));
    },
  },
];
