// Float32 steps of Gaussian inference. Sizes count floats and are multiples of 4, so callers pad with zeros.

function sumOfLanes(sums: v128): f32 {
  const pairs = f32x4.add(sums, v128.shuffle<f32>(sums, sums, 2, 3, 0, 1));
  return f32x4.extract_lane(pairs, 0) + f32x4.extract_lane(pairs, 1);
}

export function dot(a: usize, b: usize, n: usize): f32 {
  let sums = f32x4.splat(0);
  for (let j: usize = 0; j < n * 4; j += 16) sums = f32x4.add(sums, f32x4.mul(v128.load(a + j), v128.load(b + j)));
  return sumOfLanes(sums);
}

/** The sum of weights_j a_j^2. */
export function weightedSquares(a: usize, weights: usize, n: usize): f32 {
  let sums = f32x4.splat(0);
  for (let j: usize = 0; j < n * 4; j += 16) {
    const value = v128.load(a + j);
    sums = f32x4.add(sums, f32x4.mul(f32x4.mul(value, value), v128.load(weights + j)));
  }
  return sumOfLanes(sums);
}

/** target += factor a. */
export function addScaled(target: usize, factor: f32, a: usize, n: usize): void {
  const factors = f32x4.splat(factor);
  for (let j: usize = 0; j < n * 4; j += 16) {
    v128.store(target + j, f32x4.add(v128.load(target + j), f32x4.mul(factors, v128.load(a + j))));
  }
}

/**
 * S += factor u u', then out = S a, in one pass over the symmetric S. `out` is neither u nor a.
 * S is stored as its lower 4 x 4 blocks, row of blocks after row of blocks, the diagonal ones in full.
 */
export function updateThenMultiply(s: usize, factor: f32, u: usize, a: usize, out: usize, n: usize): void {
  const factors = f32x4.splat(factor);
  for (let i: usize = 0; i < n * 4; i += 16) {
    const u0 = f32x4.mul(factors, v128.load32_splat(u + i));
    const u1 = f32x4.mul(factors, v128.load32_splat(u + i, 4));
    const u2 = f32x4.mul(factors, v128.load32_splat(u + i, 8));
    const u3 = f32x4.mul(factors, v128.load32_splat(u + i, 12));
    let sum0 = f32x4.splat(0);
    let sum1 = sum0;
    let sum2 = sum0;
    let sum3 = sum0;
    for (let j: usize = 0; j <= i; j += 16, s += 64) {
      const across = v128.load(u + j);
      const input = v128.load(a + j);
      let row = f32x4.add(v128.load(s), f32x4.mul(u0, across));
      v128.store(s, row);
      sum0 = f32x4.add(sum0, f32x4.mul(row, input));
      let mirrored = f32x4.mul(row, v128.load32_splat(a + i));
      row = f32x4.add(v128.load(s, 16), f32x4.mul(u1, across));
      v128.store(s, row, 16);
      sum1 = f32x4.add(sum1, f32x4.mul(row, input));
      mirrored = f32x4.add(mirrored, f32x4.mul(row, v128.load32_splat(a + i, 4)));
      row = f32x4.add(v128.load(s, 32), f32x4.mul(u2, across));
      v128.store(s, row, 32);
      sum2 = f32x4.add(sum2, f32x4.mul(row, input));
      mirrored = f32x4.add(mirrored, f32x4.mul(row, v128.load32_splat(a + i, 8)));
      row = f32x4.add(v128.load(s, 48), f32x4.mul(u3, across));
      v128.store(s, row, 48);
      sum3 = f32x4.add(sum3, f32x4.mul(row, input));
      mirrored = f32x4.add(mirrored, f32x4.mul(row, v128.load32_splat(a + i, 12)));
      v128.store(out + j, f32x4.add(v128.load(out + j), mirrored));
    }
    // This overwrites the diagonal block's mirrored part, which would count it twice.
    store<f32>(out + i, sumOfLanes(sum0));
    store<f32>(out + i, sumOfLanes(sum1), 4);
    store<f32>(out + i, sumOfLanes(sum2), 8);
    store<f32>(out + i, sumOfLanes(sum3), 12);
  }
}

/** Ones on the diagonal of a zeroed S. */
export function setIdentity(s: usize, n: usize): void {
  for (let i: usize = 0; i < n; i++) {
    const block = i / 4;
    store<f32>(s + ((block * (block + 3)) / 2) * 64 + (i % 4) * 20, 1);
  }
}

/** Subtracts four scaled rows in one pass over the target. The rows, and their factors, lie `apart` bytes from one another. */
function subtractFour(target: usize, factors: usize, a: usize, apart: usize, n: usize): void {
  const factor0 = v128.load32_splat(factors);
  const factor1 = v128.load32_splat(factors + apart);
  const factor2 = v128.load32_splat(factors + 2 * apart);
  const factor3 = v128.load32_splat(factors + 3 * apart);
  for (const end = target + n * 4; target < end; target += 16, a += 16) {
    let left = f32x4.sub(v128.load(target), f32x4.mul(factor0, v128.load(a)));
    left = f32x4.sub(left, f32x4.mul(factor1, v128.load(a + apart)));
    left = f32x4.sub(left, f32x4.mul(factor2, v128.load(a + 2 * apart)));
    v128.store(target, f32x4.sub(left, f32x4.mul(factor3, v128.load(a + 3 * apart))));
  }
}

/**
 * Elimination on `count` rows of [K | B], with K symmetric: leaves [L' | inverse(L) B], where K = L L'. A row whose
 * pivot has fallen to `least` depends on the earlier ones, and becomes zeros.
 */
export function eliminate(rows: usize, count: usize, width: usize, least: f32): void {
  for (let i: usize = 0; i < count; i++) {
    const row = rows + i * width * 4;
    const skipped = i & ~3;
    for (let earlier = rows; earlier < rows + skipped * width * 4; earlier += width * 16) {
      subtractFour(row + skipped * 4, earlier + i * 4, earlier + skipped * 4, width * 4, width - skipped);
    }
    for (let k = skipped; k < i; k++) {
      const earlier = rows + k * width * 4;
      addScaled(row + skipped * 4, -load<f32>(earlier + i * 4), earlier + skipped * 4, width - skipped);
    }
    const pivot = load<f32>(row + i * 4);
    const scale = f32x4.splat(pivot > least ? 1 / sqrt<f32>(pivot) : 0);
    for (let j = row + skipped * 4; j < row + width * 4; j += 16) v128.store(j, f32x4.mul(scale, v128.load(j)));
  }
}

/**
 * The least and largest exponents; log2(e); ln(2) in two parts, of which the first has exact multiples; 1.5 x 2^23, whose
 * addition leaves the nearest integer in the low bits; then 1 / k! for k from 7 down to 1.
 */
const EXP = memory.data<f32>([
  -87,
  80,
  <f32>Math.LOG2E,
  0.693359375,
  -2.1219444e-4,
  12582912,
  1.984127e-4,
  1.3888889e-3,
  8.3333333e-3,
  4.1666667e-2,
  0.16666667,
  0.5,
  1,
]);

/** e^x = 2^k e^r for the k that leaves |r| <= ln(2) / 2. x is first kept between -87 and 80. */
export function exponentiate(values: usize, n: usize, out: usize): void {
  for (const end = values + n * 4; values < end; values += 16, out += 16) {
    const x = f32x4.pmin(f32x4.pmax(v128.load(values), v128.load32_splat(EXP)), v128.load32_splat(EXP, 4));
    const magic = v128.load32_splat(EXP, 20);
    const shifted = f32x4.add(f32x4.mul(x, v128.load32_splat(EXP, 8)), magic);
    const k = f32x4.sub(shifted, magic);
    const rough = f32x4.sub(x, f32x4.mul(k, v128.load32_splat(EXP, 12)));
    const r = f32x4.sub(rough, f32x4.mul(k, v128.load32_splat(EXP, 16)));
    const one = v128.load32_splat(EXP, 48);
    let sum = f32x4.add(f32x4.mul(r, v128.load32_splat(EXP, 24)), v128.load32_splat(EXP, 28));
    sum = f32x4.add(f32x4.mul(r, sum), v128.load32_splat(EXP, 32));
    sum = f32x4.add(f32x4.mul(r, sum), v128.load32_splat(EXP, 36));
    sum = f32x4.add(f32x4.mul(r, sum), v128.load32_splat(EXP, 40));
    sum = f32x4.add(f32x4.mul(r, sum), v128.load32_splat(EXP, 44));
    sum = f32x4.add(f32x4.mul(r, f32x4.add(f32x4.mul(r, sum), one)), one);
    v128.store(out, i32x4.add(sum, i32x4.shl(shifted, 23)));
  }
}
