import type { Runner } from "./run.ts";
import { executor } from "./tasks/execute.ts";
import type { Output, Task, Toolkit } from "./tasks/task.ts";

const BREATHE_EVERY_MS = 50;

/** Runs tasks on the calling thread, one at a time, pausing now and then so that timers and aborts get through. */
export function inlineRunner(toolkit: Toolkit, signal?: AbortSignal): Runner {
  const execute = executor(toolkit);
  let last: Promise<unknown> = Promise.resolve();
  let breathed = performance.now();
  const runNow = async (task: Task): Promise<Output> => {
    if (performance.now() - breathed > BREATHE_EVERY_MS) {
      await new Promise((resume) => setTimeout(resume));
      breathed = performance.now();
    }
    signal?.throwIfAborted();
    return execute(task);
  };
  return {
    threads: 1,
    allocate: (length: number): Float32Array => new Float32Array(length),
    run(task: Task): Promise<Output> {
      // A failure passes down the chain, so nothing runs after it.
      const output = last.then(() => runNow(task));
      last = output;
      return output;
    },
  };
}
