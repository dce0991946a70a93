// BioPhasor: bit i is 1 when the sum over j of atan(b_j^2 / V_ij) is 0 or more.
//
// With y_j = 1 / b_j^2, that sum is (pi / 2) sum sign(V_ij) - sum atan(y_j V_ij). The second sum is estimated in two
// parts. Where y_j is small, atan(t) is t to within |t|^3 / 3: a projection. The other terms are the argument of the
// product of the 1 + i y_j V_ij, given a count of its turns. A bit within the error bound gets the linear terms'
// cubes and, if still in doubt, the defining sum. For small features, reciprocals.ts splits the terms another way.
import { AT$, REGISTER, TILE_PANELS } from "../common/width";
import { definingPhase, QUARTER_TURN } from "./arctangent";
import { estimateError, estimatePanels, quantiseRow, SCALE, sheetBytes, sumOfLanes } from "./estimate";
import { ANGLE_ERROR, closeFactors, LARGEST_Y, multiplyFactors, roundingError } from "./product";
import { addQuarterTurns, largestLinearX, SMALL_V_SHARE, smallVAngles, splitSmallRow } from "./reciprocals";

/** Terms with y_j below this times sqrt(n) count as linear. It bears on speed alone. */
const LINEAR_LIMIT: f32 = 0.22;

// Per panel, 8 lanes of each: (pi / 2) sum sign(v), sqrt(sum v^6) / 3, 1 / (min |v| LARGEST_Y).
const PANEL_FACTS: usize = 96;
// Per row: the end of its factors, the projection's unit, the error that no vector changes, sqrt(sum y^6), the terms
// whose y was cut to LARGEST_Y, and the end of its factors before the last pair was filled up.
const ROW_FACTS: usize = 32;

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
  return end;
}

/** Whether fewer terms are factors when the linear part is on the reciprocals. One row in eight is looked at. */
export function suitsReciprocals(rows: usize, rowCount: usize, n: usize, length: usize): bool {
  const large = f32x4.splat(largestLinearX(length));
  const small = f32x4.splat(1 / (LINEAR_LIMIT * sqrt<f32>(<f32>length)));
  let saved = i32x4.splat(0);
  for (let row = rows; row < rows + rowCount * n * 4; row += 8 * n * 4) {
    for (let at = row; at < row + n * 4; at += 16) {
      const x = f32x4.mul(v128.load(at), v128.load(at));
      saved = i32x4.add(saved, i32x4.sub(f32x4.gt(x, large), f32x4.lt(x, small)));
    }
  }
  const savedInARow = sumOfLanes(f32x4.convert_i32x4_s(saved)) / <f32>((rowCount + 7) / 8) - <f32>(n - length);
  return savedInARow > 2 * SMALL_V_SHARE * <f32>length;
}

/** Returns the end of the row's factors. */
function describeRow(linear: usize, n: usize, linearLength: f32, factors: usize, listed: usize, facts: usize): usize {
  const end = closeFactors(factors, listed);
  let cut = 0;
  for (let at = factors; at < end; at += 8) cut += i32(load<f32>(at, 4) === LARGEST_Y);
  let sixths = f32x4.splat(0);
  for (let at = linear; at < linear + n * 4; at += 16) {
    const y = v128.load(at);
    const cube = f32x4.mul(y, f32x4.mul(y, y));
    sixths = f32x4.add(sixths, f32x4.mul(cube, cube));
  }
  const unit = linearLength / (SCALE * SCALE);
  const rounding = roundingError(n, linearLength, end - factors);
  store<u32>(facts, <u32>end);
  store<f32>(facts, unit, 4);
  // A projection too small to scale is under 1e-14, and is left out.
  store<f32>(facts, unit * estimateError(n) + rounding + (end > factors ? ANGLE_ERROR : <f32>2e-14), 8);
  store<f32>(facts, sqrt<f32>(sumOfLanes(sixths)), 12);
  store<f32>(facts, <f32>cut, 16);
  store<u32>(facts, <u32>listed, 20);
  return end;
}

/** Room for two registers of 256 bits. What a narrower build never writes stays 0. */
const SUMS = memory.data(64, 16);
/** All but the sign. It is read from memory, like the arctangent's constants. */
const MAGNITUDE = memory.data<i32>([0x7fffffff]);

/**
 * Whether the phase is certainly above 0 (1) or below (-1), or in doubt (0), once the linear terms have their cubes:
 * atan(t) is t - t^3 / 3 to within |t|^5 / 5.
 */
export function signWithCubes(linear: usize, vector: usize, n: usize, phase: f32, error: f32): i32 {
  const magnitude = v128.load32_splat(MAGNITUDE);
  const zero = f32x4.splat(0);
  let cubes$ = zero;
  let fifths$ = zero;
  for (const end = linear + n * 4; linear < end; linear += REGISTER, vector += REGISTER) {
    const t$ = f32x4.mul(v128.load(linear, AT$), v128.load(vector, AT$));
    const square$ = f32x4.mul(t$, t$);
    const cube$ = f32x4.mul(square$, t$);
    cubes$ = f32x4.add(cubes$, cube$);
    fifths$ = f32x4.add(fifths$, f32x4.mul(square$, v128.and(cube$, magnitude)));
  }
  v128.store(SUMS, cubes$, AT$);
  v128.store(SUMS, fifths$, 32 + AT$);
  const refined = phase + sumOfLanes(f32x4.add(v128.load(SUMS), v128.load(SUMS, 16))) / 3;
  const bound = error + sumOfLanes(f32x4.add(v128.load(SUMS, 32), v128.load(SUMS, 48))) * <f32>0.21;
  return i32(refined > bound) - i32(refined < -bound);
}

/**
 * Writes a byte a panel for each row. `scratch` has room for 256 + 4 n bytes and 18 n + 208 a row, in whole eights of rows.
 * `pairs`, `linearVectors` and `panelFacts` describe the linear part: the vectors themselves, or their reciprocals.
 * In the first case `signs`, `lists` and `errors`, which are as `prepareReciprocals` writes them, are 0.
 */
export function biophasor(
  rows: usize,
  rowCount: usize,
  n: usize,
  length: usize,
  panels: usize,
  vectors: usize,
  pairs: usize,
  linearVectors: usize,
  panelFacts: usize,
  signs: usize,
  lists: usize,
  errors: usize,
  count: usize,
  scratch: usize,
  out: usize,
): void {
  const panelCount = (count + 7) / 8;
  const sheet = sheetBytes(rowCount);
  const estimates = scratch + 64;
  const projections = scratch + 256;
  const angles = projections + 2 * sheet;
  const ratios = angles + 2 * sheet;
  const linear = ratios + n * 4;
  const groups = linear + rowCount * n * 4;
  const rowFacts = groups + ((rowCount + 3) & ~3) * n * 2;
  const rowPanels = rowFacts + rowCount * ROW_FACTS;
  const bases = rowPanels + ((rowCount + 7) & ~7) * n * 4;
  const factors = bases + ((rowCount + 7) & ~7) * 32;
  const onReciprocals = lists !== 0;
  for (let r: usize = 0, start = factors; r < rowCount; r++) {
    const y = linear + r * n * 4;
    const row = rows + r * n * 4;
    const listed = onReciprocals
      ? splitSmallRow(row, n, length, y, rowPanels + (r & ~7) * n * 4 + (r & 7) * 4, start)
      : splitRow(row, n, length, y, start);
    start = describeRow(y, n, quantiseRow(y, n, groups, r), start, listed, rowFacts + r * ROW_FACTS);
  }
  for (let p: usize = 0; p < panelCount; p++) {
    const vectorCount = min<usize>(8, count - p * 8);
    const used = (1 << (<i32>vectorCount)) - 1;
    if (p % TILE_PANELS === 0) {
      const next = usize(p + 1 < panelCount);
      estimatePanels(groups, rowCount, pairs + p * n * 16, panelCount - p, n, projections);
      for (let r: usize = 0, start = factors; r < rowCount; r++) {
        const end = <usize>load<u32>(rowFacts + r * ROW_FACTS);
        multiplyFactors(start, end, panels + p * n * 32, next * n * 32, angles + r * 32, next * sheet);
        start = end;
      }
    }
    if (onReciprocals) smallVAngles(rowPanels, rowCount, n, lists + p * 32, vectorCount, scratch, bases);
    for (let r: usize = 0, start = factors; r < rowCount; r++) {
      const facts = rowFacts + r * ROW_FACTS;
      const place = (p % TILE_PANELS) * sheet + r * 32;
      const base = onReciprocals ? bases + r * 32 : panelFacts + p * PANEL_FACTS;
      if (onReciprocals) addQuarterTurns(start, load<u32>(facts, 20), signs + p * n * 16, base);
      let bits = 0;
      let sure = 0;
      for (let half: usize = 0; half < 32; half += 16) {
        const lanes = panelFacts + p * PANEL_FACTS + half;
        const projection = f32x4.convert_i32x4_s(v128.load(projections + place + half));
        const turned = f32x4.add(f32x4.mul(projection, v128.load32_splat(facts, 4)), v128.load(angles + place + half));
        const phase = f32x4.sub(v128.load(base + half), turned);
        const error = f32x4.add(
          v128.load32_splat(facts, 8),
          onReciprocals
            ? v128.load(errors + p * 32 + half)
            : f32x4.mul(v128.load(lanes, 64), v128.load32_splat(facts, 16)),
        );
        const bound = f32x4.add(error, f32x4.mul(v128.load(lanes, 32), v128.load32_splat(facts, 12)));
        v128.store(estimates + half, phase);
        v128.store(estimates + half, error, 32);
        bits |= i32x4.bitmask(f32x4.gt(phase, bound)) << (<i32>(half / 4));
        sure |= i32x4.bitmask(f32x4.gt(f32x4.abs(phase), bound)) << (<i32>(half / 4));
      }
      for (let unsure = used & ~sure; unsure !== 0; unsure &= unsure - 1) {
        const lane = ctz(unsure);
        const vector = (p * 8 + lane) * n * 4;
        const estimate = estimates + lane * 4;
        const sign = signWithCubes(
          linear + r * n * 4,
          linearVectors + vector,
          n,
          load<f32>(estimate),
          load<f32>(estimate, 32),
        );
        if (sign > 0 || (sign === 0 && definingPhase(rows + r * n * 4, vectors + vector, n, ratios) >= 0))
          bits |= 1 << lane;
      }
      store<u8>(out + r * panelCount + p, bits & used);
      start = <usize>load<u32>(facts);
    }
  }
}
