import type { Codes } from "../../core/codes.ts";
import { Ledger } from "../../metrics/ledger.ts";
import type { Awaitable } from "../../schemes/contract.ts";
import { Bench } from "./bench.ts";
import { compareCodes } from "./codes.ts";
import { climbHills } from "./hill-climbing.ts";
import { invertCodes } from "./inversion.ts";
import { underPoolKeys } from "./pool-keys.ts";
import { rankCodes, rankFeatures } from "./ranks.ts";
import { underSubjectKeys } from "./subject-keys.ts";
import type { Output, Step, StepOf, Task, Toolkit } from "./task.ts";
import { compareFeatures } from "./unprotected.ts";

type Work<S> = (bench: Bench, step: S, ledger: Ledger) => Awaitable<Codes | undefined>;

const WORK: { [Kind in Step["kind"]]: Work<StepOf<Kind>> } = {
  unprotected: compareFeatures,
  "unprotected ranks": rankFeatures,
  "subject keys": underSubjectKeys,
  "pool keys": underPoolKeys,
  ranks: rankCodes,
  codes: compareCodes,
  inversion: invertCodes,
  "hill climbing": climbHills,
};

const BENCHES_KEPT = 3;

/** Runs the tasks of one study on this thread. The next must wait for the last. */
export function executor(toolkit: Toolkit): (task: Task) => Promise<Output> {
  const benches = new Map<number, Bench>();
  return async ({ unit, step }) => {
    const bench = benches.get(unit.id) ?? (await Bench.open(unit, toolkit));
    benches.delete(unit.id);
    benches.set(unit.id, bench);
    for (const id of [...benches.keys()].slice(0, -BENCHES_KEPT)) benches.delete(id);
    const ledger = new Ledger();
    const codes = await (WORK[step.kind] as Work<Step>)(bench, step, ledger);
    return { tallies: ledger.close(), codes };
  };
}
