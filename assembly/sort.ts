// Sorts float64 values by dealing them into equal ranges. Arrays have room for one value more than they hold.

/** Multiplies the values by `sign`, and writes the byte offset of each one's counter among `size` of them. */
export function classify(values: usize, count: usize, sign: f64, low: f64, high: f64, size: i32, slots: usize): void {
  const scale = <f64>(size - 1) / (high - low);
  const signs = f64x2.splat(sign);
  const lows = f64x2.splat(low);
  const scales = f64x2.splat(scale <= f64.MAX_VALUE ? scale : 0);
  const lasts = f64x2.splat(<f64>(size - 1));
  const zeros = f64x2.splat(0);
  // Adding 2^52 leaves the nearest whole number in the low bits.
  const magic = f64x2.splat(4503599627370496);
  for (const end = values + count * 8; values < end; values += 16, slots += 8) {
    const pair = f64x2.mul(v128.load(values), signs);
    v128.store(values, pair);
    const places = f64x2.add(f64x2.pmin(lasts, f64x2.pmax(zeros, f64x2.mul(f64x2.sub(pair, lows), scales))), magic);
    v128.store64_lane(slots, i32x4.shl(v128.shuffle<i32>(places, places, 0, 2, 0, 2), 2), 0);
  }
}

export function tally(slots: usize, count: usize, counters: usize): void {
  for (const end = slots + count * 4; slots < end; slots += 4) {
    const counter = counters + <usize>load<u32>(slots);
    store<u32>(counter, load<u32>(counter) + 8);
  }
}

/** Turns each bucket's size in bytes into the address where it starts. Returns the largest size, in values. */
export function layOut(counters: usize, size: usize, target: usize): usize {
  let largest: u32 = 0;
  for (const end = counters + size * 4; counters < end; counters += 4) {
    const bytes = load<u32>(counters);
    store<u32>(counters, <u32>target);
    target += bytes;
    largest = max(largest, bytes);
  }
  return largest / 8;
}

/** Moves each value to its bucket's address, and advances that. */
export function deal(values: usize, slots: usize, count: usize, counters: usize): void {
  for (const end = slots + count * 4; slots < end; slots += 4, values += 8) {
    const counter = counters + <usize>load<u32>(slots);
    const place = load<u32>(counter);
    store<u64>(place, load<u64>(values));
    store<u32>(counter, place + 8);
  }
}

/** Writes the least and the greatest value to `out`. */
export function bounds(values: usize, count: usize, out: usize): void {
  const last = v128.load64_splat(values + (count - 1) * 8);
  let lows = last;
  let highs = last;
  for (const end = values + (count & ~1) * 8; values < end; values += 16) {
    lows = f64x2.pmin(lows, v128.load(values));
    highs = f64x2.pmax(highs, v128.load(values));
  }
  store<f64>(out, min(f64x2.extract_lane(lows, 0), f64x2.extract_lane(lows, 1)));
  store<f64>(out, max(f64x2.extract_lane(highs, 0), f64x2.extract_lane(highs, 1)), 8);
}

/** Insertion sort into `target`, for values that are nearly in order. Holding the largest aside spares most branches. */
export function insert(values: usize, count: usize, target: usize): void {
  let top = v128.load64_splat(values);
  for (let i: usize = 1; i < count; i++) {
    const value = v128.load64_splat(values + i * 8);
    const lesser = f64x2.pmin(top, value);
    top = f64x2.pmax(top, value);
    const settled = f64x2.extract_lane(lesser, 0);
    let at = target + (i - 1) * 8;
    for (; at > target && load<f64>(at - 8) > settled; at -= 8) store<f64>(at, load<f64>(at - 8));
    store<f64>(at, settled);
  }
  store<f64>(target + (count - 1) * 8, f64x2.extract_lane(top, 0));
}
