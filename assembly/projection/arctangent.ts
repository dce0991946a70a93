import { sumOfLanes } from "./estimate";

export const QUARTER_TURN: f64 = Math.PI / 2;
/** 2^-126, the smallest normal float32. It keeps 0 / 0 away. */
const TINY: f32 = 1.1754943508222875e-38;

/** atan(r) for 0 <= r <= 1, within 2e-8 before rounding: Abramowitz and Stegun, 4.4.49. */
export function arctangent(r: v128): v128 {
  const s = f32x4.mul(r, r);
  let sum = f32x4.add(f32x4.mul(s, f32x4.splat(0.0028662257)), f32x4.splat(-0.0161657367));
  sum = f32x4.add(f32x4.mul(s, sum), f32x4.splat(0.0429096138));
  sum = f32x4.add(f32x4.mul(s, sum), f32x4.splat(-0.07528964));
  sum = f32x4.add(f32x4.mul(s, sum), f32x4.splat(0.1065626393));
  sum = f32x4.add(f32x4.mul(s, sum), f32x4.splat(-0.1420889944));
  sum = f32x4.add(f32x4.mul(s, sum), f32x4.splat(0.1999355085));
  sum = f32x4.add(f32x4.mul(s, sum), f32x4.splat(-0.3333314528));
  return f32x4.mul(r, f32x4.add(f32x4.mul(s, sum), f32x4.splat(1)));
}

/**
 * The defining sum of atan(b_j^2 / V_ij). A term past 45 degrees is a whole quarter turn less a small angle; counting
 * the turns apart keeps the small angles, which decide the bit when the turns cancel.
 */
export function definingPhase(row: usize, vector: usize, n: usize): f64 {
  const signBit = f32x4.splat(-0.0);
  let angles = f32x4.splat(0);
  let turns = i32x4.splat(0);
  for (const end = row + n * 4; row < end; row += 16, vector += 16) {
    const x = f32x4.mul(v128.load(row), v128.load(row));
    const v = v128.load(vector);
    const size = i32x4.max_s(v128.andnot(v, signBit), f32x4.splat(TINY));
    const steep = i32x4.gt_s(x, size);
    const angle = arctangent(f32x4.div(i32x4.min_s(x, size), i32x4.max_s(x, size)));
    angles = f32x4.add(angles, v128.xor(angle, v128.and(v128.xor(v, steep), signBit)));
    turns = i32x4.add(turns, v128.and(steep, v128.or(i32x4.shr_s(v, 31), i32x4.splat(1))));
  }
  return <f64>sumOfLanes(f32x4.convert_i32x4_s(turns)) * QUARTER_TURN + <f64>sumOfLanes(angles);
}

/** The argument of re + i im, in -pi to pi by the sign bit of im. */
export function argument(re: v128, im: v128): v128 {
  const x = f32x4.abs(re);
  const y = f32x4.abs(im);
  let angle = arctangent(f32x4.div(i32x4.min_s(x, y), i32x4.max_s(x, y)));
  angle = v128.bitselect(f32x4.sub(f32x4.splat(<f32>QUARTER_TURN), angle), angle, i32x4.gt_s(y, x));
  angle = v128.bitselect(f32x4.sub(f32x4.splat(<f32>Math.PI), angle), angle, i32x4.shr_s(re, 31));
  return v128.or(angle, v128.and(im, f32x4.splat(-0.0)));
}
