// Projections in 16-bit integers: twice as fast as float32, with an error that is bounded rigorously.
// `n`, the padded vector length, is a multiple of 16.

/** Rows and vectors are scaled to this length, which leaves room for rounding below 2^15. */
export const SCALE: f32 = 32000;

export function sumOfLanes(lanes: v128): f32 {
  const first = f32x4.extract_lane(lanes, 0) + f32x4.extract_lane(lanes, 1);
  return first + (f32x4.extract_lane(lanes, 2) + f32x4.extract_lane(lanes, 3));
}

/** Adding 1.5 x 2^23 leaves the nearest integer in the low bits. */
function rounded(values: v128, scale: v128): v128 {
  const magic = f32x4.splat(12582912);
  return i32x4.sub(f32x4.add(f32x4.mul(values, scale), magic), magic);
}

/** From float32 panels to `pairs` (16-bit panels, two features a lane) and `vectors` (float32, one vector a row). */
export function prepareVectors(panels: usize, panelCount: usize, n: usize, pairs: usize, vectors: usize): void {
  const scale = f32x4.splat(SCALE);
  for (let p: usize = 0; p < panelCount; p++) {
    for (let j: usize = 0; j < n; j += 4) {
      for (let half: usize = 0; half < 2; half++) {
        const from = panels + (p * n + j) * 32 + half * 16;
        const a = v128.load(from);
        const b = v128.load(from, 32);
        const c = v128.load(from, 64);
        const d = v128.load(from, 96);
        const pair = pairs + (p * n + j) * 16 + half * 16;
        v128.store(pair, v128.shuffle<i16>(rounded(a, scale), rounded(b, scale), 0, 8, 2, 10, 4, 12, 6, 14));
        v128.store(pair, v128.shuffle<i16>(rounded(c, scale), rounded(d, scale), 0, 8, 2, 10, 4, 12, 6, 14), 32);
        const abLow = v128.shuffle<f32>(a, b, 0, 4, 1, 5);
        const abHigh = v128.shuffle<f32>(a, b, 2, 6, 3, 7);
        const cdLow = v128.shuffle<f32>(c, d, 0, 4, 1, 5);
        const cdHigh = v128.shuffle<f32>(c, d, 2, 6, 3, 7);
        const to = vectors + ((p * 8 + half * 4) * n + j) * 4;
        v128.store(to, v128.shuffle<f64>(abLow, cdLow, 0, 2));
        v128.store(to + n * 4, v128.shuffle<f64>(abLow, cdLow, 1, 3));
        v128.store(to + n * 8, v128.shuffle<f64>(abHigh, cdHigh, 0, 2));
        v128.store(to + n * 12, v128.shuffle<f64>(abHigh, cdHigh, 1, 3));
      }
    }
  }
}

/**
 * Writes row `r` of a batch, scaled to length SCALE, among its group of 4 rows: groups[r / 4][j / 2][r % 4][j % 2].
 * Returns its length, or 0 when that is too small or too large to scale safely.
 */
export function quantiseRow(row: usize, n: usize, groups: usize, r: usize): f32 {
  let even = f32x4.splat(0);
  let odd = even;
  for (let at = row; at < row + n * 4; at += 32) {
    even = f32x4.add(even, f32x4.mul(v128.load(at), v128.load(at)));
    odd = f32x4.add(odd, f32x4.mul(v128.load(at, 16), v128.load(at, 16)));
  }
  const squared = sumOfLanes(f32x4.add(even, odd));
  const length: f32 = squared > 1e-28 && squared < 1e30 ? sqrt<f32>(squared) : 0;
  const scale = f32x4.splat(length > 0 ? SCALE / length : 0);
  let to = groups + (r & ~3) * n * 2 + (r & 3) * 4;
  for (let at = row; at < row + n * 4; at += 32, to += 64) {
    const packed = i16x8.narrow_i32x4_s(rounded(v128.load(at), scale), rounded(v128.load(at, 16), scale));
    v128.store32_lane(to, packed, 0);
    v128.store32_lane(to, packed, 1, 16);
    v128.store32_lane(to, packed, 2, 32);
    v128.store32_lane(to, packed, 3, 48);
  }
  return length;
}

/**
 * How far an estimate can be from SCALE^2 <row, vector> / |row|, computed exactly or in float32. Rounding moves each
 * side by at most 0.51 sqrt(n) in length (Cauchy-Schwarz); the second term covers every float32 rounding.
 */
export function estimateError(n: usize): f32 {
  return <f32>1.05 * SCALE * sqrt<f32>(<f32>n) + <f32>(n + 64) * SCALE * SCALE * <f32>1.5e-8;
}

/** out[r][lane]: the estimates for a group of 4 rows and a panel of 8 vectors. */
export function estimateTile(group: usize, pairs: usize, n: usize, out: usize): void {
  let low0 = i32x4.splat(0);
  let high0 = low0;
  let low1 = low0;
  let high1 = low0;
  let low2 = low0;
  let high2 = low0;
  let low3 = low0;
  let high3 = low0;
  const end = pairs + n * 16;
  do {
    const low = v128.load(pairs);
    const high = v128.load(pairs, 16);
    let factor = v128.load32_splat(group);
    low0 = i32x4.add(low0, i32x4.dot_i16x8_s(factor, low));
    high0 = i32x4.add(high0, i32x4.dot_i16x8_s(factor, high));
    factor = v128.load32_splat(group, 4);
    low1 = i32x4.add(low1, i32x4.dot_i16x8_s(factor, low));
    high1 = i32x4.add(high1, i32x4.dot_i16x8_s(factor, high));
    factor = v128.load32_splat(group, 8);
    low2 = i32x4.add(low2, i32x4.dot_i16x8_s(factor, low));
    high2 = i32x4.add(high2, i32x4.dot_i16x8_s(factor, high));
    factor = v128.load32_splat(group, 12);
    low3 = i32x4.add(low3, i32x4.dot_i16x8_s(factor, low));
    high3 = i32x4.add(high3, i32x4.dot_i16x8_s(factor, high));
    group += 16;
    pairs += 32;
  } while (pairs < end);
  v128.store(out, low0);
  v128.store(out, high0, 16);
  v128.store(out, low1, 32);
  v128.store(out, high1, 48);
  v128.store(out, low2, 64);
  v128.store(out, high2, 80);
  v128.store(out, low3, 96);
  v128.store(out, high3, 112);
}
