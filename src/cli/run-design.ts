import { InputError } from "../core/errors.ts";
import { type DesignOptions, design } from "../design/design.ts";
import { earlierScheme, saveScheme } from "../design/save-scheme.ts";
import { plain } from "../report/text.ts";
import { deliver } from "./deliver.ts";
import { studyProgress, workProgress } from "./progress.ts";
import { checkFlags, loadDatasets, optionsOf } from "./run-study.ts";
import type { StudyFlags } from "./study-options.ts";

const say = (line: string): void => console.error(plain(line));

export async function runDesign(paths: string[], flags: StudyFlags & { out: string; maxFar?: number }): Promise<void> {
  if (paths.length > 1) throw new InputError("design takes one data set. Name one.");
  await checkFlags(flags);
  await earlierScheme(flags.out);
  const [dataset] = await loadDatasets(paths, flags);
  const { pairs: _, ...options } = await optionsOf(flags, [dataset]);
  const searching = workProgress("Searching");
  const studying = studyProgress();
  const { json, results } = await design(dataset, {
    ...(options as DesignOptions),
    maxFar: flags.maxFar,
    onSearchProgress(fraction): void {
      // Not before the design is accepted, so that a refusal is the only line.
      if (fraction === 0) {
        say(`${dataset.name}: ${dataset.summary}`);
        say(`Searching for a scheme on ${flags.train ?? "half of the subjects"}.`);
      }
      searching.update(fraction);
      if (fraction < 1) return;
      searching.stop();
      say(`Measuring it on ${flags.train ? dataset.name : "the other half"}.`);
    },
    onProgress: studying.onProgress,
  }).finally(() => {
    searching.stop();
    studying.stop();
  });
  const { path, movedEarlierTo } = await saveScheme(json, flags.out);
  await deliver(results, flags);
  if (movedEarlierTo) say(`Moved the earlier scheme to ${movedEarlierTo}. Codes made with it match only under it.`);
  say(`Wrote ${path}, for --scheme. It holds statistics of real people, so only you can read it.`);
  if (!results.design?.deploy) say("It is for further study only: the answer says not to deploy it.");
}
