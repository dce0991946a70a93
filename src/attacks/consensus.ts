import { type Codes, createCodes } from "../core/codes.ts";
import { createMatrix } from "../core/matrix.ts";
import { product } from "../maths/inference/algebra.ts";
import { majorityOf } from "../maths/kernels/code-counts.ts";
import type { RandomStream } from "../maths/random/stream.ts";
import { valuesOf } from "./template-values.ts";

/** From this many codes, one matrix product is quicker than adding them in turn. */
const MANY = 16;

function meansOf(codes: Codes, picks: Int32Array, q: number): Codes {
  const { count, length } = codes;
  const values = valuesOf(codes);
  const forged = createCodes("reals", picks.length / q, length);
  if (q >= MANY) {
    const weights = createMatrix(forged.count, count);
    for (const [k, pick] of picks.entries()) weights.data[Math.floor(k / q) * count + pick] = 1 / q;
    return { ...forged, data: product(weights, values).data };
  }
  const shares = new Float64Array(values.data).map((value) => value / q);
  const sums = forged.data as Float32Array;
  for (let k = 0; k < picks.length; k++) {
    const from = picks[k] * length;
    const to = Math.floor(k / q) * length;
    for (let j = 0; j < length; j++) sums[to + j] += shares[from + j];
  }
  return forged;
}

/** Each attempt is the majority bit, the commonest symbol or the mean of `q` of the codes, drawn afresh. */
export function consensusOf(codes: Codes, q: number, attempts: number, random: RandomStream): Codes {
  const order = Int32Array.from({ length: codes.count }, (_, k) => k);
  const picks = new Int32Array(attempts * q);
  for (let attempt = 0; attempt < attempts; attempt++) {
    random.shuffleFront(order, q);
    for (let k = 0; k < q; k++) picks[attempt * q + k] = order[k];
  }
  return codes.kind === "reals" ? meansOf(codes, picks, q) : majorityOf(codes, picks, q);
}
