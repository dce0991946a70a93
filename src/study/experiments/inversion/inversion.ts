/**
 * Inversion with template and key, for a batch of victims from one half of the subjects. Keys are interchangeable, so
 * the batch shares a few: what an attacker learns under one then serves several victims.
 */
import { invertCheaply, type Rebuilt, searchWhereNeeded, type Trends } from "../../../attacks/general-inverters.ts";
import { type Learnt, learnUnder } from "../../../attacks/learned-inverse.ts";
import { nearnessUnder } from "../../../attacks/nearness.ts";
import { type Draws, drawsFrom } from "../../../attacks/prior-draws.ts";
import { batchesOf, range } from "../../../core/lists.ts";
import type { Matrix } from "../../../core/matrix.ts";
import type { RandomStream } from "../../../maths/random/stream.ts";
import type { Deployment } from "../../engine/deployment.ts";
import type { Experiment } from "../../engine/experiment.ts";
import { type Recorder, valuesAt } from "../../engine/recorder.ts";
import { sampledBatches } from "../../setup/cohort.ts";
import type { KeyedSystem, System } from "../../setup/system.ts";
import { countLikeness } from "../common/likeness.ts";
import { DRAWS_A_CALL, keyInHand, type Scope } from "../common/rebuilding.ts";
import { type Attacker, attackerOf, type StolenRecords, withTypical } from "./attackers.ts";
import { linkByBoth, linkByProtecting, linking, linkPreimages } from "./linking.ts";
import { cosines, effort, exact, inversionCosine, RECORD_COUNTS, rekeyed, sameKey, unprotected } from "./measures.ts";
import { standingIn, winnerOf } from "./race.ts";
import { type Accounts, type Attempt, score, secondSamplesOf } from "./scoring.ts";

const VICTIMS_A_JOB = 40;
/** The batch falls into at most as many groups as it has keys. Group g's records are under keys g, g + 1, and so on, in a ring. */
const KEYS = Math.max(...RECORD_COUNTS);
/** A group is as large as this, when it can be, so that each victim meets a few strangers. */
const GROUP = 6;

type SharedKey = (system: System) => Pick<StolenRecords, "keyed" | "learnt">;

/** Systems come from the longest down. What is learnt at the first that needs it serves all the shorter ones. */
function sharedKey(deployment: Deployment, name: string, draws: Draws): SharedKey {
  let latest: KeyedSystem | undefined;
  let learnt: Promise<Learnt> | undefined;
  return (system) => {
    const keyed = latest?.system === system ? latest : system.keyed(name);
    latest = keyed;
    return { keyed, learnt: () => (learnt ??= learnUnder(keyInHand(deployment, keyed), draws.features)) };
  };
}

/** Victims who share their keys. */
interface Group extends Scope, Pick<Accounts, "renewed"> {
  readonly draws: Draws;
  /** The scheme's inverters and the user's. */
  readonly attackers: readonly Attacker[];
  /** Shared by a job's groups at one code length, and run in the first inversion. */
  readonly race: { isRun?: boolean; winner?: string };
  /** Their records at the k-th service, by default of what they enrolled. */
  steal(k: number, samples?: readonly Matrix[]): Promise<StolenRecords>;
}

/** The particular attackers come first. Without `trends`, the costly search is left out. */
async function invert(group: Group, records: StolenRecords[], purpose: string, trends?: Trends): Promise<Rebuilt[]> {
  const { deployment, victims, length, draws, race } = group;
  const particular: Rebuilt[] = [];
  for (const attacker of group.attackers) particular.push(await attacker(victims, records, purpose));
  if (race.winner !== undefined) return withTypical(group, particular);

  const random = (k: number): RandomStream => deployment.random(victims[k], purpose, length, records.length);
  const means = { draws, calls: deployment.settings.calls, random };
  const general = await invertCheaply(records, draws);
  general.push(await searchWhereNeeded(records, general[1], means, trends));
  if (!race.isRun) race.winner = await winnerOf(group, records[0], { particular, general });
  race.isRun = true;
  return withTypical(group, race.winner === undefined ? [...particular, ...general] : particular);
}

async function attackGroup(group: Group, drawsCurves: boolean): Promise<void> {
  const { deployment, victims, length, steal } = group;
  const records = [await steal(0)];
  const trends: Trends = new Map();
  const first = await invert(group, records, "inversion", trends);
  const accounts = { ...group, ...records[0], counter: standingIn(group.counter, group.race.winner) };
  for (const { attacker, features, guesses } of first) {
    group.counter.onSampled(valuesAt(length), { of: effort.id, attacker }, Int32Array.from(victims), guesses);
    countLikeness(accounts, { of: exact.id, attacker }, features, ["exact"]);
  }
  await score(accounts, first, { cosine: inversionCosine, sameKey, rekeyed, unprotected });
  if (drawsCurves) {
    const attempts: Attempt[] = [];
    for (const step of RECORD_COUNTS) {
      while (records.length < step) records.push(await steal(records.length));
      const found = step === 1 ? first : await invert(group, records, "inversion", trends);
      attempts.push(...found.map((each) => ({ ...each, step })));
    }
    await score(accounts, attempts, { cosine: inversionCosine, rekeyed });
  }
  if (!deployment.wants(linking)) return;

  const other = await steal(1, secondSamplesOf(deployment, victims));
  linkPreimages(accounts, linking.id, first, await invert(group, [other], "linking"));
  await linkByProtecting(accounts, first, other);
  for (const [k, attacker] of group.attackers.entries())
    await linkByBoth(group, [records[0], other], attacker, first[k]);
}

async function run(deployment: Deployment, batch: readonly number[], counter: Recorder): Promise<void> {
  const { cohort, settings, unit, longest } = deployment;
  const population = deployment.populationFor(batch[0]);
  const draws = drawsFrom(population.samples, DRAWS_A_CALL * settings.calls);
  const keyName = (purpose: string, k: number): string =>
    deployment.key(`${purpose} of batch ${unit.cohort.ranks[batch[0]]}`, k);
  const keys = range(0, unit.scheme.keyless ? 1 : KEYS).map((k) => sharedKey(deployment, keyName("service", k), draws));
  const groups = batchesOf(batch, Math.max(GROUP, Math.ceil(batch.length / KEYS)));

  for (const system of deployment.systems.toReversed()) {
    const nearness = await nearnessUnder(keyInHand(deployment, keys[0](system).keyed), population);
    const inverters = [...(system.transform.inverters ?? []), ...deployment.ownInverters];
    const attackers = inverters.map((inverter) => attackerOf(deployment, system, inverter, batch[0]));
    const shared = { deployment, length: system.space.length, counter, draws, attackers, race: {} };
    const hasCurves = system === longest && unit.scheme.hasLongest && deployment.wants(inversionCosine, rekeyed);
    for (const [g, victims] of groups.entries()) {
      const enrolled = victims.map((victim) => cohort.enrolmentOf(victim));
      const steal: Group["steal"] = async (k, samples = enrolled) => {
        const { keyed, learnt } = keys[(g + k) % keys.length](system);
        const fresh = deployment.random(victims[0], samples === enrolled ? "records" : "second account", k);
        const templates = await keyed.enrol(samples, fresh);
        return { keyed, key: keyInHand(deployment, keyed), templates, nearness, learnt };
      };
      const renewed = system.keyed(keyName("renewed key", g));
      // Inverting several records costs as much as all the rest, so only the first group draws the curves.
      await attackGroup({ ...shared, victims, steal, renewed }, hasCurves && g === 0);
    }
  }
}

export const inversion: Experiment = {
  measures: [...cosines, exact, effort, sameKey, rekeyed, unprotected, linking],
  own: {
    jobs: ({ cohort, settings: { calls }, scheme: { pace } }) =>
      sampledBatches(cohort, VICTIMS_A_JOB).map(({ items, half }) => ({
        items,
        half,
        seconds: 1 + 4 * KEYS * pace.perKey + (DRAWS_A_CALL * KEYS + items.length / 2) * calls * pace.perRow,
      })),
    run,
  },
};
