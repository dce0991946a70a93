/** Decides which task a free thread takes. The order bears on speed alone. */
import { bestBy } from "../../core/lists.ts";
import type { Output, Step, Task } from "./tasks/task.ts";

/** Even a short study uses this many threads, where it may. They start before it is planned. */
export const FEWEST_THREADS = 2;

interface Waiting {
  readonly task: Task;
  readonly urgency: number;
  readonly groundwork: string;
  resolve(output: Output): void;
  reject(reason: unknown): void;
}

/** Other tasks wait for these. */
const AWAITED: Partial<Record<Step["kind"], number>> = { preparation: 2e9, "subject keys": 1e9 };

/** Tasks that differ only in their scheme or data set mostly expand the same keys. Those on one half fit the same priors. */
const groundworkOf = ({ unit, step }: Task): string => `${unit.repeat}/${step.half ?? step.name}`;

/**
 * Runs at most `threads` tasks at once, so none waits behind a long one while another thread is idle. A thread takes a
 * task with the same groundwork as its last; else one that others wait for; else the longest, which
 * leaves short ones to fill the end of the run. After a failure, nothing more starts.
 */
export function taskQueue(threads: number, run: (task: Task) => Promise<Output>): (task: Task) => Promise<Output> {
  const waiting = new Set<Waiting>();
  let busy = 0;
  let failure: { reason: unknown } | undefined;

  async function work(): Promise<void> {
    let last: string | undefined;
    // Tasks come in bursts, and the choice should be among the whole burst.
    await undefined;
    while (waiting.size > 0) {
      const next = bestBy([...waiting], ({ groundwork, urgency }) => urgency + (groundwork === last ? 1e10 : 0));
      waiting.delete(next);
      last = next.groundwork;
      try {
        if (failure) throw failure.reason;
        next.resolve(await run(next.task));
      } catch (reason) {
        failure ??= { reason };
        next.reject(reason);
      }
    }
    busy--;
  }

  return (task) =>
    new Promise((resolve, reject) => {
      const urgency = (AWAITED[task.step.kind] ?? 0) + task.step.seconds;
      waiting.add({ task, urgency, groundwork: groundworkOf(task), resolve, reject });
      if (busy === threads) return;
      busy++;
      work();
    });
}
