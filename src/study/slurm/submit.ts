/** Runs a study's shards as a Slurm job array, with the merge as a job that waits for them. */
import { existsSync } from "node:fs";
import { readdir, rm, rmdir } from "node:fs/promises";
import { join } from "node:path";
import { InputError, messageOf } from "../../core/errors.ts";
import { range } from "../../core/lists.ts";
import { shardsIn } from "../running/shard-files.ts";
import { largestArray, onCluster, queuedIndices, submitScript, testScript } from "./commands.ts";
import { inJobFolder, jobName, readJob, type SlurmJob, writeJob, writeJobFolder } from "./job-folder.ts";
import { clustersAskedIn, readSbatchArguments } from "./sbatch-arguments.ts";

export type Submission =
  | { readonly shards: readonly number[]; readonly arrayId?: string; readonly mergeId: string; readonly logs: string }
  | { readonly testAnswer: string };

/** Ascending numbers as 1-9 and 12, since Slurm limits the length of an array's description. */
function asRanges(numbers: readonly number[]): string[] {
  const firsts = numbers.filter((number, at) => numbers[at - 1] !== number - 1);
  const lasts = numbers.filter((number, at) => numbers[at + 1] !== number + 1);
  return firsts.map((first, k) => (first === lasts[k] ? `${first}` : `${first}-${lasts[k]}`));
}

/** Where the study's jobs have gone or, before that is on record, where sbatch would send them. */
function clustersOf({ clusters, sbatch }: SlurmJob): readonly string[] {
  const { SBATCH_CLUSTERS, SLURM_CLUSTERS } = process.env;
  return clusters ?? (clustersAskedIn(sbatch) ?? (SLURM_CLUSTERS || SBATCH_CLUSTERS || "")).split(",");
}

async function queuedShards(out: string, job: SlurmJob): Promise<number[]> {
  const name = await jobName(out);
  return (await Promise.all(clustersOf(job).map((cluster) => queuedIndices(name, cluster)))).flat();
}

async function enqueue(out: string, job: SlurmJob, shards: number[], more: readonly string[]): Promise<Submission> {
  // A job can wait only for jobs on its own cluster, so later ones follow the earlier.
  const words = [...job.sbatch, ...onCluster(job.clusters?.at(-1)), ...more];
  const { common, throttle, testOnly } = readSbatchArguments(words);
  const name = await jobName(out);
  const logs = inJobFolder(out, "logs");
  const argumentsFor = (script: string, log: string, ...own: string[]): string[] => {
    // Slurm reads % in a log's path as a pattern.
    const output = `--output=${join(logs.replaceAll("%", "%%"), log)}`;
    return [...common, `--job-name=${name}`, `--chdir=${job.cwd}`, output, ...own, inJobFolder(out, script)];
  };
  const array = argumentsFor("shard.sh", "shard-%a.%A.log", `--array=${asRanges(shards)}${throttle}`);
  const merge = (...own: string[]): string[] => argumentsFor("merge.sh", "merge.%j.log", ...own);
  if (testOnly) return { testAnswer: await testScript(shards.length > 0 ? array : merge()) };
  // "singleton" waits for the shards of earlier submissions.
  if (shards.length === 0) return { shards, logs, mergeId: (await submitScript(merge("--dependency=singleton"))).id };

  const { id: arrayId, cluster = clustersAskedIn(words) ?? "" } = await submitScript(array);
  await writeJob(out, { ...job, clusters: [...(job.clusters ?? []).filter((each) => each !== cluster), cluster] });
  try {
    // The merge runs even if a shard failed, and then names it.
    const { id } = await submitScript(merge(...onCluster(cluster), `--dependency=afterany:${arrayId},singleton`));
    return { shards, arrayId, logs, mergeId: id };
  } catch (error) {
    const remedy = `Job ${arrayId} has the shards; "btpeval resubmit" queues their merge.`;
    throw new InputError(`${messageOf(error).replace(/\.?$/, ".")} ${remedy}`);
  }
}

/** sbatch can fail after Slurm has taken the job: when its answer is late, or under --wait. */
async function hasReachedSlurm(out: string): Promise<boolean> {
  const job = await readJob(out);
  if (job.clusters) return true;
  const queued = await queuedShards(out, job).catch(() => []);
  return queued.length > 0 || (await readdir(inJobFolder(out, "logs"))).length > 0;
}

/** `out` is an absolute path that every node can reach, and `study` is what `--config` would hold. */
export async function submitJob(out: string, job: SlurmJob, study: object): Promise<Submission> {
  if (existsSync(inJobFolder(out))) {
    const remedy = 'Finish it with "btpeval resubmit", or choose another --out.';
    throw new InputError(`${out} already holds a submitted study. ${remedy}`);
  }
  const most = Math.min(...(await Promise.all(clustersOf(job).map(largestArray))));
  if (job.shards > most) {
    const limit = `which Slurm's MaxArraySize or max_array_tasks limits to ${most}`;
    throw new InputError(`${job.shards} shards do not fit in a job array, ${limit}. Give fewer --shards.`);
  }
  const outExisted = existsSync(out);
  try {
    await writeJobFolder(out, job, study);
    return await enqueue(out, job, range(1, job.shards + 1), []);
  } finally {
    if (!existsSync(inJobFolder(out, "job.json")) || !(await hasReachedSlurm(out))) {
      await rm(inJobFolder(out), { recursive: true, force: true });
      if (!outExisted) await rmdir(out).catch(() => {});
    }
  }
}

/** Submits the shards asked for, or else those that have neither finished nor are in the queue, and then the merge. */
export async function resubmitJob(out: string, asked: number[], sbatch: string[]): Promise<Submission> {
  const job = await readJob(out);
  const beyond = asked.find((index) => index > job.shards);
  if (beyond) throw new InputError(`There is no shard ${beyond}: the study has ${job.shards}.`);
  // The queue is read first, so that a shard that ends meanwhile is seen in one place or the other.
  const accounted = new Set(await queuedShards(out, job));
  const queued = asked.find((index) => accounted.has(index));
  if (queued) throw new InputError(`Shard ${queued} is still in the queue. Wait for it, or end it with scancel.`);
  for (const { index } of await shardsIn(inJobFolder(out, "shards"))) accounted.add(index);
  const isWanted = (index: number): boolean => (asked.length > 0 ? asked.includes(index) : !accounted.has(index));
  const shards = range(1, job.shards + 1).filter(isWanted);
  return enqueue(out, { ...job, clusters: clustersOf(job) }, shards, sbatch);
}
