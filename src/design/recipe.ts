/** A recipe is one outcome of the choices that the search makes. These are the stages that it stands for. */
import type { Training } from "../core/training.ts";
import { percent } from "../core/wording.ts";
import { product } from "../maths/inference/algebra.ts";
import { applyStage, fitCentring, type Stage, type StageOf } from "../schemes/stages/stage.ts";
import { fitReduction, fitWeighing, fitWhitening } from "./linear-stages.ts";

/** A choice that is absent leaves its stage out, so the empty recipe is BioHashing. */
export interface Recipe {
  readonly root?: StageOf<"root">["degree"];
  readonly unitLength?: true;
  readonly centre?: "center" | "zscore";
  /** How many directions to keep. */
  readonly reduce?: number;
  /** The shrinkage. */
  readonly whiten?: number;
  /** The floor. */
  readonly weigh?: number;
}

export interface RecipeStep {
  readonly part: keyof Recipe;
  /** In plain words. Steps with the same words do the same. */
  readonly choice: string;
  fit(samples: Training): Stage;
}

const ROOT_NAMES = { 2: "square", 4: "fourth", 8: "eighth", 16: "sixteenth" };

export function stepsOf({ root, unitLength, centre, reduce, whiten, weigh }: Recipe): RecipeStep[] {
  const steps: RecipeStep[] = [];
  const add = (part: keyof Recipe, choice: string, fit: RecipeStep["fit"]): number => steps.push({ part, choice, fit });
  if (root) add("root", `take each feature's ${ROOT_NAMES[root]} root`, () => ({ kind: "root", degree: root }));
  // Where features vary in proportion to their size, another scale hides among people's own and cannot be refused.
  if (unitLength || root) add(root ? "root" : "unitLength", "scale each sample to length 1", () => ({ kind: "l2" }));
  if (!centre) return steps;
  const centring = centre === "zscore" ? "subtract the mean, and divide by the spread" : "subtract the mean";
  add("centre", centring, ({ features }) => fitCentring(features, centre));
  if (reduce) add("reduce", `keep the ${reduce} main directions`, ({ features }) => fitReduction(features, reduce));
  if (!whiten) return steps;
  const whitening = `even out a person's own variation (shrinkage ${percent(whiten)})`;
  add("whiten", whitening, (samples) => fitWhitening(samples, whiten));
  const weighing = `favour directions in which people differ (floor ${weigh})`;
  if (weigh) add("weigh", weighing, (samples) => fitWeighing(samples, weigh));
  return steps;
}

/** Neighbouring products become one, which does the work of both up to rounding. */
export function fitSteps(steps: readonly RecipeStep[], { features, labels }: Training): Stage[] {
  const stages: Stage[] = [];
  let reached = features;
  for (const step of steps) {
    const stage = step.fit({ features: reached, labels });
    reached = applyStage(stage, reached);
    const last = stages.at(-1);
    if (last?.kind !== "linear" || stage.kind !== "linear") stages.push(stage);
    else stages[stages.length - 1] = { kind: "linear", matrix: product(stage.matrix, last.matrix) };
  }
  return stages;
}

/** By their names in results. They are among the search's candidates, and meet the final study beside its winner. */
export const BASELINES: Record<string, Recipe> = { biohashing: {}, "biohashing after zscore": { centre: "zscore" } };
