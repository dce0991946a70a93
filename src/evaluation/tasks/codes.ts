/** What needs only finished codes: genuine and impostor distances, attacks that present codes, mutual information. */
import type { CodeAttack } from "../../attacks/attack.ts";
import { type Codes, codeRange, prefixOf, selectCodes, unpackCode } from "../../core/codes.ts";
import type { Ledger } from "../../metrics/ledger.ts";
import { mutualInformation } from "../../metrics/mutual-information.ts";
import type { CodeSpace } from "../../schemes/contract.ts";
import { atMost, range } from "../cohort.ts";
import { bySource, fromStranger, GENUINE, IMPOSTOR, listeningCurve } from "../scenarios.ts";
import { type Bench, count, countValues } from "./bench.ts";
import { distancesAt } from "./distances.ts";
import type { StepOf } from "./task.ts";

interface Victim {
  readonly member: number;
  readonly group: number;
  readonly enrolled: Codes;
  readonly oldCodes: Codes;
  /** Another victim's old codes, if there is one. */
  readonly strangersOldCodes?: Codes;
}

function countMatching(bench: Bench, { member, group, enrolled }: Victim, own: Codes, ledger: Ledger): void {
  const probes = selectCodes(own, bench.cohort.probeRows(member));
  const rows = bench.cohort.strangerRows(member);
  const [impostors, sources] = [selectCodes(own, rows), bench.cohort.groupsOf(rows)];
  for (const { space } of bench.systems) {
    const distances = distancesAt(space, enrolled, impostors);
    count(ledger, space, GENUINE, group, distancesAt(space, enrolled, probes));
    count(ledger, space, IMPOSTOR, group, distances);
    count(ledger, space, bySource(IMPOSTOR), sources, distances);
  }
}

/** A copy with nothing past the code's length, so that a sweep shows an attacker no more than a run of one length. */
function isolated(codes: Codes, length: number): Codes {
  const stride = codes.kind === "bits" ? Math.ceil(length / 32) : length;
  const data = codes.data.slice(0, codes.count * stride);
  for (let i = 0; i < codes.count; i++) {
    for (let j = 0; j < stride; j++) data[i * stride + j] = codes.data[i * codes.stride + j];
    if (codes.kind === "bits") data[(i + 1) * stride - 1] &= -1 >>> (31 - ((length - 1) & 31));
  }
  return { ...codes, length, stride, data };
}

async function countAttack(
  bench: Bench,
  attack: CodeAttack,
  victim: Victim,
  own: Codes,
  ledger: Ledger,
): Promise<void> {
  const { offsets } = bench.unit.cohort;
  const othersReferences = offsets.subarray(0, -1).filter((row) => row !== offsets[victim.member]);
  const forge = (space: CodeSpace): Promise<Codes> =>
    bench.forgeCodes(attack, victim.member, space, {
      oldCodes: () => isolated(victim.oldCodes, space.length),
      strangerCodes: () => isolated(selectCodes(own, othersReferences), space.length),
    });
  const forAll = attack.byPosition ? await forge(bench.longest.space) : undefined;
  for (const { space } of bench.systems) {
    count(ledger, space, attack.id, victim.group, distancesAt(space, victim.enrolled, forAll ?? (await forge(space))));
  }
}

function countInformation(bench: Bench, victim: Victim, own: Codes, ledger: Ledger): void {
  const { diversityCodes } = bench.unit.settings;
  const probes = atMost(
    diversityCodes,
    bench.cohort.probeRows(victim.member),
    bench.random(victim.member, "A7SameKey"),
  );
  const compared = new Map<string, Codes>();
  if (bench.wants("A7SameKey")) compared.set("A7SameKey", selectCodes(own, probes));
  if (bench.wants("A7")) {
    compared.set("A7", codeRange(victim.oldCodes, 0, diversityCodes));
    if (victim.strangersOldCodes)
      compared.set(fromStranger("A7"), codeRange(victim.strangersOldCodes, 0, diversityCodes));
  }
  for (const { space } of bench.systems) {
    const { length, alphabet } = space;
    const enrolled = unpackCode(prefixOf(victim.enrolled, length), 0);
    for (const [scenario, codes] of compared) {
      const each = range(0, codes.count).map((k) =>
        mutualInformation(enrolled, unpackCode(prefixOf(codes, length), k), alphabet),
      );
      countValues(ledger, length, scenario, victim.group, [Math.max(...each)]);
    }
  }
}

/** A consensus of many codes can pass by being typical of everyone's. A stranger's shows how often. */
async function countListeningControl(bench: Bench, victim: Victim, own: Codes, ledger: Ledger): Promise<void> {
  const { listen, attackerKeys } = bench.unit.settings;
  const longest = listeningCurve(listen, attackerKeys).at(-1)?.[1];
  const attack = bench.attacks.find(({ id }) => id === longest);
  if (attack?.presents !== "codes" || !victim.strangersOldCodes) return;
  await countAttack(
    bench,
    { ...attack, id: fromStranger(attack.id) },
    { ...victim, oldCodes: victim.strangersOldCodes },
    own,
    ledger,
  );
}

export async function compareCodes(
  bench: Bench,
  { victims, own, old }: StepOf<"codes">,
  ledger: Ledger,
): Promise<undefined> {
  for (const [k, place] of victims.entries()) {
    const member = bench.cohort.victims[place];
    const victim: Victim = {
      member,
      group: bench.unit.cohort.groups[member],
      enrolled: selectCodes(own, [bench.cohort.referenceRow(member)]),
      oldCodes: old[k],
      strangersOldCodes: bench.cohort.victims.length > 1 ? old[k + 1] : undefined,
    };
    countMatching(bench, victim, own, ledger);
    for (const attack of bench.attacks)
      if (attack.presents === "codes") await countAttack(bench, attack, victim, own, ledger);
    if (bench.wants("listening")) await countListeningControl(bench, victim, own, ledger);
    if (own.kind !== "reals") countInformation(bench, victim, own, ledger);
  }
}
