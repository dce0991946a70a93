import { createRequire } from "node:module";
import { Tinypool } from "tinypool";
import { InputError } from "../core/errors.ts";
import type { Runner } from "../evaluation/run.ts";
import type { Output, Task } from "../evaluation/tasks/task.ts";

export interface ThreadRunner extends Runner {
  close(): Promise<void>;
}

/** A thread always has its next task waiting. */
const TASKS_PER_THREAD = 2;
const GRACE_MS = 250;

/** Starts the threads at once. `specs` make the study's schemes again on each. */
export function threadRunner(threads: number, specs: readonly string[], signal?: AbortSignal): ThreadRunner {
  const pool = new Tinypool({
    filename: createRequire(import.meta.url).resolve("#task-worker"),
    workerData: specs,
    minThreads: threads,
    maxThreads: threads,
    concurrentTasksPerWorker: TASKS_PER_THREAD,
    teardown: "close",
    // A thread that waits on Atomics would not hear from a scheme's process.
    useAtomics: false,
    // Flags of the caller's process, such as --input-type, can stop a thread from starting.
    execArgv: [],
  });
  let stopped: { reason: unknown } | undefined;
  const waiting = new Set<(reason: unknown) => void>();
  const stop = (reason: unknown): void => {
    stopped ??= { reason };
    for (const reject of waiting) reject(stopped.reason);
    pool.cancelPendingTasks();
  };
  const abort = (): void => stop(signal?.reason);
  signal?.addEventListener("abort", abort);
  if (signal?.aborted) abort();
  pool.on("error", stop);
  const started = pool.threads;
  const exits = started.map((thread) => new Promise((resolve) => thread.once("exit", resolve)));
  Promise.race(exits).then(() =>
    stop(new InputError("A scheme ended its thread. Throw an error instead of calling process.exit.")),
  );

  return {
    threads,
    allocate: (length: number): Float32Array => new Float32Array(new SharedArrayBuffer(4 * length)),
    run: (task: Task): Promise<Output> =>
      new Promise((resolve, reject) => {
        if (stopped) return reject(stopped.reason);
        waiting.add(reject);
        pool.run(task).then((answer: Output | string) => {
          if (typeof answer === "string") return stop(new InputError(answer));
          waiting.delete(reject);
          resolve(answer);
        }, stop);
      }),
    async close(): Promise<void> {
      signal?.removeEventListener("abort", abort);
      // After a failure or an abort, a thread may be too deep in a task to close its schemes.
      const timer = setTimeout(
        () => Promise.all(started.map((thread) => thread.terminate())),
        stopped ? GRACE_MS : 20 * GRACE_MS,
      );
      pool.destroy().catch(() => {});
      await Promise.all(exits);
      clearTimeout(timer);
    },
  };
}
