// MLP-Hash. Half of a rectified layer's outputs are 0, and skipping their terms leaves every float32 sum as it is.
// Weights lie in blocks of outputs: weights[output / BLOCK][input][output % BLOCK].

/** As many sums as stay in registers. */
const BLOCK: usize = 24;
const BLOCK_STEP: usize = BLOCK * 4;
/** Inputs taken at a time, so that their weights stay in the first-level cache while every row passes. */
const SPAN: usize = 256;
/** A row's terms for one span: where they end, then an (offset of the weights, input) for each. */
const LIST_STEP: usize = 8 * (SPAN + 8);

function listTerms(inputs: usize, count: usize, list: usize): void {
  let end = list + 8;
  for (let j: usize = 0; j < count; j++) {
    const bits = load<i32>(inputs + j * 4);
    store<u32>(end, j * BLOCK_STEP);
    store<i32>(end, bits, 4);
    end += <usize>(bits !== 0) * 8;
  }
  store<u32>(list, end);
}

function addTerms(list: usize, weights: usize, sums: usize): void {
  let s0 = v128.load(sums);
  let s1 = v128.load(sums, 16);
  let s2 = v128.load(sums, 32);
  let s3 = v128.load(sums, 48);
  let s4 = v128.load(sums, 64);
  let s5 = v128.load(sums, 80);
  for (let term = list + 8, end = <usize>load<u32>(list); term < end; term += 8) {
    const at = weights + load<u32>(term);
    const input = v128.load32_splat(term, 4);
    s0 = f32x4.add(s0, f32x4.mul(input, v128.load(at)));
    s1 = f32x4.add(s1, f32x4.mul(input, v128.load(at, 16)));
    s2 = f32x4.add(s2, f32x4.mul(input, v128.load(at, 32)));
    s3 = f32x4.add(s3, f32x4.mul(input, v128.load(at, 48)));
    s4 = f32x4.add(s4, f32x4.mul(input, v128.load(at, 64)));
    s5 = f32x4.add(s5, f32x4.mul(input, v128.load(at, 80)));
  }
  v128.store(sums, s0);
  v128.store(sums, s1, 16);
  v128.store(sums, s2, 32);
  v128.store(sums, s3, 48);
  v128.store(sums, s4, 64);
  v128.store(sums, s5, 80);
}

/** out[row][width] = max(0, weights x row), summed in index order. `width` is a multiple of BLOCK; `lists`: 2112 bytes a row. */
export function rectifiedLayer(
  rows: usize,
  rowCount: usize,
  stride: usize,
  inputs: usize,
  weights: usize,
  width: usize,
  lists: usize,
  out: usize,
): void {
  memory.fill(out, 0, rowCount * width * 4);
  for (let first: usize = 0; first < inputs; first += SPAN) {
    for (let r: usize = 0; r < rowCount; r++) {
      listTerms(rows + (r * stride + first) * 4, min(SPAN, inputs - first), lists + r * LIST_STEP);
    }
    for (let output: usize = 0; output < width; output += BLOCK) {
      const block = weights + ((output / BLOCK) * inputs + first) * BLOCK_STEP;
      for (let r: usize = 0; r < rowCount; r++) addTerms(lists + r * LIST_STEP, block, out + (r * width + output) * 4);
    }
  }
  const zero = f32x4.splat(0);
  for (let at = out; at < out + rowCount * width * 4; at += 16) v128.store(at, f32x4.pmax(zero, v128.load(at)));
}

/** A bit for each of a row's first `length` values: is it above their float64 mean? */
export function aboveMean(rows: usize, rowCount: usize, width: usize, length: usize, out: usize): void {
  for (let row = rows; row < rows + rowCount * width * 4; row += width * 4) {
    let sum: f64 = 0;
    for (let j: usize = 0; j < length; j++) sum += load<f32>(row + j * 4);
    const mean = sum / <f64>length;
    for (let first: usize = 0; first < length; first += 32, out += 4) {
      let word = 0;
      for (let j = 0; j < <i32>min(32, length - first); j++)
        word |= (<i32>(<f64>load<f32>(row + (first + j) * 4) > mean)) << j;
      store<i32>(out, word);
    }
  }
}
