import type { FeatureAttack } from "./attack.ts";

export const worstCase: FeatureAttack<"strangers"> = {
  id: "A6",
  title: "Worst case",
  description: "The share of other people's samples that are accepted with the victim's key.",
  needs: "the victim's key and anyone's biometric",
  knows: ["strangers"],
  presents: "features with the victim's key",
  forge: ({ strangers }) => strangers,
};
