/** The system without protection, on the same pairs and behind the same normalisation. */
import { type Matrix, rowOf } from "../../core/matrix.ts";
import type { Ledger } from "../../metrics/ledger.ts";
import { normalise } from "../normalisation.ts";
import { bySource, GENUINE, IMPOSTOR } from "../scenarios.ts";
import { type Bench, countValues } from "./bench.ts";
import { featureDistances } from "./distances.ts";
import { type StepOf, UNPROTECTED_LENGTH } from "./task.ts";

const featuresByBench = new WeakMap<Bench, Matrix>();

export function normalisedFeatures(bench: Bench): Matrix {
  const features = featuresByBench.get(bench) ?? normalise(bench.unit.normalisation, bench.unit.cohort.features);
  featuresByBench.set(bench, features);
  return features;
}

export function compareFeatures(bench: Bench, { victims }: StepOf<"unprotected">, ledger: Ledger): undefined {
  const { cohort, unit } = bench;
  const features = normalisedFeatures(bench);
  for (const member of victims.map((place) => cohort.victims[place])) {
    const reference = rowOf(features, cohort.referenceRow(member));
    const strangers = cohort.strangerRows(member);
    const genuine = featureDistances(unit.settings, reference, features, cohort.probeRows(member));
    const impostor = featureDistances(unit.settings, reference, features, strangers);
    countValues(ledger, UNPROTECTED_LENGTH, GENUINE, unit.cohort.groups[member], genuine);
    countValues(ledger, UNPROTECTED_LENGTH, IMPOSTOR, unit.cohort.groups[member], impostor);
    countValues(ledger, UNPROTECTED_LENGTH, bySource(IMPOSTOR), cohort.groupsOf(strangers), impostor);
  }
}
