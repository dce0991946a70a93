/** What the library offers both in Node and in a browser. */
export type { Attack, CodeAttack, FeatureAttack, Knowledge, Population, PublicKnowledge } from "./attacks/attack.ts";
export { type Code, type CodeKind, type Codes, packCodes, unpackCode } from "./core/codes.ts";
export { InputError } from "./core/errors.ts";
export type { GreyImage } from "./core/image.ts";
export { type Matrix, matrixOfRows, rowOf } from "./core/matrix.ts";
export type { SampleSpace } from "./core/sample-space.ts";
export { createDataset, type DatasetInput } from "./data/datasets/create.ts";
export type { Dataset, Pairs, Training, Warning } from "./data/datasets/dataset.ts";
export { gaborFeatures } from "./data/features/gabor.ts";
export type { GaborOptions } from "./data/features/gabor-options.ts";
export { type Key, RandomStream } from "./maths/random/stream.ts";
export { answerHtml, reportHtml } from "./report/page/document.ts";
export { terminalReport } from "./report/terminal.ts";
export { biohashing } from "./schemes/built-in/biohashing.ts";
export { biophasor } from "./schemes/built-in/biophasor.ts";
export { bloom } from "./schemes/built-in/bloom.ts";
export type { BuiltInScheme } from "./schemes/built-in/define.ts";
export { iomGrp } from "./schemes/built-in/iom-grp.ts";
export { iomUrp } from "./schemes/built-in/iom-urp.ts";
export { type IrisCode, irisBloom } from "./schemes/built-in/iris-bloom.ts";
export { type IronMask, ironmask } from "./schemes/built-in/ironmask.ts";
export { mlpHash } from "./schemes/built-in/mlp-hash.ts";
export { polyprotect } from "./schemes/built-in/polyprotect.ts";
export type {
  AnyScheme,
  CodeSpace,
  Invert,
  Inverter,
  Keyed,
  Lengths,
  Locking,
  Scheme,
  Shape,
  StolenRecord,
  Transform,
} from "./schemes/contract.ts";
export type { DesignedScheme } from "./schemes/designed/scheme.ts";
export { bitSpace, realSpace, symbolSpace } from "./schemes/spaces.ts";
export type { SimpleScheme } from "./schemes/user/adapt.ts";
export { type CheckOptions, type CheckReport, checkScheme } from "./schemes/user/check/check.ts";
export type { MatchFunction } from "./schemes/user/matcher.ts";
export { analyseScores, type Direction, type ScoreAnalysis } from "./scores/analysis.ts";
export { type ScoreIntervals, scoreIntervals } from "./scores/intervals.ts";
export type { SchemeChoice } from "./study/engine/entries.ts";
export type { StudyOptions } from "./study/engine/evaluate.ts";
export type { Progress } from "./study/engine/run.ts";
export type { Extras, ScoreList, Timing } from "./study/results/extras.ts";
export type { Estimate, Metric, Result, Results, Verdict } from "./study/results/results.ts";
export { checkRequirements, failedRequirements } from "./study/verdicts/requirements.ts";
