/** Expands each of the attacker's keys once, for every victim's reference and every attack that uses such keys. */
import type { FeatureAttack } from "../../attacks/attack.ts";
import { type Codes, codeRange, joinCodes } from "../../core/codes.ts";
import { type Matrix, rowRange } from "../../core/matrix.ts";
import type { Ledger } from "../../metrics/tally.ts";
import { range } from "../cohort.ts";
import { FLOOR_DRAWS, fromStranger, MATED } from "../scenarios.ts";
import { type Bench, count } from "./bench.ts";
import { distancesAt } from "./distances.ts";
import type { StepOf } from "./task.ts";

/** An attack's attempts under one key: a row each, and its victim's place among the victims. */
interface Share {
  readonly rows: Matrix[];
  readonly victims: number[];
}

/** Each forged row goes under each key; of more pairs than `attempts`, a seeded sample. */
async function shareOut(bench: Bench, attack: FeatureAttack): Promise<Share[]> {
  const { attackerKeys, attempts } = bench.unit.settings;
  const shares = Array.from({ length: attackerKeys }, (): Share => ({ rows: [], victims: [] }));
  for (const [place, victim] of bench.cohort.victims.entries()) {
    const { rows } = await bench.forgeFeatures(attack, victim);
    const pairs = rows.rows * attackerKeys;
    const views = range(0, rows.rows).map((row) => rowRange(rows, row, row + 1));
    const chosen =
      pairs > attempts ? bench.random(victim, attack.id, "pairs").sample(pairs, attempts) : range(0, pairs);
    for (const pair of chosen) {
      shares[pair % attackerKeys].rows.push(views[Math.floor(pair / attackerKeys)]);
      shares[pair % attackerKeys].victims.push(place);
    }
  }
  return shares;
}

const sharesByBench = new WeakMap<Bench, Map<string, Share[]>>();

async function sharesOf(bench: Bench): Promise<Map<string, Share[]>> {
  const known = sharesByBench.get(bench);
  if (known) return known;
  const shares = new Map<string, Share[]>();
  for (const attack of bench.attacks) {
    if (attack.presents === "features with other keys") shares.set(attack.id, await shareOut(bench, attack));
  }
  sharesByBench.set(bench, shares);
  return shares;
}

/** Returns the codes of the victims' references, key after key. */
export async function underPoolKeys(
  bench: Bench,
  { keys, enrolled }: StepOf<"pool keys">,
  ledger: Ledger,
): Promise<Codes> {
  const { victims } = bench.cohort;
  const shares = await sharesOf(bench);
  const references = bench.cohort.select(victims.map((victim) => bench.cohort.referenceRow(victim)));
  const floorDraws = bench.wants("dSys", "maximalLeakage") ? Math.min(FLOOR_DRAWS, victims.length - 1) : 0;
  const old: Codes[] = [];
  for (const key of keys) {
    const batch = bench.stack([references, ...[...shares.values()].flatMap((byKey) => byKey[key].rows)]);
    const codes = await bench.longest.keyed(bench.key("attacker", key)).protect(batch);
    old.push(codeRange(codes, 0, victims.length));

    let start = victims.length;
    for (const [id, byKey] of shares) {
      const places = Int32Array.from(byKey[key].victims);
      const groups = places.map((place) => bench.unit.cohort.groups[victims[place]]);
      const forged = codeRange(codes, start, start + places.length);
      start += places.length;
      // Shift 0 meets the victim's own code; the others meet a stranger's, for the noise floor of linkability.
      for (let shift = 0; places.length > 0 && shift <= (id === MATED ? floorDraws : 0); shift++) {
        const pairing = places.map((place) => (place + shift) % victims.length);
        for (const { space } of bench.systems) {
          count(
            ledger,
            space,
            shift > 0 ? fromStranger(id, shift - 1) : id,
            groups,
            distancesAt(space, enrolled, forged, pairing),
          );
        }
      }
    }
  }
  return joinCodes(old);
}
