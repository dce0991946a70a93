/** What the reader has chosen to look at. Every table and figure is a function of it. */
import type { Result, Results } from "../study/results/results.ts";
import { curveThresholds } from "./curves.ts";
import { bestOfEach, byDataset, familyOf, ranked, sweeps } from "./lookup.ts";

export interface View {
  results: Results;
  result: Result;
  /** The length last asked for, which outlasts a visit to a scheme that does not have it. Absent for each scheme's best. */
  bits?: number;
  /** Where the slider is. */
  threshold: number;
  /** Every result on the chosen data set. */
  ofDataset: Result[];
  /** Those of the chosen scheme, from the shortest code to the longest. */
  sweep: Result[];
  /** One for each setting that --vary gave the chosen scheme, at the length nearest to the chosen result's. */
  settings: Result[];
  /** The chosen result, and each other scheme at its best setting: at its best length, or the nearest to the chosen one. */
  peers: Result[];
}

type Choice = Partial<Pick<Result, "dataset" | "scheme" | "bits">>;

/** Not every scheme has every size, so the nearest stands in. */
const sizeOf = (results: Results, sweep: Result[], bits: number | undefined): Result =>
  bits === undefined
    ? ranked(results, sweep)[0]
    : sweep.reduce((best, each) => (Math.abs(each.bits - bits) <= Math.abs(best.bits - bits) ? each : best));

const sweepIn = (all: Result[][], scheme?: string): Result[] => all.find(([each]) => each.scheme === scheme) ?? all[0];

export function viewAt(results: Results, result: Result, bits?: number): View {
  const ofDataset = results.results.filter(({ dataset }) => dataset === result.dataset);
  const all = sweeps(ofDataset);
  const isFamily = (other: Result): boolean => familyOf(other) === familyOf(result);
  const settings = sweeps(ofDataset.filter(isFamily)).map((sweep) => sizeOf(results, sweep, result.bits));
  const peers = bestOfEach(results, ofDataset).map((best) =>
    isFamily(best) && result.varied ? result : sizeOf(results, sweepIn(all, best.scheme), bits),
  );
  const threshold = curveThresholds(result).value;
  return { results, result, bits, threshold, ofDataset, sweep: sweepIn(all, result.scheme), settings, peers };
}

/** What is not chosen, or does not exist, is the first data set and the scheme recommended for it. */
export function viewOf(results: Results, { dataset, scheme, bits }: Choice = {}): View {
  const all = byDataset(results);
  const ofDataset = all.find(([each]) => each.dataset === dataset) ?? all[0];
  return viewAt(results, sizeOf(results, sweepIn(sweeps(ranked(results, ofDataset)), scheme), bits), bits);
}

export const isSliderMoved = ({ result, threshold }: View): boolean => threshold !== curveThresholds(result).value;
