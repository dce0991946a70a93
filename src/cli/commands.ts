import type { Command } from "commander";
import { registerFeatures } from "./features.ts";
import { registerInspect } from "./inspect.ts";
import { registerReport } from "./report.ts";

/** Each file declares its flags and loads its work with `import()`, so that --help stays quick. */
export const COMMANDS: ((program: Command) => void)[] = [registerInspect, registerFeatures, registerReport];
