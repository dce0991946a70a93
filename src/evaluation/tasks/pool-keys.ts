/** Expands each of the attacker's keys once, for every victim's reference and every attack that uses such keys. */
import type { FeatureAttack } from "../../attacks/attack.ts";
import { type Codes, codeRange, joinCodes } from "../../core/codes.ts";
import { type Matrix, rowRange } from "../../core/matrix.ts";
import { remembered } from "../../core/remembered.ts";
import type { Ledger } from "../../metrics/ledger.ts";
import type { RandomStream } from "../../random/stream.ts";
import { range } from "../cohort.ts";
import { FLOOR_DRAWS, fromStranger, MATED } from "../scenarios.ts";
import { type Bench, count } from "./bench.ts";
import { distancesAt } from "./distances.ts";
import type { StepOf } from "./task.ts";

/** An attack's attempts under one key: batches of rows, and each row's victim, by place among the victims. */
interface Share {
  readonly rows: Matrix[];
  readonly victims: number[];
}

function addTo({ rows, victims }: Share, batch: Matrix, place: number): void {
  rows.push(batch);
  for (let row = 0; row < batch.rows; row++) victims.push(place);
}

/** Each forged row goes under each key; of more pairs than `attempts`, a seeded sample. */
function deal(shares: readonly Share[], rows: Matrix, place: number, attempts: number, random: RandomStream): void {
  const pairs = rows.rows * shares.length;
  if (pairs <= attempts) for (const share of shares) addTo(share, rows, place);
  else {
    for (const pair of random.sample(pairs, attempts)) {
      const row = Math.floor(pair / shares.length);
      addTo(shares[pair % shares.length], rowRange(rows, row, row + 1), place);
    }
  }
}

async function shareOut(bench: Bench, attack: FeatureAttack): Promise<Share[]> {
  const { attackerKeys, attempts } = bench.unit.settings;
  const shares = range(0, attackerKeys).map((): Share => ({ rows: [], victims: [] }));
  for (const [place, victim] of bench.cohort.victims.entries()) {
    const { rows } = await bench.forgeFeatures(attack, victim);
    deal(shares, rows, place, attempts, bench.random(victim, attack.id, "pairs"));
  }
  return shares;
}

const sharesOf: (bench: Bench) => Promise<Map<string, Share[]>> = remembered(async (bench) => {
  const shares = new Map<string, Share[]>();
  for (const attack of bench.attacks) {
    if (attack.presents === "features with other keys") shares.set(attack.id, await shareOut(bench, attack));
  }
  return shares;
});

/** Shift 0 meets the victim's own code; the others meet a stranger's, for the noise floor of linkability. */
function countShare(
  bench: Bench,
  id: string,
  places: readonly number[],
  enrolled: Codes,
  forged: Codes,
  ledger: Ledger,
): void {
  const { victims } = bench.cohort;
  const wantsFloor = id === MATED && bench.wants("dSys", "maximalLeakage");
  const groups = new Int32Array(places.map((place) => bench.unit.cohort.groups[victims[place]]));
  for (const shift of range(0, wantsFloor ? Math.min(1 + FLOOR_DRAWS, victims.length) : 1)) {
    const pairing = new Int32Array(places.map((place) => (place + shift) % victims.length));
    const scenario = shift > 0 ? fromStranger(id, shift - 1) : id;
    for (const { space } of bench.systems)
      count(ledger, space, scenario, groups, distancesAt(space, enrolled, forged, pairing));
  }
}

/** Returns the codes of the victims' references, key after key. */
export async function underPoolKeys(
  bench: Bench,
  { keys, enrolled }: StepOf<"pool keys">,
  ledger: Ledger,
): Promise<Codes> {
  const shares = await sharesOf(bench);
  const references = bench.cohort.victims.map((victim) => rowRange(bench.cohort.samplesOf(victim), 0, 1));
  const old: Codes[] = [];
  for (const key of keys) {
    const batch = bench.stack(references.concat(...[...shares.values()].map((byKey) => byKey[key].rows)));
    const codes = await bench.longest.keyed(bench.key("attacker", key)).protect(batch);
    old.push(codeRange(codes, 0, references.length));
    let start = references.length;
    for (const [id, byKey] of shares) {
      const { victims } = byKey[key];
      if (victims.length > 0)
        countShare(bench, id, victims, enrolled, codeRange(codes, start, start + victims.length), ledger);
      start += victims.length;
    }
  }
  return joinCodes(old);
}
