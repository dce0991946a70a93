/** The tests start some hundreds of programs, so what each pays before its first line adds up. */
import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";

/** A version manager's python3 is a script, which takes longer to find the interpreter than that takes to start. */
function findPythonOnce() {
  const { status, stdout } = spawnSync("python3", ["-c", "import sys; print(sys.executable)"], { encoding: "utf8" });
  if (status !== 0) return;
  const folder = join(process.env.BTPEVAL_TEST_ROOT, "bin");
  mkdirSync(folder);
  // A link would lose a virtual environment.
  writeFileSync(join(folder, "python3"), `#!/bin/sh\nexec "${stdout.trim()}" "$@"\n`, { mode: 0o755 });
  process.env.PATH = folder + delimiter + process.env.PATH;
}

export default function setup() {
  findPythonOnce();
  // Node parses these certificates at every start, and no test uses the network.
  delete process.env.NODE_EXTRA_CA_CERTS;
}
