/**
 * Which samples a designed scheme refuses. Samples from another sensor, or at another scale, all gain the same component
 * in the stages. If it holds the share s of their squared length, the cosine between two strangers rises by about s, and
 * they match. So a sample is refused when it lies further than ordinary ones do along any way that such a change goes.
 */
import { range, sum } from "../../core/lists.ts";
import { createMatrix, dot, type Matrix, rowOf } from "../../core/matrix.ts";
import { norm, rowNorms } from "../../maths/inference/algebra.ts";
import { applyStages } from "../stages/stage.ts";
import type { Blueprint, Limits } from "./file.ts";

const UNLIKE = "it is unlike the data that the scheme was fitted on";

/** Each trait of a sample after the stages, and what it means when that is out of its limits. */
const CAUSES = {
  /** The cosine with the first direction, in which a change of scale moves samples. */
  scale: "its scale is not that of the data that the scheme was fitted on",
  /** The cosine with the second, in which an offset to every feature moves them. */
  offset: "its features are higher or lower than those that the scheme was fitted on",
  /** The share that the other directions miss. People hardly vary there, but a change to each feature goes anywhere. */
  novelty: UNLIKE,
  /** Where people vary in every direction, only this shows an added component. */
  length: UNLIKE,
};

export type Trait = keyof typeof CAUSES;
export type Traits = Record<Trait, number>;

export function traitsOf(staged: Matrix, directions: Matrix): Traits[] {
  const cosines = applyStages([{ kind: "l2" }, { kind: "linear", matrix: directions }], staged);
  return Array.from(rowNorms(staged), (length, i) => {
    const row = rowOf(cosines, i);
    const familiar = row.subarray(2);
    return { scale: row[0], offset: row[1], novelty: 1 - dot(familiar, familiar), length };
  });
}

/** Two vectors at an angle a differ in a share a / pi of their bits. */
export const leastMatchingCosine = (mostDiffering: number, bits: number): number =>
  Math.cos((Math.PI * mostDiffering) / bits);

const isWithin = (value: number, [low, high]: Limits): boolean => value > low && value < high;

/** Why each sample is refused, if it is. `staged` holds the samples after the stages. */
type Refusal = (samples: Matrix, staged: Matrix) => (string | undefined)[];

function byTraits({ directions, ...limits }: NonNullable<Blueprint["ordinary"]>): Refusal {
  const causes = Object.entries(CAUSES) as [Trait, string][];
  const causeOf = (traits: Traits): string | undefined =>
    causes.find(([trait]) => !isWithin(traits[trait], limits[trait]))?.[1];
  return (_, staged) => traitsOf(staged, directions).map(causeOf);
}

/** Version 1 has only its mean to go by. Samples may be this many times larger or smaller than that. */
const MOST_GAIN = 4;
const MOSTLY_POSITIVE = 0.9;

/** Files before version 3 know too little of ordinary samples to notice any but a gross change of scale. */
function byScale({ stages, featureLength, bits, mostDiffering = bits / 4, limits }: Blueprint): Refusal {
  // A change of scale moves every sample along the line from the mean, which is now 0, through the blank sample.
  const blank = applyStages(stages, createMatrix(1, featureLength)).data;
  const blankLength = norm(blank);
  const matchingCosine = leastMatchingCosine(mostDiffering, bits);
  const degree = stages.reduce((product, stage) => product * (stage.kind === "root" ? stage.degree : 1), 1);

  function hasUsualScale(sample: Float32Array, along: number): boolean {
    if (limits) return isWithin(norm(sample), limits.before);
    const gain = Math.abs(1 - along / blankLength) ** degree;
    if (gain < MOST_GAIN) return gain > 1 / MOST_GAIN;
    // Features of both signs may have a mean near 0, which any ordinary sample dwarfs.
    return sum(sample) < MOSTLY_POSITIVE * sum(sample.map(Math.abs));
  }

  function causeOf(sample: Float32Array, staged: Float32Array): string | undefined {
    const length = norm(staged);
    const along = dot(staged, blank) / blankLength;
    // Two strangers, each at cosine c from that line, are at about c squared from one another.
    const wouldMatchStrangers = (along / length) ** 2 >= matchingCosine;
    if (wouldMatchStrangers && !hasUsualScale(sample, along)) return CAUSES.scale;
    return isWithin(length, limits?.after ?? [0, Number.POSITIVE_INFINITY]) ? undefined : UNLIKE;
  }
  return (samples, staged) => range(0, samples.rows).map((i) => causeOf(rowOf(samples, i), rowOf(staged, i)));
}

export function refusalFor(blueprint: Blueprint): Refusal {
  const refusal = blueprint.ordinary ? byTraits(blueprint.ordinary) : byScale(blueprint);
  return (samples, staged) =>
    refusal(samples, staged).map((cause, i) => {
      const sample = rowOf(samples, i);
      const isBlank = sample.length > 1 && sample.every((value) => value === sample[0]);
      return isBlank ? `every feature is ${sample[0]}, as after a failed capture` : cause;
    });
}
