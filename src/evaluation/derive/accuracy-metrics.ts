import { relativeGain } from "../../metrics/statistic.ts";
import type { Measure } from "./reading.ts";

const ERROR = { property: "accuracy", kind: "error", paper: true } as const;

export const performance: Measure = {
  id: "A1",
  title: "Performance",
  description:
    "The share of the unprotected system's error area that protection removes: 1 is all, and below 0 it adds errors.",
  ...ERROR,
  kind: "score",
  read({ accuracy: { normal, unprotected } }) {
    if (unprotected.errorArea.value.value === 0)
      return { reason: "The unprotected system makes no error to compare with" };
    return { value: relativeGain(normal.errorArea.value, unprotected.errorArea.value) };
  },
};

export const ERROR_RATES: readonly Measure[] = [
  {
    id: "eer",
    title: "EER",
    description: "The equal error rate when everyone has their own key.",
    ...ERROR,
    read: ({ accuracy }) => accuracy.normal.eer,
  },
  {
    id: "originalEer",
    title: "Unprotected EER",
    description: "The equal error rate of the features without protection.",
    ...ERROR,
    read: ({ accuracy }) => accuracy.unprotected.eer,
  },
  {
    id: "originalErrorArea",
    title: "Unprotected error area",
    description: "The chance that, without protection, an impostor is closer than a genuine user.",
    ...ERROR,
    read: ({ accuracy }) => accuracy.unprotected.errorArea,
  },
  {
    id: "stolenKeyEer",
    title: "Stolen-key EER",
    description: "The equal error rate when impostors have the victim's key, so that the biometric alone decides.",
    ...ERROR,
    read: ({ accuracy }) => accuracy.stolenKey.eer,
  },
];
