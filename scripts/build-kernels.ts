/** Compiles each assembly/NAME.ts into src/kernels/generated/NAME.ts, as base64, so that no file is fetched at run time. */
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";

const OUTPUT = "src/kernels/generated";
const COMPILER = "node_modules/assemblyscript/bin/asc.js";
const FLAGS: string[] = ["-O3", "--noAssert", "--runtime", "stub", "--enable", "simd", "--use", "abort="];

const modified = (path: string): number => (existsSync(path) ? statSync(path).mtimeMs : 0);

mkdirSync(OUTPUT, { recursive: true });
for (const file of readdirSync("assembly").filter((name) => name.endsWith(".ts"))) {
  const [source, target, binary] = [`assembly/${file}`, `${OUTPUT}/${file}`, `${OUTPUT}/${file}.wasm`];
  if (modified(target) > modified(source)) continue;
  execFileSync(process.execPath, [COMPILER, source, "-o", binary, ...FLAGS], { stdio: "inherit" });
  writeFileSync(target, `export const wasm: string = "${readFileSync(binary).toString("base64")}";\n`);
  rmSync(binary);
}
