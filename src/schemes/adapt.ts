import { InputError } from "../core/errors.ts";
import type { Scheme } from "./contract.ts";
import { isTrusted } from "./trusted.ts";
import { guarded } from "./user/guard.ts";
import { fromSimple, type SimpleScheme } from "./user/simple.ts";

export type { SimpleScheme };

/**
 * Anyone's scheme, in the simple form or the full one, as a Scheme that the engine can rely on: it works on a copy
 * of the rows, its codes are checked, and its failures are InputErrors. Adapting twice changes nothing.
 */
export function adaptScheme(scheme: Scheme | SimpleScheme): Scheme {
  const { name, configure, keyed }: Partial<Scheme & SimpleScheme> = Object(scheme);
  if (typeof configure !== "function" && typeof keyed !== "function") {
    throw new InputError("A scheme must be an object with name, output and keyed(). See docs/your-scheme.md.");
  }
  if (typeof name !== "string" || name.trim() === "") throw new InputError("The scheme has no name. Give it one.");
  if (typeof configure !== "function") return guarded(fromSimple(scheme as SimpleScheme));
  return isTrusted(scheme as Scheme) ? (scheme as Scheme) : guarded(scheme as Scheme);
}
