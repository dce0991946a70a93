import { existsSync } from "node:fs";
import { stat } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { InputError } from "../../core/errors.ts";
import { range } from "../../core/lists.ts";
import type { Matrix } from "../../core/matrix.ts";
import { inFile, quoted } from "../../core/problems.ts";
import type { Training } from "../../core/training.ts";
import { checkedLabels, checkFeatures } from "../datasets/checks.ts";
import { skipping } from "../datasets/choose-array.ts";
import { datasetOf } from "../datasets/create.ts";
import type { Dataset } from "../datasets/dataset.ts";
import { samplesOfArrayFile } from "../datasets/from-arrays.ts";
import { type Inspection, inspectionOf } from "../datasets/inspection.ts";
import { checkProbes, joinedSides } from "../datasets/join.ts";
import { type GivenLabels, namesParts, type SampleOptions } from "../datasets/options.ts";
import { inSampleSpace } from "../datasets/sample-kinds.ts";
import type { Samples } from "../datasets/samples.ts";
import { KALDI } from "../formats/kaldi.ts";
import { samplesOfTables } from "../tables/from-table.ts";
import { loadContents } from "./load-contents.ts";
import { loadFolder } from "./load-folder.ts";
import { loadLabels } from "./load-labels.ts";
import type { LoadOptions } from "./load-options.ts";
import { loadValues } from "./load-values.ts";
import { unreadable } from "./read-file.ts";

export type { Inspection, LoadOptions };

type Options = LoadOptions & SampleOptions;

/** Reads an image folder or a feature file. */
export function loadDataset(path: string, options: LoadOptions = {}): Promise<Dataset> {
  return inFile(path, async () => datasetOf(datasetName(path), await loadSamples(path, options)));
}

/** Reads a data set as `loadDataset` does, and tells how. */
export function inspectDataset(path: string, options: LoadOptions = {}): Promise<Inspection> {
  return inFile(path, async () => inspectionOf(datasetName(path), await loadSamples(path, options)));
}

/** Reads data that only has to describe a population, and so needs no labels, probes or second subject. */
export function loadTrainingFeatures(path: string, options: LoadOptions = {}): Promise<Matrix> {
  return inFile(path, async () => (await loadPopulation(path, { ...options, subjects: "unused" })).features);
}

/** Reads data to fit a scheme on, in the file's order. Its subjects, if it has any, are numbered as they first appear. */
export function loadTraining(path: string, options: LoadOptions = {}): Promise<Training> {
  return inFile(path, async () => {
    const samples = await loadPopulation(path, { ...options, subjects: "optional" });
    const { features, sampleSpace } = samples;
    const subjects: readonly unknown[] = samples.labels ? checkedLabels(samples) : range(0, features.rows);
    const numbers = new Map([...new Set(subjects)].map((label, number) => [label, number]));
    return { features, labels: Int32Array.from(subjects, (label) => numbers.get(label) ?? 0), sampleSpace };
  });
}

/** Training data is read with a study's options, less those that describe only the data under study. */
async function loadPopulation(path: string, { labels, samplesPerSubject, probes, ...rest }: Options): Promise<Samples> {
  const subjectColumn = labels === undefined ? rest.subjectColumn : undefined;
  const masks = isMaskFile(rest) ? undefined : rest.masks;
  const samples = await loadSamples(path, { ...rest, subjectColumn, masks, split: false });
  checkFeatures(samples);
  return samples;
}

/** A folder such as FVC2002.DB1 keeps its whole name. */
const datasetName = (path: string): string =>
  basename(resolve(path)).replace(
    /(?<=.)\.(np[yz]|[ct]sv|txt|dat|xlsx|parquet|mat|h5|hdf5|jsonl?|ark|scp|safetensors)$/i,
    "",
  );

/** Reads a folder or a file of any format. Call it inside `inFile`, which names the file in errors. */
export async function loadSamples(path: string, options: Options): Promise<Samples> {
  const { probes, enrolFrom, split } = options;
  const samples = await (probes === undefined ? readSamples(path, options) : readBothSides(path, probes, options));
  if (enrolFrom !== undefined && split !== false && !samples.split)
    throw new InputError(`has no column value or folder ${quoted(enrolFrom)}. Correct --enrol-from.`);
  return inSampleSpace(samples, options);
}

const isMaskFile = ({ masks }: LoadOptions): boolean => /\.\w+$/.test(masks || "") && existsSync(masks || "");

async function readBothSides(path: string, probes: string, options: Options): Promise<Samples> {
  if (options.enrolFrom !== undefined || isMaskFile(options))
    throw new InputError(
      "--probes goes with neither --enrol-from nor a file of masks. Put all the samples in one file.",
    );
  const enrol = await readSamples(path, { ...options, split: false });
  const probe = await inFile(probes, async () => {
    const samples = await readSamples(probes, { ...options, split: false });
    checkProbes(samples, enrol, options);
    return samples;
  });
  return joinedSides(enrol, probe, options.split === false ? undefined : "--probes");
}

async function readSamples(path: string, options: Options): Promise<Samples> {
  const isFolder = (await stat(path).catch(unreadable)).isDirectory();
  const listed = options.labels === undefined ? undefined : await loadLabels(options.labels, options);
  if (isFolder) return loadFolder(path, { ...options, given: listed });
  const contents = await loadContents(path, skipping(options));
  const given = "arrays" in contents && contents.format === KALDI ? await kaldiLabels(path, options, listed) : listed;
  // With --labels, --subject-column names a column of that file.
  const own = given ? { ...options, given, subjectColumn: undefined } : options;
  const masks = options.masks && isMaskFile(options) ? [await loadValues(options.masks, options.masks, {})] : [];
  if ("tables" in contents) return samplesOfTables(contents, own, masks[0]);
  return samplesOfArrayFile({ ...contents, arrays: [...contents.arrays, ...masks] }, own);
}

/** Kaldi keeps the speakers in utt2spk, by the utterances' names. */
async function kaldiLabels(path: string, options: Options, given?: GivenLabels): Promise<GivenLabels | undefined> {
  const beside = join(dirname(path), "utt2spk");
  const isOpen = !given && !namesParts(options) && !options.samplesPerSubject && options.subjects !== "unused";
  const labels = isOpen && existsSync(beside) ? await loadLabels(beside, options) : given;
  return labels && { ...labels, byNameOnly: labels.keys !== undefined };
}
