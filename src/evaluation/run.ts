/** Runs units of work and adds up their tallies. */
import type { Attack } from "../attacks/attack.ts";
import { type Codes, joinCodes, selectCodes } from "../core/codes.ts";
import { Ledger } from "../metrics/ledger.ts";
import { range, victimsIn } from "./cohort.ts";
import type { PlannedUnit } from "./plan.ts";
import { gather } from "./roster.ts";
import { type Schedule, type Slot, scheduleOf, secondsOf } from "./schedule.ts";
import type { Tallies } from "./study.ts";
import type { Output, Step, Task, Unit } from "./tasks/task.ts";

/** Where tasks run. */
export interface Runner {
  readonly threads: number;
  /** Memory that tasks can read without a copy. */
  allocate(length: number): Float32Array;
  run(task: Task): Promise<Output>;
}

/** Finished work of this very study, kept in case the run is killed. */
export interface Checkpoint {
  recall(unit: number): ReadonlyMap<string, Output>;
  keep(unit: number, task: string, output: Output): void;
  /** Replaces all that was kept for the unit. */
  keepOnly(unit: number, task: string, output: Output): void;
}

export interface Progress {
  /** From 0 to 1. */
  readonly fraction: number;
  /** From a short trial of each scheme at first, then from the pace so far. */
  readonly secondsLeft: number;
  /** The part of `fraction` that came from a checkpoint. */
  readonly resumed: number;
}

export interface RunOptions {
  readonly runner: Runner;
  readonly attacks: readonly Attack[];
  readonly checkpoint?: Checkpoint;
  readonly onProgress?: (progress: Progress) => void;
}

type Perform = (step: Step, slot: Slot) => Promise<Output>;

const WHOLE_UNIT = "whole unit";

const codesOf = (outputs: readonly Output[]): Codes => joinCodes(outputs.flatMap(({ codes }) => codes ?? []));

/** Subjects' keys first, since their codes are what the attacker's keys and codes are compared with. */
async function runKeys({ cohort, settings }: Unit, schedule: Schedule, perform: Perform): Promise<void> {
  const own = codesOf(
    await Promise.all(schedule.subjectKeys.map((slot) => perform({ kind: "subject keys", members: slot.items }, slot))),
  );
  const victims = victimsIn(cohort.offsets);
  const enrolled = selectCodes(
    own,
    victims.map((victim) => cohort.offsets[victim]),
  );
  const pooled = Promise.all(
    schedule.poolKeys.map((slot) => perform({ kind: "pool keys", keys: slot.items, enrolled }, slot)),
  );
  const compared = pooled.then((outputs) => {
    const byKey = outputs.length > 0 ? codesOf(outputs) : undefined;
    const oldCodes = (place: number): Codes[] =>
      byKey
        ? [
            selectCodes(
              byKey,
              range(0, settings.attackerKeys).map((key) => key * victims.length + (place % victims.length)),
            ),
          ]
        : [];
    return Promise.all(
      schedule.victims.map((slot) => {
        const old = range(slot.items[0], slot.items[0] + slot.items.length + 1).flatMap(oldCodes);
        return perform({ kind: "codes", victims: slot.items, own, old }, slot);
      }),
    );
  });
  await Promise.all([compared, ...schedule.ranks.map((slot) => perform({ kind: "ranks", own }, slot))]);
}

function runSteps(unit: Unit, schedule: Schedule, perform: Perform): Promise<unknown> {
  if (!unit.scheme) {
    const pairs = schedule.victims.map((slot) => perform({ kind: "unprotected", victims: slot.items }, slot));
    return Promise.all([...pairs, ...schedule.ranks.map((slot) => perform({ kind: "unprotected ranks" }, slot))]);
  }
  const keys = runKeys(unit, schedule, perform);
  const costly = schedule.costly.map((slot) =>
    perform({ kind: slot.kind, length: slot.length, victims: slot.items }, slot),
  );
  return Promise.all([keys, ...costly]);
}

function progressMeter(
  total: number,
  { runner, onProgress }: RunOptions,
): (seconds: number, recalled: boolean) => void {
  const start = performance.now();
  let [worked, resumed] = [0, 0];
  return (seconds, recalled) => {
    if (recalled) resumed += seconds;
    else worked += seconds;
    // The first second goes mostly to starting threads, so the trial's estimate counts as a second of evidence.
    const pace = ((performance.now() - start) / 1000 + 1) / (worked + runner.threads);
    const secondsLeft = Math.max(0, total - worked - resumed) * pace;
    onProgress?.({
      fraction: Math.min(1, (worked + resumed) / total || 0),
      secondsLeft,
      resumed: resumed / total || 0,
    });
  };
}

export async function runUnits(units: readonly PlannedUnit[], options: RunOptions): Promise<Tallies> {
  const { runner, checkpoint } = options;
  const schedules = units.map((unit) => scheduleOf(unit, options.attacks));
  const advance = progressMeter(
    schedules.reduce((sum, schedule) => sum + secondsOf(schedule), 0),
    options,
  );

  async function runUnit(
    { dataset, section: _, pace: __, ...planned }: PlannedUnit,
    schedule: Schedule,
  ): Promise<Tallies> {
    const kept = checkpoint?.recall(planned.id);
    const whole = kept?.get(WHOLE_UNIT);
    if (whole) {
      advance(secondsOf(schedule), true);
      return whole.tallies;
    }
    const unit: Unit = { ...planned, cohort: gather(dataset, planned.cohort, runner.allocate) };
    const ledger = new Ledger();
    await runSteps(unit, schedule, async (step, slot) => {
      const name = `${step.kind} ${"length" in step ? step.length : ""} ${slot.items}`;
      const recalled = kept?.get(name);
      const output = recalled ?? (await runner.run({ unit, step }));
      if (!recalled) checkpoint?.keep(unit.id, name, output);
      ledger.addAll(output.tallies);
      advance(slot.seconds, recalled !== undefined);
      return { codes: output.codes, tallies: new Map() };
    });
    const tallies = ledger.close();
    checkpoint?.keepOnly(unit.id, WHOLE_UNIT, { tallies });
    return tallies;
  }

  advance(0, false);
  const total = new Ledger();
  let next = 0;
  const takeUnits = async (): Promise<void> => {
    while (next < units.length) {
      const [unit, schedule] = [units[next], schedules[next++]];
      for (const [name, tally] of await runUnit(unit, schedule)) total.add(unit.section + name, tally);
    }
  };
  // A second unit keeps the threads busy while the first waits for the last task of a stage.
  await Promise.all(range(0, 2 + Math.floor(runner.threads / 16)).map(takeUnits));
  return total.close();
}
