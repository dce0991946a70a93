/** An attacker with the key, no lockout, and the matcher's distance for every attempt. The matcher keeps the score. */
import { climb } from "../../attacks/hill-climbing.ts";
import { inStep } from "../../attacks/in-step.ts";
import { singleCodes } from "../../attacks/key-in-hand.ts";
import { blindGuesses } from "../../attacks/prior-draws.ts";
import { percent } from "../../core/wording.ts";
import { meanOver } from "../../maths/statistics/scores.ts";
import type { Deployment } from "../engine/deployment.ts";
import type { Evidence } from "../engine/evidence.ts";
import type { Experiment, Measure } from "../engine/experiment.ts";
import { type Measurement, ratesOf } from "../engine/measurement.ts";
import type { Recorder } from "../engine/recorder.ts";
import { controlOf, type TallyKey } from "../engine/tally-key.ts";
import { sampledBatches } from "../setup/cohort.ts";
import type { Settings } from "../setup/settings.ts";
import type { System } from "../setup/system.ts";
import { judgeAccess } from "../verdicts/judgement.ts";
import { DRAWS_A_CALL, verifyTogether } from "./common/rebuilding.ts";

const ID = "hillClimbing";
const VICTIMS_A_JOB = 12;

const after = (step: number): TallyKey => ({ of: ID, step });

/** 1, 2, 5, 10, 20 and so on, ending with `queries`. */
function querySteps(queries: number): number[] {
  const steps = [1, 10, 100, 1e3, 1e4, 1e5].flatMap((decade) => [decade, 2 * decade, 5 * decade]);
  return [...steps.filter((step) => step < queries), queries];
}

/** Keys are interchangeable, so the victims of a job share one: each call and each blind guess serves them all. */
async function run(deployment: Deployment, victims: readonly number[], recorder: Recorder): Promise<void> {
  const { cohort, settings, systems } = deployment;
  const population = deployment.populationFor(victims[0]).samples;
  const countBest = ({ space }: System, side: typeof controlOf, seen: readonly number[][]): void => {
    for (const step of querySteps(settings.queries)) {
      const best = seen.map((distances) => distances.slice(0, step).reduce((a, b) => Math.min(a, b)));
      recorder.onSampled(space, side(after(step)), Int32Array.from(victims), best);
    }
  };
  const enrolled = victims.map((victim) => cohort.enrolmentOf(victim));
  for (const system of systems) {
    const keyed = system.keyed(deployment.subjectKey(victims[0]));
    const templates = singleCodes(await keyed.enrol(enrolled, deployment.random(victims[0], "enrolment")));
    const climbs = victims.map((victim) =>
      climb(population, settings.queries, deployment.random(victim, ID, system.space.length)),
    );
    countBest(system, (key) => key, await inStep(climbs, (asked) => verifyTogether(keyed, templates, asked)));
    const blind: number[][] = victims.map(() => []);
    for (const guesses of blindGuesses(population, settings.queries, DRAWS_A_CALL * settings.calls)) {
      const table = await verifyTogether(keyed, templates, Array(victims.length).fill(guesses));
      for (const [k, distances] of table.entries()) blind[k] = blind[k].concat([...distances]);
    }
    countBest(system, controlOf, blind);
  }
}

function readAfter({ thresholds, distances, census }: Evidence, queries: number, withCurve = false): Measurement {
  const [own, control] = [after(queries), controlOf(after(queries))].map((key, k) => ({
    ...ratesOf(thresholds, distances.get(key, census.sampled)),
    curve: withCurve ? { name: [ID, `${ID}Control`][k], keys: [key] } : undefined,
  }));
  return { ...own, control };
}

const measureFor = ({ queries }: Settings): Measure => ({
  id: ID,
  title: "Hill climbing",
  description: `The share of victims whose account opens within ${queries} queries to a matcher that tells its distance. Its control is as many blind guesses.`,
  needs: `the victim's key and the matcher's distance for ${queries} queries`,
  leaked: "key-and-scores",
  property: "access",
  kind: "attack",
  paper: false,
  decisive: true,
  needsVectors: true,
  series: [
    {
      id: ID,
      name: "hill-climbing",
      title: "Hill climbing: success",
      caption:
        "The matcher tells the attacker each distance, and the attacker keeps what comes nearer. The control guesses blindly.",
      x: "Queries",
      y: "Share of accounts opened",
      kind: "rate",
    },
    {
      id: "hillClimbingDistance",
      name: "hill-climbing-distance",
      title: "Hill climbing: distance",
      caption: "The best distance so far, averaged over the victims.",
      x: "Queries",
      y: "Best distance",
      kind: "distance",
    },
  ],
  read: (evidence) => readAfter(evidence, queries, true),
  readSeries: (evidence) => ({
    [ID]: querySteps(queries).map((x) => ({ x, measurement: readAfter(evidence, x) })),
    hillClimbingDistance: querySteps(queries).map((x) => {
      const best = evidence.distances.get(after(x), evidence.census.sampled);
      return { x, measurement: { value: meanOver(best, best.values, [0, Number.POSITIVE_INFINITY]) } };
    }),
  }),
  judge({ measured }) {
    const effort = `within ${queries} queries`;
    const climbing = judgeAccess(measured, "Hill climbing", effort);
    const guessing = judgeAccess(measured.control ?? {}, "Blind guessing", effort);
    // With no lockout, the attacker takes whichever does better.
    if (guessing.value > climbing.value) return guessing;
    return { ...climbing, summary: `${climbing.summary} As many blind guesses open ${percent(guessing.value)}.` };
  },
});

export const hillClimbing = (settings: Settings): Experiment => ({
  measures: [measureFor(settings)],
  own: {
    jobs: ({ cohort, scheme: { pace, lengths } }) =>
      sampledBatches(cohort, VICTIMS_A_JOB).map(({ items, half }) => ({
        items,
        half,
        seconds: Math.min(2, lengths.length) * (pace.perKey + (items.length + 1) * settings.queries * pace.perRow),
      })),
    run,
  },
});
