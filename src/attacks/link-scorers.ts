/** Ways to tell whether two preimages, made from different samples under different keys, are of one person. */
import { columnMoments, cosine, createMatrix, dot, type Matrix } from "../core/matrix.ts";
import { mapMatrix, oneRow, remembered, rowDots, unitRows, withNorm } from "../inference/algebra.ts";
import { whiten } from "../kernels/inference.ts";
import { multiply, packVectors } from "../kernels/linear.ts";

/** 0 or more; small for one person. */
export type LinkDistance = (a: Float32Array, b: Float32Array) => number;

export interface LinkScorer {
  readonly name: string;
  prepare(population: Matrix): LinkDistance;
}

const MOST_DIFFERENCES = 512;
/** Directions in which a person varies by less than this share of all their variation keep their full weight. */
const RIDGE = 0.01;

/** Takes the population's mean direction from a preimage's direction. */
function centring(directions: Matrix): (preimage: Float32Array) => Float32Array {
  const { mean } = columnMoments(directions);
  return (preimage) => withNorm(preimage, 1).map((value, j) => value - mean[j]);
}

function centredCosine(population: Matrix): LinkDistance {
  const centred = remembered(centring(unitRows(population)));
  return (a, b) => 1 - cosine(centred(a), centred(b));
}

/**
 * A cosine that discounts the ways in which one person's samples differ. They lie together in the population, so
 * differences D of successive rows show those ways. The inner product is a' (I - D' inverse(D D' + ridge) D) b.
 */
function whitenedCosine(population: Matrix): LinkDistance {
  const directions = unitRows(population);
  const { rows, columns, data } = directions;
  const count = Math.min(MOST_DIFFERENCES, rows - 1);
  const differences = mapMatrix(createMatrix(count, columns), (_, i, j) => {
    const at = Math.floor((i * (rows - 1)) / count) * columns + j;
    return data[at + columns] - data[at];
  });
  const ridge = RIDGE * dot(differences.data, differences.data);
  const gram = mapMatrix(rowDots(differences, differences), (value, i, k) => (i === k ? value + ridge : value));
  const discounted = packVectors(whiten(gram, differences));
  const centred = centring(directions);
  const parts = remembered((preimage: Float32Array) => {
    const whole = centred(preimage);
    const discount = multiply(oneRow(whole), discounted).data;
    return { whole, discount, length: Math.sqrt(dot(whole, whole) - dot(discount, discount)) };
  });
  return (first, second) => {
    const [a, b] = [parts(first), parts(second)];
    const product = dot(a.whole, b.whole) - dot(a.discount, b.discount);
    const lengths = a.length * b.length;
    return lengths > 0 ? Math.max(0, 1 - product / lengths) : 1;
  };
}

export const LINK_SCORERS: readonly LinkScorer[] = [
  { name: "centred cosine", prepare: remembered(centredCosine) },
  { name: "whitened cosine", prepare: remembered(whitenedCosine) },
];
