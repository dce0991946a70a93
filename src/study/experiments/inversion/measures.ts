/** What inverters achieve with a template and its key. The strongest counts, beside its own control. */
import { GENERAL_INVERTERS } from "../../../attacks/general-inverters.ts";
import { percent } from "../../../core/wording.ts";
import { totalOf } from "../../../maths/statistics/distribution.ts";
import { acceptance, countsAt, meanOver, type Scores } from "../../../maths/statistics/scores.ts";
import type { Evidence } from "../../engine/evidence.ts";
import type { Measure, SeriesPoint } from "../../engine/experiment.ts";
import type { Measurement } from "../../engine/measurement.ts";
import { judgeAccess, judgeAdvantage, judgeAgainstControl } from "../../verdicts/judgement.ts";
import { cosineMeasures, EXACT } from "../common/likeness.ts";
import { type Read, readCosine, readRates, strongest } from "../common/strongest.ts";
import { withTypicalNames } from "./attackers.ts";

/** How many of one person's records, from different services, the attacker holds. */
export const RECORD_COUNTS: readonly number[] = [1, 2, 3, 5];

const readAt = (scores: Scores, threshold: number): Measurement => ({
  value: acceptance(scores, threshold),
  ...countsAt(scores, threshold),
});

const readExact: Read = (_, scores) => readAt(scores, 0);

export const readUnprotected: Read = ({ accuracy }, scores) => readAt(scores, accuracy.unprotected?.eerThreshold ?? 0);

/** Those who lost every race have counted no guesses. */
export const attackerNames = ({ variant, distances, census }: Evidence): string[] =>
  withTypicalNames([...variant.inverters, ...GENERAL_INVERTERS]).filter((attacker) =>
    distances.find({ of: effort.id, attacker }, census.sampled),
  );

const best = (evidence: Evidence, { id }: Pick<Measure, "id">, read: Read): Measurement =>
  strongest(evidence, { of: id }, attackerNames(evidence), read);

function overRecords(evidence: Evidence, measure: Measure, read: Read): Record<string, SeriesPoint[]> {
  const attackers = attackerNames(evidence);
  // It has one value for each victim on the curve. No figure is read from it, so its count of subjects does not matter.
  const firstPoint = evidence.distances.find({ of: cosines[1].id, attacker: attackers[0], step: 1 });
  // Only a scheme's longest length has the curve.
  if (!firstPoint) return {};
  const points = RECORD_COUNTS.map((x) => {
    const { control, ...own } = strongest(evidence, { of: measure.id, step: x }, attackers, read, totalOf(firstPoint));
    const measurement = { ...own, curve: undefined, attackers: undefined, control: { ...control, curve: undefined } };
    return { x, measurement };
  });
  return { [measure.series?.[0].id ?? ""]: points };
}

const STOLEN = {
  needs: "one stored template and its key",
  leaked: "templates-and-keys",
  paper: false,
  needsVectors: true,
} as const;
const MULTIPLICITY = { x: "Codes stolen, with their keys" };

const COSINE_SERIES: NonNullable<Measure["series"]>[number] = {
  id: "multiplicityCosine",
  name: "multiplicity-cosine",
  title: "Inversion from several codes: likeness",
  caption: "How near the estimate comes to the true features, given several codes of one person with their keys.",
  ...MULTIPLICITY,
  y: "Cosine with the true features",
  kind: "score",
};

export const cosines: readonly Measure[] = cosineMeasures(
  {
    id: "inversionCosine",
    title: "Inversion, cosine",
    description: "The mean cosine between the true features and those rebuilt from one stored template and its key.",
    ...STOLEN,
    role: "inversion",
    decisive: true,
    series: [COSINE_SERIES],
    readSeries: (evidence) => overRecords(evidence, inversionCosine, readCosine),
  },
  (evidence, id) => best(evidence, { id }, readCosine),
  "Features are rebuilt",
);

export const inversionCosine: Measure = cosines[0];

export const exact: Measure = {
  id: "inversionExact",
  title: "Inversion, exact",
  description: `The share of victims whose enrolled sample is rebuilt exactly: at a cosine of ${EXACT.plain} or more, and ${EXACT.standardised} once standardised.`,
  ...STOLEN,
  property: "irreversibility",
  kind: "score",
  read: (evidence) => ({ ...best(evidence, exact, readExact), attackers: undefined }),
};

export const effort: Measure = {
  id: "inversionGuesses",
  title: "Inversion, guesses",
  description:
    "How many guesses the inverter with the best cosine tried on each victim: calls of the scheme, or hashes.",
  ...STOLEN,
  property: "irreversibility",
  kind: "score",
  largest: null,
  read(evidence) {
    const { attacker } = best(evidence, inversionCosine, readCosine);
    const guesses = evidence.distances.get({ of: effort.id, attacker }, evidence.census.sampled);
    return { value: meanOver(guesses, guesses.values, [0, Number.POSITIVE_INFINITY]), attacker };
  },
};

export const sameKey: Measure = {
  id: "inversionSameKey",
  title: "Inversion, same key",
  description: "The share of rebuilt features that open the account that the template was stolen from.",
  ...STOLEN,
  property: "access",
  kind: "attack",
  decisive: true,
  read: (evidence) => best(evidence, sameKey, readRates),
  judge: ({ measured }) => judgeAccess(measured, "Inverting the template", "at the first try"),
};

export const rekeyed: Measure = {
  id: "inversionRekeyed",
  title: "Inversion, re-keyed",
  description:
    "The share of rebuilt features that are accepted after the victim revokes and enrols another sample under a new key.",
  ...STOLEN,
  needs: "a revoked template, its key and the new key",
  property: "renewability",
  kind: "attack",
  decisive: true,
  series: [
    {
      id: "multiplicityRekeyed",
      name: "multiplicity-rekeyed",
      title: "Inversion from several codes: after re-keying",
      caption: "How often that estimate opens the account after the victim has enrolled again under a new key.",
      ...MULTIPLICITY,
      y: "Share of attempts accepted",
      kind: "rate",
    },
  ],
  read: (evidence) => best(evidence, rekeyed, readRates),
  readSeries: (evidence) => overRecords(evidence, rekeyed, readRates),
  judge: (found) => judgeAgainstControl(found, "After a new enrolment, features rebuilt from the old template"),
};

export const unprotected: Measure = {
  id: "inversionUnprotected",
  title: "Inversion, unprotected matcher",
  description:
    "The share of rebuilt features that an unprotected matcher, at its EER threshold, takes for another sample of the victim.",
  ...STOLEN,
  property: "irreversibility",
  kind: "score",
  read: (evidence) => best(evidence, unprotected, readUnprotected),
  judge: (found) =>
    judgeAdvantage(
      found,
      (own, control) =>
        `An unprotected matcher accepts ${percent(own)} of rebuilt features, against ${percent(control)} from a stranger's template.`,
    ),
};
