// Distances between codes. out[i] compares attempt i with reference pairing[i]; strides are in bytes.

function unequalBits(a: usize, b: usize, length: usize): f64 {
  const last = ((length - 1) / 64) * 8;
  let count = popcnt((load<u64>(a + last) ^ load<u64>(b + last)) << (<u64>(63 - ((length - 1) % 64))));
  for (let at: usize = 0; at < last; at += 8) count += popcnt(load<u64>(a + at) ^ load<u64>(b + at));
  return <f64>(<i32>count) / <f64>(<i32>length);
}

function unequalSymbols(a: usize, b: usize, length: usize): f64 {
  let equal = i16x8.splat(0);
  let j: usize = 0;
  for (; j + 8 <= length; j += 8) equal = i16x8.sub(equal, i16x8.eq(v128.load(a + j * 2), v128.load(b + j * 2)));
  equal = i32x4.extadd_pairwise_i16x8_u(equal);
  equal = i32x4.add(equal, v128.shuffle<i32>(equal, equal, 2, 3, 0, 1));
  let count = i32x4.extract_lane(equal, 0) + i32x4.extract_lane(equal, 1);
  for (; j < length; j++) count += <i32>(load<u16>(a + j * 2) === load<u16>(b + j * 2));
  return <f64>(<i32>length - count) / <f64>length;
}

function total(lanes: v128): f64 {
  return f64x2.extract_lane(lanes, 0) + f64x2.extract_lane(lanes, 1);
}

/** 1 - cosine in float64; 1 when either code is all zeros. */
function cosineDistance(a: usize, b: usize, length: usize): f64 {
  let ab = f64x2.splat(0);
  let aa = ab;
  let bb = ab;
  for (let j: usize = 0; j < length; j += 2) {
    const isPair = j + 1 < length;
    const x = f64x2.promote_low_f32x4(isPair ? v128.load64_zero(a + j * 4) : v128.load32_zero(a + j * 4));
    const y = f64x2.promote_low_f32x4(isPair ? v128.load64_zero(b + j * 4) : v128.load32_zero(b + j * 4));
    ab = f64x2.add(ab, f64x2.mul(x, y));
    aa = f64x2.add(aa, f64x2.mul(x, x));
    bb = f64x2.add(bb, f64x2.mul(y, y));
  }
  const norms = sqrt(total(aa) * total(bb));
  return norms > 0 ? max<f64>(0, min<f64>(2, 1 - total(ab) / norms)) : 1;
}

/** The mean over filters of popcount(a xor b) / (popcount a + popcount b); two empty filters are alike. */
function filterDistance(a: usize, b: usize, length: usize, filterBits: usize): f64 {
  const mask: u64 = filterBits < 64 ? ((<u64>1) << filterBits) - 1 : u64.MAX_VALUE;
  let sum: f64 = 0;
  for (let filter: usize = 0; filter < length; filter += filterBits) {
    let differing: u64 = 0;
    let set: u64 = 0;
    for (let bit = filter; bit < filter + filterBits; bit += 64) {
      const x = load<u64>(a + bit / 8) & mask;
      const y = load<u64>(b + bit / 8) & mask;
      differing += popcnt(x ^ y);
      set += popcnt(x) + popcnt(y);
    }
    if (set > 0) sum += <f64>(<i32>differing) / <f64>(<i32>set);
  }
  return sum / <f64>(length / filterBits);
}

/** `measure` is 0 for symbols, 1 for reals, 2 for bits, or else the bits in a Bloom filter. */
export function distances(
  measure: usize,
  length: usize,
  references: usize,
  referenceStride: usize,
  pairing: usize,
  attempts: usize,
  attemptStride: usize,
  count: usize,
  out: usize,
): void {
  for (let i: usize = 0; i < count; i++) {
    const a = references + load<usize>(pairing + i * 4) * referenceStride;
    const b = attempts + i * attemptStride;
    if (measure === 2) store<f64>(out + i * 8, unequalBits(a, b, length));
    else if (measure === 0) store<f64>(out + i * 8, unequalSymbols(a, b, length));
    else store<f64>(out + i * 8, measure === 1 ? cosineDistance(a, b, length) : filterDistance(a, b, length, measure));
  }
}
