/** Tells the schemes that keep the contract by themselves from those that need the guard of user/adapt.ts. */
import type { AnyScheme } from "./contract.ts";

/** From the global registry, since a user's module may load its own copy of this library, of any release. */
const EXEMPT: unique symbol = Symbol.for("btpeval.trusted");

type Marked = Partial<Pick<AnyScheme, "configure">> & { readonly [EXEMPT]?: AnyScheme["configure"] };

export function exemptFromGuard<S extends AnyScheme>(scheme: S): S {
  return Object.assign(scheme, { [EXEMPT]: scheme.configure });
}

export const needsGuard = (scheme: Marked): boolean => scheme[EXEMPT] === undefined || isAlteredCopy(scheme);

/** Such as `{ ...biohashing(), configure }`, whose `spec` still names the original. */
export const isAlteredCopy = (scheme: Marked): boolean =>
  scheme[EXEMPT] !== undefined && scheme[EXEMPT] !== scheme.configure;
