import { type Codes, createCodes } from "../core/codes.ts";
import { majorityOf } from "../kernels/majority.ts";
import type { CodeAttack } from "./attack.ts";

/** At each position, the commonest symbol; of several, the one that got there first. */
function commonestOf({ length, stride, data }: Codes, picks: Int32Array, q: number, alphabet: number): Codes {
  const forged = createCodes("symbols", picks.length / q, length);
  const votes = new Int32Array(alphabet);
  const starts = picks.map((pick) => pick * stride);
  for (let attempt = 0; attempt < forged.count; attempt++) {
    const [first, end] = [attempt * q, (attempt + 1) * q];
    for (let j = 0; j < length; j++) {
      let best = 0;
      for (let k = first; k < end; k++) {
        const symbol = data[starts[k] + j];
        // Votes rank first, then earliness; the symbol's place among the picks rides along.
        best = Math.max(best, (++votes[symbol] << 15) | (end - 1 - k));
      }
      for (let k = first; k < end; k++) votes[data[starts[k] + j]] = 0;
      forged.data[attempt * length + j] = data[starts[end - 1 - (best & 0x7fff)] + j];
    }
  }
  return forged;
}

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
      if (space.kind === "bits") return majorityOf(oldCodes, picks, q);
      return space.kind === "symbols" ? commonestOf(oldCodes, picks, q, space.alphabet) : meanOf(oldCodes, picks, q);
    },
  };
}
