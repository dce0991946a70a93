import { Command } from "commander";
import { vi } from "vitest";
import { COMMANDS } from "../../src/cli/commands.ts";
import * as threads from "../../src/study/running/thread-runner.ts";

/** Runs a command in this process, for tests that are not about the process. `error` is what main.ts would catch. */
export async function commandIn(cwd, args) {
  const outcome = { stdout: "", stderr: "" };
  const before = process.cwd();
  const spies = [
    vi.spyOn(process.stdout, "write").mockImplementation((text) => {
      outcome.stdout += text;
    }),
    vi.spyOn(console, "error").mockImplementation((line) => {
      outcome.stderr += `${line}\n`;
    }),
    // After a refusal, those threads would last as long as this process.
    vi.spyOn(threads, "startThreadsEarly").mockImplementation(() => {}),
  ];
  const program = new Command().exitOverride();
  for (const register of COMMANDS) register(program);
  process.chdir(cwd);
  try {
    await program.parseAsync(args, { from: "user" });
    return { ...outcome, status: process.exitCode ?? 0 };
  } catch (error) {
    return { ...outcome, error };
  } finally {
    process.exitCode = undefined;
    process.chdir(before);
    for (const spy of spies) spy.mockRestore();
  }
}
