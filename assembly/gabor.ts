// Gabor responses from an image's spectrum. The spectrum has zero frequency in its middle and is stored as strips
// (see gabor/fourier.ts) of four rows each. Only magnitudes are wanted, so neither the direction of a transform nor
// a shift in frequency matters. Each call handles one strip: V8 optimises a function only between calls.
import { add, ENTRY, imaginary, mul, put, real, sub, transform, transpose } from "./gabor/fourier";

function total(lanes: v128): f64 {
  const low = f64(f32x4.extract_lane(lanes, 0)) + f64(f32x4.extract_lane(lanes, 1));
  return low + f64(f32x4.extract_lane(lanes, 2)) + f64(f32x4.extract_lane(lanes, 3));
}

function squaredMagnitude(entry: usize): v128 {
  return add(mul(real(entry), real(entry)), mul(imaginary(entry), imaginary(entry)));
}

/** Two strips of scratch space. */
let strip: usize = 0;
let spare: usize = 0;

export function useScratch(first: usize, second: usize): void {
  strip = first;
  spare = second;
}

export function sumOfRow(row: usize, width: usize): f64 {
  let sum = f32x4.splat(0);
  for (const end = row + width * 4; row < end; row += 16) sum = add(sum, v128.load(row));
  return total(sum);
}

/** Transforms four columns of pixels, less their mean, into four entries of each of the spectrum's strips. */
export function transformColumns(pixels: usize, width: usize, height: usize, mean: f32, roots: usize, to: usize): void {
  // A chequerboard of signs moves zero frequency to the middle.
  let signs = f32x4(1, -1, 1, -1);
  for (let y: usize = 0; y < height; y++, pixels += width * 4) {
    put(strip + y * ENTRY, mul(signs, sub(v128.load(pixels), f32x4.splat(mean))), f32x4.splat(0));
    signs = f32x4.neg(signs);
  }
  transpose(transform(strip, spare, height, roots), height, to, width * ENTRY);
}

export function transformRows(rows: usize, width: usize, roots: usize): void {
  const result = transform(rows, spare, width, roots);
  if (result !== rows) memory.copy(rows, result, width * ENTRY);
}

// The filter's gain at a bin is 2^-(p^2 + q^2), where p = slope (column - ridge) and q = fall row, with column and row
// counted from the filter's centre and ridge = shear row.
let slope: f32 = 0;
let shear: f32 = 0;
let fall: f32 = 0;

export function useFilter(newSlope: f32, newShear: f32, newFall: f32): void {
  slope = newSlope;
  shear = newShear;
  fall = newFall;
}

/** Gains stop falling here, before their products turn subnormal, which is slow. */
const MOST_HALVINGS: f32 = 60;

/** 2^-x for x >= 0, to 4 parts in a million. */
function halvings(x: v128): v128 {
  const capped = f32x4.pmin(x, f32x4.splat(MOST_HALVINGS));
  // Adding 1.5 * 2^23 rounds to a whole number, which lands in the low bits.
  const magic = f32x4.splat(12582912 + 127);
  const whole = sub(magic, capped);
  const f = sub(sub(magic, whole), capped);
  let series = add(mul(f32x4.splat(0.0095701), f), f32x4.splat(0.05591786));
  series = add(mul(series, f), f32x4.splat(0.24024744));
  series = add(mul(series, f), f32x4.splat(0.69312181));
  series = add(mul(series, f), f32x4.splat(0.99999926));
  return mul(series, i32x4.shl(whole, 23));
}

function fourRows(row: f32): v128 {
  return add(f32x4.splat(row), f32x4(0, 1, 2, 3));
}

/**
 * Adds the energy that the filter passes in each of `count` entries to `byColumn` (by lane), and returns its sum.
 * It serves only to plan the sampling, so it may be up to 6.2% too high.
 */
export function passedEnergy(from: usize, count: usize, column: f32, row: f32, byColumn: usize): f64 {
  const rows = fourRows(row);
  const q = mul(f32x4.splat(fall), rows);
  // The bits of 512 + 127 - x, moved up by 9, are those of 2^-x, interpolated linearly between whole x.
  const ceiling = sub(f32x4.splat(512 + 127), mul(f32x4.splat(2), mul(q, q)));
  const floor = f32x4.splat(512 + 127 - MOST_HALVINGS);
  const step = f32x4.splat(f32(Math.SQRT2) * slope);
  let p = mul(step, sub(f32x4.splat(column), mul(f32x4.splat(shear), rows)));
  let sum = f32x4.splat(0);
  for (const end = from + count * ENTRY; from < end; from += ENTRY, byColumn += 16) {
    const energy = mul(squaredMagnitude(from), i32x4.shl(f32x4.pmax(sub(ceiling, mul(p, p)), floor), 9));
    v128.store(byColumn, add(v128.load(byColumn), energy));
    sum = add(sum, energy);
    p = add(p, step);
  }
  return total(sum);
}

/** Writes the sum of each vector's lanes as an f64. */
export function addLanes(vectors: usize, count: usize, to: usize): void {
  for (let i: usize = 0; i < count; i++) store<f64>(to + 8 * i, inline.always(total(v128.load(vectors + 16 * i))));
}

/** Filters `count` entries, pads them to `length`, transforms them and turns them on their side. */
export function filterRows(
  from: usize,
  count: usize,
  column: f32,
  row: f32,
  length: usize,
  roots: usize,
  to: usize,
  pitch: usize,
): void {
  const rows = fourRows(row);
  const q = mul(f32x4.splat(fall), rows);
  const floor = mul(q, q);
  const steepness = f32x4.splat(slope * slope);
  let offset = sub(f32x4.splat(column), mul(f32x4.splat(shear), rows));
  let entry = strip;
  for (const end = from + count * ENTRY; from < end; from += ENTRY, entry += ENTRY) {
    const gain = inline.always(halvings(add(floor, mul(steepness, mul(offset, offset)))));
    put(entry, mul(gain, real(from)), mul(gain, imaginary(from)));
    offset = add(offset, f32x4.splat(1));
  }
  transpose(padAndTransform(count, length, roots), length, to, pitch);
}

function padAndTransform(count: usize, length: usize, roots: usize): usize {
  const zero = f32x4.splat(0);
  for (let entry = strip + count * ENTRY, end = strip + length * ENTRY; entry < end; entry += ENTRY)
    put(entry, zero, zero);
  return transform(strip, spare, length, roots);
}

/** Finishes four columns of the response. Adds the sums of (magnitude - pivot) and its square to two f64 at `sums`. */
export function sumMagnitudes(from: usize, count: usize, length: usize, roots: usize, pivot: f32, sums: usize): void {
  for (let entry = strip, end = from + count * ENTRY; from < end; from += ENTRY, entry += ENTRY) {
    put(entry, real(from), imaginary(from));
  }
  let sum = f32x4.splat(0);
  let squares = f32x4.splat(0);
  for (let entry = padAndTransform(count, length, roots), end = entry + length * ENTRY; entry < end; entry += ENTRY) {
    const excess = sub(f32x4.sqrt(squaredMagnitude(entry)), f32x4.splat(pivot));
    sum = add(sum, excess);
    squares = add(squares, mul(excess, excess));
  }
  store<f64>(sums, load<f64>(sums) + total(sum));
  store<f64>(sums, load<f64>(sums, 8) + total(squares), 8);
}
