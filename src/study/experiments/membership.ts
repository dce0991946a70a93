/**
 * The membership game. Noticing a leak is far easier than using one, so a scheme's templates hold only if nobody can tell
 * which of a few people's they are, and no two keys act alike.
 */

import { excerptLength, excerptOf } from "../../attacks/template-values.ts";
import { traceAll, tracersFor } from "../../attacks/tracing.ts";
import { type Codes, codeRange, joinCodes, prefixOf, selectCodes } from "../../core/codes.ts";
import { batchesOf, range } from "../../core/lists.ts";
import { type Matrix, rowOf } from "../../core/matrix.ts";
import { formatCount, percent } from "../../core/wording.ts";
import { streamFor } from "../../maths/random/stream.ts";
import { meanOver } from "../../maths/statistics/scores.ts";
import type { Deployment, UnitPlan } from "../engine/deployment.ts";
import type { Evidence } from "../engine/evidence.ts";
import type { Experiment, Measure, Prepared } from "../engine/experiment.ts";
import type { Measurement } from "../engine/measurement.ts";
import { type Recorder, valuesAt } from "../engine/recorder.ts";
import { CUT_OFFS, type CutOffs } from "../verdicts/cut-offs.ts";
import { type Case, leadOver, levelOf } from "../verdicts/judgement.ts";
import { KeyCensus, keySpaceFrom } from "./common/key-census.ts";

const PEOPLE = 8;
const CHANCE = 1 / PEOPLE;
const KNOWN_KEYS = 400;
const SHOWN_KEYS = 200;
const KEYS = KNOWN_KEYS + SHOWN_KEYS;
const KEYS_A_TASK = 8;
const TOO_FEW = `It needs ${PEOPLE} subjects who enrol and have a probe`;

const IN_THE_GAME = {
  leaked: "templates",
  property: "unlinkability",
  kind: "score",
  paper: false,
  obstacle: ({ keyless }) =>
    keyless ? "The scheme has no key, so anyone can test a sample against a template" : undefined,
} satisfies Partial<Measure>;

/** The keys are the independent trials, so they take the subjects' place in the interval. */
function bestTracer({ distances, variant }: Evidence, of: string): Measurement {
  const tried = tracersFor(variant.kind).flatMap((name) => {
    const shares = distances.find({ of, attacker: name }, PEOPLE);
    return shares ? { name, named: meanOver(shares, shares.values, [0, 1]) } : [];
  });
  if (tried.length === 0) return { reason: TOO_FEW };
  const ranked = tried.toSorted((a, b) => b.named.value - a.named.value);
  const [{ name, named }] = ranked;
  const attempts = SHOWN_KEYS * PEOPLE;
  return {
    value: named,
    successes: Math.round(named.value * attempts),
    attempts,
    floor: CHANCE,
    attacker: name,
    attackers: ranked.map((each) => ({ name: each.name, value: each.named.value })),
  };
}

/** `sample` completes "An attacker who has". */
function gameFor(id: string, title: string, sample: string, cuts: CutOffs): Measure {
  const outcomeOf = ({ measured: { value } }: Case): string =>
    `With ${sample} and no key, an attacker tells which of ${PEOPLE} people a template is from ${percent(value.value)} of the time, where guessing gets ${percent(CHANCE)}.`;
  const leaks = ({ measured: { value } }: Case): boolean => {
    const { isClear, amount } = leadOver(value, CHANCE);
    return isClear && amount > CUT_OFFS.membership.lead;
  };
  const summaryOf = (found: Case): string =>
    leaks(found) ? `${outcomeOf(found)} What gave it away: ${found.measured.attacker}.` : outcomeOf(found);
  return {
    id,
    title,
    description: `How often an attacker with ${sample} and no key tells which of ${PEOPLE} people a template is from. Guessing gets 1 in ${PEOPLE}.`,
    needs: `one stored template and ${sample}`,
    ...IN_THE_GAME,
    read: (evidence) => bestTracer(evidence, id),
    judge(found) {
      const { value } = found.measured.value;
      return {
        level: levelOf(value, cuts),
        value,
        weight: (value - CHANCE) / (0.5 - CHANCE),
        summary: summaryOf(found),
      };
    },
    certify: (found) => ({ passed: !leaks(found), summary: summaryOf(found) }),
  };
}

const sameSample = gameFor(
  "membershipSameSample",
  "Membership, same sample",
  "the very samples that were enrolled",
  CUT_OFFS.membership.sameSample,
);
const anyOtherSample = gameFor(
  "membership",
  "Membership",
  "another sample of each person",
  CUT_OFFS.membership.otherSample,
);
const otherSample: Measure = {
  ...anyOtherSample,
  certify(found) {
    const certificate = anyOtherSample.certify?.(found);
    // Passing with the very samples says more.
    return certificate?.passed === false ? certificate : { passed: true };
  },
};

function aboutKeys(collisions: number): string {
  const keys = formatCount(Number(keySpaceFrom(collisions, KEYS).toPrecision(2)));
  return `${Math.ceil(collisions)} of ${KEYS} keys acted like an earlier one, so the scheme has only about ${keys} keys, and an attacker can try them all`;
}

export const collisions: Measure = {
  id: "keyCollisions",
  title: "Key collisions",
  description: `How many of ${KEYS} keys gave the same templates as an earlier one. None shows some 65,000 keys, and no more.`,
  needs: "the scheme",
  ...IN_THE_GAME,
  largest: null,
  read({ distances }) {
    const counts = distances.find({ of: collisions.id }, PEOPLE);
    if (!counts) return { reason: TOO_FEW };
    const value = meanOver(counts, counts.values, [0, KEYS]);
    return { value, withoutInterval: true, reason: value.value > 0 ? aboutKeys(value.value) : undefined };
  },
  certify: ({ measured: { value } }) =>
    value.value > 0
      ? { passed: false, summary: `${aboutKeys(value.value)}.` }
      : { passed: true, summary: `No two of ${KEYS} keys acted alike, which shows some 65,000 keys and no more.` },
};

/** For each key, the share of its templates that were named rightly. A tie is shared, and so are scores that overflowed. */
function sharesNamed(scores: Matrix, first: number): Float64Array {
  const shares = new Float64Array(SHOWN_KEYS);
  for (let i = 0; i < SHOWN_KEYS * PEOPLE; i++) {
    const row = rowOf(scores, first + i);
    const own = row[i % PEOPLE];
    if (row.some((score) => score > own)) continue;
    shares[Math.floor(i / PEOPLE)] += CHANCE / row.filter((score) => !(score < own)).length;
  }
  return shares;
}

const playersIn = ({ cohort }: UnitPlan): number[] => (cohort.victimsBefore > 0 ? [] : cohort.victims.slice(0, PEOPLE));

const keyFor = (deployment: Deployment, k: number): string => deployment.key("keyless attacker", k);

/** For each key: its mark, the templates of the enrolled samples and, if it is shown, those of the other samples. */
async function enrolUnder(deployment: Deployment, keys: readonly number[]): Promise<Codes> {
  const { cohort, longest, unit } = deployment;
  const people = playersIn(unit);
  const enrolled = people.map((member) => cohort.enrolmentOf(member));
  const others = people.map((member) => cohort.select([cohort.probeRows(member)[0]]));
  const parts: Codes[] = [];
  for (const k of keys) {
    const keyed = longest.keyed(keyFor(deployment, k));
    const sets = k < KNOWN_KEYS ? enrolled : [...enrolled, ...others];
    const templates = await keyed.enrol(sets, deployment.random(people[0], otherSample.id, k));
    // An enrolment that draws at random must draw the same for every mark, or no two would ever agree.
    const mark = unit.scheme.makesCodes
      ? codeRange(templates, 0, 1)
      : await keyed.enrol([enrolled[0]], streamFor("keys"));
    parts.push(excerptOf(mark), excerptOf(templates));
  }
  return joinCodes(parts);
}

async function run(deployment: Deployment, _: unknown, recorder: Recorder, __: unknown, made: Prepared): Promise<void> {
  const { longest, systems } = deployment;
  const all = joinCodes(made);
  const census = new KeyCensus(deployment);
  const ofEnrolled: Codes[] = [];
  const ofOthers: Codes[] = [];
  for (let k = 0, mark = 0; k < KEYS; k++) {
    const end = mark + 1 + (k < KNOWN_KEYS ? PEOPLE : 2 * PEOPLE);
    await census.add(keyFor(deployment, k), codeRange(all, mark, mark + 1));
    ofEnrolled.push(codeRange(all, mark + 1, mark + 1 + PEOPLE));
    ofOthers.push(codeRange(all, mark + 1 + PEOPLE, end));
    mark = end;
  }
  const byPerson = range(0, PEOPLE).flatMap((person) => range(0, KNOWN_KEYS).map((k) => k * PEOPLE + person));
  const known = selectCodes(joinCodes(ofEnrolled), byPerson);
  const shown = joinCodes([...ofEnrolled.slice(KNOWN_KEYS), ...ofOthers]);
  const keys = Int32Array.from(range(0, SHOWN_KEYS));

  for (const { space } of systems) {
    const scale = valuesAt(space.length);
    recorder.count(scale, { of: collisions.id }, 0, [census.collisions]);
    if (!deployment.wants(otherSample, sameSample)) continue;
    const kept = excerptLength(space.length, longest.space.length);
    const lineup = {
      people: PEOPLE,
      alphabet: space.alphabet,
      known: prefixOf(known, kept),
      shown: prefixOf(shown, kept),
    };
    for (const { name, scores } of traceAll(lineup)) {
      recorder.count(scale, { of: sameSample.id, attacker: name }, keys, sharesNamed(scores, 0));
      recorder.count(scale, { of: otherSample.id, attacker: name }, keys, sharesNamed(scores, SHOWN_KEYS * PEOPLE));
    }
  }
}

export const membershipGame: Experiment = {
  measures: [otherSample, sameSample, collisions],
  preparation: {
    jobs: ({ scheme: { pace }, ...unit }) =>
      batchesOf(range(0, playersIn(unit).length < PEOPLE ? 0 : KEYS), KEYS_A_TASK).map((items) => ({
        items,
        seconds: items.length * (pace.perKey + 1.5 * PEOPLE * pace.perRow),
      })),
    run: enrolUnder,
  },
  own: { jobs: (unit) => (playersIn(unit).length < PEOPLE ? [] : [{ items: [], seconds: 1 }]), run },
};
