import type { Scheme } from "./contract.ts";

/** From the global registry, since a user's module may load its own copy of this library. */
const TRUSTED: unique symbol = Symbol.for("btpeval.trusted");

type Marked = Partial<Pick<Scheme, "configure">> & { readonly [TRUSTED]?: Scheme["configure"] };

/** Marks a scheme that needs no guard around it. */
export function trusted<S extends Scheme>(scheme: S): S {
  return Object.assign(scheme, { [TRUSTED]: scheme.configure });
}

export const isTrusted = (scheme: Marked): boolean => scheme[TRUSTED] !== undefined && !isAlteredCopy(scheme);

/** Such as `{ ...biohashing(), configure }`, whose `spec` still names the original. */
export const isAlteredCopy = (scheme: Marked): boolean =>
  scheme[TRUSTED] !== undefined && scheme[TRUSTED] !== scheme.configure;
