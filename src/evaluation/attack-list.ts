import type { Attack } from "../attacks/attack.ts";
import { listening } from "../attacks/listening.ts";
import { builtInAttacks } from "../attacks/registry.ts";
import { listeningCurve } from "./scenarios.ts";
import type { Settings } from "./settings.ts";

/** The attacks that must run: built-in ones, the points of the listening curve and the user's own. */
export function wantedAttacks(settings: Settings, wanted: readonly string[], own: readonly Attack[]): Attack[] {
  const builtIn = builtInAttacks(settings.listen);
  const curve = listeningCurve(settings.listen, settings.attackerKeys)
    .filter(([, id]) => !builtIn.some((attack) => attack.id === id))
    .map(([q, id]) => listening(id, q));
  return [...builtIn, ...curve, ...own].filter(({ id }) => wanted.includes(id));
}
