/** A thread's entry. It watches the thread that started it, which cannot notice its own endless loop. */
import { writeSync } from "node:fs";
import { BroadcastChannel, parentPort, workerData } from "node:worker_threads";
import { HANG_CHANNEL, type Hang, IF_ONLY_SLOW, PULSE, type SchemeActivity, TICK_MS } from "./time-limit.ts";

const GRACE_TICKS = 5;

const { heartbeat, threadId }: { heartbeat: Int32Array; threadId: number } = workerData;
const steps: SchemeActivity[] = [];
parentPort?.on("message", (step: SchemeActivity) => steps.push(step));

/** Only the inspector can interrupt a busy main thread. Closing standard error keeps Node from announcing a debugger. */
async function endProcess({ message }: Hang): Promise<void> {
  writeSync(2, `btpeval: ${message}\n`);
  // A thread that is blocked outside JavaScript does not even hear the inspector.
  setTimeout(() => process.kill(process.pid, "SIGKILL"), 4 * GRACE_TICKS * TICK_MS);
  const session = new (await import("node:inspector")).Session();
  session.connectToMainThread();
  const expression = 'require("node:fs").closeSync(2); process.exit(2)';
  session.post("Runtime.evaluate", { expression, includeCommandLineAPI: true });
  session.disconnect();
}

/** Gentlest first. A thread that is only waiting for a promise can fail its calls itself. */
function remedy(hang: Hang, overdueTicks: number): void {
  const isMain = threadId === 0;
  if (overdueTicks === 0) parentPort?.postMessage(hang);
  else if (overdueTicks === (isMain ? 1 : 3) * GRACE_TICKS) endProcess(hang);
  else if (overdueTicks === GRACE_TICKS) new BroadcastChannel(HANG_CHANNEL).postMessage(hang);
}

let beats = 0;
let silentTicks = 0;

setInterval(() => {
  const isSilent = Atomics.load(heartbeat, PULSE.openCalls) > 0 && Atomics.load(heartbeat, PULSE.beats) === beats;
  beats = Atomics.load(heartbeat, PULSE.beats);
  silentTicks = isSilent ? silentTicks + 1 : 0;
  const current = steps[Atomics.load(heartbeat, PULSE.step)];
  if (!isSilent || !current) return;
  const { scheme, step, limitInSeconds } = current;
  const overdue = silentTicks - Math.ceil((1000 * limitInSeconds) / TICK_MS);
  const cause = `Scheme ${scheme} seems to hang in ${step}: it gave no answer for ${limitInSeconds} s`;
  const message = `${cause}. Look for an endless loop or a promise that never settles, or ${IF_ONLY_SLOW}.`;
  remedy({ threadId, beats, scheme, message }, overdue);
}, TICK_MS);
