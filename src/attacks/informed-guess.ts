import type { Matrix } from "../core/matrix.ts";
import type { FeatureAttack } from "./attack.ts";

export const informedGuess: FeatureAttack<"population"> = {
  id: "informedGuess",
  title: "Informed guess",
  description: "As A4, but each feature is guessed with the mean and spread that it has in other people.",
  needs: "the victim's key and other people's samples",
  knows: ["population"],
  presents: "features with the victim's key",
  forge({ attempts, featureLength, random, population: { mean, spread } }): Matrix {
    const data = random.normal(attempts * featureLength);
    for (let at = 0; at < data.length; at += featureLength) {
      for (let j = 0; j < featureLength; j++) data[at + j] = mean[j] + spread[j] * data[at + j];
    }
    return { rows: attempts, columns: featureLength, data };
  },
};
