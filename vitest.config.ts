import { defineConfig } from "vitest/config";
import { LongestFirst } from "./test/support/longest-first.ts";

/** It replaces a module, so it needs a process of its own. */
const MOCKING = ["test/report/writing/output-folder.test.ts"];

/**
 * V8 counts on idle cores to optimise code and collect garbage on, and here there are none. These flags make it do less of
 * both. Commands that the tests start run as they do for users.
 */
const THRIFTY_V8 = [
  "--single-threaded-gc",
  "--initial-old-space-size=512",
  "--max-inlined-bytecode-size-cumulative=200",
  "--no-turbo-loop-peeling",
  "--no-flush-bytecode",
  // Later versions have no such flag.
  ...(process.versions.node.startsWith("20.") ? ["--interrupt-budget=400000"] : []),
];

export default defineConfig({
  test: {
    maxWorkers: "100%",
    execArgv: THRIFTY_V8,
    sequence: { sequencer: LongestFirst },
    // Tests that run together mostly wait.
    maxConcurrency: 16,
    testTimeout: 180_000,
    hookTimeout: 180_000,
    globalSetup: ["test/support/scratch-root.ts", "test/support/quick-starts.ts"],
    // Whole studies run several times as fast on the build, loaded as users load it, as on the transformed source.
    server: { deps: { external: [/\/dist\//] } },
    projects: [
      // Files that share a process load and compile the code once.
      {
        extends: true,
        test: { name: "shared", include: ["test/**/*.test.ts"], exclude: MOCKING, isolate: false, restoreMocks: true },
      },
      { extends: true, test: { name: "mocking", include: MOCKING } },
    ],
  },
});
