/** Ways to tell whether two preimages, made from different samples under different keys, are of one person. */
import { cosine, dot, type Matrix } from "../core/matrix.ts";
import { remembered } from "../core/remembered.ts";
import { ridgeInverse, variationOf } from "../inference/person.ts";

/** 0 or more; small for one person. It remembers what it learns of each array, so they must not change. */
export type LinkDistance = (a: Float32Array, b: Float32Array) => number;

export interface LinkScorer {
  readonly name: string;
  prepare(population: Matrix): LinkDistance;
}

/** Directions in which a person varies by less than this share of all their variation keep their full weight. */
const RIDGE = 0.01;

function centredCosine(population: Matrix): LinkDistance {
  const centred = remembered(variationOf(population).centred);
  return (a, b) => 1 - cosine(centred(a), centred(b));
}

/** The cosine under the inner product a' inverse(W) b, which discounts the ways W in which one person's samples differ. */
function whitenedCosine(population: Matrix): LinkDistance {
  const { centred, differences } = variationOf(population);
  const inverse = ridgeInverse(differences, RIDGE);
  const formsOf = remembered((preimage: Float32Array) => {
    const plain = centred(preimage);
    const weighted = inverse(plain);
    return { plain, weighted, length: Math.sqrt(dot(plain, weighted)) };
  });
  return (first, second) => {
    const [a, b] = [formsOf(first), formsOf(second)];
    const lengths = a.length * b.length;
    return lengths > 0 ? Math.max(0, 1 - dot(a.plain, b.weighted) / lengths) : 1;
  };
}

export const LINK_SCORERS: readonly LinkScorer[] = [
  { name: "centred cosine", prepare: remembered(centredCosine) },
  { name: "whitened cosine", prepare: remembered(whitenedCosine) },
];
