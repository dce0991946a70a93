import type { FeatureAttack } from "./attack.ts";

export const stolenBiometric: FeatureAttack<"biometric"> = {
  id: "A5",
  title: "Stolen biometric",
  description: "The share of the victim's own samples that are accepted under keys that the attacker drew.",
  needs: "the victim's biometric",
  knows: ["biometric"],
  presents: "features with other keys",
  forge: ({ biometric }) => biometric,
};
