import { type Codes, createCodes } from "../core/codes.ts";
import { majorityOf } from "../kernels/majority.ts";
import type { CodeAttack } from "./attack.ts";

function meanOf({ length, stride, data }: Codes, picks: Int32Array, q: number): Codes {
  const forged = createCodes("reals", picks.length / q, length);
  for (let k = 0; k < picks.length; k++) {
    const [from, to] = [picks[k] * stride, Math.floor(k / q) * length];
    for (let j = 0; j < length; j++) forged.data[to + j] += data[from + j] / q;
  }
  return forged;
}

/** The attacker overhears the victim's codes under `q` other keys, and presents their consensus. */
export function listening(id: string, q: number): CodeAttack<"oldCodes"> {
  return {
    id,
    title: `Listening, ${q} code${q === 1 ? "" : "s"}`,
    description: `The share of attempts accepted when each is the consensus of ${q} of the victim's codes under other keys.`,
    needs: `${q} of the victim's codes under other keys`,
    property: "unlinkability",
    knows: ["oldCodes"],
    presents: "codes",
    byPosition: true,
    forge({ oldCodes, attempts, random, space }): Codes {
      const order = Int32Array.from({ length: oldCodes.count }, (_, k) => k);
      const picks = new Int32Array(attempts * q);
      for (let attempt = 0; attempt < attempts; attempt++) {
        random.shuffleFront(order, q);
        for (let k = 0; k < q; k++) picks[attempt * q + k] = order[k];
      }
      return space.kind === "reals" ? meanOf(oldCodes, picks, q) : majorityOf(oldCodes, picks, q);
    },
  };
}
