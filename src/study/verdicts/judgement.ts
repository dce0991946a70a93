/** How a figure becomes a level. */
import { decimal, percent } from "../../core/wording.ts";
import { combineDeviations, intervalOf, pairedInterval, type Statistic } from "../../maths/statistics/statistic.ts";
import type { Variant } from "../engine/evidence.ts";
import { type Pooled, RATES } from "../engine/measurement.ts";
import type { Result, Verdict } from "../results/results.ts";
import type { Settings } from "../setup/settings.ts";
import { CUT_OFFS, type CutOffs } from "./cut-offs.ts";

/** What a metric is judged on. */
export interface Case {
  readonly measured: Pooled & { readonly value: Statistic };
  readonly threshold: Result["threshold"];
  readonly settings: Settings;
  readonly variant: Variant;
  /** Another metric of this result, if it was asked for. */
  other(measure: { readonly id: string }): Pooled | undefined;
}

export interface Judgement {
  readonly level: Verdict["level"];
  /** The figure that decided it. */
  readonly value: number;
  /** How near it comes to broken, which is 1. It orders judgements of one level. */
  readonly weight: number;
  readonly summary: string;
}

/** The outcome of a test that a cell must pass to hold. */
export interface Certificate {
  readonly passed: boolean;
  readonly summary?: string;
}

/** How much an attacker gains, with what the subjects can show of it. */
export interface Gain {
  readonly amount: number;
  /** The upper limit of its 95% interval; none with too few subjects. */
  readonly most?: number;
  /** Whether it is beyond chance. */
  readonly isClear: boolean;
}

/**
 * A result meets dozens of attackers and metrics, and the worst counts. So a lead is beyond chance only at this many
 * margins of a 95% interval: about 3.2 standard errors, or 1 in 1,000 for each.
 */
const CLEAR_MARGINS = 1.6;

export function levelOf(amount: number, cuts: CutOffs): Verdict["level"] {
  if (amount >= cuts.broken) return "broken";
  return amount > cuts.weak ? "weak" : "holds";
}

/** Weak and broken need a clear gain. Holds needs an interval that excludes broken. */
export function judged({ amount, most, isClear }: Gain, cuts: CutOffs, value: number, summary: string): Judgement {
  const level = isClear ? levelOf(amount, cuts) : "holds";
  const weight = amount / cuts.broken;
  if (level !== "holds" || (most !== undefined && most < cuts.broken)) return { level, value, weight, summary };
  return { level: "unclear", value, weight, summary: `${summary} There are too few subjects to be sure.` };
}

/** A gain that needs no control. */
export const gainOf = (rate: Statistic): Gain => ({ amount: rate.value, most: intervalOf(rate)?.[1], isClear: true });

const leadFrom = (amount: number, interval?: readonly [number, number]): Gain => ({
  amount,
  most: interval?.[1],
  isClear: interval !== undefined && amount > CLEAR_MARGINS * (amount - interval[0]),
});

/** The lead over the same victims' control, or over a fixed level. */
export function leadOver(own: Statistic, control: Statistic | number): Gain {
  if (typeof control !== "number") return leadFrom(own.value - control.value, pairedInterval(own, control));
  const interval = intervalOf(own);
  return leadFrom(own.value - control, interval && [interval[0] - control, interval[1] - control]);
}

const scaled = ({ amount, most, isClear }: Gain, by: number): Gain => ({
  amount: amount / by,
  most: most === undefined ? most : most / by,
  isClear,
});

/** For a score that is 1 at best for the attacker. `describe` gets the score and its control's. */
export function judgeAdvantage({ measured }: Case, describe: (own: number, control: number) => string): Judgement {
  const { value, control } = measured;
  if (!control?.value) return withoutControl(value.value);
  const gain = scaled(leadOver(value, control.value), Math.max(1e-3, 1 - control.value.value));
  const judgement = judged(gain, CUT_OFFS.advantage, value.value, describe(value.value, control.value.value));
  return unlessSaturated(judgement, control.value.value);
}

/** Above this, a control leaves a leak too little room to show. */
export const FULLEST_CONTROL = 0.9;

function unlessSaturated(judgement: Judgement, control: number): Judgement {
  if (judgement.level !== "holds" || control <= FULLEST_CONTROL) return judgement;
  const summary = `${judgement.summary} A stranger's template does so well that a leak would not show.`;
  return { ...judgement, level: "unclear", summary };
}

const withoutControl = (value: number): Judgement => ({
  level: "unclear",
  value,
  weight: 0,
  summary: "There are too few subjects to compare it with a stranger's.",
});

/** A lax threshold lets anything in, so a rate counts only when it leads its control at one of the three thresholds. */
export function judgeAgainstControl({ measured }: Case, subject: string): Judgement {
  const { worstInGap: rate = measured.value, control } = measured;
  const leads = RATES.flatMap((name) => {
    const own = measured[name];
    const other = control?.[name];
    return own && other ? { ...leadOver(own, other), name, own: own.value, other: other.value } : [];
  });
  if (leads.length === 0) return withoutControl(rate.value);
  const shown = leads.filter(({ isClear }) => isClear).sort((a, b) => b.amount - a.amount)[0] ?? leads[1];
  const where = { value: " at the strictest threshold in the gap", atStolenKeyEer: " at the stolen-key EER threshold" };
  const sameAsWorst = shown.name === "worstInGap" || (shown.own === rate.value && shown.other === leads[1].other);
  const compared = sameAsWorst
    ? `, against ${percent(shown.other)} from a stranger's template`
    : `; ${percent(shown.own)}${where[shown.name as keyof typeof where]}, against ${percent(shown.other)} from a stranger's template`;
  const summary = `${subject} pass ${percent(rate.value)} of the time${compared}.`;
  const most = Math.min(leads[1].most ?? Number.POSITIVE_INFINITY, gainOf(rate).most ?? Number.POSITIVE_INFINITY);
  const judgement = judged(shown.isClear ? gainOf(rate) : { ...leads[1], most }, CUT_OFFS.rate, rate.value, summary);
  return unlessSaturated(judgement, Math.min(...leads.map(({ other }) => other)));
}

/** For an estimator that comes out above 0 even when there is nothing to find. `largest` is the most that it can be. */
export function judgeAboveFloor({ measured: { value, floor } }: Case, what: string, largest = 1): Judgement {
  if (floor === undefined) return withoutControl(value.value);
  const summary = `${what} is ${decimal(value.value)}, against a noise floor of ${decimal(floor)}.`;
  return judged(scaled(leadOver(value, floor), largest), CUT_OFFS.aboveFloor, value.value, summary);
}

/** For the EER of telling that two accounts are one person's. */
export function judgeLinking({ measured: { value } }: Case, having: string): Judgement {
  const gain = { ...value, value: 1 - value.value, deviations: combineDeviations([-1, value]) };
  const summary = `${having}, two accounts are linked with an EER of ${percent(value.value)}, where guessing gives 50%.`;
  return judged(leadOver(gain, 0.5), CUT_OFFS.linking, value.value, summary);
}

/** For getting in. `rate` is a share of accounts, at the laxest threshold in the gap. */
export function judgeAccess(rates: Pooled, attacker: string, effort?: string): Judgement {
  const { value, worstInGap: rate = value } = rates;
  if (!value || !rate) return withoutControl(0);
  const gain = gainOf(rate);
  const strictly =
    percent(rate.value) === percent(value.value)
      ? ""
      : ` at the laxest threshold in the gap (${percent(value.value)} at the strictest)`;
  const bound = gain.most === undefined ? "" : `, which bounds the share at ${percent(gain.most)}`;
  const accounts = effort ? `accounts ${effort}` : "accounts";
  const outcome =
    rate.value > 0
      ? `${percent(rate.value)} of ${accounts}${strictly}`
      : `none of ${rate.subjects} ${accounts}${bound}`;
  const judgement = judged(gain, CUT_OFFS.rate, rate.value, `${attacker} opens ${outcome}.`);
  // Among attackers who open everything, the one who does so at stricter thresholds too.
  return { ...judgement, weight: judgement.weight + value.value / 100 };
}
