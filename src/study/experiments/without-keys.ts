/**
 * Linking and inverting templates whose keys stay secret. In each round every victim has two accounts, under two keys
 * that the attacker never sees. All victims share them, so that a key cannot tell a mated pair from any other.
 */
import { EVERY_VIEW, KeylessAttacker, lessonsUnder } from "../../attacks/keyless.ts";
import { excerptLength, excerptOf } from "../../attacks/template-values.ts";
import { viewsFor } from "../../attacks/template-views.ts";
import { type Codes, joinCodes, selectCodes } from "../../core/codes.ts";
import { batchesOf, range } from "../../core/lists.ts";
import { type Matrix, matrixOfRows, rowOf, rowRange } from "../../core/matrix.ts";
import { GROUPS } from "../../maths/statistics/tally.ts";
import { type Deployment, templatesAtOnce } from "../engine/deployment.ts";
import type { Evidence } from "../engine/evidence.ts";
import type { Experiment, Measure, StoredCodes } from "../engine/experiment.ts";
import { ratesOf } from "../engine/measurement.ts";
import type { Recorder } from "../engine/recorder.ts";
import { controlOf } from "../engine/tally-key.ts";
import { inHalves } from "../setup/cohort.ts";
import { digestOf } from "../setup/digest.ts";
import type { KeyedSystem } from "../setup/system.ts";
import { judgeAccess, judgeAgainstControl, judgeLinking } from "../verdicts/judgement.ts";
import { cosineMeasures, countLikeness } from "./common/likeness.ts";
import { bestLinker, countLinks } from "./common/linking.ts";
import { DRAWS_A_CALL, keyInHand, type Scope, verifyAtEach } from "./common/rebuilding.ts";
import { readCosine, readRates, strongest } from "./common/strongest.ts";

const INVERTER = "keyless learned inverse";
const MOST_ROUNDS = 8;
/** Templates longer than this get fewer rounds. */
const LONG_TEMPLATE = 2 ** 14;
/** The attacker protects one pair of samples under each of their keys for this many calls of the budget. */
const CALLS_A_PAIR = 64;
const FEWEST_PAIRS = 8;
/** A distance is NO_ODDS - asinh(SHARPNESS log odds): positive, in the same order, and fine enough for faint odds. */
const NO_ODDS = 32;
const SHARPNESS = 1000;

const roundsFor = (length: number): number =>
  Math.max(1, Math.min(MOST_ROUNDS, Math.floor((MOST_ROUNDS * LONG_TEMPLATE) / length)));

const subjectsOf = ({ census }: Evidence): number => Math.min(GROUPS, census.firstCohort);

const LEAKED = { leaked: "templates", paper: false, decisive: true } as const;

const linking: Measure = {
  id: "keylessLinkEer",
  title: "Linking without keys, EER",
  description:
    "The equal error rate of telling that two templates are one person's, from what stays the same under any key: 0.5 is guessing.",
  needs: "two stored templates",
  ...LEAKED,
  property: "unlinkability",
  kind: "error",
  role: "keyless linking",
  read: (evidence) =>
    bestLinker(
      evidence,
      linking.id,
      [...viewsFor(evidence.variant.kind).map(({ name }) => name), EVERY_VIEW],
      subjectsOf(evidence),
    ),
  judge: (found) => judgeLinking(found, "Without keys"),
};

const cosines = cosineMeasures(
  {
    id: "keylessInversionCosine",
    title: "Inversion without the key, cosine",
    description:
      "The mean cosine between the true features and those rebuilt from one stored template, without its key.",
    needs: "one stored template",
    ...LEAKED,
    needsVectors: true,
  },
  (evidence, id) => strongest(evidence, { of: id }, [INVERTER], readCosine, subjectsOf(evidence)),
  "Without the key, features are rebuilt",
);

const renewal: Measure = {
  id: "keylessRekeyed",
  title: "Inversion without the key, re-keyed",
  description:
    "The share of those features that open the victim's next account, with the attacker's own key or the one that the service supplies.",
  needs: "one revoked template",
  ...LEAKED,
  needsVectors: true,
  property: "renewability",
  kind: "attack",
  read: (evidence) => strongest(evidence, { of: renewal.id }, [INVERTER], readRates, subjectsOf(evidence)),
  judge: (found) => judgeAgainstControl(found, "Features rebuilt from a revoked template, without its key,"),
};

/** It reads the same attempts: the account whose template was stolen is as good as any other of the victim's. */
const access: Measure = {
  id: "keylessAccess",
  title: "Inversion without the key, presented",
  description: "The share of accounts that open to the features rebuilt from their template, without its key.",
  needs: "the stored template",
  ...LEAKED,
  needsVectors: true,
  property: "access",
  kind: "attack",
  read: (evidence) =>
    ratesOf(evidence.thresholds, evidence.distances.get({ of: renewal.id, attacker: INVERTER }, subjectsOf(evidence))),
  judge: ({ measured }) => judgeAccess(measured, "A sample rebuilt from the template, without its key,"),
};

/** The figure stands, but it would mislead without a word that the attackers with keys count here too. */
const withKeylessCaveat = (measure: Measure): Measure => ({
  ...measure,
  read(evidence) {
    const found = measure.read(evidence);
    if (!evidence.variant.keyless || !found.value) return found;
    return {
      ...found,
      reason: "The scheme has no key, so whoever has a template can also do all that the attackers with keys do",
    };
  },
});

/** The excerpts of one template for each set of samples. */
async function enrolAll(
  deployment: Deployment,
  keyed: KeyedSystem,
  victims: readonly number[],
  samplesOf: (victim: number) => Matrix,
): Promise<Codes> {
  const parts: Codes[] = [];
  for (const batch of batchesOf(victims, templatesAtOnce(4 * keyed.system.space.length))) {
    parts.push(
      excerptOf(
        await keyed.enrol(batch.map(samplesOf), deployment.random(batch[0], "without keys", digestOf(keyed.key))),
      ),
    );
  }
  return joinCodes(parts);
}

/** The victim's next account is their usual one, whose key differs from all those of this experiment. */
async function presentAgain(
  deployment: Deployment,
  victims: readonly number[],
  rows: readonly Matrix[],
  ownKey: KeyedSystem,
  { own }: StoredCodes,
  recorder: Recorder,
): Promise<void> {
  const { cohort, settings, systems, longest } = deployment;
  const key = { of: renewal.id, attacker: INVERTER };
  const triedOn = (k: number): Matrix =>
    matrixOfRows(rows.flatMap((each) => [rowOf(each, k), rowOf(each, (k + 1) % victims.length)]));
  const hasOwnKey = settings.keys === "token";
  // Those who meet one key go to the scheme together.
  for (const places of batchesOf(
    range(0, victims.length),
    hasOwnKey ? templatesAtOnce(16 * longest.space.length) : 1,
  )) {
    const keyed = hasOwnKey ? ownKey : longest.keyed(deployment.subjectKey(victims[places[0]]));
    const templates: Codes[] = [];
    for (const victim of places.map((k) => victims[k])) {
      templates.push(own ? selectCodes(own, [cohort.referenceRow(victim)]) : await deployment.templateOf(victim));
    }
    const owners = Int32Array.from(places, (k) => victims[k]);
    for (const [s, table] of (await verifyAtEach(keyed, systems, templates, places.map(triedOn))).entries()) {
      const column = (row: number): number[] => table.map((distances) => distances[row]);
      recorder.onSampled(systems[s].space, key, owners, column(2 * s));
      if (victims.length > 1) recorder.onSampled(systems[s].space, controlOf(key), owners, column(2 * s + 1));
    }
  }
}

/** For each half and round, the victims' excerpts. */
async function accountsAt(
  deployment: Deployment,
  service: string,
  halves: readonly (readonly number[])[],
  samplesOf: (victim: number, round: number) => Matrix,
): Promise<Codes[][]> {
  const { longest } = deployment;
  const byHalf: Codes[][] = halves.map(() => []);
  for (const round of range(0, roundsFor(longest.space.length))) {
    const keyed = longest.keyed(deployment.key(service, round));
    for (const [half, victims] of halves.entries()) {
      byHalf[half].push(await enrolAll(deployment, keyed, victims, (victim) => samplesOf(victim, round)));
    }
  }
  return byHalf;
}

function countLinksOf(scope: Scope, linked: ReturnType<KeylessAttacker["link"]>): void {
  for (const { name, logOdds } of linked) {
    const distance = (i: number, k: number): number =>
      Math.max(0, NO_ODDS - Math.asinh(SHARPNESS * rowOf(logOdds, i)[k]));
    countLinks(scope, { of: linking.id, attacker: name }, distance);
  }
}

/** `rebuilt` has a row for each victim, round after round. */
function countCosines(scope: Scope, rebuilt: Matrix): void {
  const count = scope.victims.length;
  for (let first = 0; first < rebuilt.rows; first += count) {
    countLikeness(scope, { of: cosines[0].id, attacker: INVERTER }, rowRange(rebuilt, first, first + count));
  }
}

async function run(
  deployment: Deployment,
  everyone: readonly number[],
  recorder: Recorder,
  stored: StoredCodes,
): Promise<void> {
  const { cohort, settings, systems, longest } = deployment;
  const rounds = roundsFor(longest.space.length);
  const ownKeys = range(0, 2 * rounds).map((k) => longest.keyed(deployment.key("keyless attacker", k)));
  const halves = inHalves(everyone);
  const probeOf = (victim: number, round: number): Matrix => {
    const rows = cohort.probeRows(victim);
    return cohort.select([rows[Math.floor((round * rows.length) / rounds)]]);
  };
  const inverts = deployment.wants(...cosines, renewal, access) && deployment.unit.scheme.sample !== "points";
  const first = await accountsAt(deployment, "first service", halves, (victim) => cohort.enrolmentOf(victim));
  const second = deployment.wants(linking) ? await accountsAt(deployment, "second service", halves, probeOf) : [];
  const pairs = Math.max(
    FEWEST_PAIRS,
    Math.ceil(((settings.calls / CALLS_A_PAIR) * (rounds + MOST_ROUNDS)) / (2 * MOST_ROUNDS)),
  );

  for (const [half, victims] of halves.entries()) {
    const inHand = ownKeys.map((key) => keyInHand(deployment, key));
    const lessons = await lessonsUnder(
      inHand,
      deployment.populationFor(victims[0]),
      pairs,
      DRAWS_A_CALL * settings.calls,
    );
    const rebuilt: Matrix[] = [];
    for (const { length } of systems.map(({ space }) => space)) {
      const scope = { deployment, victims, length, counter: recorder };
      const attacker = new KeylessAttacker(lessons, excerptLength(length, longest.space.length));
      for (const [round, others] of (second[half] ?? []).entries()) {
        countLinksOf(scope, attacker.link(first[half][round], others));
      }
      if (!inverts) continue;
      const estimates = await attacker.invert(joinCodes(first[half]));
      countCosines(scope, estimates);
      rebuilt.push(estimates);
    }
    if (inverts && deployment.wants(renewal, access))
      await presentAgain(deployment, victims, rebuilt, ownKeys[0], stored, recorder);
  }
}

export const withoutKeys: Experiment = {
  measures: [linking, ...cosines, renewal, access].map(withKeylessCaveat),
  own: {
    jobs({ cohort: { victims, victimsBefore }, settings, scheme: { pace, lengths } }) {
      const items = victims.slice(0, GROUPS);
      const each = 4 * pace.perKey + ((8 * settings.calls) / CALLS_A_PAIR + 2 * items.length) * pace.perRow;
      return victimsBefore === 0
        ? [{ items, seconds: 0.5 + roundsFor(Math.max(...lengths)) * each, needsCodes: true }]
        : [];
    },
    run,
  },
};
