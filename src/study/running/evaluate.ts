/** The study in Node: schemes from files and programs, worker threads, checkpoints and shards. */
import { availableParallelism } from "node:os";
import type { Dataset } from "../../data/datasets/dataset.ts";
import { useNativeCrypto } from "../../maths/random/native-crypto.ts";
import { loadMatcher, loadScheme } from "../../schemes/plugins/load-scheme.ts";
import { type Loaders, runnerOnThisThread, type StudyOptions, withIngredients } from "../engine/evaluate.ts";
import type { Ingredients } from "../engine/ingredients.ts";
import { planStudy } from "../engine/plan.ts";
import { runUnits } from "../engine/run.ts";
import { type Part, parsePart, type Shard, testimonyFor, unitsOf } from "../engine/shards.ts";
import { finishStudy } from "../results/finish.ts";
import type { Results } from "../results/results.ts";
import { wholeNumber } from "../setup/settings.ts";
import { openCheckpoint, sweepCheckpoints } from "./checkpoint.ts";
import { writeShard } from "./shard-files.ts";
import { type Specs, threadRunner } from "./thread-runner.ts";

export interface EvaluateOptions extends StudyOptions {
  /** Threads; by default one for each core. Schemes, attacks and inverters given as objects run on the calling thread. */
  readonly workers?: number;
  /** Whether finished tasks are kept on disk, so that a killed run resumes. True by default. */
  readonly cache?: boolean;
}

type Data = Dataset | readonly Dataset[];
type Receive<From, To> = (made: From) => To | Promise<To>;

const MOST_WORKERS = 1024;
const LOADERS: Loaders = { scheme: loadScheme, matcher: loadMatcher };

useNativeCrypto();

/** None when any code was given as an object, which can hold state that neither a thread nor a fingerprint would see. */
function specsOf({ entries, matcher, attacks, inverters }: Ingredients): Specs | undefined {
  const schemes = entries.flatMap(({ scheme }) => scheme.spec ?? []);
  if (schemes.length < entries.length || attacks.length + inverters.length > 0) return undefined;
  return matcher && !matcher.spec ? undefined : { schemes, matcher: matcher?.spec };
}

/** Runs one part of the study, and hands it to `finish` while the threads are still ending. Only then is its checkpoint removed. */
function runPart<T>(data: Data, options: EvaluateOptions, part: Part, finish: Receive<Shard, T>): Promise<T> {
  const { workers = availableParallelism(), cache = true, ...rest } = options;
  return withIngredients(data, rest, LOADERS, async (ingredients) => {
    const { signal, onProgress } = options;
    wholeNumber("workers", workers, [1, MOST_WORKERS]);
    const specs = specsOf(ingredients);
    const threads = specs && threadRunner(workers, specs, signal);
    let closing: Promise<void> | undefined;
    let checkpoint: ReturnType<typeof openCheckpoint> | undefined;
    try {
      sweepCheckpoints();
      const { study, units, time } = await planStudy(ingredients);
      checkpoint = cache && specs ? openCheckpoint(`${study.fingerprint}-${part.index}-of-${part.count}`) : undefined;
      const runner = threads ?? runnerOnThisThread(ingredients, signal);
      const tallies = await runUnits(unitsOf(units, part), { runner, checkpoint, onProgress });
      const testimony = await testimonyFor(units, part, runner);
      const times = part.index === 1 && options.onExtras ? await time() : undefined;
      closing = threads?.close();
      const finished = await finish({ ...part, study, tallies, testimony, times });
      checkpoint?.discard();
      return finished;
    } catch (error) {
      // The computing is done, and only its delivery failed: a second run need not repeat it.
      if (closing) checkpoint?.flush();
      throw error;
    } finally {
      await (closing ?? threads?.close());
    }
  });
}

/** As `evaluate`, but the finished tasks stay on disk until `deliver` has put the results somewhere safe. */
export function evaluateInto<T>(data: Data, options: EvaluateOptions, deliver: Receive<Results, T>): Promise<T> {
  return runPart(data, options, { index: 1, count: 1 }, (whole) => deliver(finishStudy(whole, options)));
}

/** Measures every scheme at every code length on every data set. */
export const evaluate = (data: Data, options: EvaluateOptions = {}): Promise<Results> =>
  evaluateInto(data, options, (results) => results);

/** Runs a part such as "3/10" and writes it into `folder`, for `mergeShards`. Returns the file's path. */
export async function evaluateShard(
  data: Data,
  part: string,
  folder: string,
  options?: EvaluateOptions,
): Promise<string> {
  // Whoever merges may want the times.
  return runPart(data, { ...options, onExtras: () => {} }, parsePart(part), (shard) => writeShard(shard, folder));
}

/** Checks the study without running it, and says how many shards could have work. */
export async function mostShards(data: Data, { workers: _, cache: __, ...options }: EvaluateOptions): Promise<number> {
  const { units } = await withIngredients(data, options, LOADERS, planStudy);
  return units.filter(({ unit }) => unit.scheme).length;
}
