/** What results, data sets and metrics are called, in every table, figure and sentence. */
import { counted, formatCount } from "../core/wording.ts";
import type { DatasetRecord, MetricDefinition, Result, Results } from "../study/results/results.ts";
import { definitionById, isOfTheNine } from "./lookup.ts";

/** "q=4, enrol=3" */
export const settingLabel = ({ varied = {} }: Result, options = Object.keys(varied)): string =>
  options.map((option) => `${option}=${varied[option]}`).join(", ");

export function datasetLabel(results: Results, name: string): string {
  const synthetic = results.datasets.some((dataset) => dataset.name === name && dataset.synthetic);
  return synthetic ? `${name} (synthetic data)` : name;
}

export const lengthLabel = ({ bits, template }: Result): string => `${formatCount(bits)} ${template.kind}`;

export function sizeLabel(result: Result): string {
  const { kind, sizeInBits } = result.template;
  return lengthLabel(result) + (kind === "bits" ? "" : ` (${formatCount(Math.round(sizeInBits))} bits)`);
}

export const choiceLabel = (result: Result): string => `${result.scheme}, ${lengthLabel(result)}`;

export const sweepLabel = (results: Results, { scheme, dataset }: Result): string =>
  `${scheme} on ${datasetLabel(results, dataset)}`;

export const resultLabel = (results: Results, result: Result): string =>
  `${result.scheme}, ${sizeLabel(result)}, on ${datasetLabel(results, result.dataset)}`;

/** The parts of the names of its files. */
export const pathOf = ({ dataset, scheme, bits }: Result): string[] => [dataset, scheme, String(bits)];

/** For a title. Matchers that answer yes or no follow no rule. */
export const ruleLabel = (shown: Result[]): string =>
  shown.every(({ threshold }) => threshold.yesOrNo) ? "" : ` (threshold: ${shown[0].threshold.rule})`;

export const metricLabel = (definition: MetricDefinition): string =>
  isOfTheNine(definition) && !definition.title.startsWith(definition.id)
    ? `${definition.id} ${definition.title}`
    : definition.title;

export function resultTitleOf(results: Results, id: string): string {
  const definition = definitionById(results, id);
  return definition ? metricLabel(definition) : id;
}

export function describeDataset({ subjects, samples, featureLength, sample }: DatasetRecord): string {
  const size = `${counted(subjects, "subject")}, ${counted(samples, "sample")}`;
  if (!sample) return `${size}, ${counted(featureLength, "feature")}`;
  return `${size}, ${sample.kind === "iris" ? `iris codes of ${sample.shape.join(" x ")} bits` : "sets of points"}`;
}

export const SYNTHETIC_NOTICE = "Synthetic data shows how the tool works; it is no evidence about real biometrics.";
