/** `--normalize` is one stage, and part of the system under test: samples and guesses alike enter before it. */
import type { Matrix } from "../../core/matrix.ts";
import { applyStage, fitCentring, type StageOf, undoStage } from "./stage.ts";

export type NormalisationName = "none" | "l2" | "center" | "zscore";

export type Normalisation = { readonly kind: "none" } | StageOf<"l2" | "affine">;

export const needsTraining = (normalize: NormalisationName): boolean =>
  normalize === "center" || normalize === "zscore";

export const fitNormalisation = (normalize: NormalisationName, training: Matrix): Normalisation =>
  normalize === "none" || normalize === "l2" ? { kind: normalize } : fitCentring(training, normalize);

export const normalise = (normalisation: Normalisation, rows: Matrix): Matrix =>
  normalisation.kind === "none" ? rows : applyStage(normalisation, rows);

/** Features that normalise to `row`. */
export const restore = (normalisation: Normalisation, row: Float32Array): Float32Array =>
  normalisation.kind === "none" ? row : undoStage(normalisation, row);
