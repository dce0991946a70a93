/** Runs tasks of one unit, each when the codes that it needs are there. */

import { type Codes, joinCodes, selectCodes } from "../../core/codes.ts";
import { range } from "../../core/lists.ts";
import { once, remembered } from "../../core/remembered.ts";
import type { CohortPlan } from "../setup/cohort.ts";
import type { PairList } from "../setup/pairs.ts";
import { samplesOf } from "../setup/protocol.ts";
import type { Prepared, StoredCodes } from "./experiment.ts";
import type { PlannedUnit } from "./plan.ts";
import { taskQueue } from "./queue.ts";
import type { Schedule } from "./schedule.ts";
import type { Tallies } from "./study.ts";
import type { Output, Step, Task } from "./tasks/task.ts";

/** Where tasks run. */
export interface Runner {
  /** The most tasks that may run at once. */
  readonly threads: number;
  /** Memory that tasks can read without a copy. */
  allocate(length: number): Float32Array;
  run(task: Task): Promise<Output>;
}

/** Runs the `wanted` tasks. Others of the schedule run only if their codes are needed, and count nothing. */
export type RunTasks = (
  planned: PlannedUnit,
  wanted: Schedule,
  onDone: (job: Step, tallies: Tallies) => void,
) => Promise<void>;

/** Listed pairs would otherwise be copied with every task. */
function sharedPairs({ features, ranks, enrolled, presented }: PairList, { allocate }: Runner): PairList {
  const data = allocate(features.data.length);
  data.set(features.data);
  const share = (rows: Int32Array): Int32Array => {
    const copy = new Int32Array(allocate(rows.length).buffer);
    copy.set(rows);
    return copy;
  };
  return { features: { ...features, data }, ranks, enrolled: share(enrolled), presented: share(presented) };
}

type CodesOf = (kind: Step["kind"]) => Promise<Codes[]>;

/** Subjects' keys come first, since their codes are what the attacker's keys and codes are compared with. */
function codesFor({ victims }: CohortPlan, codesOf: CodesOf): (job: Step) => Promise<StoredCodes> {
  const own = once(async () => {
    const parts = await codesOf("subject keys");
    return parts.length > 0 ? joinCodes(parts) : undefined;
  });
  const byKey = once(() => codesOf("pool keys"));
  return async ({ kind, items, needsCodes }) => {
    if (kind !== "compare") return needsCodes || kind === "pool keys" ? { own: await own() } : {};
    const parts = await byKey();
    const first = victims.indexOf(items[0]);
    const places = range(first, first + items.length + 1).map((place) => place % victims.length);
    // Each part has every victim's code, key after key. Joining them all would double the memory.
    const rowsIn = ({ count }: Codes, place: number): number[] =>
      range(0, count / victims.length).map((key) => key * victims.length + place);
    const oldOf = (place: number): Codes => joinCodes(parts.map((part) => selectCodes(part, rowsIn(part, place))));
    const old = parts.length > 0 ? new Map(places.map((place) => [victims[place], oldOf(place)])) : undefined;
    return { own: await own(), old };
  };
}

export function taskRunner(runner: Runner, threads: number): RunTasks {
  const open = new Map<number, Pick<Task, "unit" | "features">>();
  const run = taskQueue(threads, (task) => runner.run({ ...task, openUnits: [...open.keys()] }));
  return async ({ unit, dataset, schedule }, wanted, onDone) => {
    const { cohort } = unit;
    const alike = [...open.values()].find((other) => other.unit.cohort === cohort);
    const features = alike?.features ?? samplesOf(dataset, cohort, runner.allocate);
    const shared = { ...unit, pairs: alike?.unit.pairs ?? (unit.pairs && sharedPairs(unit.pairs, runner)) };
    const counted = new Set(wanted);
    const perform = remembered(async (step: Step): Promise<Codes | undefined> => {
      const codesOnly = !counted.has(step) && step.kind !== "preparation";
      const prepared: Prepared[] = [];
      for (const k of codesOnly ? [] : (step.after ?? [])) prepared[k] = await codesOf("preparation", k);
      const task = { unit: shared, features, step, stored: await storedFor(step), prepared, codesOnly };
      const { tallies, codes } = await run(task);
      if (counted.has(step)) onDone(step, tallies);
      return codes;
    });
    const codesOf = async (kind: Step["kind"], experiment?: number): Promise<Codes[]> => {
      const makers = schedule().filter((step) => step.kind === kind && step.experiment === experiment);
      return (await Promise.all(makers.map(perform))).flatMap((codes) => codes ?? []);
    };
    const storedFor = codesFor(cohort, async (kind) => (unit.scheme?.makesCodes ? codesOf(kind) : []));
    open.set(unit.id, { unit: shared, features });
    await Promise.all(wanted.map(perform));
    open.delete(unit.id);
  };
}
