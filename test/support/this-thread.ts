import { onTestFinished } from "vitest";
import { loadScheme } from "../../dist/index.js";

/** Without its spec, a scheme runs on this thread: no worker starts, loads it again and compiles the engine anew. */
export async function onThisThread(spec) {
  const scheme = await loadScheme(spec);
  onTestFinished(() => scheme.close?.());
  return { ...scheme, spec: undefined };
}
