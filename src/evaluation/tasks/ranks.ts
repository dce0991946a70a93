/** Identification: where each probe's own reference ranks among the gallery's. */
import { type Codes, selectCodes } from "../../core/codes.ts";
import { rowOf, rowRange } from "../../core/matrix.ts";
import type { Ledger } from "../../metrics/tally.ts";
import { RANKS, STOLEN_KEY_RANKS } from "../scenarios.ts";
import { type Bench, countValues } from "./bench.ts";
import { distancesAt, featureDistances } from "./distances.ts";
import { type StepOf, UNPROTECTED_LENGTH } from "./task.ts";
import { normalisedFeatures } from "./unprotected.ts";

const galleryOf = ({ cohort, unit }: Bench): number[] => cohort.victims.slice(0, unit.cohort.gallery);

const referenceRows = (bench: Bench): number[] => galleryOf(bench).map((member) => bench.cohort.referenceRow(member));

/** Ties are broken at random, so a code that is the same for everyone identifies one in the gallery's size. */
function countRanks(
  bench: Bench,
  length: number,
  scenario: string,
  ledger: Ledger,
  toGallery: (row: number) => Float64Array,
): void {
  for (const [place, member] of galleryOf(bench).entries()) {
    const random = bench.random(member, scenario, length);
    const ranks = bench.cohort.probeRows(member).map((row) => {
      const distances = toGallery(row);
      let [closer, tied] = [0, 0];
      for (let k = 0; k < distances.length; k++) {
        closer += +(distances[k] < distances[place]);
        tied += +(distances[k] === distances[place]);
      }
      return 1 + closer + (tied > 1 ? random.integer(tied) : 0);
    });
    countValues(ledger, length, scenario, place, ranks);
  }
}

export function rankFeatures(bench: Bench, _: StepOf<"unprotected ranks">, ledger: Ledger): undefined {
  const [features, references] = [normalisedFeatures(bench), referenceRows(bench)];
  countRanks(bench, UNPROTECTED_LENGTH, RANKS, ledger, (row) =>
    featureDistances(bench.unit.settings, rowOf(features, row), features, references),
  );
}

export async function rankCodes(bench: Bench, { own }: StepOf<"ranks">, ledger: Ledger): Promise<undefined> {
  const { features, offsets } = bench.unit.cohort;
  const gallery = galleryOf(bench);
  const samples = rowRange(features, 0, offsets[gallery[gallery.length - 1] + 1]);
  const underOneKey = await bench.longest.keyed(bench.key("gallery", 0)).protect(samples);
  const pairing = Int32Array.from(gallery.keys());
  const cases: [string, Codes][] = [
    [RANKS, own],
    [STOLEN_KEY_RANKS, underOneKey],
  ];
  for (const [scenario, codes] of cases) {
    const references = selectCodes(codes, referenceRows(bench));
    const rows = new Int32Array(gallery.length);
    for (const { space } of bench.systems) {
      countRanks(bench, space.length, scenario, ledger, (row) =>
        distancesAt(space, references, selectCodes(codes, rows.fill(row)), pairing),
      );
    }
  }
}
