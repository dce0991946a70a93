import { matrixOfRows } from "../core/matrix.ts";
import type { FeatureAttack } from "./attack.ts";

export const meanGuess: FeatureAttack<"population"> = {
  id: "meanGuess",
  title: "Mean guess",
  description: "The share of victims whose key makes one guess pass: the mean of other people's features.",
  needs: "the victim's key and other people's samples",
  knows: ["population"],
  presents: "features with the victim's key",
  forge: ({ population }) => matrixOfRows([population.mean]),
};
