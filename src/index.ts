export { demoDataset } from "./node/demo-dataset.ts";
export { type EvaluateOptions, evaluate, evaluateShard } from "./node/evaluate.ts";
export {
  type Inspection,
  inspectDataset,
  type LoadOptions,
  loadDataset,
  loadTrainingFeatures,
} from "./node/load-dataset.ts";
export { loadResults } from "./node/load-results.ts";
export { loadScheme } from "./node/load-scheme.ts";
export { loadLabelledScores, loadScores, type ScoreOptions } from "./node/load-scores.ts";
export { saveFeatures } from "./node/save-features.ts";
export { mergeShards } from "./node/shard-files.ts";
export { type OutputOptions, writeOutputs } from "./node/write-outputs.ts";
export * from "./portable.ts";
