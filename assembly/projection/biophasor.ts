// BioPhasor: bit i is 1 when the sum over j of atan(b_j^2 / V_ij) is 0 or more.
//
// With y_j = 1 / b_j^2, that sum is (pi / 2) sum sign(V_ij) - sum atan(y_j V_ij). The second sum is estimated in two
// parts. Where y_j is small, atan(t) is t to within |t|^3 / 3: a projection. The other terms are the argument of the
// product of the 1 + i y_j V_ij, given a count of its turns. A bit within the error bound gets the defining sum.
import { argument, definingPhase, QUARTER_TURN } from "./arctangent";
import { estimateError, estimateTile, quantiseRow, SCALE, sumOfLanes } from "./estimate";

/** Terms with y_j below this times sqrt(n) count as linear. It bears on speed alone. */
const LINEAR_LIMIT: f32 = 0.14;
/** Larger y_j are cut to 2^28, so that a product of a few factors cannot overflow. */
const LARGEST_Y: f32 = 268435456;
/** The product is scaled back before it could grow by 2^GROWTH_BITS. */
const GROWTH_BITS: i32 = 120;

// Per panel, 8 lanes of each: (pi / 2) sum sign(v), sqrt(sum v^6) / 3, 1 / (min |v| LARGEST_Y).
const PANEL_FACTS: usize = 96;
// Per row: the end of its factors, the projection's unit, the error that no vector changes, sqrt(sum y^6), cut terms.
const ROW_FACTS: usize = 32;
// A pair of factors: each one's offset in a panel, and its y. The first offset's lowest bit asks for rescaling first.
const PAIR: usize = 16;

export function describePanels(panels: usize, panelCount: usize, n: usize, length: usize, facts: usize): void {
  for (let half: usize = 0; half < 2 * panelCount; half++) {
    let negatives = i32x4.splat(0);
    let sixths = f32x4.splat(0);
    let least = f32x4.splat(1);
    for (let j: usize = 0; j < length; j++) {
      const v = v128.load(panels + ((half / 2) * n + j) * 32 + (half % 2) * 16);
      const cube = f32x4.mul(v, f32x4.mul(v, v));
      negatives = i32x4.sub(negatives, i32x4.shr_s(v, 31));
      sixths = f32x4.add(sixths, f32x4.mul(cube, cube));
      least = i32x4.min_s(least, f32x4.abs(v));
    }
    const at = facts + (half / 2) * PANEL_FACTS + (half % 2) * 16;
    const signs = f32x4.convert_i32x4_s(i32x4.sub(i32x4.splat(<i32>length), i32x4.shl(negatives, 1)));
    v128.store(at, f32x4.mul(signs, f32x4.splat(<f32>QUARTER_TURN)));
    v128.store(at, f32x4.mul(f32x4.sqrt(sixths), f32x4.splat(0.334)), 32);
    v128.store(at, f32x4.div(f32x4.splat(<f32>1.01 / LARGEST_Y), least), 64);
  }
}

/** Writes the row's y, with 0 for the terms that are not linear, and lists those as factors. Returns the list's end. */
function splitRow(row: usize, n: usize, length: usize, linear: usize, factors: usize): usize {
  const limit = f32x4.splat(LINEAR_LIMIT * sqrt<f32>(<f32>length));
  let end = factors;
  for (let j: usize = 0; j < n; j += 4) {
    const b = v128.load(row + j * 4);
    const y = f32x4.pmin(f32x4.div(f32x4.splat(1), f32x4.mul(b, b)), f32x4.splat(LARGEST_Y));
    const curved = f32x4.gt(y, limit);
    const mask = i32x4.bitmask(curved);
    if (mask !== 0) {
      v128.store(linear + j * 4, y);
      for (let lane: usize = 0; lane < 4 && j + lane < length; lane++) {
        store<u32>(end, <u32>(j + lane) * 32);
        store<f32>(end, load<f32>(linear + (j + lane) * 4), 4);
        end += ((mask >> <i32>lane) & 1) * 8;
      }
    }
    v128.store(linear + j * 4, v128.andnot(y, curved));
  }
  store<u64>(end, 0);
  return factors + ((end - factors + 8) / PAIR) * PAIR;
}

/** |1 + i y v| is below 2 to this power, because |v| <= 1. */
function growthOf(y: f32): i32 {
  return max(0, (reinterpret<i32>(y) >> 23) - 126) + 1;
}

function describeRow(linear: usize, n: usize, linearLength: f32, factors: usize, end: usize, facts: usize): void {
  let growth = 0;
  let cut = 0;
  for (let at = factors; at < end; at += PAIR) {
    const first = load<f32>(at, 4);
    const second = load<f32>(at, 12);
    const step = growthOf(first) + growthOf(second);
    const rescale = growth + step > GROWTH_BITS;
    growth = rescale ? step : growth + step;
    store<u32>(at, load<u32>(at) | u32(rescale));
    cut += i32(first === LARGEST_Y) + i32(second === LARGEST_Y);
  }
  let sixths = f32x4.splat(0);
  for (let at = linear; at < linear + n * 4; at += 16) {
    const y = v128.load(at);
    const cube = f32x4.mul(y, f32x4.mul(y, y));
    sixths = f32x4.add(sixths, f32x4.mul(cube, cube));
  }
  const unit = linearLength / (SCALE * SCALE);
  // Rounding, here and in the defining sum, is a few float32 steps of each term and of each partial sum.
  const rounding = <f32>(n + 64) * <f32>3e-8 * (linearLength + <f32>(end - factors) / 4);
  store<u32>(facts, <u32>end);
  store<f32>(facts, unit, 4);
  // A projection too small to scale is under 1e-14, and is left out.
  store<f32>(facts, unit * estimateError(n) + rounding + <f32>2e-14, 8);
  store<f32>(facts, sqrt<f32>(sumOfLanes(sixths)), 12);
  store<f32>(facts, <f32>cut, 16);
}

/** The power of 2 that brings the larger of |re| and |im| between 1 and 2. */
function shrinking(re: v128, im: v128): v128 {
  const exponent = i32x4.splat(0x7f800000);
  return i32x4.sub(i32x4.splat(0x7f000000), i32x4.max_s(v128.and(re, exponent), v128.and(im, exponent)));
}

/** The product of the listed factors for a panel's 8 vectors: 8 lanes each of its whole turns, re and im. */
export function multiplyFactors(at: usize, end: usize, panel: usize, out: usize): void {
  const one = f32x4.splat(1);
  let reLow = one;
  let reHigh = one;
  let imLow = f32x4.splat(0);
  let imHigh = imLow;
  let sides = imLow;
  let turns = imLow;
  for (; at < end; at += PAIR) {
    let first = panel + load<u32>(at);
    if (first & 1) {
      first--;
      const low = shrinking(reLow, imLow);
      const high = shrinking(reHigh, imHigh);
      reLow = f32x4.mul(reLow, low);
      imLow = f32x4.mul(imLow, low);
      reHigh = f32x4.mul(reHigh, high);
      imHigh = f32x4.mul(imHigh, high);
    }
    const second = panel + load<u32>(at, 8);
    const y1 = v128.load32_splat(at, 4);
    const y2 = v128.load32_splat(at, 12);
    // (1 + i s)(1 + i t) turns by less than pi. The product passes pi when both turn one way and its side changes.
    let s = f32x4.mul(y1, v128.load(first));
    let t = f32x4.mul(y2, v128.load(second));
    let re = f32x4.sub(one, f32x4.mul(s, t));
    const pairLow = f32x4.add(s, t);
    s = f32x4.mul(reLow, pairLow);
    reLow = f32x4.sub(f32x4.mul(reLow, re), f32x4.mul(imLow, pairLow));
    imLow = f32x4.add(s, f32x4.mul(imLow, re));
    s = f32x4.mul(y1, v128.load(first, 16));
    t = f32x4.mul(y2, v128.load(second, 16));
    re = f32x4.sub(one, f32x4.mul(s, t));
    const pairHigh = f32x4.add(s, t);
    s = f32x4.mul(reHigh, pairHigh);
    reHigh = f32x4.sub(f32x4.mul(reHigh, re), f32x4.mul(imHigh, pairHigh));
    imHigh = f32x4.add(s, f32x4.mul(imHigh, re));
    const nextSides = signsOf(imLow, imHigh);
    turns = i16x8.add(turns, v128.andnot(i16x8.sub(sides, nextSides), v128.xor(sides, signsOf(pairLow, pairHigh))));
    sides = nextSides;
  }
  const turn = f32x4.splat(<f32>(2 * Math.PI));
  v128.store(out, f32x4.mul(f32x4.convert_i32x4_s(i32x4.extend_low_i16x8_s(turns)), turn));
  v128.store(out, f32x4.mul(f32x4.convert_i32x4_s(i32x4.extend_high_i16x8_s(turns)), turn), 16);
  v128.store(out, reLow, 32);
  v128.store(out, reHigh, 48);
  v128.store(out, imLow, 64);
  v128.store(out, imHigh, 80);
}

/** 8 lanes of 16 bits: -1 where the sign bit is set, else 0. */
function signsOf(low: v128, high: v128): v128 {
  return i16x8.shr_s(i16x8.narrow_i32x4_s(low, high), 15);
}

/** Writes a byte a panel for each row. `scratch` has room for 256 + 4 n bytes and 10 n + 48 a row. */
export function biophasor(
  rows: usize,
  rowCount: usize,
  n: usize,
  length: usize,
  panels: usize,
  pairs: usize,
  vectors: usize,
  panelFacts: usize,
  count: usize,
  scratch: usize,
  out: usize,
): void {
  const panelCount = (count + 7) / 8;
  const product = scratch + 128;
  const linear = scratch + 256;
  const groups = linear + n * 4;
  const rowFacts = groups + ((rowCount + 3) & ~3) * n * 2;
  const factors = rowFacts + rowCount * ROW_FACTS;
  for (let r: usize = 0, start = factors; r < rowCount; r++) {
    const end = splitRow(rows + r * n * 4, n, length, linear, start);
    describeRow(linear, n, quantiseRow(linear, n, groups, r), start, end, rowFacts + r * ROW_FACTS);
    start = end;
  }
  for (let p: usize = 0; p < panelCount; p++) {
    const used = (1 << (<i32>min<usize>(8, count - p * 8))) - 1;
    for (let r: usize = 0, start = factors; r < rowCount; r++) {
      if (r % 4 === 0) estimateTile(groups + r * n * 2, pairs + p * n * 16, n, scratch);
      const facts = rowFacts + r * ROW_FACTS;
      const end = <usize>load<u32>(facts);
      if (end > start) multiplyFactors(start, end, panels + p * n * 32, product);
      let bits = 0;
      let sure = 0;
      for (let half: usize = 0; half < 32; half += 16) {
        const lanes = panelFacts + p * PANEL_FACTS + half;
        const projection = f32x4.convert_i32x4_s(v128.load(scratch + (r % 4) * 32 + half));
        let phase = f32x4.sub(v128.load(lanes), f32x4.mul(projection, v128.load32_splat(facts, 4)));
        let error = f32x4.add(
          v128.load32_splat(facts, 8),
          f32x4.mul(v128.load(lanes, 32), v128.load32_splat(facts, 12)),
        );
        if (end > start) {
          const angle = argument(v128.load(product + half, 32), v128.load(product + half, 64));
          phase = f32x4.sub(phase, f32x4.add(angle, v128.load(product + half)));
          error = f32x4.add(error, f32x4.mul(v128.load(lanes, 64), v128.load32_splat(facts, 16)));
        }
        bits |= i32x4.bitmask(f32x4.gt(phase, error)) << (<i32>(half / 4));
        sure |= i32x4.bitmask(f32x4.gt(f32x4.abs(phase), error)) << (<i32>(half / 4));
      }
      for (let unsure = used & ~sure; unsure !== 0; unsure &= unsure - 1) {
        const lane = ctz(unsure);
        if (definingPhase(rows + r * n * 4, vectors + (p * 8 + lane) * n * 4, n, linear) >= 0) bits |= 1 << lane;
      }
      store<u8>(out + r * panelCount + p, bits & used);
      start = end;
    }
  }
}
