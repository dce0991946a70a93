/** Identification: where each probe's own reference ranks among the gallery's. */
import { type Codes, selectCodes } from "../../core/codes.ts";
import { rowOf, rowRange } from "../../core/matrix.ts";
import type { Ledger } from "../../metrics/ledger.ts";
import { streamFor } from "../../random/stream.ts";
import { RANKS, STOLEN_KEY_RANKS } from "../scenarios.ts";
import { type Bench, countValues } from "./bench.ts";
import { distancesAt, featureDistances } from "./distances.ts";
import { type StepOf, UNPROTECTED_LENGTH } from "./task.ts";
import { normalisedFeatures } from "./unprotected.ts";

interface Gallery {
  /** Rows. */
  readonly references: readonly number[];
  readonly probes: Int32Array;
  /** For each probe, its own reference's place in the gallery. */
  readonly places: Int32Array;
}

function galleryOf({ cohort, unit }: Bench): Gallery {
  const members = cohort.victims.slice(0, unit.cohort.gallery);
  const probes = members.map((member) => [...cohort.probeRows(member)]);
  return {
    references: members.map((member) => cohort.referenceRow(member)),
    probes: Int32Array.from(probes.flat()),
    places: Int32Array.from(probes.flatMap((rows, place) => rows.map(() => place))),
  };
}

/**
 * `distances` has, for each reference, its distance to each probe. Ties are broken at random, so a code that is the
 * same for everyone identifies one probe in the gallery's size.
 */
function countRanks(
  { unit }: Bench,
  length: number,
  scenario: string,
  { places }: Gallery,
  distances: readonly Float64Array[],
  ledger: Ledger,
): void {
  const random = streamFor(unit.settings.seed, unit.repeat, scenario, length);
  const ranks = places.map((place, probe) => {
    const own = distances[place][probe];
    let closer = 0;
    let tied = 0;
    for (let k = 0; k < distances.length; k++) {
      closer += +(distances[k][probe] < own);
      tied += +(distances[k][probe] === own);
    }
    return 1 + closer + (tied > 1 ? random.integer(tied) : 0);
  });
  countValues(ledger, length, scenario, places, ranks);
}

export function rankFeatures(bench: Bench, _: StepOf<"unprotected ranks">, ledger: Ledger): undefined {
  const [features, gallery] = [normalisedFeatures(bench), galleryOf(bench)];
  const distances = gallery.references.map((row) =>
    featureDistances(bench.unit.settings, rowOf(features, row), features, gallery.probes),
  );
  countRanks(bench, UNPROTECTED_LENGTH, RANKS, gallery, distances, ledger);
}

export async function rankCodes(bench: Bench, { own }: StepOf<"ranks">, ledger: Ledger): Promise<undefined> {
  const gallery = galleryOf(bench);
  const samples = rowRange(bench.unit.cohort.features, 0, gallery.probes[gallery.probes.length - 1] + 1);
  const underOneKey = await bench.longest.keyed(bench.key("gallery", 0)).protect(samples);
  const cases: [string, Codes][] = [
    [RANKS, own],
    [STOLEN_KEY_RANKS, underOneKey],
  ];
  for (const [scenario, codes] of cases) {
    const probes = selectCodes(codes, gallery.probes);
    const references = gallery.references.map((row) => selectCodes(codes, [row]));
    for (const { space } of bench.systems) {
      const distances = references.map((reference) => distancesAt(space, reference, probes));
      countRanks(bench, space.length, scenario, gallery, distances, ledger);
    }
  }
}
