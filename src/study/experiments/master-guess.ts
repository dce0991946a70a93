/** A thief with a few tries does not send strangers, but the samples that opened most accounts in rehearsal. */

import { candidatesFrom, masterGuesses, type Rehearsal } from "../../attacks/master-guess.ts";
import { valuesOf } from "../../attacks/template-values.ts";
import { type Codes, codeRange, packCodes, selectCodes } from "../../core/codes.ts";
import { range, spreadOver } from "../../core/lists.ts";
import { type Matrix, rowRange, selectRows } from "../../core/matrix.ts";
import { remembered } from "../../core/remembered.ts";
import { stackRows } from "../../maths/inference/algebra.ts";
import { quantile } from "../../maths/statistics/distribution.ts";
import { GROUPS } from "../../maths/statistics/tally.ts";
import { type Deployment, rowsAtOnce, templatesAtOnce } from "../engine/deployment.ts";
import type { Attempts, Experiment, Measure } from "../engine/experiment.ts";
import { atThresholds } from "../engine/measurement.ts";
import { type CohortPlan, inHalves } from "../setup/cohort.ts";
import type { KeyedSystem, System } from "../setup/system.ts";
import { judgeOpened, openedAt } from "./common/one-shot.ts";

const OWN_KEYS = 4;
const MOST_ACCOUNTS = 400;
const MOST_GUESSES = 64;
const COMPARISONS_A_CALL = 64;

const measure: Measure = {
  id: "masterGuess",
  title: "Master guess",
  description:
    "The share of accounts that open, with the victim's key, to the few samples (--tries) that opened most of other people's.",
  needs: "the victim's key and other people's samples",
  leaked: "key",
  property: "access",
  kind: "attack",
  paper: false,
  decisive: true,
  read(evidence) {
    const opened = atThresholds(evidence.thresholds, (threshold) => openedAt(evidence, KEY, threshold, true));
    return { ...opened, opened };
  },
  judge: (found) => judgeOpened(found, measure.title),
  accessAt: (evidence, threshold) => [{ metric: measure.id, opened: openedAt(evidence, KEY, threshold, true) }],
};

const KEY = { of: measure.id };

/** One of the attacker's own accounts. */
interface Account {
  readonly owner: number;
  /** The owner's rows that were not enrolled. */
  readonly probes: readonly number[];
  /** The distance of each of these rows. */
  verify(system: System, rows: readonly number[]): Promise<Float64Array>;
}

/** Each row is protected once, however many templates it meets. */
async function verifierOf(
  deployment: Deployment,
  keyed: KeyedSystem,
  samples: Matrix,
): Promise<(system: System, template: Codes, rows: readonly number[]) => Promise<Float64Array>> {
  if (!deployment.unit.scheme.makesCodes) {
    const samplesAt = remembered((rows: readonly number[]) => selectRows(samples, rows));
    return (_, template, rows) => keyed.verify(template, samplesAt(rows));
  }
  const codes = await keyed.protect(samples);
  const codesAt = remembered((rows: readonly number[]) => selectCodes(codes, rows));
  return (system, template, rows) => system.distances(template, codesAt(rows));
}

/** Accounts for the population, enrolled as the victim's is. Rows are the candidates', and then the population's. */
async function openAccounts(
  deployment: Deployment,
  victim: number,
  candidates: Matrix,
  most: number,
): Promise<Account[]> {
  const { samples, labels } = deployment.populationFor(victim);
  const enrolling = deployment.unit.cohort.enrolling[victim];
  const plans = spreadOver(samples.rows, most).map((row) => {
    const own = [...range(row, labels.lastIndexOf(labels[row]) + 1), ...range(labels.indexOf(labels[row]), row)];
    const count = Math.max(1, Math.min(enrolling, own.length - 1));
    const probes = own.slice(count, count + 8).map((probe) => candidates.rows + probe);
    return { owner: labels[row], enrolled: own.slice(0, count), probes };
  });
  const rows = stackRows([candidates, samples]);
  const accounts: Account[] = [];
  for (const k of range(0, Math.min(OWN_KEYS, plans.length))) {
    const keyed = deployment.longest.keyed(deployment.key(measure.id, k));
    const own = plans.filter((_, place) => place % OWN_KEYS === k);
    const sets = own.map(({ enrolled }) => selectRows(samples, enrolled));
    const templates = await keyed.enrol(sets, deployment.random(victim, measure.id, k));
    const verify = await verifierOf(deployment, keyed, rows);
    for (const [i, plan] of own.entries()) {
      const template = codeRange(templates, i, i + 1);
      accounts.push({ ...plan, verify: (system, shown) => verify(system, template, shown) });
    }
  }
  return accounts;
}

/** At the threshold where `maxFrr` of the population's own genuine attempts fail, or at the matcher's yes. */
async function rehearsalOn(system: System, accounts: readonly Account[], maxFrr: number): Promise<Rehearsal> {
  const genuine: number[] = [];
  for (const { probes, verify } of accounts) if (probes.length > 0) genuine.push(...(await verify(system, probes)));
  const isYesOrNo = genuine.every((distance) => distance === 0 || distance === 1);
  const threshold = isYesOrNo ? 0 : quantile({ values: Float64Array.from(genuine).sort() }, 1 - maxFrr);
  return {
    owners: accounts.map(({ owner }) => owner),
    async accepted(tried, candidates) {
      const answers: Uint8Array[] = [];
      for (const account of tried) {
        const distances = await accounts[account].verify(system, candidates);
        answers.push(new Uint8Array(distances.length).map((_, k) => +(distances[k] <= threshold)));
      }
      return answers;
    },
  };
}

/** `--tries` guesses for each code length in turn, as a batch of real codes. */
async function rehearse(deployment: Deployment, victims: readonly number[]): Promise<Codes> {
  const { settings, systems, longest, unit } = deployment;
  const most = Math.min(MOST_ACCOUNTS, Math.max(32, settings.calls / 8), Math.ceil(rowsAtOnce(unit.featureLength) / 2));
  const candidates = candidatesFrom(
    deployment.populationFor(victims[0]),
    Math.floor(most),
    unit.scheme.sample !== "points",
  );
  const held = Math.min(Math.floor(most), templatesAtOnce(longest.space.length));
  const accounts = await openAccounts(deployment, victims[0], candidates.samples, held);
  const tries = Math.min(settings.tries, MOST_GUESSES, candidates.samples.rows);
  const chosen: Matrix[] = [];
  for (const system of systems) {
    const rehearsal = await rehearsalOn(system, accounts, settings.maxFrr);
    chosen.push(await masterGuesses(rehearsal, candidates, tries, COMPARISONS_A_CALL * settings.calls));
  }
  const { columns, data } = stackRows(chosen);
  return packCodes("reals", columns, data);
}

/** An attacker learns from the other half, so each half has its own guesses. */
const halvesOf = ({ victims, victimsBefore }: CohortPlan): number[][] =>
  inHalves(victims.slice(0, Math.max(0, GROUPS - victimsBefore)));

export const masterGuess: Experiment = {
  measures: [measure],
  preparation: {
    jobs({ cohort, settings, scheme: { pace, makesCodes } }) {
      const rehearsed = makesCodes ? 2 * settings.calls : COMPARISONS_A_CALL * settings.calls;
      return halvesOf(cohort).map((items) => ({ items, seconds: 0.1 + rehearsed * pace.perRow }));
    },
    run: rehearse,
  },
  async *withVictimKey({ unit, systems }, victim, prepared): AsyncIterable<Attempts> {
    const codes = prepared[halvesOf(unit.cohort).findIndex((half) => half.includes(victim))];
    if (!codes) return;
    const guesses = valuesOf(codes);
    const tries = guesses.rows / systems.length;
    for (const [k, { space }] of systems.entries()) {
      yield { key: KEY, rows: rowRange(guesses, k * tries, (k + 1) * tries), length: space.length };
    }
  },
};
