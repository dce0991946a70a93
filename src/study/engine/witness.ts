/**
 * A user's scheme or matcher can read files and settings that no fingerprint covers. So before tallies of two runs are
 * added, some of the study's own tasks are computed in both, and must agree exactly.
 */

import { spreadOver } from "../../core/lists.ts";
import { digestOf } from "../setup/digest.ts";
import type { PlannedUnit } from "./plan.ts";
import type { RunTasks } from "./run-unit.ts";
import type { Schedule } from "./schedule.ts";
import type { Tallies } from "./study.ts";
import type { Step } from "./tasks/task.ts";

/** Each comparison takes in every probe of the cohort, and each subject's key many strangers and guesses. */
const TASKS_REPEATED = { "subject keys": 8, "pool keys": 2, preparation: 0, compare: 2, "own job": 1 } as const;

/** A few of each kind, and one of each experiment that has jobs of its own. */
export function tasksToRepeat(jobs: Schedule): Step[] {
  const kindOf = ({ kind, experiment }: Step): string => `${kind} ${experiment}`;
  return [...new Set(jobs.map(kindOf))].flatMap((kind) => {
    const alike = jobs.filter((job) => kindOf(job) === kind);
    return spreadOver(alike.length, TASKS_REPEATED[alike[0].kind]).map((k) => alike[k]);
  });
}

export const digestOfTallies = (tallies: Tallies): string =>
  digestOf(...[...tallies].flatMap(([name, { triples }]) => [name, triples]));

/** What each of the tasks counts now, as a digest by its name. */
export async function testimonyOf(run: RunTasks, planned: PlannedUnit, tasks: Schedule): Promise<Map<string, string>> {
  const digests = new Map<string, string>();
  await run(planned, tasks, ({ name }, tallies) => digests.set(name, digestOfTallies(tallies)));
  // An inverter may draw on chance of its own. Its task then never agrees, and says nothing.
  const doubtful = planned.unit.scheme?.hasInverters ? tasks.filter(({ kind }) => kind === "own job") : [];
  await run(planned, doubtful, ({ name }, tallies) => {
    if (digests.get(name) !== digestOfTallies(tallies)) digests.delete(name);
  });
  return digests;
}
