/** The time limit, and what a thread that runs modules shares with the watchdog that holds them to it. */
import { InputError } from "../../core/errors.ts";

const USUAL_SECONDS = 60;

/** Silence is counted in ticks, so that time spent suspended or busy on this side is not held against a scheme. */
export const TICK_MS = 100;

export const IF_ONLY_SLOW = "raise BTPEVAL_EXEC_TIMEOUT if it is only slow";

/** How long a module or a program may go without answering. */
export function timeLimitInSeconds(): number {
  const seconds = Number(process.env.BTPEVAL_EXEC_TIMEOUT || USUAL_SECONDS);
  if (seconds > 0) return seconds;
  throw new InputError("BTPEVAL_EXEC_TIMEOUT is not a number above 0. Give it in seconds.");
}

/** Places in the shared heartbeat. `step` is the latest call, as an index into the activities sent to the watchdog. */
export const PULSE = { beats: 0, openCalls: 1, step: 2 };

export interface SchemeActivity {
  readonly scheme: string;
  readonly step: string;
  readonly limitInSeconds: number;
}

export interface Hang {
  readonly threadId: number;
  readonly beats: number;
  readonly scheme: string;
  readonly message: string;
}

/** Where a watchdog asks for its thread to be ended. */
export const HANG_CHANNEL = "btpeval hangs";
