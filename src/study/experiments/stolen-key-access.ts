/** The best of the attackers who have only the key. It runs nothing of its own. */
import { bestBy } from "../../core/lists.ts";
import { withinTries } from "../../core/wording.ts";
import { acceptedShare, quantile, totalOf } from "../../maths/statistics/distribution.ts";
import { drawsOf, valueInDraw } from "../../maths/statistics/resampling.ts";
import type { Scores } from "../../maths/statistics/scores.ts";
import type { Evidence } from "../engine/evidence.ts";
import { type Access, type Experiment, type Measure, obstacleTo } from "../engine/experiment.ts";
import { RATES } from "../engine/measurement.ts";
import { parseRule, type Thresholds, thresholdsOf } from "../setup/threshold.ts";
import { judgeAccess } from "../verdicts/judgement.ts";
import { GENUINE, STOLEN_KEY, strangersUnder } from "./accuracy.ts";

/** The best attack at `threshold`. Its interval also counts where each draw of the bootstrap put the threshold. */
export function bestAccess(
  attacksAt: (threshold: number) => Access[],
  threshold: number,
  drawn: readonly number[],
): Access {
  const known = new Map([...new Set(drawn)].map((each) => [each, attacksAt(each)]));
  const draws = Float64Array.from(drawn, (each, draw) =>
    Math.max(...(known.get(each) ?? []).map(({ opened }) => valueInDraw(opened, draw))),
  );
  const { metric, opened } = bestBy(attacksAt(threshold), (attack) => attack.opened.value);
  return { metric, opened: { ...opened, draws } };
}

function drawnThresholds({ settings, distances, thresholds }: Evidence): Thresholds[] {
  const genuine = drawsOf(distances.get(GENUINE));
  if (thresholds.yes !== undefined) return genuine.map(() => thresholds);
  // No draw doubles the FAR, so the farther strangers need not be drawn.
  const nearDraws = (scores: Scores, threshold: number): Scores[] =>
    drawsOf(scores, quantile(scores, 2 * acceptedShare(scores, threshold) + 200 / totalOf(scores)));
  const strangers = nearDraws(distances.get(strangersUnder(settings)), thresholds.worstInGap);
  const rule = parseRule(settings.threshold);
  const reach =
    rule.kind === "stolen-far" ? Math.max(thresholds.atStolenKeyEer, thresholds.worstInGap) : thresholds.atStolenKeyEer;
  const withKey = nearDraws(distances.get(STOLEN_KEY), reach);
  return genuine.map((owners, draw) => thresholdsOf(rule, owners, strangers[draw], withKey[draw]));
}

export function stolenKeyAccess(experiments: readonly Experiment[]): Experiment {
  const hasOnlyKey = ({ leaked }: Measure): boolean => leaked === "key";
  const requires = experiments.filter(({ measures }) => measures.some(hasOnlyKey));
  const attacks = requires.flatMap(({ measures }) => measures.filter(hasOnlyKey));
  const accessAt = (evidence: Evidence, threshold: number): Access[] =>
    attacks
      .filter((attack) => !obstacleTo(attack, evidence.variant))
      .flatMap((attack) => attack.accessAt?.(evidence, threshold) ?? []);
  const measure: Measure = {
    id: "stolenKeyAccess",
    title: "Stolen-key access",
    description: "The share of accounts that the best attacker with only the key opens before the lockout (--tries).",
    needs: "the victim's key and other people's samples",
    leaked: "key",
    property: "access",
    kind: "attack",
    paper: false,
    standsFor: attacks,
    accessAt,
    read(evidence) {
      const drawn = drawnThresholds(evidence);
      const [usual, laxest, atEer] = RATES.map((rate) =>
        bestAccess(
          (threshold) => accessAt(evidence, threshold),
          evidence.thresholds[rate],
          drawn.map((thresholds) => thresholds[rate]),
        ),
      );
      return {
        value: usual.opened,
        worstInGap: laxest.opened,
        atStolenKeyEer: atEer.opened,
        attacker: attacks.find(({ id }) => id === usual.metric)?.title,
      };
    },
    judge: ({ measured, settings }) => judgeAccess(measured, "The best attacker with the key", withinTries(settings)),
  };
  return { measures: [measure], requires };
}
