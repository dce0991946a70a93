import { percent, thresholdText, withinTries } from "../../core/wording.ts";
import type { Result } from "../../study/results/results.ts";
import { choiceLabel, datasetLabel, resultTitleOf } from "../labels.ts";
import { missesFrr, ranked } from "../lookup.ts";
import { assumptionOf } from "../verdict-words.ts";
import type { View } from "../view.ts";
import { sizeCell } from "./cells.ts";
import { numberCell, proseCell, type Table, type TableRow } from "./table.ts";

const OVER_THE_LIMIT = "No threshold meets the FRR, so it ranks behind all that do.";

export const FRONT_NOTE =
  "On the front: it meets the FRR, and no other that does is better on template size or stolen-key access without " +
  "being worse on the other.";

export function isOnFront(result: Result, rivals: Result[]): boolean {
  const beats = (other: Result): boolean => {
    const smaller = result.template.sizeInBits - other.template.sizeInBits;
    const safer = (result.advice?.stolenKeyAccess ?? 0) - (other.advice?.stolenKeyAccess ?? 1);
    return !missesFrr(other) && smaller >= 0 && safer >= 0 && smaller + safer > 0;
  };
  return !missesFrr(result) && !rivals.some(beats);
}

/** The results of one data set at equal convenience, from the best down. */
export function rankingTable({ results, ofDataset }: View): Table | undefined {
  const [{ dataset, advice: first }] = ofDataset;
  if (!first || results.design) return undefined;
  const rows = ranked(results, ofDataset).flatMap((result, rank): TableRow[] => {
    const { advice, threshold } = result;
    if (!advice) return [];
    const cells = [
      { text: threshold.yesOrNo ? "its own" : thresholdText(advice.threshold) },
      { ...numberCell(advice.frr, percent), footnotes: missesFrr(result) ? [OVER_THE_LIMIT] : [] },
      numberCell(advice.far, percent),
      { ...numberCell(advice.stolenKeyAccess, percent, advice.interval), isBest: rank === 0 && ofDataset.length > 1 },
      proseCell(resultTitleOf(results, advice.metric)),
      sizeCell(result),
      { text: isOnFront(result, ofDataset) ? "yes" : "no" },
    ];
    return [{ kind: "main", label: choiceLabel(result), cells }];
  });
  return {
    name: ["ranking", dataset],
    title: `Ranking at an FRR of at most ${percent(first.maxFrr)} on ${datasetLabel(results, dataset)}, ${assumptionOf(results)}`,
    columns: ["Scheme", "Threshold", "FRR", "FAR", "Opened", "By", "Template bits", "Front"],
    rows,
    notes: [
      `Opened: the share of accounts that the best attacker with the account's key opens ${withinTries(results.options)}, at the strictest threshold that meets the FRR. Ties go to the lower stolen-key EER.`,
      FRONT_NOTE,
    ],
  };
}
