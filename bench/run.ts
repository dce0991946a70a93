/** npm run bench -- [--data FOLDER] [--runs 3] [PART...]: btpeval and NumPy in turn, as whole processes. */
import { mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { streamFor } from "../src/random/stream.ts";
import { biohashing } from "../src/schemes/biohashing.ts";
import { BUILT_IN_SCHEMES } from "../src/schemes/registry.ts";
import { featureFile, imageFolder, scoreFile } from "./inputs.ts";
import { baseline, btpeval, type Command, type Cost, costOf, median, printHeader, printRow } from "./programs.ts";

const { values: flags, positionals: asked } = parseArgs({
  options: { data: { type: "string" }, runs: { type: "string", default: "3" } },
  allowPositionals: true,
});
const folder = mkdtempSync(join(tmpdir(), "btpeval-bench-"));
process.env.BTPEVAL_CACHE = join(folder, "cache");

const features = (): string =>
  flags.data ? join(flags.data, "features/fingerprints_100x8.npz") : featureFile(folder, 100, 512);
const paperMetrics = (file: string, scheme: string, ...more: string[]): Command =>
  btpeval("evaluate", file, "--scheme", scheme, "--metrics", "paper", "--json", ...more);
const shown = ({ seconds, megabytes }: Cost): string => `${seconds.toPrecision(3)} s, ${Math.round(megabytes)} MB`;

function compare(work: string, ours: Command, theirs: Command, runs: number = Number(flags.runs)): void {
  const costs = Array.from({ length: runs }, () => [costOf(ours), costOf(theirs)]);
  const [a, b] = [0, 1].map((side) => ({
    seconds: median(costs.map((pair) => pair[side].seconds)),
    megabytes: Math.max(...costs.map((pair) => pair[side].megabytes)),
  }));
  printRow(work, shown(a), shown(b), `${(b.seconds / a.seconds).toPrecision(3)}x`);
}

function compareScheme(scheme: string): void {
  const file = features();
  compare(`${scheme}, 100 x 8 x 512`, paperMetrics(file, scheme), baseline("evaluate.py", file, "--scheme", scheme));
}

const COMPARISONS: Record<string, () => void> = {
  biohashing: () => compareScheme("biohashing"),
  biophasor: () => compareScheme("biophasor"),
  gabor(): void {
    const images = flags.data ? join(flags.data, "fvc2004_db1_b") : imageFolder(folder, 80, 640, 480);
    const out = join(folder, "gabor.npz");
    compare(
      "Gabor, 80 images of 640 x 480",
      btpeval("features", images, "--out", out, "--no-cache"),
      baseline("gabor.py", images, out),
    );
  },
  scores(): void {
    for (const genuine of [1e5, 5e6]) {
      const [users, impostors] = [
        scoreFile(folder, "genuine", genuine, 3),
        scoreFile(folder, "impostor", 1e7 - genuine, 0),
      ];
      const ours = btpeval("scores", "--genuine", users, "--impostor", impostors, "--similarity", "--json");
      compare(
        `10^7 scores, ${genuine / 1e5}% genuine`,
        ours,
        baseline("scores.py", users, impostors),
        3 * Number(flags.runs),
      );
    }
  },
  help: () =>
    compare("--help, against node -e 0", btpeval("--help"), [process.execPath, "-e", "0"], 7 * Number(flags.runs)),
};

const TIMINGS: Record<string, () => void> = {
  protect(): void {
    const [scheme, row] = [biohashing({ bits: 512 }), streamFor("bench row").normal(512)];
    scheme.protect(row, "key");
    const [start, calls] = [performance.now(), 50_000];
    for (let k = 0; k < calls; k++) scheme.protect(row, "key");
    printRow("BioHashing protect, 512 x 512", `${Math.round((1000 * calls) / (performance.now() - start))} a second`);
  },
  schemes(): void {
    const file = features();
    for (const { about } of BUILT_IN_SCHEMES)
      printRow(`${about.name}, --metrics paper`, shown(costOf(paperMetrics(file, about.name))));
  },
  default(): void {
    printRow("demo", shown(costOf(btpeval("demo", "--out", join(folder, "demo")))));
    printRow(
      "evaluate with no options",
      shown(costOf(btpeval("evaluate", features(), "--out", join(folder, "default")))),
    );
  },
  scale(): void {
    printRow("1,000 subjects", shown(costOf(paperMetrics(featureFile(folder, 1000, 512), "biohashing"))));
    const [file, out] = [featureFile(folder, 10_000, 512), join(folder, "shards")];
    printRow("10,000 subjects", shown(costOf(paperMetrics(file, "biohashing"))));
    const shards = Array.from({ length: 10 }, (_, k) =>
      costOf(paperMetrics(file, "biohashing", "--shard", `${k + 1}/10`, "--out", out)),
    );
    const all = [...shards, costOf(btpeval("merge", out, "--json"))];
    const total = {
      seconds: all.reduce((sum, { seconds }) => sum + seconds, 0),
      megabytes: Math.max(...all.map((cost) => cost.megabytes)),
    };
    printRow("10,000 subjects, 10 shards and their merge", shown(total));
  },
};

try {
  const known = [...Object.keys(COMPARISONS), ...Object.keys(TIMINGS)];
  if (asked.some((part) => !known.includes(part))) throw new Error(`The parts are ${known.join(", ")}`);
  const parts = asked.length > 0 ? asked : [...Object.keys(COMPARISONS), "protect"];
  console.log(`${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.versions.node}`);
  if (parts.some((part) => part in COMPARISONS)) printHeader("Work", "btpeval", "Baseline", "Speed");
  for (const part of parts) COMPARISONS[part]?.();
  if (parts.some((part) => part in TIMINGS)) printHeader("Work", "btpeval");
  for (const part of parts) TIMINGS[part]?.();
} finally {
  rmSync(folder, { recursive: true });
}
