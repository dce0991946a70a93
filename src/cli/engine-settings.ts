/** Settings of V8 that suit a study. They hold for the whole process, so only the command makes them. No result changes. */
import { setFlagsFromString } from "node:v8";

/** A later V8 may not know the flags, and would complain. */
const LAST_TESTED_NODE = 26;

const FLAGS: readonly string[] = [
  // Typed arrays count towards the next full collection, and the heap itself is tiny, so V8 would collect every 30 MB.
  // This is the most that it ever chooses by itself. More would cost memory.
  "--heap-growing-percent=300",
  // Every thread compiles the same code, while the others want its core.
  "--max-inlined-bytecode-size-cumulative=200",
  "--no-turbo-loop-peeling",
];

export function tuneEngine(): void {
  if (Number.parseInt(process.versions.node, 10) <= LAST_TESTED_NODE) setFlagsFromString(FLAGS.join(" "));
}
