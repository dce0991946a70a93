/** A unit's tasks, each with a rough cost in seconds. The cost bears only on their order and the progress shown. */

import type { Attack } from "../../attacks/attack.ts";
import { batchesOf, range, sum } from "../../core/lists.ts";
import { experimentsToRun } from "../experiments/choose.ts";
import { templatesAtOnce, type UnitPlan } from "./deployment.ts";
import type { Experiment, Job } from "./experiment.ts";
import type { Step } from "./tasks/task.ts";

export type Schedule = readonly Step[];

const KEYS_A_TASK = 2;
const VICTIMS_A_TASK = 10;
/** Without codes, each task expands every key again, so there are fewer. */
const TEMPLATES_A_TASK = 64;
const SECONDS_A_COMPARISON = 2e-7;

const scheduled = (kind: Step["kind"], job: Job, experiment?: number): Step => ({
  ...job,
  kind,
  experiment,
  name: `${kind} ${experiment ?? ""}: ${job.items}`,
});

const jobsOf = (kind: Step["kind"], items: readonly number[], most: number, each: number): Schedule =>
  batchesOf(items, most).map((batch) => scheduled(kind, { items: batch, seconds: batch.length * each }));

export function scheduleOf(unit: UnitPlan, attacks: readonly Attack[]): Schedule {
  const { cohort, settings, wanted, scheme } = unit;
  const experiments = experimentsToRun(settings, attacks, wanted, scheme);
  const own = experiments.flatMap((each, experiment) => {
    const jobs = scheme ? each.own?.jobs({ ...unit, scheme }) : unit.distance && each.unprotected?.jobs(unit);
    const preparation = (scheme && each.preparation?.jobs({ ...unit, scheme })) ?? [];
    return [
      ...preparation.map((job) => scheduled("preparation", job, experiment)),
      ...(jobs ?? []).map((job) => ({ ...scheduled("own job", job, experiment), after: [experiment] })),
    ];
  });
  if (!scheme) return own;

  const { pace, lengths, makesCodes, keyless } = scheme;
  const { victims, offsets, ranks } = cohort;
  const samples = offsets[ranks.length];
  const attemptsIn = (hook: keyof Experiment): number =>
    settings.attempts * experiments.filter((each) => each[hook]).length;
  const costOf = (rows: number): number => pace.perKey + rows * pace.perRow;
  const perSubject = costOf(attemptsIn("withVictimKey") + samples / ranks.length);
  const after = range(0, experiments.length).filter((k) => experiments[k].withVictimKey && experiments[k].preparation);
  const underKeysOf = (members: readonly number[]): Schedule =>
    jobsOf("subject keys", members, KEYS_A_TASK, perSubject).map((step) => ({ ...step, after }));
  if (!makesCodes) {
    const most = Math.min(keyless ? VICTIMS_A_TASK : TEMPLATES_A_TASK, templatesAtOnce(lengths[0]));
    const comparisons = jobsOf("compare", victims, most, costOf(samples + attemptsIn("withPoolKeys")));
    return [...underKeysOf(victims), ...comparisons, ...own];
  }
  const usesPool = experiments.some(({ withPoolKeys, readsOldCodes }) => withPoolKeys || readsOldCodes);
  const perPoolKey = costOf(victims.length * (1 + attemptsIn("withPoolKeys") / settings.attackerKeys));
  const perVictim = (samples + attemptsIn("compare")) * lengths.length * SECONDS_A_COMPARISON;
  return [
    ...underKeysOf(range(0, ranks.length)),
    ...jobsOf("pool keys", range(0, usesPool ? settings.attackerKeys : 0), KEYS_A_TASK, perPoolKey),
    ...jobsOf("compare", victims, VICTIMS_A_TASK, perVictim),
    ...own,
  ];
}

export const secondsOf = (schedule: Schedule): number => sum(schedule.map(({ seconds }) => seconds));
