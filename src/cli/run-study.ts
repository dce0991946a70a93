import { basename, dirname, resolve } from "node:path";
import { InputError } from "../core/errors.ts";
import type { Dataset } from "../data/datasets/dataset.ts";
import { loadDataset, loadTraining } from "../data/loading/load-dataset.ts";
import { checkVary, type Vary } from "../study/engine/entries.ts";
import { parsePart } from "../study/engine/shards.ts";
import { chooseMetrics } from "../study/experiments/choose.ts";
import type { Extras } from "../study/results/extras.ts";
import { type EvaluateOptions, evaluateInto, evaluateShard } from "../study/running/evaluate.ts";
import { mergeShards } from "../study/running/shard-files.ts";
import { isPairProtocol } from "../study/setup/counts.ts";
import { SETTING_NAMES, settingsOf } from "../study/setup/settings.ts";
import { parseRequirement } from "../study/verdicts/requirements.ts";
import { checkDestination, deliver, say } from "./deliver.ts";
import { studyProgress, withLoadProgress } from "./progress.ts";
import type { StudyFlags } from "./study-options.ts";

/** Data sets of one name, such as a/features.npz and b/features.npz, are told apart by folder or by extension. */
export async function loadDatasets(paths: readonly string[], flags: StudyFlags): Promise<Dataset[]> {
  const datasets: Dataset[] = [];
  for (const path of paths) datasets.push(await withLoadProgress(path, flags, (options) => loadDataset(path, options)));
  return datasets.map((dataset, k) => {
    if (!datasets.some(({ name }, other) => name === dataset.name && other !== k)) return dataset;
    const path = resolve(paths[k]);
    return { ...dataset, name: `${basename(dirname(path))}/${basename(path)}` };
  });
}

export async function loadDemo(flags: StudyFlags): Promise<Dataset[]> {
  const { demoDataset } = await import("../data/loading/demo-dataset.ts");
  return [await withLoadProgress("generated fingerprints", flags, demoDataset)];
}

function varyOf({ vary = [] }: StudyFlags): Vary {
  const lists = vary.map((text) => text.split(/[=,]/));
  return Object.fromEntries(lists.map(([option, ...values]) => [option, values]));
}

/** Refuses bad options before any data is read. */
export async function checkFlags(flags: StudyFlags): Promise<void> {
  const pairs = flags.pairs === undefined ? undefined : { count: 0, sha256: "" };
  const definitions = chooseMetrics({ ...settingsOf(flags), pairs });
  checkVary(varyOf(flags), flags);
  for (const condition of flags.require ?? []) parseRequirement(condition, definitions);
  if (flags.shard !== undefined) {
    parsePart(flags.shard);
    if (flags.out === undefined) throw new InputError("--shard needs a folder to write into. Give --out.");
    if (flags.require) throw new InputError("One shard cannot meet --require. Give it to merge instead.");
  }
  checkDestination(flags);
}

export async function optionsOf(flags: StudyFlags, datasets: readonly Dataset[]): Promise<EvaluateOptions> {
  const { train: path } = flags;
  const names = [...SETTING_NAMES, "scheme", "scores", "workers", "cache"];
  const passed = Object.entries(flags).filter(([name]) => names.includes(name));
  const train =
    path === undefined ? undefined : await withLoadProgress(path, flags, (options) => loadTraining(path, options));
  const pairs =
    flags.pairs === undefined || isPairProtocol(flags.pairs)
      ? flags.pairs
      : await (await import("../data/tables/load-pairs.ts")).loadPairs(flags.pairs, datasets[0]);
  return { ...Object.fromEntries(passed), ...(flags.vary && { vary: varyOf(flags) }), train, pairs };
}

export async function runStudy(flags: StudyFlags, load: () => Promise<Dataset[]>): Promise<void> {
  await checkFlags(flags);
  const datasets = await load();
  const { onProgress: show, stop } = studyProgress();
  let announced = false;
  const options: EvaluateOptions = {
    ...(await optionsOf(flags, datasets)),
    onProgress(progress): void {
      // Not before the study is accepted, so that a refusal is the only line.
      if (!announced) for (const { name, summary } of datasets) say(`${name}: ${summary}`);
      announced = true;
      show(progress);
    },
  };
  if (flags.shard !== undefined && flags.out !== undefined) {
    return say(`Wrote ${await evaluateShard(datasets, flags.shard, flags.out, options).finally(stop)}`);
  }
  const extras: Extras = {};
  const writesFiles = flags.out !== undefined || !flags.json;
  const onExtras = writesFiles ? (given: Extras): Extras => Object.assign(extras, given) : undefined;
  await evaluateInto(datasets, { ...options, onExtras }, (results) => {
    stop();
    return deliver(results, flags, extras);
  }).finally(stop);
}

export async function merge(places: readonly string[], flags: StudyFlags): Promise<void> {
  checkDestination(flags);
  const extras: Extras = {};
  const onExtras = (given: Extras): Extras => Object.assign(extras, given);
  await deliver(await mergeShards(places, { scores: flags.scores, onExtras }), flags, extras);
}
