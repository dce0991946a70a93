/** The answer for one data set, in words. */
import { listed, percent, thresholdText, withinTries } from "../core/wording.ts";
import type { DatasetRecord, Leak, Result, Results, Threat } from "../study/results/results.ts";
import { CUT_OFFS } from "../study/verdicts/cut-offs.ts";
import { LEAKS, LEVELS, type LeakRow } from "../study/verdicts/leaks.ts";
import { choiceLabel, settingLabel } from "./labels.ts";
import { bestOfEach, datasetRecordOf, distinct, familyOf, groupBy, ranked } from "./lookup.ts";
import { withInterval } from "./text.ts";
import { carriesKey, HARMS, leakWords } from "./verdict-words.ts";

export interface AdvicePoint {
  /** Bold on the page. */
  lead: string;
  text: string;
}

type Advised = Result & { advice: NonNullable<Result["advice"]> };
type Recommendation = NonNullable<DatasetRecord["recommendation"]>;

const isAdvised = (result: Result): result is Advised => result.advice !== undefined;

const point = (lead: string, parts: string[], joint = "; "): AdvicePoint[] =>
  parts.length > 0 ? [{ lead, text: `${parts.join(joint)}.` }] : [];

function decision(results: Results, best: Advised, goodEnough: boolean): AdvicePoint {
  const { maxFrr, threshold, frr, far, stolenKeyAccess, interval } = best.advice;
  const where = best.threshold.yesOrNo ? "at its own threshold" : `at threshold ${thresholdText(threshold)}`;
  const deployed = `${choiceLabel(best)}, ${where}`;
  const hasToken = carriesKey(results, best);
  const attacker = hasToken ? "A thief who has the key" : "With no key to steal, the best guesser";
  const figures =
    `It rejects ${percent(frr)} of genuine attempts and accepts ${percent(far)} of strangers. ` +
    `${attacker} opens ${withInterval(stolenKeyAccess, interval)} of accounts ${withinTries(results.options)}.`;
  const threat = hasToken ? "a stolen key" : "guessing";
  if (goodEnough) return { lead: `Against ${threat}, choose ${deployed}.`, text: figures };
  const lack = frr > maxFrr ? `: all reject over ${percent(maxFrr)} of genuine attempts` : ` against ${threat}`;
  return { lead: `Nothing here is good enough${lack}.`, text: `The best is ${deployed}. ${figures}` };
}

function bestSettings(results: Results, ofDataset: Result[]): AdvicePoint[] {
  const text = "It was chosen on the same data that measured it, so expect it to do a little worse on new people.";
  return bestOfEach(results, ofDataset)
    .filter((best) => ofDataset.some((other) => familyOf(other) === familyOf(best) && other.scheme !== best.scheme))
    .map((best) => ({ lead: `The best setting of ${familyOf(best)} is ${settingLabel(best)}.`, text }));
}

function margin(best: Advised, { lead }: Recommendation, ofDataset: Result[]): AdvicePoint[] {
  if (ofDataset.length === 1) return [];
  const next = ofDataset.find(({ scheme, bits }) => scheme === lead?.scheme && bits === lead.bits);
  if (!lead || !next?.advice) {
    return point("It has no rival:", [`no other keeps the FRR within ${percent(best.advice.maxFrr)}`]);
  }
  const other = `The next is ${choiceLabel(next)}, where ${percent(next.advice.stolenKeyAccess)} open`;
  if (lead.value === 0) return [{ lead: "There is no lead.", text: `${other} too.` }];
  const text = `${other}: a difference of ${withInterval(lead.value, lead.interval)}.`;
  return [{ lead: lead.beyondChance ? "The lead is beyond chance." : "The lead may be chance.", text }];
}

/** The other figures are true only while a stranger cannot use the account's key. */
function onAServer(results: Results, result: Result): AdvicePoint[] {
  const { stolenKeyFar } = result.advice ?? result.threshold;
  if (!carriesKey(results, result) || stolenKeyFar === undefined) return [];
  const text = `(\`--keys server\`), ${result.scheme} accepts ${percent(stolenKeyFar)} of strangers`;
  return point("If a server holds the keys", [text]);
}

function withoutLeak(results: Results, best: Advised): AdvicePoint[] {
  const { accessWithoutKey = 0 } = best.advice;
  if (!carriesKey(results, best) || accessWithoutKey <= CUT_OFFS.rate.weak) return [];
  const text = `with nothing leaked, strangers open ${percent(accessWithoutKey)} of accounts under ${best.scheme}`;
  return point("Secrecy is not enough:", [text]);
}

interface Secret {
  leaked: Leak;
  name: string;
  /** What its loss allows. None when the verdicts on it are only unclear. */
  harm?: string;
}

const isFailure = ({ level }: Threat): boolean => level === "weak" || level === "broken";

function nameOf({ leaked, has }: LeakRow, results: Results, result: Result): string {
  if (leaked === "key-and-scores")
    return `the matcher's scores${carriesKey(results, result) ? " once a key is lost" : ""}`;
  if (leaked !== "templates-and-keys") return has;
  return result.template.keyless ? "the templates" : "the templates together with their keys";
}

/** Whether a cell is worse than `less`, the same property's with a smaller leak. */
function isWorse(threat: Threat, less: Threat, { advice }: Result): boolean {
  if (LEVELS.indexOf(threat.level) > LEVELS.indexOf(less.level)) return true;
  if (threat.property !== "access" || !isFailure(threat) || threat.metric === less.metric) return false;
  // "Broken" spans 10% to 100% of accounts, and the advised threshold may stop a thief whom the verdicts' lets in.
  const atAdvised = less.leaked === "key" ? advice?.stolenKeyAccess : undefined;
  return (threat.value ?? 0) - Math.min(less.value ?? 1, atAdvised ?? 1) > CUT_OFFS.rate.weak;
}

/** The cells of a row that are worse than those of every smaller leak within it. */
function addedBy({ leaked, includes }: LeakRow, result: Result): Threat[] {
  const { threats = [] } = result;
  const addsHarm = (threat: Threat): boolean =>
    threats
      .filter((less) => includes.includes(less.leaked) && less.property === threat.property)
      .every((less) => isWorse(threat, less, result));
  return threats.filter((threat) => threat.leaked === leaked && threat.level !== "holds" && addsHarm(threat));
}

/** The key goes by the figures that the advice quotes, and not by its verdict, which may be at another threshold. */
function keySecret({ advice }: Result): Secret[] {
  if (!advice || advice.stolenKeyAccess <= Math.max(CUT_OFFS.rate.weak, advice.accessWithoutKey ?? 0)) return [];
  const without = advice.accessWithoutKey === undefined ? "" : `, up from ${percent(advice.accessWithoutKey)}`;
  return [{ leaked: "key", name: "the key", harm: `open ${percent(advice.stolenKeyAccess)} of accounts${without}` }];
}

function harmOf(threats: Threat[]): string | undefined {
  const harms = threats.flatMap(({ property, level }) =>
    property !== "accuracy" && (level === "weak" || level === "broken") ? HARMS[property][level] : [],
  );
  return harms.length > 0 ? listed(distinct(harms)) : undefined;
}

function secretsIn(results: Results, result: Result): Secret[] {
  const rows = LEAKS.filter(({ leaked }) => leaked !== "nothing" && leaked !== "key");
  const others = groupBy(rows, (row) => nameOf(row, results, result)).flatMap((alike) => {
    const added = alike.flatMap((row) => addedBy(row, result));
    const [row] = alike;
    return added.length > 0 ? { leaked: row.leaked, name: nameOf(row, results, result), harm: harmOf(added) } : [];
  });
  return [...(carriesKey(results, result) ? keySecret(result) : []), ...others];
}

function secretPoints(results: Results, result: Result): AdvicePoint[] {
  const all = secretsIn(results, result);
  // With no scores to hide, what helps that attacker is only that nothing stops the attempts.
  const unlimited = all.find(({ leaked }) => leaked === "key-and-scores" && result.threshold.yesOrNo);
  const secrets = all.filter((secret) => secret !== unlimited);
  const needed = secrets.flatMap(({ name, harm }) => (harm ? `${name} (or a thief can ${harm})` : []));
  const doubtful = secrets.flatMap(({ name, harm }) => (harm ? [] : name));
  const lockout = unlimited?.harm ? [`with no lockout, more accounts open under ${result.scheme}`] : [];
  return [
    ...point(`What must stay secret under ${result.scheme}:`, needed),
    ...point(`Not shown to be safe to lose under ${result.scheme}:`, doubtful),
    ...point("Limit the attempts:", lockout),
  ];
}

/** The verdicts are at --threshold, which need not be the one that the advice deploys. */
function otherThreshold({ scheme, advice, threshold, threats = [] }: Advised): AdvicePoint[] {
  if (threshold.yesOrNo || threshold.worstInGap === advice.threshold) return [];
  const isLaxer = threshold.worstInGap > advice.threshold;
  const atAdvised = { nothing: advice.accessWithoutKey, key: advice.stolenKeyAccess };
  const worse = (["nothing", "key"] as const).flatMap((leak) => {
    const threat = threats.find(({ leaked }) => leaked === leak);
    const isWorse = threat && isFailure(threat) && (threat.value ?? 0) > (atAdvised[leak] ?? 0) + CUT_OFFS.rate.weak;
    return isLaxer && isWorse ? `, where ${percent(threat.value ?? 0)} open if ${leakWords(leak)}` : [];
  });
  const isSameRule = threshold.rule === `frr=${advice.maxFrr}`;
  if (isSameRule && worse.length === 0) return [];
  const there = `the verdicts on ${scheme} are at a ${isLaxer ? "laxer" : "stricter"} one${worse[0] ?? ""}`;
  const remedy = isSameRule ? [] : [`\`--threshold frr=${advice.maxFrr}\` gives them at the advised one`];
  return point("The threshold matters:", [there, ...remedy], ". ");
}

/** Without a recommendation there is no decision, and the points are about the first result. */
export function adviceOn(results: Results, ofDataset: Result[]): AdvicePoint[] {
  const [best] = ranked(results, ofDataset);
  const { recommendation, sample } = datasetRecordOf(results, best);
  if (!recommendation || !isAdvised(best)) return onAServer(results, best);
  const { goodEnough } = recommendation;
  const canDesign = sample?.kind !== "points" && !ofDataset.some(({ scheme }) => scheme === "designed");
  const steps =
    !goodEnough && canDesign ? ["`btpeval design` fits a scheme to your data, which may resist better"] : [];
  return [
    decision(results, best, goodEnough),
    ...margin(best, recommendation, ofDataset),
    ...bestSettings(results, ofDataset),
    ...onAServer(results, best),
    ...withoutLeak(results, best),
    ...secretPoints(results, best),
    ...otherThreshold(best),
    ...point("Next:", steps),
  ];
}
