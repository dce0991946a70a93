/** What inverters achieve. The strongest counts, beside its own control. */
import { equalErrorRate } from "../../metrics/accuracy.ts";
import { momentsOf } from "../../metrics/distribution.ts";
import { equalErrorPoint, meanError } from "../../metrics/error-rates.ts";
import { acceptance, countsAt, meanOver, type Scores } from "../../metrics/scores.ts";
import { atStep, byAttacker, fromStranger, GENUINE, IMPOSTOR, RECORD_COUNTS } from "../scenarios.ts";
import { ratesOf } from "./attack-metrics.ts";
import type { Evidence } from "./evidence.ts";
import type { Measure, Reading } from "./reading.ts";

type Read = (evidence: Evidence, scores: Scores) => Reading;

const NO_STRANGER = "It needs two sampled victims in one half of the subjects";

const RATES = ["value", "worstInGap", "atStolenKeyEer"] as const;

const bestBy = <T>(items: readonly T[], worth: (item: T) => number): T =>
  items.reduce((best, item) => (worth(item) > worth(best) ? item : best));

/** Each rate is that of the attacker who does best at that threshold; the one named does best over the three. */
function strongest(evidence: Evidence, id: string, records: number, read: Read): Reading {
  const { scenarios, census } = evidence;
  const tried = scenarios.attackers(atStep(id, records)).map((attacker) => {
    const scenario = byAttacker(atStep(id, records), attacker);
    const control = scenarios.find(fromStranger(scenario), census.sampled);
    return {
      attacker,
      scenario,
      distance: momentsOf(scenarios.get(scenario, census.sampled)).mean,
      own: read(evidence, scenarios.get(scenario, census.sampled)),
      control: control && read(evidence, control),
    };
  });
  const overall = ({ own }: (typeof tried)[number]): number =>
    RATES.reduce((sum, rate) => sum + (own[rate]?.value ?? 0), 0);
  const ranked = tried.toSorted((a, b) => overall(b) - overall(a) || a.distance - b.distance);
  const [atValue, atWorst, atStrict] = RATES.map((rate) => bestBy(ranked, ({ own }) => own[rate]?.value ?? 0));
  const dependsOnThreshold = atValue.own.worstInGap !== undefined;
  const combined = (side: "own" | "control", name: string, from: readonly string[]): Reading => ({
    ...(atValue[side] ?? { reason: NO_STRANGER }),
    worstInGap: atWorst[side]?.worstInGap,
    atStolenKeyEer: atStrict[side]?.atStolenKeyEer,
    curve: dependsOnThreshold && atValue[side] ? { name, scenarios: from } : undefined,
  });
  const everyScenario = ranked.map(({ scenario }) => scenario);
  return {
    ...combined("own", id, everyScenario),
    attacker: ranked[0].attacker,
    control: combined(
      "control",
      `${id}Control`,
      everyScenario.map((scenario) => fromStranger(scenario)),
    ),
  };
}

const readCosine: Read = (_, scores) => ({
  value: meanOver(
    scores,
    scores.values.map((distance) => 1 - distance),
    [-1, 1],
  ),
});

const readUnprotected: Read = ({ accuracy }, scores) => ({
  value: acceptance(scores, accuracy.unprotected.eerThreshold),
  ...countsAt(scores, accuracy.unprotected.eerThreshold),
});

const overRecords = (evidence: Evidence, id: string, read: Read): { x: number; reading: Reading }[] =>
  RECORD_COUNTS.map((x) => {
    const { control, ...reading } = strongest(evidence, id, x, read);
    return { x, reading: { ...reading, curve: undefined, control: { ...control, curve: undefined } } };
  });

/** The floor is the best of the same attackers with a stranger in each mate's place: what picking the best gains by luck. */
function readLinking({ scenarios, census }: Evidence): Reading {
  const tried = scenarios.attackers(`link ${GENUINE}`).map((attacker) => {
    const names = [GENUINE, IMPOSTOR].map((pairs) => byAttacker(`link ${pairs}`, attacker));
    const [mated, nonMated, strangers] = [...names, fromStranger(names[1])].map((name) =>
      scenarios.get(name, census.sampled),
    );
    return { attacker, value: equalErrorRate(mated, nonMated), floor: meanError(equalErrorPoint(strangers, nonMated)) };
  });
  if (tried.length === 0) return { reason: NO_STRANGER };
  return { ...bestBy(tried, ({ value }) => -value.value), floor: Math.min(...tried.map(({ floor }) => floor)) };
}

const STOLEN = { needs: "one stored code and its key", property: "irreversibility", paper: false } as const;

export const INVERSION: readonly Measure[] = [
  {
    id: "inversionCosine",
    title: "Inversion, cosine",
    description: "The mean cosine between the true features and those rebuilt from one stored code and its key.",
    ...STOLEN,
    kind: "score",
    read: (evidence) => strongest(evidence, "inversionCosine", 1, readCosine),
    series: (evidence) => ({ multiplicityCosine: overRecords(evidence, "inversionCosine", readCosine) }),
  },
  {
    id: "inversionSameKey",
    title: "Inversion, same key",
    description: "The share of rebuilt features that open the account that the code was stolen from.",
    ...STOLEN,
    kind: "attack",
    read: (evidence) => strongest(evidence, "inversionSameKey", 1, ratesOf),
  },
  {
    id: "inversionRekeyed",
    title: "Inversion, re-keyed",
    description:
      "The share of rebuilt features that are accepted after the victim revokes and enrols another sample under a new key.",
    ...STOLEN,
    needs: "a revoked code, its key and the new key",
    property: "renewability",
    kind: "attack",
    read: (evidence) => strongest(evidence, "inversionRekeyed", 1, ratesOf),
    series: (evidence) => ({ multiplicityRekeyed: overRecords(evidence, "inversionRekeyed", ratesOf) }),
  },
  {
    id: "inversionUnprotected",
    title: "Inversion, unprotected matcher",
    description:
      "The share of rebuilt features that an unprotected matcher, at its EER threshold, takes for another sample of the victim.",
    ...STOLEN,
    kind: "score",
    read: (evidence) => strongest(evidence, "inversionUnprotected", 1, readUnprotected),
  },
  {
    id: "knownKeyLinkEer",
    title: "Linking with keys, EER",
    description:
      "The equal error rate of telling that two accounts are one person's by inverting both: 0.5 is guessing, 0 is certainty.",
    ...STOLEN,
    needs: "two stored codes and their keys",
    property: "unlinkability",
    kind: "error",
    read: readLinking,
  },
];

export const INVERSION_METRICS: readonly string[] = INVERSION.map(({ id }) => id);
