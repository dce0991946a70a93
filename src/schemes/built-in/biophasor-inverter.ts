/** Each bit of a BioPhasor code is a noisy linear inequality on the features' phases. None tells a feature's sign. */
import { columnMoments, dot, type Matrix, rowOf } from "../../core/matrix.ts";
import { remembered } from "../../core/remembered.ts";
import { directionsOf, norm, transpose, WEAK_MEAN } from "../../maths/inference/algebra.ts";
import { featureEstimate, looksLogNormal, normalEstimate } from "../../maths/inference/features.ts";
import { signFinder } from "../../maths/inference/signs.ts";
import { unpackVectors } from "../../maths/kernels/linear.ts";
import type { Invert, Inverter } from "../contract.ts";
import { fitLine, type LinearSum, linearSums, phasesOf } from "./biophasor-phases.ts";
import type { BasisKeyed } from "./expanded-keys.ts";

/** A bit that nearly anyone would get, by this many standard deviations, is left out. On large features, most are. */
const COMMON = 5;

interface TellingBit extends LinearSum {
  readonly position: number;
  readonly spread: number;
}

/** Each feature gets the sign that is usual for it, unless people point in all directions. */
function signerFor(population: Matrix): (sizes: Float32Array) => Float32Array {
  if (norm(columnMoments(directionsOf(population)).mean) < WEAK_MEAN) return signFinder(population);
  const { mean } = columnMoments(population);
  return (sizes) => sizes.map((size, j) => (mean[j] < 0 ? -size : size));
}

/** Reads a feature's size from its phase by regression. */
function sizeReader(population: Matrix, phases: Matrix, inLogs: boolean): (phases: Float32Array) => Float32Array {
  const [forth, back] = inLogs ? [Math.log, Math.exp] : [Number, Number];
  const byPhase = transpose(phases);
  const byFeature = transpose(population);
  const readers = Array.from({ length: population.columns }, (_, j) => {
    const angles = Float64Array.from(rowOf(byPhase, j));
    const sizes = Float64Array.from(rowOf(byFeature, j), Math.abs);
    const { intercept, slope } = fitLine(angles.map(forth), sizes.map(forth));
    const least = Math.min(...angles);
    return (phase: number): number => Math.max(0, back(intercept + slope * forth(Math.max(least, phase))));
  });
  return (estimate) => estimate.map((phase, j) => readers[j](phase));
}

function prepare(population: Matrix): Invert<BasisKeyed> {
  const phases = phasesOf(population);
  const mean = Float32Array.from(columnMoments(phases).mean);
  // The phase of a feature that passes through 0 has too long a tail in logarithms.
  const inLogs = population.data.every((value) => value > 0) && looksLogNormal(phases);
  const estimate = (inLogs ? featureEstimate : normalEstimate)(phases);
  const sumFor = linearSums(population, phases);
  const read = sizeReader(population, phases, inLogs);
  const withSigns = signerFor(population);

  const tellingBits = remembered(({ vectors }: BasisKeyed): TellingBit[] => {
    const matrix = unpackVectors(vectors);
    const telling: TellingBit[] = [];
    for (let position = 0; position < matrix.rows; position++) {
      const linear = sumFor(rowOf(matrix, position));
      const spread = Math.sqrt(dot(linear.slopes, linear.slopes) + linear.noise);
      const usual = linear.intercept + dot(linear.slopes, mean);
      if (Math.abs(usual) < COMMON * spread) telling.push({ ...linear, position, spread });
    }
    return telling;
  });

  return (records) => {
    // Each sum is scaled to about variance 1, and turned so that it is 0 or more.
    const sums = records.flatMap(({ keyed, code }) =>
      tellingBits(keyed).map((bit) => ({ ...bit, scale: (2 * code[bit.position] - 1) / bit.spread })),
    );
    const write = (row: number, target: Float32Array): void => {
      const { scale, slopes } = sums[row];
      for (let j = 0; j < target.length; j++) target[j] = scale * slopes[j];
    };
    const rows = { rows: sums.length, columns: population.columns, write, areRandom: true };
    const bounds = sums.map(({ scale, intercept }) => -scale * intercept);
    const noise = sums.map((each) => each.scale ** 2 * each.noise);
    return withSigns(read(estimate({ rows, bounds, noise })));
  };
}

const prepareOnce: typeof prepare = remembered(prepare);

export const phaseInverter: Inverter<BasisKeyed> = {
  name: "posterior phases",
  prepare: ({ population }) => prepareOnce(population),
};
