/** The decision, read from the study on the held-out subjects. */
import { bestBy } from "../core/lists.ts";
import { formatCount, percent } from "../core/wording.ts";
import { STOLEN_KEY, stolenKeyEer } from "../study/experiments/accuracy.ts";
import { stolenKeyAccess } from "../study/experiments/stolen-key-access.ts";
import type { DesignRecord, Result, Results } from "../study/results/results.ts";
import { CUT_OFFS } from "../study/verdicts/cut-offs.ts";
import { TOLERABLE_FRR } from "../study/verdicts/leaks.ts";
import type { Targets } from "./errors.ts";

type Decision = Pick<DesignRecord, "outcome" | "summary"> & { deploy: boolean; chosen: Result };

/** An EER of a half is a coin's. A scheme has found something only if its interval stays below this. */
const NEAR_CHANCE = 0.45;

/** The study measures these, whatever else was asked for. */
export const DECIDING_METRICS: readonly string[] = [stolenKeyEer.id, STOLEN_KEY.of, stolenKeyAccess([]).measures[0].id];

export const figuresOf = ({ threshold, advice }: Result) => ({
  frr: threshold.frr,
  stolenKeyFar: threshold.stolenKeyFar ?? 1,
  stolenKeyAccess: advice?.stolenKeyAccess ?? 1,
});

/** Of a scheme that says yes or no, it is the mean of its two error rates. */
const errorOf = ({ metrics }: Result): number => metrics[stolenKeyEer.id].value ?? 1;

/** The search's winner comes first, so each baseline's differences are from it, paired by subject. */
function compare([winner, ...baselines]: readonly Result[]): Pick<Decision, "chosen" | "outcome"> {
  const rival = bestBy(baselines, (each) => -errorOf(each));
  const differenceOf = ({ differences }: Result): [number, number] =>
    differences?.metrics[stolenKeyEer.id].interval ?? [0, 0];
  // Fewer errors must not be bought with more accounts opened.
  const isAsSafe = figuresOf(rival).stolenKeyAccess <= figuresOf(winner).stolenKeyAccess;
  const chosen = differenceOf(rival)[1] < 0 && isAsSafe ? rival : winner;
  const { value, interval } = chosen.metrics[stolenKeyEer.id];
  if ((interval?.[1] ?? value ?? 1) >= NEAR_CHANCE) return { chosen, outcome: "nothing" };
  if (chosen === rival) return { chosen, outcome: "worse" };
  return { chosen, outcome: baselines.every((each) => differenceOf(each)[0] > 0) ? "better" : "no-better" };
}

/** What the scheme was seen to fail at. */
function faultsOf(result: Result, { maxFrr = TOLERABLE_FRR, maxFar = 1 }: Targets): (string | false)[] {
  const { frr, stolenKeyFar, stolenKeyAccess: opened } = figuresOf(result);
  // The threshold aims at this very FRR, so other people pass it by chance half of the time.
  const chance = 2 * Math.sqrt((maxFrr * (1 - maxFrr)) / (result.accuracy.normal.trials?.genuine ?? 1));
  return [
    frr > maxFrr + chance &&
      `It rejects ${percent(frr)} of the owners' attempts, and the limit is ${percent(maxFrr)}, which --max-frr sets.`,
    stolenKeyFar > maxFar && `It admits more strangers than the ${percent(maxFar)} that --max-far allows.`,
    opened >= CUT_OFFS.rate.broken &&
      `An attacker who meets the key opens ${percent(opened)} of accounts, and ${percent(CUT_OFFS.rate.broken)} counts as broken.`,
  ];
}

/** What the study cannot show. */
function doubtsOf(result: Result, { datasets }: Results, { maxFar }: Targets): (string | false)[] {
  const [{ subjects, warnings }] = datasets;
  const mostOpened = result.advice?.interval?.[1] ?? 1;
  // The rule of three: n independent trials without an error show a rate of 3 / n, and each pair of people is one trial.
  const trials = maxFar === undefined ? 0 : Math.ceil(3 / maxFar);
  const people = Math.ceil(0.5 + Math.sqrt(0.25 + 2 * trials));
  const { attempts = 0 } = result.metrics[STOLEN_KEY.of];
  return [
    warnings.some(({ code }) => code === "training-overlap") &&
      "It was fitted on people that it was then measured on, which flatters every figure. Give --train other people.",
    subjects < people &&
      `${subjects} held-out people are too few to show a FAR of ${percent(maxFar ?? 0)}: that takes at least ${formatCount(people)}.`,
    subjects >= people &&
      attempts < trials &&
      `${formatCount(attempts)} strangers' attempts are too few to show that FAR. Raise --attempts.`,
    figuresOf(result).stolenKeyAccess < CUT_OFFS.rate.broken &&
      mostOpened >= CUT_OFFS.rate.broken &&
      `With only ${subjects} held-out people, the accounts that an attacker opens could be as many as ${percent(mostOpened)}. More people would narrow that.`,
  ];
}

/** Where the owners have convenience to spare, the next power of ten below the FAR trades it for safety. */
function remedyFor(result: Result, { maxFrr = TOLERABLE_FRR, maxFar }: Targets): string[] {
  const { frr, stolenKeyFar } = figuresOf(result);
  const opensTooMany = (result.advice?.interval?.[1] ?? 1) >= CUT_OFFS.rate.broken;
  if (!opensTooMany || maxFar !== undefined || frr > maxFrr / 2 || stolenKeyFar === 0) return [];
  const stricter = Number(`1e${Math.ceil(Math.log10(stolenKeyFar)) - 1}`);
  return [`Designing with \`--max-far ${stricter}\` would open fewer accounts, and reject more owners.`];
}

export function decide(results: Results, targets: Targets): Decision {
  const { chosen, outcome } = compare(results.results);
  const name = `"${chosen.scheme}", the scheme in scheme.json`;
  if (outcome === "nothing") {
    const summary = `Do not deploy ${name}. The search found nothing. Its stolen-key EER is ${percent(errorOf(chosen))}, and a coin's 50% is too near to rule out. Check that the labels are right, that the features tell people apart, and that any target is within reach.`;
    return { chosen, outcome, deploy: false, summary };
  }
  const faults = faultsOf(chosen, targets).filter(Boolean);
  const reasons = [...faults, ...doubtsOf(chosen, results, targets).filter(Boolean)];
  if (reasons.length === 0) {
    const summary = `Deploy ${name}. It passed on ${results.datasets[0].subjects} people who took no part in its design.`;
    return { chosen, outcome, deploy: true, summary };
  }
  const decision = faults.length > 0 ? `Do not deploy ${name}.` : `Do not yet deploy ${name}.`;
  return { chosen, outcome, deploy: false, summary: [decision, ...reasons, ...remedyFor(chosen, targets)].join(" ") };
}
