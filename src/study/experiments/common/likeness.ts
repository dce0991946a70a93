/**
 * How like the truth rebuilt features are. One feature with a large offset or unit decides a plain cosine alone, so
 * each is also taken with every feature standardised, and the worse verdict counts.
 */
import { columnMoments, cosine, type Matrix, rowOf } from "../../../core/matrix.ts";
import { remembered } from "../../../core/remembered.ts";
import { decimal } from "../../../core/wording.ts";
import { norm, rowNorms } from "../../../maths/inference/algebra.ts";
import { normalise, restore } from "../../../schemes/stages/normalisation.ts";
import type { Evidence } from "../../engine/evidence.ts";
import type { Measure } from "../../engine/experiment.ts";
import type { Measurement } from "../../engine/measurement.ts";
import { valuesAt } from "../../engine/recorder.ts";
import { controlOf, type TallyKey } from "../../engine/tally-key.ts";
import { bareValues } from "../../setup/samples.ts";
import { type Case, FULLEST_CONTROL, type Judgement, judgeAdvantage } from "../../verdicts/judgement.ts";
import { fromStrangers, normalisedPopulation, type Scope, withOpposites } from "./rebuilding.ts";

/** A sample is rebuilt exactly when both cosines reach these. */
export const EXACT = { plain: 0.999, standardised: 0.99 } as const;

const standardisedId = (id: string): string => id.replace("Cosine", "Standardised");

type LikenessKind = "plain" | "standardised" | "exact";

export const COSINES: readonly LikenessKind[] = ["plain", "standardised"];

const momentsOf = remembered(columnMoments);
const medianLengthOf = remembered((rows: Matrix) => rowNorms(rows).sort()[rows.rows >> 1]);

/** The spread is over both halves of the subjects, since a feature may vary only in the victims' own. */
const weightsOf = remembered((population: Matrix) =>
  remembered((ownHalf: Matrix) => {
    const variances = momentsOf(ownHalf).spread.map((value, j) => value ** 2 + momentsOf(population).spread[j] ** 2);
    return variances.map((variance) => (variance > 0 ? 1 / Math.sqrt(variance) : 0));
  }),
);

/** The cosine of `stretch` times an estimate with the truth, once standardised. Both are normalised. */
function standardisedCosine(
  { deployment, victims }: Scope,
  estimate: Float32Array,
  stretch: number,
  truth: Float32Array,
): number {
  const population = normalisedPopulation(deployment, victims[0]);
  const weights = weightsOf(population)(normalisedPopulation(deployment, victims[0] + 1));
  const { mean } = momentsOf(population);
  let product = 0;
  let ofEstimate = 0;
  let ofTruth = 0;
  for (let j = 0; j < mean.length; j++) {
    const a = (stretch * estimate[j] - mean[j]) * weights[j];
    const b = (truth[j] - mean[j]) * weights[j];
    product += a * b;
    ofEstimate += a * a;
    ofTruth += b * b;
  }
  return Math.max(-1, Math.min(1, product / Math.sqrt(ofEstimate) / Math.sqrt(ofTruth))) || 0;
}

/** 1 - likeness between what each victim enrolled and the row of the same place. */
export function errorsOf(scope: Scope, estimates: Matrix, kind: LikenessKind): Float64Array {
  const { deployment, victims } = scope;
  const { normalisation, sampleSpace } = deployment.unit;
  const usualLength = medianLengthOf(normalisedPopulation(deployment, victims[0]));
  const tried = withOpposites(deployment, estimates).map((rows) =>
    normalise(normalisation, bareValues(sampleSpace, rows)),
  );
  const likeness = (estimate: Float32Array, truth: Float32Array): number => {
    // Centring makes the length matter, and an estimate may be only a direction.
    const atLength = (length: number): number =>
      standardisedCosine(scope, estimate, length / (norm(estimate) || 1), truth);
    if (kind === "standardised") return Math.max(standardisedCosine(scope, estimate, 1, truth), atLength(usualLength));
    const plain = cosine(restore(normalisation, estimate), restore(normalisation, truth));
    return kind === "plain" ? plain : +(plain >= EXACT.plain && atLength(norm(truth)) >= EXACT.standardised);
  };
  return Float64Array.from(victims, (victim, row) => {
    const truth = deployment.referenceOf(deployment.cohort.enrolmentOf(victim));
    return 1 - Math.max(...tried.map((rows) => likeness(rowOf(rows, row), truth)));
  });
}

/** By default, counts both of `cosineMeasures`, where `key.of` is the id of the plain one. Each has its control. */
export function countLikeness(scope: Scope, key: TallyKey, estimates: Matrix, kinds: typeof COSINES = COSINES): void {
  const { victims, length, counter } = scope;
  for (const kind of kinds) {
    const own = kind === "standardised" ? { ...key, of: standardisedId(key.of) } : key;
    const count = (under: TallyKey, rows: Matrix): void =>
      counter.onSampled(valuesAt(length), under, Int32Array.from(victims), errorsOf(scope, rows, kind));
    count(own, estimates);
    if (victims.length > 1) count(controlOf(own), fromStrangers(estimates));
  }
}

/** The plain cosine, whose id and title end in that word, and the standardised one. `opening` begins a verdict's reason. */
export function cosineMeasures(
  definition: Omit<Measure, "read" | "property" | "kind">,
  read: (evidence: Evidence, id: string) => Measurement,
  opening: string,
): [plain: Measure, standardised: Measure] {
  const judge = (found: Case, what: string): Judgement =>
    judgeAdvantage(
      found,
      (own, control) =>
        `${opening} at ${what} ${decimal(own)}, against ${decimal(control)} from a stranger's template.`,
    );
  const shared = { ...definition, property: "irreversibility", kind: "score" } as const;
  const { role: _role, series: _series, readSeries: _readSeries, ...inherited } = shared;
  const standardised: Measure = {
    ...inherited,
    id: standardisedId(definition.id),
    title: definition.title.replace(/cosine$/, "standardised cosine"),
    description: `As ${definition.id}, after each feature is centred and divided by its spread, so that no offset or unit decides it.`,
    read: (evidence) => read(evidence, standardised.id),
    judge: (found) => judge(found, "standardised cosine"),
  };
  // Where the plain cosine has no room to show a leak, only the standardised one can say that none shows.
  const isSuperseded = ({ measured, other }: Case): boolean =>
    (measured.control?.value?.value ?? 0) > FULLEST_CONTROL && other(standardised)?.value !== undefined;
  const plain: Measure = {
    ...shared,
    read: (evidence) => read(evidence, definition.id),
    judge(found) {
      const judgement = judge(found, "cosine");
      return judgement.level === "unclear" && isSuperseded(found) ? undefined : judgement;
    },
  };
  return [plain, standardised];
}
