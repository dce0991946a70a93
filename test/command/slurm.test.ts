/** Against the one-node Slurm that .ci/start-slurm starts. It never submits to a cluster that it merely finds. */
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { btpeval, scratchFolder } from "../support/command.ts";
import { needs } from "../support/programs.ts";
import { generatedCsv } from "../support/subjects.ts";

const SLURM_CONF = process.env.BTPEVAL_TEST_SLURM_CONF;

// On the worker threads of shard 2, it fails while the file "broken" exists.
const SCHEME = `import { existsSync } from "node:fs";
  export default { name: "fragile", output: "bits", keyed({ random, length }) {
    if (process.env.SLURM_ARRAY_TASK_ID === "2" && existsSync("broken")) throw new Error("the node is down");
    const signs = random.normal(length);
    return (features) => signs.map((sign, i) => +(features[i] * sign >= 0));
  } };`;

test.runIf(needs("a test Slurm", SLURM_CONF !== undefined))(
  "a job array with a failed shard, resubmitted alone, gives the results of one run",
  async () => {
    const cwd = join(scratchFolder(), "it's a $study 100%a");
    mkdirSync(cwd);
    for (const [name, text] of Object.entries({
      "many.csv": generatedCsv({ subjects: 1010, samples: 2, length: 16 }),
      "fragile.mjs": SCHEME,
      broken: "",
    })) {
      writeFileSync(join(cwd, name), text);
    }
    const run = (...args) => btpeval(args, { cwd, env: { SLURM_CONF } });
    const queueIsEmpty = () =>
      execFileSync("squeue", ["--noheader"], { env: { ...process.env, SLURM_CONF } }).length === 0;
    const finish = () => vi.waitUntil(queueIsEmpty, { timeout: 150_000, interval: 500 });
    const logs = () => readdirSync(join(cwd, "out/slurm/logs")).sort();
    const study = "many.csv --scheme ./fragile.mjs --metrics paper --attempts 8 --attacker-keys 11 --seed 3".split(" ");

    expect(run("submit", ...study, "--out", "out", "--sbatch=--no-such-flag")).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/sbatch failed/),
    });
    expect(run("submit", ...study, "--shards", "3", "--out", "out", "--sbatch=--time=5").stdout).toMatch(
      /runs shards 1, 2, 3/,
    );
    await finish();
    expect(readFileSync(join(cwd, "out/slurm/logs", logs()[0]), "utf8")).toMatch(/Missing shards: 2\/3/);
    expect(existsSync(join(cwd, "out/results.json"))).toBe(false);
    expect(run("submit", ...study, "--out", "out").stderr).toMatch(/resubmit/);

    rmSync(join(cwd, "broken"));
    expect(run("resubmit", "out").stdout).toMatch(/runs shard 2\./);
    await finish();
    expect(logs().map((name) => name.split(".")[0])).toEqual([
      "merge",
      "merge",
      "shard-1",
      "shard-2",
      "shard-2",
      "shard-3",
    ]);
    expect(readFileSync(join(cwd, "out/results.json"), "utf8")).toBe(run("evaluate", ...study, "--json").stdout);
  },
  330_000,
);
