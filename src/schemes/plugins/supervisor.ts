/** Stands around a module's calls. For the time limit, each writes to shared memory, which watchdog.ts reads. */
import { AsyncLocalStorage } from "node:async_hooks";
import { url as debuggerUrl } from "node:inspector";
import { createRequire } from "node:module";
import { BroadcastChannel, threadId, Worker } from "node:worker_threads";
import { InputError } from "../../core/errors.ts";
import { oneLine } from "../../core/problems.ts";
import type { Supervisor } from "../user/failures.ts";
import { HANG_CHANNEL, type Hang, PULSE, type SchemeActivity, timeLimitInSeconds } from "./time-limit.ts";

const heartbeat = new Int32Array(new SharedArrayBuffer(12));
const awaited = new Set<(error: InputError) => void>();
let stepCount = 0;

function startWatchdog(): Worker {
  const workerData = { heartbeat, threadId };
  const started = new Worker(createRequire(import.meta.url).resolve("#watchdog"), { workerData, execArgv: [] });
  started.on("message", ({ beats, message }: Hang) => {
    if (beats === heartbeat[PULSE.beats]) for (const fail of awaited) fail(new InputError(message));
  });
  started.unref();
  return started;
}

// A pause at a breakpoint is no hang.
const watchdog = debuggerUrl() ? undefined : startWatchdog();

const threads = new Set<Worker>();
const endedFor = new Map<string, InputError>();

process.on("worker", (thread) => threads.add(thread.once("exit", () => threads.delete(thread))));

const channel = new BroadcastChannel(HANG_CHANNEL);
channel.onmessage = (event): void => {
  const hang: Hang = event.data;
  for (const thread of threads) {
    if (thread.threadId !== hang.threadId) continue;
    endedFor.set(hang.scheme, new InputError(hang.message));
    thread.terminate();
  }
};
channel.unref();

/** A thread that was ended in a loop cannot say why, so this one, which started it, does. */
export function reportEndedThreads(scheme: string): void {
  const error = endedFor.get(oneLine(scheme));
  endedFor.delete(oneLine(scheme));
  if (error) throw error;
}

function watched<T>(step: number, work: () => T): T {
  const outer = heartbeat[PULSE.step];
  const leave = (): void => {
    heartbeat[PULSE.beats]++;
    heartbeat[PULSE.openCalls]--;
    heartbeat[PULSE.step] = outer;
  };
  heartbeat[PULSE.beats]++;
  heartbeat[PULSE.openCalls]++;
  heartbeat[PULSE.step] = step;
  let result: T | undefined;
  try {
    result = work();
  } finally {
    if (!(result instanceof Promise)) leave();
  }
  if (!(result instanceof Promise)) return result;
  return new Promise((resolve, reject) => {
    awaited.add(reject);
    result.then(resolve, reject).finally(() => awaited.delete(reject));
  }).finally(leave) as T;
}

const inUserCode = new AsyncLocalStorage<true>();

// Standard output carries the results, so what a scheme prints, and only that, goes to standard error.
const write = process.stdout.write.bind(process.stdout);
process.stdout.write = ((...text: Parameters<typeof write>): boolean =>
  inUserCode.getStore() ? process.stderr.write(...text) : write(...text)) as typeof write;

export function moduleSupervisor(): Supervisor {
  const limitInSeconds = timeLimitInSeconds();
  const steps = new Map<string, number>();
  return {
    run(scheme, step, work) {
      if (!steps.has(step)) {
        steps.set(step, stepCount++);
        watchdog?.postMessage({ scheme: oneLine(scheme), step, limitInSeconds } satisfies SchemeActivity);
      }
      return watched(steps.get(step) as number, () => inUserCode.run(true, work));
    },
    noteProgress(): void {
      heartbeat[PULSE.beats]++;
    },
  };
}
