/**
 * Where one key serves everyone, an attacker can enrol samples of their own choice before stealing the database.
 * Those samples and their templates teach the learned inverse, although the key stays secret.
 */
import type { Rebuilt } from "../../../attacks/general-inverters.ts";
import { learnedInverse, learnUnder } from "../../../attacks/learned-inverse.ts";
import { modelOf } from "../../../attacks/prior-draws.ts";
import { spreadOver } from "../../../core/lists.ts";
import { type Matrix, selectRows } from "../../../core/matrix.ts";
import { once } from "../../../core/remembered.ts";
import { percent } from "../../../core/wording.ts";
import type { Deployment } from "../../engine/deployment.ts";
import type { Evidence } from "../../engine/evidence.ts";
import type { Experiment, Measure } from "../../engine/experiment.ts";
import type { Measurement } from "../../engine/measurement.ts";
import type { Recorder } from "../../engine/recorder.ts";
import { sampledBatches } from "../../setup/cohort.ts";
import type { System } from "../../setup/system.ts";
import { judgeAccess, judgeAdvantage, judgeAgainstControl, judgeLinking } from "../../verdicts/judgement.ts";
import { cosineMeasures } from "../common/likeness.ts";
import { bestLinker } from "../common/linking.ts";
import { keyInHand, type Scope } from "../common/rebuilding.ts";
import { type Read, readCosine, readRates, strongest } from "../common/strongest.ts";
import { withTypical, withTypicalNames } from "./attackers.ts";
import { linkerNames, linkPreimages } from "./linking.ts";
import { readUnprotected } from "./measures.ts";
import { type Accounts, score, secondSamplesOf } from "./scoring.ts";

const ENROLMENTS = 128;
const VICTIMS_A_JOB = 24;
/** What each attacker enrols, given the population. */
const CHOICES: Record<string, (population: Matrix) => Matrix> = {
  "learned inverse, from other people": (population) => selectRows(population, spreadOver(population.rows, ENROLMENTS)),
  "learned inverse, from made-up people": (population) => modelOf(population).unlikePeople(ENROLMENTS),
};
const ATTACKERS = withTypicalNames(Object.keys(CHOICES));
const WHO = `who enrolled ${ENROLMENTS} samples under the shared key`;

const LEAKED = {
  needs: `the stored templates, and ${ENROLMENTS} enrolments of their own`,
  leaked: "templates",
  paper: false,
  decisive: true,
  needsVectors: true,
} as const;

const best = (evidence: Evidence, id: string, read: Read): Measurement =>
  strongest(evidence, { of: id }, ATTACKERS, read);

const cosines = cosineMeasures(
  {
    id: "selfEnrolmentCosine",
    title: "Self-enrolment, cosine",
    description: `The mean cosine between the true features and those rebuilt from one template by an attacker ${WHO}.`,
    ...LEAKED,
  },
  (evidence, id) => best(evidence, id, readCosine),
  `An attacker ${WHO} rebuilds features`,
);

const unprotected: Measure = {
  id: "selfEnrolmentUnprotected",
  title: "Self-enrolment, unprotected matcher",
  description: "The share of those features that an unprotected matcher takes for another sample of the victim.",
  ...LEAKED,
  property: "irreversibility",
  kind: "score",
  decisive: false,
  read: (evidence) => best(evidence, unprotected.id, readUnprotected),
  judge: (found) =>
    judgeAdvantage(
      found,
      (own, control) =>
        `An unprotected matcher accepts ${percent(own)} of the features rebuilt by an attacker ${WHO}, against ${percent(control)} from a stranger's template.`,
    ),
};

const sameKey: Measure = {
  id: "selfEnrolmentAccess",
  title: "Self-enrolment, presented",
  description: "The share of accounts that open to those features.",
  ...LEAKED,
  property: "access",
  kind: "attack",
  read: (evidence) => best(evidence, sameKey.id, readRates),
  judge: ({ measured }) => judgeAccess(measured, `An attacker ${WHO}`, "at the first try"),
};

const rekeyed: Measure = {
  id: "selfEnrolmentRekeyed",
  title: "Self-enrolment, re-keyed",
  description:
    "The share of those features that are accepted after the service changes its key and the victim enrols again.",
  ...LEAKED,
  property: "renewability",
  kind: "attack",
  read: (evidence) => best(evidence, rekeyed.id, readRates),
  judge: (found) => judgeAgainstControl(found, `After the key is changed, features rebuilt by an attacker ${WHO}`),
};

const linking: Measure = {
  id: "selfEnrolmentLinkEer",
  title: "Self-enrolment, linking EER",
  description:
    "The equal error rate of telling that accounts at two services are one person's, after enrolling at both.",
  ...LEAKED,
  property: "unlinkability",
  kind: "error",
  read: (evidence) => bestLinker(evidence, linking.id, linkerNames(ATTACKERS), evidence.census.sampled),
  judge: (found) => judgeLinking(found, `By an attacker who enrolled ${ENROLMENTS} samples at each service`),
};

/** Enrols the victims' samples at a service, and gives their templates with what the attackers make of them. */
type Breach = (scope: Scope, system: System) => Promise<Pick<Accounts, "keyed" | "templates"> & { found: Rebuilt[] }>;

function breachOf(deployment: Deployment, service: number, population: Matrix, samples: readonly Matrix[]): Breach {
  const name = deployment.key("shared key", service);
  const longest = deployment.longest.keyed(name);
  const key = keyInHand(deployment, longest);
  const lessons = Object.values(CHOICES).map((choose) => once(() => learnUnder(key, choose(population))));
  return async (scope, system) => {
    const keyed = system === deployment.longest ? longest : system.keyed(name);
    const templates = await keyed.enrol(samples, deployment.random(scope.victims[0], "shared key", service));
    const found: Rebuilt[] = [];
    for (const [k, learnt] of lessons.entries()) {
      found.push({ attacker: ATTACKERS[k], features: await learnedInverse([{ templates, learnt }]), guesses: [] });
    }
    return { keyed, templates, found: withTypical(scope, found) };
  };
}

async function run(deployment: Deployment, victims: readonly number[], counter: Recorder): Promise<void> {
  const population = deployment.populationFor(victims[0]).samples;
  const enrolled = victims.map((victim) => deployment.cohort.enrolmentOf(victim));
  const breachFirst = breachOf(deployment, 0, population, enrolled);
  const breachSecond = breachOf(deployment, 1, population, secondSamplesOf(deployment, victims));
  for (const system of deployment.systems) {
    const scope = { deployment, victims, length: system.space.length, counter };
    const first = await breachFirst(scope, system);
    const second = await breachSecond(scope, system);
    // The second service's key is as new to the first one's templates as any.
    const accounts = { ...scope, ...first, renewed: second.keyed };
    await score(accounts, first.found, { cosine: cosines[0], sameKey, rekeyed, unprotected });
    linkPreimages(scope, linking.id, first.found, second.found);
  }
}

export const selfEnrolment: Experiment = {
  measures: [...cosines, unprotected, sameKey, rekeyed, linking],
  own: {
    jobs: ({ cohort, scheme: { pace } }) =>
      sampledBatches(cohort, VICTIMS_A_JOB).map(({ items, half }) => ({
        items,
        half,
        seconds: 0.5 + 4 * pace.perKey + 4 * ENROLMENTS * pace.perRow,
      })),
    run,
  },
};
