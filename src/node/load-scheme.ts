import type { Scheme } from "../schemes/contract.ts";
import { builtInScheme } from "../schemes/registry.ts";

/** From what `--scheme` takes. Close the scheme when done. */
export async function loadScheme(spec: string): Promise<Scheme> {
  return builtInScheme(spec);
}
