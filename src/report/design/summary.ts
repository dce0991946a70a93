/** The answer of `btpeval design`: the decision, what it rests on, and what would improve on it. */
import { bestBy } from "../../core/lists.ts";
import { percent, withinTries } from "../../core/wording.ts";
import type { DesignRecord, Result, Results } from "../../study/results/results.ts";
import type { AdvicePoint } from "../advice.ts";
import { withInterval } from "../text.ts";

/** Files of 0.2.0 give the strangers' rate only as a metric. */
function strangersOf(results: Results, { threshold, metrics }: Result): number {
  const worstCase = results.definitions.find(({ role }) => role === "stolen key");
  return threshold.stolenKeyFar ?? metrics[worstCase?.id ?? ""]?.value ?? 1;
}

function cost({ maxFrr, deploy }: DesignRecord, { threshold: { frr } }: Result): AdvicePoint {
  const target = maxFrr === undefined ? "" : `, against a target of ${percent(maxFrr)}`;
  const excuse = deploy && frr > (maxFrr ?? 1) ? " So small a miss may be chance." : "";
  return { lead: "What it costs the owners:", text: `it rejects ${percent(frr)} of their attempts${target}.${excuse}` };
}

function exposure(results: Results, result: Result): AdvicePoint {
  const { advice, threshold } = result;
  const isCarried = (results.options.keys ?? "token") === "token";
  const sentences = [
    `${percent(strangersOf(results, result))} of strangers who meet the account's key${isCarried ? "" : ", as every stranger does here"}.`,
    advice &&
      `The best attacker with it opens ${withInterval(advice.stolenKeyAccess, advice.interval)} of accounts ${withinTries(results.options)}.`,
    isCarried && `With their own keys, ${percent(threshold.far)} of strangers pass.`,
  ];
  return { lead: "Who gets in:", text: sentences.filter(Boolean).join(" ") };
}

/** These follow from how such a scheme is built, so they hold whichever attacks were run. */
function secrets({ options }: Results): AdvicePoint {
  const isShared = options.keys === "shared";
  const kept = isShared
    ? "the key, and the templates too, since one key serves all"
    : "the keys, kept apart from the templates";
  const text = `${kept}. A template and its key give the features away. Limit the tries on an account, and add a check for photos and copies: nothing here detects one.`;
  return { lead: "What must stay secret:", text };
}

const COMPARISONS = {
  better: "it makes fewer errors than each, beyond chance.",
  "no-better": "it is not clearly better than the best of them.",
  worse: "it is one of them, and did clearly better than the search's own choice.",
};

function comparison(results: Results, outcome: keyof typeof COMPARISONS, chosen: Result): AdvicePoint {
  const others = results.results.filter((result) => result !== chosen);
  const next = bestBy(others, (result) => -result.threshold.frr - strangersOf(results, result));
  const rates = `rejects ${percent(next.threshold.frr)} and admits ${percent(strangersOf(results, next))}`;
  return {
    lead: "Against the baselines:",
    text: `${COMPARISONS[outcome]} On the same terms, "${next.scheme}" ${rates}.`,
  };
}

function enrolment({ enrollingThree: three }: DesignRecord, { threshold }: Result): AdvicePoint[] {
  if (!three) return [];
  const helps = three.frr + three.stolenKeyFar < threshold.frr + (threshold.stolenKeyFar ?? 0);
  const text = `it would reject ${percent(three.frr)} and admit ${percent(three.stolenKeyFar)}, and the attacker would open ${percent(three.stolenKeyAccess)}. ${helps ? "To design for that, add `--enrol 3`." : "That is no gain."}`;
  return [{ lead: "With three samples enrolled:", text }];
}

/** Nothing for any other study. */
export function designPoints(results: Results): AdvicePoint[] {
  const { design } = results;
  const chosen = results.results.find(({ scheme }) => scheme === design?.scheme);
  if (!design || !chosen) return [];
  const [lead, ...rest] = design.summary.split(/(?<=\.) /);
  const decision = { lead, text: rest.join(" ") };
  if (design.outcome === "nothing") return [decision];
  // An older file's summary is its comparison.
  const compared = design.deploy === undefined ? [] : [comparison(results, design.outcome, chosen)];
  const consequences = [cost(design, chosen), exposure(results, chosen), secrets(results)];
  return [decision, ...consequences, ...compared, ...enrolment(design, chosen)];
}
