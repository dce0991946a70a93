/** Expands each subject's key once, for their own samples and for every attack that has stolen that key. */
import type { FeatureAttack } from "../../attacks/attack.ts";
import { type Codes, codeRange, joinCodes } from "../../core/codes.ts";
import type { Ledger } from "../../metrics/ledger.ts";
import { bySource } from "../scenarios.ts";
import { type Bench, count, type Forgery } from "./bench.ts";
import { distancesAt } from "./distances.ts";
import type { StepOf } from "./task.ts";

/** Returns the codes of the members' own samples. */
export async function underSubjectKeys(
  bench: Bench,
  { members }: StepOf<"subject keys">,
  ledger: Ledger,
): Promise<Codes> {
  const withKey = bench.attacks.filter(
    (attack): attack is FeatureAttack => attack.presents === "features with the victim's key",
  );
  const own: Codes[] = [];
  for (const member of members) {
    const samples = bench.cohort.samplesOf(member);
    const attacks = samples.rows > 1 ? withKey : [];
    const forgeries: Forgery[] = [];
    for (const attack of attacks) forgeries.push(await bench.forgeFeatures(attack, member));
    const batch = bench.stack([samples, ...forgeries.map(({ rows }) => rows)]);
    const codes = await bench.longest.keyed(bench.subjectKey(member)).protect(batch);
    own.push(codeRange(codes, 0, samples.rows));

    let start = samples.rows;
    for (const [k, { rows, sources }] of forgeries.entries()) {
      const forged = codeRange(codes, start, start + rows.rows);
      start += rows.rows;
      for (const { space } of bench.systems) {
        const distances = distancesAt(space, codeRange(codes, 0, 1), forged);
        count(ledger, space, attacks[k].id, bench.unit.cohort.groups[member], distances);
        if (sources) count(ledger, space, bySource(attacks[k].id), sources, distances);
      }
    }
  }
  return joinCodes(own);
}
