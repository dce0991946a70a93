// PolyProtect: one polynomial over each window of features, in float64, four windows at once.

function pairAt(at: usize, step: usize): v128 {
  return f64x2.promote_low_f32x4(v128.load32_lane(at + step, v128.load32_zero(at), 1));
}

/**
 * out[row][window], for a multiple of 4 windows, all of which lie within the padded row of `n`.
 * `terms` holds a (coefficient, exponent) for each of the `w` places. Returns whether every value fits a float32.
 */
export function windowPolynomials(
  rows: usize,
  rowCount: usize,
  n: usize,
  terms: usize,
  w: usize,
  step: usize,
  windows: usize,
  out: usize,
): bool {
  let fits = i32x4.splat(-1);
  for (let r: usize = 0; r < rowCount; r++) {
    for (let window: usize = 0; window < windows; window += 4, out += 16) {
      let low = f64x2.splat(0);
      let high = low;
      for (let i: usize = 0; i < w; i++) {
        const at = rows + (r * n + window * step + i) * 4;
        const x = pairAt(at, step * 4);
        const y = pairAt(at + step * 8, step * 4);
        let lowTerm = f64x2.splat(<f64>load<i32>(terms + i * 8));
        let highTerm = lowTerm;
        for (let power = load<i32>(terms + i * 8, 4); power > 0; power--) {
          lowTerm = f64x2.mul(lowTerm, x);
          highTerm = f64x2.mul(highTerm, y);
        }
        low = f64x2.add(low, lowTerm);
        high = f64x2.add(high, highTerm);
      }
      const values = v128.shuffle<f64>(f32x4.demote_f64x2_zero(low), f32x4.demote_f64x2_zero(high), 0, 2);
      fits = v128.and(fits, f32x4.lt(f32x4.abs(values), f32x4.splat(f32.POSITIVE_INFINITY)));
      v128.store(out, values);
    }
  }
  return i32x4.all_true(fits);
}
