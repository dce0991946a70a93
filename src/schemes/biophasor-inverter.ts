/** Each bit of a BioPhasor code is a noisy linear inequality on the features' phases. None tells a feature's sign. */
import { columnMoments, dot, type Matrix, matrixOfRows, rowOf } from "../core/matrix.ts";
import { remembered, sum, transpose } from "../inference/algebra.ts";
import { featureEstimate, looksLogNormal } from "../inference/features.ts";
import { unpackVectors } from "../kernels/linear.ts";
import type { BasisKeyed } from "./biohashing.ts";
import { fitLine, type LinearSum, linearSums, phasesOf } from "./biophasor-phases.ts";
import type { Invert, Inverter, StolenRecord } from "./contract.ts";

/** A bit that nearly anyone would get, by this many standard deviations, is left out. On large features, most are. */
const COMMON = 5;

/** Reads a feature's size from its phase by regression, and gives it the sign that is usual for it. */
function featureReader(population: Matrix, phases: Matrix): (phases: Float32Array) => Float32Array {
  const inLogs = looksLogNormal(phases) && population.data.every((value) => value !== 0);
  const [forth, back] = inLogs ? [Math.log, Math.exp] : [Number, Number];
  const [byPhase, byFeature] = [transpose(phases), transpose(population)];
  const readers = Array.from({ length: population.columns }, (_, j) => {
    const [angles, sizes] = [Float64Array.from(rowOf(byPhase, j)), Float64Array.from(rowOf(byFeature, j), Math.abs)];
    const { intercept, slope } = fitLine(angles.map(forth), sizes.map(forth));
    const [sign, least] = [sum(rowOf(byFeature, j)) < 0 ? -1 : 1, Math.min(...angles)];
    return (phase: number): number => sign * Math.max(0, back(intercept + slope * forth(Math.max(least, phase))));
  });
  return (estimate) => estimate.map((phase, j) => readers[j](phase));
}

function prepare(population: Matrix): Invert<BasisKeyed> {
  const phases = phasesOf(population);
  const { mean } = columnMoments(phases);
  const [sumFor, estimate, read] = [
    linearSums(population, phases),
    featureEstimate(phases),
    featureReader(population, phases),
  ];

  /** The record's telling sums, each scaled to variance 1 and turned so that it is 0 or more. */
  const tellingSums = remembered(({ keyed, code }: StolenRecord<BasisKeyed>): LinearSum[] => {
    const vectors = unpackVectors(keyed.vectors);
    return Array.from(code).flatMap((bit, i) => {
      const { intercept, slopes, noise } = sumFor(rowOf(vectors, i));
      const spread = Math.sqrt(dot(slopes, slopes) + noise);
      if (!(Math.abs(intercept + dot(slopes, mean)) < COMMON * spread)) return [];
      const scale = (2 * bit - 1) / spread;
      return {
        intercept: scale * intercept,
        slopes: slopes.map((slope) => scale * slope),
        noise: scale * scale * noise,
      };
    });
  });

  return (records) => {
    const sums = records.flatMap(tellingSums);
    const rows = { ...matrixOfRows(sums.map(({ slopes }) => slopes)), columns: population.columns };
    return read(
      estimate({ rows, bounds: sums.map(({ intercept }) => -intercept), noise: sums.map(({ noise }) => noise) }),
    );
  };
}

const prepareOnce: typeof prepare = remembered(prepare);

export const phaseInverter: Inverter<BasisKeyed> = {
  name: "posterior phases",
  prepare: ({ population }) => prepareOnce(population),
};
