#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { isInputError } from "../core/errors.ts";
import { COMMANDS } from "./commands.ts";

const BAD_INPUT = 2;
const INTERNAL_ERROR = 70;
const LINGER_MS = 100;
const STUDY_COMMANDS: readonly string[] = ["evaluate", "demo", "design"];

const program = new Command("btpeval").description(manifest.description).version(manifest.version).exitOverride();
for (const register of COMMANDS) register(program);

program.hook("preAction", async (_, command) => {
  if (!STUDY_COMMANDS.includes(command.name())) return;
  (await import("./engine-settings.ts")).tuneEngine();
  (await import("./wide-kernels.ts")).useWideKernels();
});

// A reader that has seen enough, such as `head`, is no failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code === "EPIPE") return;
  console.error(`btpeval: standard output cannot be written (${error.message}). Send it elsewhere.`);
  process.exit(BAD_INPUT);
});

// Node's own exit code would be 1, which here means that a requirement failed.
process.on("uncaughtException", (error) => {
  console.error(error);
  process.exit(INTERNAL_ERROR);
});

function reportStall(): void {
  console.error("btpeval: a scheme returned a promise that never settled. Make it resolve or reject.");
  process.exit(BAD_INPUT);
}

process.once("beforeExit", reportStall);

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : BAD_INPUT;
  else if (isInputError(error)) {
    console.error(`btpeval: ${error.message}`);
    process.exitCode = BAD_INPUT;
  } else {
    console.error(error);
    process.exitCode = INTERNAL_ERROR;
  }
} finally {
  process.off("beforeExit", reportStall);
}

// This timer fires only when something else, such as a module's own timer, keeps the finished command alive.
setTimeout(async () => {
  await Promise.all(
    [process.stdout, process.stderr].map((stream) => new Promise((flushed) => stream.write("", flushed))),
  );
  process.exit();
}, LINGER_MS).unref();
