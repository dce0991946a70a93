import type { Codes } from "../../../core/codes.ts";
import { experimentsToRun } from "../../experiments/choose.ts";
import { System } from "../../setup/system.ts";
import { Deployment, type UnitPlan } from "../deployment.ts";
import type { Attempts, Experiment } from "../experiment.ts";
import { Recorder } from "../recorder.ts";
import { digestOnFew, notDeterministic } from "../trial-run.ts";
import { underPoolKeys, verifyUnderPoolKeys } from "./pool-keys.ts";
import { underSubjectKeys } from "./subject-keys.ts";
import type { Output, Task, Toolkit } from "./task.ts";

interface Opened {
  readonly deployment: Deployment<UnitPlan>;
  readonly experiments: readonly Experiment[];
}

async function systemsOf(unit: UnitPlan, toolkit: Toolkit): Promise<System[]> {
  const { scheme: plan, sampleSpace, normalisation } = unit;
  if (!plan) return [];
  const scheme = await toolkit.scheme(plan.index);
  const intake = { sampleSpace, normalisation, takesAnySample: scheme.takesAnySample };
  const systems = [] as System[];
  for (const length of plan.lengths) {
    systems.push(new System(await scheme.configure({ ...plan.input, length }, plan.parameters), intake));
  }
  if ((await digestOnFew(systems[0].transform, plan.few)) === plan.digest) return systems;
  throw notDeterministic(
    scheme.name,
    "the same features and key gave another code in a later call or in another process",
  );
}

async function open({ unit, features }: Task, toolkit: Toolkit): Promise<Opened> {
  return {
    deployment: new Deployment(unit, features, await systemsOf(unit, toolkit), toolkit),
    experiments: experimentsToRun(unit.settings, toolkit.attacks, unit.wanted, unit.scheme),
  };
}

const isProtected = (deployment: Deployment<UnitPlan>): deployment is Deployment =>
  deployment.unit.scheme !== undefined;

/** The tasks that only count. */
async function measure({ deployment, experiments }: Opened, task: Task, recorder: Recorder): Promise<void> {
  const { step, stored, prepared } = task;
  const { kind, items, experiment = 0 } = step;
  const { own, unprotected } = experiments[experiment];
  if (!isProtected(deployment)) return unprotected?.run(deployment, items, recorder);
  if (kind === "own job") return own?.run(deployment, items, recorder, stored, prepared[experiment]);
  if (!deployment.unit.scheme.makesCodes) await verifyUnderPoolKeys(deployment, experiments, items, recorder);
  for (const each of experiments) await each.compare?.(deployment, items, stored, recorder);
}

async function perform(opened: Opened, task: Task, recorder: Recorder): Promise<Codes | undefined> {
  const { kind, items, experiment = 0 } = task.step;
  const deployment = opened.deployment as Deployment;
  const experiments = task.codesOnly ? [] : opened.experiments;
  const attemptsOn = (victim: number): AsyncIterable<Attempts>[] =>
    experiments.flatMap((each, k) => each.withVictimKey?.(deployment, victim, task.prepared[k]) ?? []);
  if (kind === "preparation") return experiments[experiment].preparation?.run(deployment, items);
  if (kind === "subject keys") return underSubjectKeys(deployment, attemptsOn, items, recorder);
  if (kind === "pool keys") return underPoolKeys(deployment, experiments, items, task.stored.own as Codes, recorder);
  await measure(opened, task, recorder);
  return undefined;
}

/** Runs the tasks of one study on this thread. The next must wait for the last. */
export function executor(toolkit: Toolkit): (task: Task) => Promise<Output> {
  const units = new Map<number, Opened>();
  return async (task) => {
    const { unit, openUnits } = task;
    for (const id of units.keys()) if (!openUnits?.includes(id)) units.delete(id);
    const opened = units.get(unit.id) ?? (await open(task, toolkit));
    units.set(unit.id, opened);
    const recorder = new Recorder(unit);
    const codes = await perform(opened, task, recorder);
    return { tallies: recorder.close(), codes };
  };
}
