/** Slurm's own commands. A cluster's name is "" for the one that this machine belongs to. */
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { InputError, messageOf } from "../../core/errors.ts";
import { oneLine } from "../../core/problems.ts";

/** The user's variables that would change what each command does for us. */
const IGNORED_VARIABLES = {
  // A shell inside another job passes on that job's CPU count.
  sbatch: /^(SBATCH_ARRAY_INX|SLURM_CPUS_PER_TASK)$/,
  squeue: /^(SQUEUE_|SLURM_CLUSTERS$)/,
  scontrol: /^SLURM_CLUSTERS$/,
};
const DEFAULT_MAX_ARRAY_SIZE = 1001;

async function run(program: keyof typeof IGNORED_VARIABLES, args: readonly string[]) {
  const env = Object.entries(process.env).filter(([name]) => !IGNORED_VARIABLES[program].test(name));
  try {
    return await promisify(execFile)(program, args, { env: Object.fromEntries(env) });
  } catch (error) {
    const { code, stderr } = error as { code?: string; stderr?: string };
    if (code === "ENOENT")
      throw new InputError(`${program} was not found. Run this where Slurm's commands are on the PATH.`);
    throw new InputError(`${program} failed: ${oneLine((stderr || messageOf(error)).trim(), 400)}`);
  }
}

export const onCluster = (cluster?: string): string[] => (cluster ? [`--clusters=${cluster}`] : []);

/** Slurm names the cluster when it was asked for one. A site's wrapper may print lines of its own. */
export async function submitScript(args: readonly string[]): Promise<{ id: string; cluster?: string }> {
  const [, id, cluster] = /^(\d+)(?:;(\S+))?$/m.exec((await run("sbatch", ["--parsable", ...args])).stdout) ?? [];
  if (!id) throw new InputError("sbatch gave no job number. Check each --sbatch.");
  return { id, cluster };
}

/** What sbatch answers to --test-only. */
export async function testScript(args: readonly string[]): Promise<string> {
  return oneLine((await run("sbatch", args)).stderr.trim(), 400);
}

/** The indices of the array tasks of that name that wait or run, in any partition. */
export async function queuedIndices(jobName: string, cluster: string): Promise<number[]> {
  const args = [...onCluster(cluster), "--all", "--noheader", "--array", `--name=${jobName}`, "--format=%K"];
  const lines = (await run("squeue", args)).stdout.split("\n");
  return lines.map(Number).filter((index) => index > 0);
}

/** The most tasks in an array that counts from 1. Where the cluster does not say, it is Slurm's default. */
export async function largestArray(cluster: string): Promise<number> {
  const { stdout } = await run("scontrol", [...onCluster(cluster), "show", "config"]).catch(() => ({ stdout: "" }));
  const size = /^MaxArraySize\s*=\s*(\d+)/m.exec(stdout)?.[1] ?? DEFAULT_MAX_ARRAY_SIZE;
  const tasks = /\bmax_array_tasks=(\d+)/.exec(stdout)?.[1] ?? size;
  return Math.max(0, Math.min(Number(size) - 1, Number(tasks)));
}
