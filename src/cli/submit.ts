import { resolve } from "node:path";
import type { Command } from "commander";
import { InputError } from "../core/errors.ts";
import { firstFew } from "../core/problems.ts";
import { plain } from "../report/text.ts";
import type { Submission } from "../study/slurm/submit.ts";
import { repeatable } from "./output-options.ts";
import { parseCount } from "./reading-options.ts";
import { addDataArguments, dataPaths, type StudyFlags } from "./study-options.ts";

interface SubmitFlags extends StudyFlags {
  readonly shards?: number;
  readonly sbatch?: string[];
  readonly config?: string;
}

const DEFAULT_SHARDS = 10;
const SBATCH = ["--sbatch <argument>", "passed to sbatch, such as --sbatch=--mem=4G; repeatable", repeatable] as const;

function announce(submission: Submission): void {
  if ("testAnswer" in submission) {
    console.log(`${submission.testAnswer}\nNothing was submitted, because of --test-only.`);
    return;
  }
  const { shards, arrayId, mergeId, logs } = submission;
  if (arrayId)
    console.log(`Job ${arrayId} runs shard${shards.length > 1 ? "s" : ""} ${firstFew(shards.map(String), 20)}.`);
  console.log(plain(`Job ${mergeId} merges when every shard has ended. Logs are in ${logs}`));
}

async function submit(given: string[], _: unknown, command: Command): Promise<void> {
  const data = await dataPaths(given, command);
  const flags = command.opts<SubmitFlags>();
  const { checkFlags, loadDatasets, optionsOf } = await import("./run-study.ts");
  const { mostShards } = await import("../study/running/evaluate.ts");
  const { submitJob } = await import("../study/slurm/submit.ts");
  const { anchored } = await import("./config.ts");
  const { shards = DEFAULT_SHARDS, sbatch = [], workers, config: __, ...forJobs } = flags;
  const { out, json, details, figures, require = [], ...study } = forJobs;
  if (out === undefined) throw new InputError("submit needs a folder that every node can reach. Give --out.");
  await checkFlags(flags);
  const datasets = await loadDatasets(data, flags);
  const most = await mostShards(datasets, await optionsOf(flags, datasets));
  if (most < shards)
    console.error(`The study divides into ${most} shard${most > 1 ? "s" : ""} at most, so that many are submitted.`);

  const cwd = process.cwd();
  const job = {
    shards: Math.min(shards, most),
    cwd,
    command: [process.execPath, resolve(process.argv[1])],
    mergeFlags: [
      ...(json ? ["--json"] : []),
      ...(flags.scores ? ["--scores"] : []),
      ...(details ? ["--details"] : []),
      ...(figures ? [`--figures=${figures}`] : []),
      ...require.map((condition) => `--require=${condition}`),
    ],
    sbatch: [...(workers ? [`--cpus-per-task=${workers}`] : []), ...sbatch],
  };
  const absolute = Object.entries({ data, ...study }).map(([name, value]) => [name, anchored(name, value, cwd)]);
  announce(await submitJob(resolve(out), job, Object.fromEntries(absolute)));
}

export function registerSubmit(program: Command): void {
  const command = program
    .command("submit")
    .description("run a study on a Slurm cluster: a job array of shards, then their merge");
  addDataArguments(command)
    .option("--shards <n>", `jobs in the array (default: ${DEFAULT_SHARDS})`, parseCount)
    .option(...SBATCH)
    .action(submit);
}

export function registerResubmit(program: Command): void {
  program
    .command("resubmit")
    .description("submit a study's failed shards to Slurm again, then the merge")
    .argument("<folder>", "the --out folder of submit")
    .argument("[shards...]", "their numbers (default: those that have no output and are not queued)")
    .option(...SBATCH)
    .action(async (folder: string, shards: string[], { sbatch = [] }: SubmitFlags) => {
      if (!shards.every((text) => /^[1-9]\d*$/.test(text))) throw new InputError("Give shards by number, such as 3 7.");
      const { resubmitJob } = await import("../study/slurm/submit.ts");
      announce(await resubmitJob(resolve(folder), shards.map(Number), sbatch));
    });
}
