/**
 * How one person's samples differ from one another. A person's rows lie together in the population, so the
 * differences of successive rows show that, without labels. All of it concerns directions: samples scaled to length 1.
 */
import { columnMoments, dot, type Matrix, selectRows } from "../core/matrix.ts";
import { remembered } from "../core/remembered.ts";
import { whiten } from "../kernels/inference.ts";
import { multiply, packVectors } from "../kernels/linear.ts";
import { centre, combineRows, directionsOf, mapMatrix, norm, oneRow, rowDots, subtract, withNorm } from "./algebra.ts";

type Change = (vector: Float32Array) => Float32Array;

export interface Variation {
  /** Gives a vector's direction, less the population's mean direction. */
  readonly centred: Change;
  /** Some samples' directions, less that mean. */
  readonly samples: Matrix;
  /** Each of those, less the next row. */
  readonly differences: Matrix;
}

const MOST_PAIRS = 512;
/** Directions that hold less than this share of the population's variance are too poorly known to correct. */
const RIDGE = 0.03;

export const variationOf: (population: Matrix) => Variation = remembered((population) => {
  const directions = directionsOf(population);
  const { mean } = columnMoments(directions);
  const count = Math.min(MOST_PAIRS, population.rows - 1);
  const [these, next] = [0, 1].map((offset) =>
    selectRows(
      directions,
      Array.from({ length: count }, (_, i) => offset + Math.floor((i * (population.rows - 1)) / count)),
    ),
  );
  return {
    centred: (vector) => withNorm(vector, 1).map((value, j) => value - mean[j]),
    samples: centre(these, mean),
    differences: subtract(these, next),
  };
});

/** Multiplies by inverse(R' R + ridge I), for rows R and a ridge of `share` times the trace. It uses Woodbury's identity. */
export function ridgeInverse(rows: Matrix, share: number): Change {
  const ridge = share * dot(rows.data, rows.data) || 1;
  const gram = mapMatrix(rowDots(rows, rows), (value, i, k) => (i === k ? value + ridge : value));
  const whitened = whiten(gram, rows);
  const packed = packVectors(whitened);
  return (vector) =>
    combineRows(whitened, multiply(oneRow(vector), packed).data).map((part, j) => (vector[j] - part) / ridge);
}

/**
 * Takes from one sample what is likely to be peculiar to it, leaving a guess at the person's other samples:
 * x - W inverse(S) (x - mean), for the covariances S of everyone's samples and W of one person's.
 */
export const typicalSample: (population: Matrix) => Change = remembered((population) => {
  const { centred, samples, differences } = variationOf(population);
  const [inverse, packed] = [ridgeInverse(samples, RIDGE), packVectors(differences)];
  return (sample) => {
    // A difference of two samples has covariance 2 W.
    const twicePeculiar = combineRows(differences, multiply(oneRow(inverse(centred(sample))), packed).data);
    const length = norm(sample);
    return withNorm(
      sample.map((value, j) => value - (length * twicePeculiar[j]) / 2),
      length,
    );
  };
});
