/** A unit's tasks, each with a rough cost in seconds. The cost bears only on the progress shown. */
import type { Attack } from "../attacks/attack.ts";
import { wantedAttacks } from "./attack-list.ts";
import { halfOf, range, victimsIn } from "./cohort.ts";
import { INVERSION_METRICS } from "./derive/inversion-metrics.ts";
import type { PlannedUnit } from "./plan.ts";
import { RECORD_COUNTS } from "./scenarios.ts";

/** Members, keys or victims for one task. */
export interface Slot {
  readonly items: number[];
  readonly seconds: number;
}

export interface CostlySlot extends Slot {
  readonly kind: "inversion" | "hill climbing";
  readonly length: number;
}

export interface Schedule {
  readonly subjectKeys: readonly Slot[];
  readonly poolKeys: readonly Slot[];
  readonly victims: readonly Slot[];
  readonly ranks: readonly Slot[];
  readonly costly: readonly CostlySlot[];
}

const KEYS_A_TASK = 2;
const VICTIMS_A_TASK = 10;
/** Controls and non-mated links come from within a batch, so its size is part of the method. */
const INVERSION_BATCH = 8;
const SECONDS_A_COMPARISON = 2e-7;
const SECONDS_A_FEATURE = 1e-9;
/** For an inverter's own arithmetic on one record, a position. */
const SECONDS_AN_INVERTED_POSITION = 4e-5;

/** As few batches as will do, of nearly equal size. */
function batches(items: readonly number[], most: number): number[][] {
  const count = Math.ceil(items.length / most);
  const edge = (k: number): number => Math.floor((k * items.length) / count);
  return range(0, count).map((k) => items.slice(edge(k), edge(k + 1)));
}

const slots = (count: number, most: number, each: number): Slot[] =>
  batches(range(0, count), most).map((items) => ({ items, seconds: items.length * each }));

function costlySlots({ cohort, wanted, lengths, settings, pace }: PlannedUnit): CostlySlot[] {
  const victims = victimsIn(cohort.offsets);
  const inHalf = (half: number): number[] =>
    range(0, cohort.sampled).filter((place) => halfOf(victims[place]) === half);
  const groups = [0, 1].flatMap((half) => batches(inHalf(half), INVERSION_BATCH));
  const records = RECORD_COUNTS.reduce((sum, count) => sum + count, 1);
  return lengths.toReversed().flatMap((length) => {
    const share = length / lengths[lengths.length - 1];
    const inverting = records * (settings.calls * pace.perRow * share + length * SECONDS_AN_INVERTED_POSITION);
    const kinds: [CostlySlot["kind"], boolean, number][] = [
      ["inversion", INVERSION_METRICS.some((id) => wanted.includes(id)), 6 * pace.perKey * share + inverting],
      ["hill climbing", wanted.includes("hillClimbing"), (pace.perKey + settings.queries * pace.perRow) * share],
    ];
    return kinds.flatMap(([kind, isWanted, each]) =>
      isWanted ? groups.map((items) => ({ kind, length, items, seconds: items.length * each })) : [],
    );
  });
}

export function scheduleOf(unit: PlannedUnit, ownAttacks: readonly Attack[]): Schedule {
  const { cohort, settings, wanted, lengths, pace } = unit;
  const [members, victims] = [cohort.ranks.length, victimsIn(cohort.offsets).length];
  const samples = cohort.offsets[members];
  const galleryRows = (samples * cohort.gallery) / victims;
  const rankTasks = Math.min(1, cohort.gallery);
  if (!unit.scheme) {
    const each = unit.dataset.features.columns * SECONDS_A_FEATURE;
    const ranks = slots(rankTasks, 1, galleryRows * cohort.gallery * each);
    return {
      subjectKeys: [],
      poolKeys: [],
      victims: slots(victims, 5 * VICTIMS_A_TASK, samples * each),
      ranks,
      costly: [],
    };
  }
  const attacks = wantedAttacks(settings, wanted, ownAttacks);
  const attemptsOf = (presents: Attack["presents"]): number =>
    settings.attempts * attacks.filter((attack) => attack.presents === presents).length;
  const needsPool =
    wanted.includes("A7") ||
    attacks.some(({ presents, knows }) => presents === "features with other keys" || knows.includes("oldCodes"));
  const perPoolKey = victims * (1 + attemptsOf("features with other keys") / settings.attackerKeys);
  const protecting = (rows: number): number => pace.perKey + rows * pace.perRow;
  return {
    subjectKeys: slots(
      members,
      KEYS_A_TASK,
      protecting(samples / members + attemptsOf("features with the victim's key")),
    ),
    poolKeys: slots(needsPool ? settings.attackerKeys : 0, KEYS_A_TASK, protecting(perPoolKey)),
    victims: slots(victims, VICTIMS_A_TASK, (samples + attemptsOf("codes")) * lengths.length * SECONDS_A_COMPARISON),
    ranks: slots(rankTasks, 1, protecting(galleryRows)),
    costly: costlySlots(unit),
  };
}

export const secondsOf = (schedule: Schedule): number =>
  Object.values(schedule)
    .flat()
    .reduce((sum: number, { seconds }: Slot) => sum + seconds, 0);
