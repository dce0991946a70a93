import { sumOfLanes } from "./estimate";

export const QUARTER_TURN: f64 = Math.PI / 2;

/**
 * Abramowitz and Stegun's 4.4.49, highest power first; then 2^-126, which keeps 0 / 0 away; then -0. They are read from
 * memory because V8 rebuilds a literal vector with three instructions at each use.
 */
const CONSTANTS = memory.data<f32>([
  0.0028662257, -0.0161657367, 0.0429096138, -0.07528964, 0.1065626393, -0.1420889944, 0.1999355085, -0.3333314528, 1,
  1.1754943508222875e-38, -0.0,
]);

/** atan(r) for |r| <= 1, within 2e-8 before rounding. */
function arctangent(r: v128): v128 {
  const s = f32x4.mul(r, r);
  let sum = f32x4.add(f32x4.mul(s, v128.load32_splat(CONSTANTS)), v128.load32_splat(CONSTANTS, 4));
  sum = f32x4.add(f32x4.mul(s, sum), v128.load32_splat(CONSTANTS, 8));
  sum = f32x4.add(f32x4.mul(s, sum), v128.load32_splat(CONSTANTS, 12));
  sum = f32x4.add(f32x4.mul(s, sum), v128.load32_splat(CONSTANTS, 16));
  sum = f32x4.add(f32x4.mul(s, sum), v128.load32_splat(CONSTANTS, 20));
  sum = f32x4.add(f32x4.mul(s, sum), v128.load32_splat(CONSTANTS, 24));
  sum = f32x4.add(f32x4.mul(s, sum), v128.load32_splat(CONSTANTS, 28));
  return f32x4.mul(r, f32x4.add(f32x4.mul(s, sum), v128.load32_splat(CONSTANTS, 32)));
}

/**
 * The defining sum of atan(b_j^2 / V_ij). A term past 45 degrees is a whole quarter turn less a small angle; counting
 * the turns apart keeps the small angles, which decide the bit when the turns cancel. `scratch` has room for 4 n bytes.
 */
export function definingPhase(row: usize, vector: usize, n: usize, scratch: usize): f64 {
  const tiny = v128.load32_splat(CONSTANTS, 36);
  const signBit = v128.load32_splat(CONSTANTS, 40);
  const end = scratch + n * 4;
  let steeps = i32x4.splat(0);
  let negatives = steeps;
  // The ratios first, each with the sign of its angle: two short loops overlap better than one long chain.
  for (let at = scratch; at < end; at += 16, row += 16, vector += 16) {
    const b = v128.load(row);
    const x = f32x4.mul(b, b);
    const v = v128.load(vector);
    const size = i32x4.max_s(v128.andnot(v, signBit), tiny);
    const steep = i32x4.gt_s(x, size);
    const ratio = f32x4.div(i32x4.min_s(x, size), i32x4.max_s(x, size));
    v128.store(at, v128.or(ratio, v128.and(v128.xor(v, steep), signBit)));
    steeps = i32x4.sub(steeps, steep);
    negatives = i32x4.add(negatives, i32x4.shr_u(v128.and(v, steep), 31));
  }
  let angles = f32x4.splat(0);
  for (let at = scratch; at < end; at += 32) {
    const first = inline.always(arctangent(v128.load(at)));
    angles = f32x4.add(f32x4.add(angles, first), inline.always(arctangent(v128.load(at, 16))));
  }
  const turns = f32x4.convert_i32x4_s(i32x4.sub(steeps, i32x4.shl(negatives, 1)));
  return <f64>sumOfLanes(turns) * QUARTER_TURN + <f64>sumOfLanes(angles);
}
