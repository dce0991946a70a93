/** Makes an experiment of an attack that forges all its attempts without seeing how any of them fared. */
import { type Attack, type CodeAttack, type FeatureAttack, grant, type Sources } from "../../../attacks/attack.ts";
import { type Codes, isolatedPrefix, selectCodes } from "../../../core/codes.ts";
import { InputError } from "../../../core/errors.ts";
import type { Matrix } from "../../../core/matrix.ts";
import { percent, withinTries } from "../../../core/wording.ts";
import type { RandomStream } from "../../../maths/random/stream.ts";
import { accountsOpened } from "../../../maths/statistics/lockout.ts";
import type { Statistic } from "../../../maths/statistics/statistic.ts";
import type { CodeSpace } from "../../../schemes/contract.ts";
import { type Deployment, rowsAtOnce, templatesAtOnce } from "../../engine/deployment.ts";
import type { Evidence } from "../../engine/evidence.ts";
import { type Attempts, type Experiment, type Measure, needsCodes, type StoredCodes } from "../../engine/experiment.ts";
import { atThresholds, type Measurement, ratesOf, withTeaching } from "../../engine/measurement.ts";
import type { Recorder } from "../../engine/recorder.ts";
import type { TallyKey } from "../../engine/tally-key.ts";
import type { Leak, Property } from "../../results/results.ts";
import { atMost } from "../../setup/cohort.ts";
import { valuesInRow } from "../../setup/samples.ts";
import { CUT_OFFS } from "../../verdicts/cut-offs.ts";
import { type Case, type Judgement, judgeAccess, judged, leadOver } from "../../verdicts/judgement.ts";

/** An attack as its results need it: all but `forge`. */
export type AttackDescription = Omit<Attack, "forge">;

export function descriptionOf({ id, title, description, needs, knows, presents, property }: Attack): AttackDescription {
  return { id, title, description, needs, knows, presents, property };
}

/** What an attack knows places it in the table. With both key and biometric it is the victim, and has no place. */
function placeOf({ knows, presents, property }: AttackDescription): { leaked?: Leak; property: Property } {
  const hasKey = presents === "features with the victim's key";
  const hasBiometric = knows.includes("biometric");
  if (knows.includes("oldCodes")) {
    return { leaked: "templates", property: property === "unlinkability" ? property : "renewability" };
  }
  if (hasKey && hasBiometric) return { property: "access" };
  if (hasKey) return { leaked: "key", property: "access" };
  return { leaked: hasBiometric ? "biometric" : "nothing", property: "access" };
}

/** `shared` says that other subjects have a part in the attempts. */
export function openedAt(evidence: Evidence, key: TallyKey, threshold: number, shared: boolean): Statistic {
  const opened = accountsOpened(evidence.distances.byAccount(key), threshold, evidence.settings.tries);
  return shared ? withTeaching(opened) : opened;
}

export function readAttempts(evidence: Evidence, key: TallyKey, name: string, learns = false): Measurement {
  return { ...ratesOf(evidence.thresholds, evidence.distances.get(key), learns), curve: { name, keys: [key] } };
}

export const judgeOpened = ({ measured, settings }: Case, title: string): Judgement =>
  judgeAccess(measured.opened ?? {}, `"${title}"`, withinTries(settings));

/** Old codes show something only by passing more often than an unrelated code does, which is `chance` or the FAR. */
export function judgeReplay({ measured, threshold }: Case, title: string, chance = 0): Judgement {
  const { worstInGap: rate = measured.value } = measured;
  const unrelated = Math.max(threshold.far, chance);
  // Chance is itself an estimate, so the lead must also clear half of it again, up to 10 points.
  const { isClear } = leadOver(rate, unrelated + Math.min(unrelated / 2, CUT_OFFS.rate.broken));
  const summary = `"${title}" passes ${percent(rate.value)} of the time, and an unrelated code ${percent(unrelated)}.`;
  return judged({ ...leadOver(rate, unrelated), isClear }, CUT_OFFS.rate, rate.value, summary);
}

export function measureOf(attack: AttackDescription): Measure {
  const { id, title, description, needs, knows, presents } = attack;
  const key = { of: id };
  const place = placeOf(attack);
  const learns = knows.includes("population");
  const opened = (evidence: Evidence, threshold: number): Statistic =>
    openedAt(evidence, key, threshold, learns || knows.includes("strangers"));
  const isAccess = place.property === "access";
  return {
    ...{ id, title, description, needs, ...place, kind: "attack", paper: false, decisive: true },
    onlyWithTokens: presents !== "features with the victim's key",
    obstacle: presents === "codes" ? needsCodes : undefined,
    read: (evidence) => ({
      ...readAttempts(evidence, key, id, learns),
      opened: isAccess ? atThresholds(evidence.thresholds, (threshold) => opened(evidence, threshold)) : undefined,
    }),
    judge: (found) => (isAccess ? judgeOpened(found, title) : judgeReplay(found, title)),
    accessAt: (evidence, threshold) => [{ metric: id, opened: opened(evidence, threshold) }],
  };
}

export const strangerRowsFor = (deployment: Deployment, victim: number): Int32Array =>
  atMost(deployment.settings.attempts, deployment.cohort.strangerRows(victim), deployment.random(victim, "strangers"));

function knowledgeFor(
  deployment: Deployment,
  attack: Attack,
  victim: number,
  open: { random: RandomStream; attempts: number; space: CodeSpace },
  more: Sources,
): ReturnType<typeof grant> {
  const { cohort, unit } = deployment;
  return grant(
    attack,
    { ...open, featureLength: valuesInRow(unit.sampleSpace, unit.featureLength) },
    {
      population: () => deployment.populationFor(victim),
      strangers: () => cohort.select(strangerRowsFor(deployment, victim)),
      biometric: () => cohort.select(cohort.probeRows(victim)),
      ...more,
    },
  );
}

async function forgeFeatures(
  deployment: Deployment,
  attack: FeatureAttack,
  victim: number,
  random: RandomStream,
  attempts: number,
): Promise<Attempts<Matrix>> {
  const { cohort, longest } = deployment;
  const knowledge = knowledgeFor(deployment, attack, victim, { random, attempts, space: longest.space }, {});
  const rows: Matrix = await attack.forge(knowledge);
  const columns = knowledge.featureLength;
  const isMatrix = rows?.rows > 0 && rows.data instanceof Float32Array && rows.data.length === rows.rows * rows.columns;
  if (!isMatrix || ![columns, cohort.features.columns].includes(rows.columns)) {
    throw new InputError(`Attack ${attack.id} must forge a matrix with one or more rows of ${columns} features.`);
  }
  const sources = rows === knowledge.strangers ? cohort.groupsOf(strangerRowsFor(deployment, victim)) : undefined;
  return { key: { of: attack.id }, rows, sources };
}

/** An attack that draws as many rows as it is asked for is asked again, from the same stream, until it has made them all. */
export async function* forgeInBatches(
  deployment: Deployment,
  attack: FeatureAttack,
  victim: number,
): AsyncIterable<Attempts> {
  const random = deployment.random(victim, attack.id);
  const most = rowsAtOnce(deployment.unit.featureLength);
  for (let left = deployment.settings.attempts; left > 0; left -= most) {
    const asked = Math.min(left, most);
    const batch = await forgeFeatures(deployment, attack, victim, random, asked);
    yield batch;
    if (batch.rows.rows !== asked || batch.sources) return;
  }
}

/** Presents what an attack forges to a victim's stored code, at every length. A control forges from `owner`'s old codes. */
export async function presentCodes(
  deployment: Deployment,
  attack: CodeAttack,
  victim: number,
  { own, old }: StoredCodes,
  recorder: Recorder,
  { key, owner }: { key: TallyKey; owner: number } = { key: { of: attack.id }, owner: victim },
): Promise<void> {
  const oldCodes = old?.get(owner);
  if (!own) return;
  const { cohort, settings, systems } = deployment;
  const reference = cohort.referenceRow(victim);
  const others = cohort.plan.offsets.subarray(0, -1).filter((row) => row !== reference);
  const forge = async (space: CodeSpace, random: RandomStream, attempts: number): Promise<Codes> => {
    const sources = {
      oldCodes: oldCodes && (() => isolatedPrefix(oldCodes, space.length)),
      strangerCodes: () => isolatedPrefix(selectCodes(own, others), space.length),
    };
    const codes = await attack.forge(knowledgeFor(deployment, attack, victim, { random, attempts, space }, sources));
    if (codes?.count > 0 && codes.kind === space.kind && codes.length === space.length) return codes;
    throw new InputError(`Attack ${attack.id} must forge one or more codes of ${space.length} ${space.kind}.`);
  };
  const enrolled = selectCodes(own, [reference]);
  for (const served of attack.byPosition ? [systems] : systems.map((system) => [system])) {
    const { space } = served[served.length - 1];
    const random = deployment.random(victim, attack.id, attack.byPosition ? 0 : space.length);
    // In batches, as features are forged.
    const most = templatesAtOnce(space.kind === "bits" ? space.length / 32 : space.length);
    for (let left = settings.attempts; left > 0; left -= most) {
      const asked = Math.min(left, most);
      const codes = await forge(space, random, asked);
      for (const system of served)
        recorder.attempts(system.space, key, victim, await system.distances(enrolled, codes));
      if (codes.count !== asked) break;
    }
  }
}

function workOf(attack: Attack): Omit<Experiment, "measures"> {
  if (attack.presents === "codes") {
    return {
      readsOldCodes: attack.knows.includes("oldCodes"),
      async compare(deployment, victims, stored, recorder): Promise<void> {
        for (const victim of victims) await presentCodes(deployment, attack, victim, stored, recorder);
      },
    };
  }
  if (attack.presents === "features with the victim's key") {
    return { withVictimKey: (deployment, victim) => forgeInBatches(deployment, attack, victim) };
  }
  return {
    withPoolKeys: (deployment, victim) =>
      forgeFeatures(deployment, attack, victim, deployment.random(victim, attack.id), deployment.settings.attempts),
  };
}

/** `changes` overrides parts of the attack's measure. */
export const oneShot = (attack: Attack, changes: Partial<Measure> = {}): Experiment => ({
  measures: [{ ...measureOf(attack), ...changes }],
  ...workOf(attack),
});
