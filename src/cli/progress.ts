import { createRequire } from "node:module";
import { oneLine } from "../core/problems.ts";
import type { LoadOptions } from "../data/loading/load-options.ts";
import type { Progress } from "../study/engine/run.ts";

interface ProgressBar {
  /** Without `secondsLeft`, the time left follows from the pace so far. */
  update(fraction: number, secondsLeft?: number): void;
  stop(): void;
}

function duration(seconds: number): string {
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

const JSON_EVERY_MS = 100;

/** For programs that show their own bar. */
function progressLines(label: string): ProgressBar {
  let due = 0;
  return {
    update(progress: number, secondsLeft?: number): void {
      if (performance.now() < due && progress < 1) return;
      due = performance.now() + JSON_EVERY_MS;
      console.error(JSON.stringify({ progress, label, secondsLeft }));
    },
    stop: (): void => {},
  };
}

/** Shown once the data is read. With BTPEVAL_PROGRESS=json, it is lines of JSON on standard error. */
export const workProgress = (label: string): ProgressBar =>
  process.env.BTPEVAL_PROGRESS === "json" ? progressLines(label) : progressBar(label);

/** Line wrapping and the cursor are left alone, so Ctrl-C has nothing to restore and can stop at once. */
const LOOK = { format: "{label} [{bar}] {percentage}%{left}", barsize: 24, clearOnComplete: true, linewrap: true };

/** A bar with the time left, on standard error when that is a terminal. It appears at the first update. */
function progressBar(label: string): ProgressBar {
  if (!process.stderr.isTTY) return { update: (): void => {}, stop: (): void => {} };
  const { SingleBar }: typeof import("cli-progress") = createRequire(import.meta.url)("cli-progress");
  const bar = new SingleBar(LOOK);
  let start: { time: number; fraction: number } | undefined;
  return {
    update(fraction: number, secondsLeft?: number): void {
      if (!start) bar.start(1, 0, { label, left: "" });
      start ??= { time: performance.now(), fraction };
      const pace = (performance.now() - start.time) / 1000 / (fraction - start.fraction);
      const left = fraction > start.fraction ? `, ${duration(secondsLeft ?? pace * (1 - fraction))} left` : "";
      bar.update(fraction, { left });
    },
    stop: (): void => bar.stop(),
  };
}

/** Shows a progress bar if `load` has files to go through. */
export async function withLoadProgress<T>(
  path: string,
  options: LoadOptions,
  load: (options: LoadOptions) => Promise<T>,
): Promise<T> {
  const bar = progressBar(`Reading ${oneLine(path, 40)}`);
  const onProgress = (done: number, total: number): void => bar.update(done / total);
  return load({ ...options, onProgress }).finally(bar.stop);
}

const LONG_SECONDS = 120;
/** A forecast is made again when the pace shows it to be this far out. */
const FAR_OUT = 3;
const SHORTCUTS =
  "--metrics paper, fewer --bits, lower --attempts, --attacker-keys, --victims or --calls, or more --workers";

/** Shows a bar, and says when a run was resumed or will be long. */
export function studyProgress(): { onProgress: (progress: Progress) => void; stop: () => void } {
  const start = performance.now();
  let bar = workProgress("Evaluating");
  let forecast = 0;
  let resumed = false;
  const say = (line: string): void => {
    bar.stop();
    console.error(line);
    bar = workProgress("Evaluating");
  };
  return {
    onProgress(progress: Progress): void {
      const total = (performance.now() - start) / 1000 + progress.secondsLeft;
      if (progress.resumed > 0 && !resumed) say("Resuming from the tasks that an earlier run finished.");
      resumed = progress.resumed > 0;
      if (progress.secondsLeft > LONG_SECONDS && total > FAR_OUT * forecast) {
        say(`This will take roughly ${duration(progress.secondsLeft)}. To shorten it, use ${SHORTCUTS}.`);
        forecast = total;
      }
      bar.update(progress.fraction, progress.secondsLeft);
    },
    stop: (): void => bar.stop(),
  };
}
