import type { Codes } from "../core/codes.ts";
import { wasm } from "./generated/majority.ts";
import { roundUp } from "./linear.ts";
import { lazyWorkspace } from "./workspace.ts";

interface Kernels {
  majority(
    codes: number,
    stride: number,
    picks: number,
    attempts: number,
    q: number,
    planes: number,
    out: number,
  ): void;
}

const workspace = lazyWorkspace<Kernels>(wasm);

/** For each `q` picks in turn, the bitwise majority of those codes. The first pick breaks a tie. */
export function majorityOf(codes: Codes, picks: Int32Array, q: number): Codes {
  const count = picks.length / q;
  const stride = roundUp(codes.stride, 4);
  const space = workspace();
  space.begin();
  const source = space.reserve(codes.count * stride * 4);
  const staged = space.view(Int32Array, source, codes.count * stride);
  for (let i = 0; i < codes.count; i++) {
    for (let word = 0; word < codes.stride; word++) staged[i * stride + word] = codes.data[i * codes.stride + word];
  }
  const out = space.reserve(count * stride * 4);
  space.kernels.majority(source, stride * 4, space.put(picks), count, q, space.reserve(32 * 16), out);
  return { ...codes, count, stride, data: space.view(Int32Array, out, count * stride).slice() };
}
