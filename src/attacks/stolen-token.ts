import type { FeatureAttack } from "./attack.ts";

export const stolenToken: FeatureAttack<never> = {
  id: "A4",
  title: "Stolen token",
  description: "The share of blind guesses, uniform from 0 to 1, that are accepted with the victim's key.",
  needs: "the victim's key",
  knows: [],
  presents: "features with the victim's key",
  forge: ({ attempts, featureLength, random }) => ({
    rows: attempts,
    columns: featureLength,
    data: random.uniform(attempts * featureLength),
  }),
};
