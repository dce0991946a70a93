import { spawn } from "node:child_process";
import { once } from "node:events";
import { describe, expect, test } from "vitest";
import { loadScheme } from "../../../src/schemes/plugins/load-scheme.ts";
import { CLI } from "../../support/command.ts";
import { needs } from "../../support/programs.ts";
import { codesOf } from "../support.ts";
import { expectRefusal, ROWS, rawProgram } from "./support.ts";

describe.runIf(needs("ps"))("a program with no helper", () => {
  // These mostly wait, so they wait together.
  test.concurrent("answers in any width, and is gone after close although it ignores the end of its input", async () => {
    const replies = [
      'header(2, 3, 1); send(Uint8Array.of(0b11111001, 0b110)); send("DONE");',
      'header(2, 3, 8); send(Uint8Array.of(1, 0, 0, 0, 1, 1)); send("DO"); setTimeout(send, 300, "NE");',
      'header(2, 3, 32); send(Buffer.from(Float32Array.of(1, 0, 0, 0, 1, 1).buffer)); send("DONE");',
    ];
    await Promise.all(
      replies.map(async (reply) => {
        const { command, running, expectRunning } = rawProgram(reply);
        const scheme = await loadScheme(`exec:${command}`);
        expect((await codesOf(scheme, ROWS, 3)).join(" ")).toBe("1,0,0 0,1,1");
        expect(running()).toBe(2);
        await scheme.close();
        await expectRunning(0);
      }),
    );
  });

  test.concurrent.each([
    ["process.exit(3)", /failed with exit code 3.* last words/],
    ["process.exit(0)", /ended without answering/],
    ['process.kill(process.pid, "SIGKILL")', /killed by SIGKILL/],
    ['send("\\x1b[2Jhi")', /stray text, " \[2Jhi"/],
    ["header(3, 2, 8)", /wrong shape: 3 x 2 where 2 x 3 was due/],
    ["header(2, 3, 48)", /values of 48 bits/],
    ['header(2, 3, 8); send(new Uint8Array(48)); send("DONE")', /did not send "DONE" after 6 bytes/],
  ])("%s is named, and nothing is left running", async (fault, message) => {
    const { command, expectRunning } = rawProgram(fault);
    await expectRefusal(command, message);
    await expectRunning(0);
  });

  test.concurrent.each([
    ["Welcome!", /stray text, "Welcome!"/],
    ["BTPEVAL 1 bits\\n", /greeted with "BTPEVAL 1 bits"/],
    ["BTPEVAL 3 {}\\n", /greeted with "BTPEVAL 3/],
    ['BTPEVAL 2 {"calls":["enrol"]}\\n', /too few calls/],
    ['BTPEVAL 1 {"output":"text"}\\n', /declares the output "text"/],
  ])("the greeting %s", async (greeting, message) => {
    const { command, expectRunning } = rawProgram("", greeting);
    await expectRefusal(command, message);
    await expectRunning(0);
  });

  test.concurrent("a command that does not exist", () =>
    expectRefusal("no-such-program", /could not be started.*not found/));

  test.concurrent.each(["SIGINT", "SIGKILL"])("a busy program ends when the command gets %s", async (signal) => {
    const { command, expectRunning } = rawProgram("", "");
    const parent = spawn(process.execPath, [CLI, "check", `exec:${command}`]);
    await expectRunning(2);
    parent.kill(signal);
    await once(parent, "exit");
    await expectRunning(0);
  });
});
