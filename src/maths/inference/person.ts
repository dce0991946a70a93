/**
 * How one person's samples differ from one another. A person's rows lie together in the population, so the
 * differences of successive rows show that, without labels. All of it concerns directions: samples scaled to length 1.
 */
import { spreadOver } from "../../core/lists.ts";
import { columnMoments, dot, type Matrix, selectRows } from "../../core/matrix.ts";
import { remembered } from "../../core/remembered.ts";
import { whiten } from "../kernels/inference.ts";
import { multiply, packColumns, packVectors } from "../kernels/linear.ts";
import {
  addToDiagonal,
  blend,
  centre,
  rowDots,
  rowNorms,
  scaleColumns,
  scaleRows,
  subtract,
  times,
  unitRows,
} from "./algebra.ts";
import { featureUnitsOf, inUnits } from "./prior.ts";

/** Acts on each row. */
type Change = (rows: Matrix) => Matrix;

export interface Variation {
  /** Gives each row's direction, less the population's mean direction. */
  readonly centred: Change;
  /** Some samples' directions, less that mean. */
  readonly samples: Matrix;
  /** Each of those, less the next row. */
  readonly differences: Matrix;
}

const MOST_PAIRS = 512;
/** Long features get fewer pairs, so that they take at most this many values. */
const MOST_VALUES = 2 ** 20;
const FEWEST_PAIRS = 64;
/** Directions that hold less than this share of the population's variance are too poorly known to correct. */
const RIDGE = 0.03;

export const variationOf: (population: Matrix) => Variation = remembered((population) => {
  const directionsOf: Change = (rows) => unitRows(inUnits(rows, featureUnitsOf(population)));
  const most = Math.max(FEWEST_PAIRS, Math.min(MOST_PAIRS, Math.floor(MOST_VALUES / population.columns)));
  const firsts = spreadOver(population.rows - 1, most);
  const seconds = firsts.map((row) => row + 1);
  const these = directionsOf(selectRows(population, firsts));
  const { mean } = columnMoments(these);
  return {
    centred: (rows) => centre(directionsOf(rows), mean),
    samples: centre(these, mean),
    differences: subtract(these, directionsOf(selectRows(population, seconds))),
  };
});

/** Multiplies by R' R. */
function timesGram(r: Matrix): Change {
  const forth = packVectors(r);
  const back = packColumns(r);
  return (rows) => (r.rows > 0 ? multiply(multiply(rows, forth), back) : times(0, rows));
}

/** Multiplies by inverse(R' R + ridge I), for a ridge of `share` times the trace. It uses Woodbury's identity. */
export function ridgeInverse(r: Matrix, share: number): Change {
  const ridge = share * dot(r.data, r.data) || 1;
  const explained = timesGram(whiten(addToDiagonal(rowDots(r, r), ridge), r));
  return (rows) => blend(1 / ridge, rows, -1 / ridge, explained(rows));
}

/**
 * Takes from each sample what is likely to be peculiar to it, leaving a guess at the person's other samples:
 * x - W inverse(S) (x - mean), for the covariances S of everyone's samples and W of one person's.
 */
export const typicalSamples: (population: Matrix) => Change = remembered((population) => {
  const { centred, samples, differences } = variationOf(population);
  const inverse = ridgeInverse(samples, RIDGE);
  const timesTwiceW = timesGram(differences);
  const units = featureUnitsOf(population);
  return (rows) => {
    const evened = inUnits(rows, units);
    const typical = blend(1, unitRows(evened), -1 / 2, timesTwiceW(inverse(centred(rows))));
    return scaleColumns(scaleRows(unitRows(typical), rowNorms(evened)), units);
  };
});
