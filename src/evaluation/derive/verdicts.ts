/** A verdict on each property, from the strongest evidence against it. docs/method.md lists the cut-offs. */
import type { Metric, MetricDefinition, Property, Result, Verdict } from "../results.ts";
import { UNUSABLE_FRR } from "./findings.ts";
import { decimal, percent } from "./wording.ts";

type Measured = Pick<Result, "metrics" | "threshold" | "accuracy">;
type Level = Exclude<Verdict["level"], "untested">;

interface Charge extends Omit<Verdict, "property" | "level"> {
  readonly level: Level;
  /** Orders charges of one level. */
  readonly weight: number;
  /** It looks bad, but chance could explain it. */
  readonly doubtful?: boolean;
}

const LEVELS: readonly Level[] = ["holds", "weak", "broken"];
const ATTACK_RATE = { weak: 0.01, broken: 0.1 };
const ADVANTAGE = { weak: 0, broken: 0.25 };
const ABOVE_FLOOR = { weak: 0.1, broken: 0.3 };
const LINKING_GAIN = { weak: 0.05, broken: 0.25 };
const ERROR_RATIO = { weak: 1.25, broken: 2 };
const USELESS_EER = 0.4;

/** A property holds only if the attacks that usually break it were tried. */
const DECISIVE: Record<Property, readonly string[]> = {
  accuracy: [],
  irreversibility: ["informedGuess", "inversionSameKey"],
  unlinkability: ["dSys", "knownKeyLinkEer"],
  renewability: ["inversionRekeyed"],
};

const levelOf = (amount: number, cuts: { weak: number; broken: number }): Level =>
  amount >= cuts.broken ? "broken" : amount > cuts.weak ? "weak" : "holds";

/** Old codes show a link only by doing better than any code would: a random one, or a stranger's. */
function chanceFor({ id, property }: MetricDefinition, { metrics, threshold }: Measured): number {
  if (property !== "unlinkability" && id !== "revokedCode") return 0;
  return Math.max(threshold.far, metrics.A3?.worstInGap ?? 0);
}

function attackCharge({ id, title, needs }: MetricDefinition, metric: Metric, value: number, chance: number): Charge {
  const { worstInGap: rate = value, atStolenKeyEer: strict = value, worstInGapInterval: interval, control } = metric;
  const where = rate > value ? ` at the laxest threshold in the gap (${percent(value)} at the strictest)` : "";
  const outcome =
    rate > 0
      ? `succeeds ${percent(rate)} of the time${where}`
      : `never succeeded in ${metric.attempts} attempts${interval ? `, which bounds it at ${percent(interval[1])}` : ""}`;
  const stranger =
    control?.atStolenKeyEer === undefined ? "" : `, against ${percent(control.atStolenKeyEer)} from a stranger's code`;
  const strictly =
    rate > 0 && (stranger || strict < rate) ? ` At the stolen-key EER threshold: ${percent(strict)}${stranger}.` : "";
  const byChance = chance > ATTACK_RATE.weak ? ` An unrelated code passes ${percent(chance)} of the time.` : "";
  const summary = `"${title}" ${outcome}.${strictly}${byChance}`;
  return {
    // The rate of chance is itself an estimate, so it is allowed for twice, up to 10 points.
    level: levelOf(rate - chance - Math.min(chance, ATTACK_RATE.broken), ATTACK_RATE),
    weight: 1 + rate + strict / 100,
    metric: id,
    value: rate,
    needs,
    summary,
  };
}

/** For metrics that no threshold bears on. A difference counts only when the interval excludes chance. */
function scoreCharge({ id, needs }: MetricDefinition, metric: Metric, value: number): Charge | undefined {
  const { floor, control, interval: [low, high] = [value, value] } = metric;
  const charge = (amount: number, certain: boolean, cuts: typeof ADVANTAGE, summary: string): Charge => {
    const level = certain ? levelOf(amount, cuts) : "holds";
    return {
      level,
      doubtful: !certain && amount >= (cuts.weak + cuts.broken) / 2,
      weight: level === "holds" && id === "knownKeyLinkEer" ? 3 : amount,
      metric: id,
      value,
      needs,
      summary,
    };
  };
  if (id === "knownKeyLinkEer") {
    return charge(
      0.5 - value,
      high < 0.5,
      LINKING_GAIN,
      `With both keys, two accounts are linked with an EER of ${percent(value)}, where guessing gives 50%.`,
    );
  }
  if ((id === "dSys" || id === "maximalLeakage") && floor !== undefined) {
    return charge(
      value - floor,
      low > floor,
      ABOVE_FLOOR,
      `Comparing two stored codes gives ${id} ${decimal(value)}, against a noise floor of ${decimal(floor)}.`,
    );
  }
  if (typeof control?.value !== "number") return undefined;
  // The share of what a stranger's code leaves to gain.
  const advantage = (value - control.value) / (1 - control.value || 1);
  const certain = low > (control.interval?.[1] ?? control.value + 0.1);
  const summary =
    id === "inversionCosine"
      ? `Features are rebuilt at cosine ${decimal(value)}, against ${decimal(control.value)} from a stranger's code.`
      : `An unprotected matcher accepts ${percent(value)} of rebuilt features, against ${percent(control.value)} from a stranger's code.`;
  return charge(advantage, certain, ADVANTAGE, summary);
}

function accuracyVerdict({ accuracy, threshold }: Measured): Verdict {
  const [normal, stolen, original] = [accuracy.normal, accuracy.stolenKey, accuracy.unprotected].map(
    (each) => each?.eer.value ?? 0,
  );
  const worst = Math.max(normal, stolen);
  const unusable = threshold.frr > UNUSABLE_FRR;
  // A point of EER is allowed on top, so that two tiny rates are not compared by their ratio.
  const level = unusable || worst >= USELESS_EER ? "broken" : levelOf(worst / (original + 0.01), ERROR_RATIO);
  const interval = accuracy.stolenKey?.eer.interval;
  const range = interval ? ` (${interval.map(percent).join(" to ")})` : "";
  const rejects = unusable ? ` The threshold rejects ${percent(threshold.frr)} of genuine attempts.` : "";
  const summary = `The EER is ${percent(normal)} with secret keys and ${percent(stolen)} with a stolen key${range}, against ${percent(original)} without protection.${rejects}`;
  return { property: "accuracy", level, metric: "stolenKeyEer", value: stolen, summary };
}

function verdictOn(property: Property, result: Measured, definitions: readonly MetricDefinition[]): Verdict {
  const charges = definitions.flatMap((definition) => {
    const metric = result.metrics[definition.id];
    if (definition.property !== property || metric.value === null) return [];
    if (definition.kind !== "attack") return scoreCharge(definition, metric, metric.value) ?? [];
    return attackCharge(definition, metric, metric.value, chanceFor(definition, result));
  });
  charges.sort((a, b) => LEVELS.indexOf(b.level) - LEVELS.indexOf(a.level) || b.weight - a.weight);
  const missing = DECISIVE[property].filter((id) => typeof result.metrics[id]?.value !== "number");
  const notRun = `No verdict without ${missing.join(" and ")}, which --metrics all measures.`;
  if (charges.length === 0) return { property, level: "untested", summary: notRun };

  const doubt = charges[0].level === "holds" ? charges.find(({ doubtful }) => doubtful) : undefined;
  const { weight: _, doubtful: __, ...lead } = doubt ?? charges[0];
  const rebuilt = charges.find(({ metric }) => metric === "inversionCosine" && metric !== lead.metric);
  const summary = rebuilt ? `${lead.summary} ${rebuilt.summary}` : lead.summary;
  if (lead.level !== "holds") return { property, ...lead, summary };
  if (doubt)
    return { property, ...lead, level: "untested", summary: `${summary} There are too few subjects to be sure.` };
  if (missing.length > 0) return { property, ...lead, level: "untested", summary: `${summary} ${notRun}` };
  if (result.threshold.frr <= UNUSABLE_FRR) return { property, ...lead, summary };
  return {
    property,
    ...lead,
    level: "untested",
    summary: `${summary} But the threshold also rejects most genuine attempts.`,
  };
}

export function verdictsOn(result: Measured, definitions: readonly MetricDefinition[]): Verdict[] {
  const attacked: Property[] = ["irreversibility", "unlinkability", "renewability"];
  return [accuracyVerdict(result), ...attacked.map((property) => verdictOn(property, result, definitions))];
}
