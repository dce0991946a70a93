// IoM-URP: which of k products of features is the largest, for 16 rows at once.

const ROWS: usize = 16;
const FEATURE_STEP: usize = 64;

/** columns[j][lane] = row[j], times the power of two that keeps the products clear of overflow and underflow. */
function transposeRow(row: usize, n: usize, lane: usize): void {
  let sizes = f32x4.splat(0);
  for (let at = row; at < row + n * 4; at += 16) sizes = i32x4.max_s(sizes, f32x4.abs(v128.load(at)));
  sizes = i32x4.max_s(sizes, v128.shuffle<i32>(sizes, sizes, 2, 3, 0, 1));
  const exponent = max(i32x4.extract_lane(sizes, 0), i32x4.extract_lane(sizes, 1)) >> 23;
  const scale = reinterpret<f32>(max(1, 254 - exponent) << 23);
  for (let j: usize = 0; j < n; j++) store<f32>(lane + j * FEATURE_STEP, load<f32>(row + j * 4) * scale);
}

/** Writes the 16 rows' winners as 16-bit integers. `picks[k][p]` are the features to multiply. */
function race(columns: usize, picks: usize, k: usize, p: usize, winners: usize): void {
  let best0 = f32x4.splat(f32.NEGATIVE_INFINITY);
  let best1 = best0;
  let best2 = best0;
  let best3 = best0;
  let low = i16x8.splat(0);
  let high = low;
  for (let candidate: usize = 0; candidate < k; candidate++) {
    const end = picks + p * 4;
    let at = columns + load<usize>(picks) * FEATURE_STEP;
    let a = v128.load(at);
    let b = v128.load(at, 16);
    let c = v128.load(at, 32);
    let d = v128.load(at, 48);
    for (picks += 4; picks < end; picks += 4) {
      at = columns + load<usize>(picks) * FEATURE_STEP;
      a = f32x4.mul(a, v128.load(at));
      b = f32x4.mul(b, v128.load(at, 16));
      c = f32x4.mul(c, v128.load(at, 32));
      d = f32x4.mul(d, v128.load(at, 48));
    }
    // Candidates ascend, so the last one to take the lead is also the largest index that ever did.
    const index = i16x8.splat(<i16>candidate);
    low = i16x8.max_u(low, v128.and(index, i16x8.narrow_i32x4_s(f32x4.gt(a, best0), f32x4.gt(b, best1))));
    high = i16x8.max_u(high, v128.and(index, i16x8.narrow_i32x4_s(f32x4.gt(c, best2), f32x4.gt(d, best3))));
    best0 = f32x4.pmax(best0, a);
    best1 = f32x4.pmax(best1, b);
    best2 = f32x4.pmax(best2, c);
    best3 = f32x4.pmax(best3, d);
  }
  v128.store(winners, low);
  v128.store(winners, high, 16);
}

/** out[row][symbol]. `scratch` has room for 64 (n + 1) bytes. */
export function largestProducts(
  rows: usize,
  rowCount: usize,
  n: usize,
  picks: usize,
  symbols: usize,
  k: usize,
  p: usize,
  scratch: usize,
  out: usize,
): void {
  const columns = scratch + FEATURE_STEP;
  for (let first: usize = 0; first < rowCount; first += ROWS) {
    const count = min(ROWS, rowCount - first);
    for (let r: usize = 0; r < count; r++) transposeRow(rows + (first + r) * n * 4, n, columns + r * 4);
    for (let symbol: usize = 0; symbol < symbols; symbol++) {
      race(columns, picks + symbol * k * p * 4, k, p, scratch);
      for (let r: usize = 0; r < count; r++) {
        store<u16>(out + ((first + r) * symbols + symbol) * 2, load<u16>(scratch + r * 2));
      }
    }
  }
}
