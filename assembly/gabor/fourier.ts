// Four Fourier transforms at once, one in each SIMD lane, by Stockham's algorithm (decimation in frequency).
// A strip is a run of entries: four real parts, then four imaginary parts. Its length is a multiple of 4 with no
// prime factor above 5. `roots` holds exp(-2 pi i k / length) for every k, as pairs of f32.

export const ENTRY: usize = 32;
const ROOT: usize = 8;

export function add(a: v128, b: v128): v128 {
  return f32x4.add(a, b);
}

export function sub(a: v128, b: v128): v128 {
  return f32x4.sub(a, b);
}

export function mul(a: v128, b: v128): v128 {
  return f32x4.mul(a, b);
}

export function real(entry: usize): v128 {
  return v128.load(entry);
}

export function imaginary(entry: usize): v128 {
  return v128.load(entry, 16);
}

export function put(entry: usize, re: v128, im: v128): void {
  v128.store(entry, re);
  v128.store(entry, im, 16);
}

function putTurned(entry: usize, re: v128, im: v128, root: usize): void {
  const cos = v128.load32_splat(root);
  const sin = v128.load32_splat(root, 4);
  put(entry, sub(mul(re, cos), mul(im, sin)), add(mul(re, sin), mul(im, cos)));
}

// A pass reads its inputs `gap` bytes apart and writes its outputs `run` bytes apart.

function radix2(from: usize, to: usize, gap: usize, run: usize, roots: usize): void {
  for (let done: usize = 0; done < gap; done += run) {
    const root = roots + done / (ENTRY / ROOT);
    for (let a = from + done, out = to + 2 * done, end = a + run; a < end; a += ENTRY, out += ENTRY) {
      const ar = real(a);
      const ai = imaginary(a);
      const br = real(a + gap);
      const bi = imaginary(a + gap);
      put(out, add(ar, br), add(ai, bi));
      putTurned(out + run, sub(ar, br), sub(ai, bi), root);
    }
  }
}

function radix3(from: usize, to: usize, gap: usize, run: usize, roots: usize): void {
  const half = f32x4.splat(0.5);
  const sin = f32x4.splat(0.8660254);
  for (let done: usize = 0; done < gap; done += run) {
    const turn = done / (ENTRY / ROOT);
    for (let a = from + done, out = to + 3 * done, end = a + run; a < end; a += ENTRY, out += ENTRY) {
      const b = a + gap;
      const c = b + gap;
      const sumR = add(real(b), real(c));
      const oddR = mul(sin, sub(real(b), real(c)));
      const sumI = add(imaginary(b), imaginary(c));
      const oddI = mul(sin, sub(imaginary(b), imaginary(c)));
      const evenR = sub(real(a), mul(half, sumR));
      const evenI = sub(imaginary(a), mul(half, sumI));
      put(out, add(real(a), sumR), add(imaginary(a), sumI));
      putTurned(out + run, add(evenR, oddI), sub(evenI, oddR), roots + turn);
      putTurned(out + 2 * run, sub(evenR, oddI), add(evenI, oddR), roots + 2 * turn);
    }
  }
}

function radix4(from: usize, to: usize, gap: usize, run: usize, roots: usize): void {
  for (let done: usize = 0; done < gap; done += run) {
    const turn = done / (ENTRY / ROOT);
    for (let a = from + done, out = to + 4 * done, end = a + run; a < end; a += ENTRY, out += ENTRY) {
      const b = a + gap;
      const c = b + gap;
      const d = c + gap;
      const sumR = add(real(a), real(c));
      const evenR = sub(real(a), real(c));
      const sumI = add(imaginary(a), imaginary(c));
      const evenI = sub(imaginary(a), imaginary(c));
      const restR = add(real(b), real(d));
      const oddR = sub(real(b), real(d));
      const restI = add(imaginary(b), imaginary(d));
      const oddI = sub(imaginary(b), imaginary(d));
      put(out, add(sumR, restR), add(sumI, restI));
      if (turn === 0) {
        put(out + run, add(evenR, oddI), sub(evenI, oddR));
        put(out + 2 * run, sub(sumR, restR), sub(sumI, restI));
        put(out + 3 * run, sub(evenR, oddI), add(evenI, oddR));
      } else {
        putTurned(out + run, add(evenR, oddI), sub(evenI, oddR), roots + turn);
        putTurned(out + 2 * run, sub(sumR, restR), sub(sumI, restI), roots + 2 * turn);
        putTurned(out + 3 * run, sub(evenR, oddI), add(evenI, oddR), roots + 3 * turn);
      }
    }
  }
}

function radix5(from: usize, to: usize, gap: usize, run: usize, roots: usize): void {
  const cos1 = f32x4.splat(0.309017);
  const cos2 = f32x4.splat(-0.809017);
  const sin1 = f32x4.splat(0.95105654);
  const sin2 = f32x4.splat(0.58778524);
  for (let done: usize = 0; done < gap; done += run) {
    const turn = done / (ENTRY / ROOT);
    for (let a = from + done, out = to + 5 * done, end = a + run; a < end; a += ENTRY, out += ENTRY) {
      const b = a + gap;
      const c = b + gap;
      const d = c + gap;
      const e = d + gap;
      const sum1R = add(real(b), real(e));
      const step1R = sub(real(b), real(e));
      const sum1I = add(imaginary(b), imaginary(e));
      const step1I = sub(imaginary(b), imaginary(e));
      const sum2R = add(real(c), real(d));
      const step2R = sub(real(c), real(d));
      const sum2I = add(imaginary(c), imaginary(d));
      const step2I = sub(imaginary(c), imaginary(d));
      const ar = real(a);
      const ai = imaginary(a);
      put(out, add(ar, add(sum1R, sum2R)), add(ai, add(sum1I, sum2I)));
      let evenR = add(ar, add(mul(cos1, sum1R), mul(cos2, sum2R)));
      let evenI = add(ai, add(mul(cos1, sum1I), mul(cos2, sum2I)));
      let oddR = add(mul(sin1, step1R), mul(sin2, step2R));
      let oddI = add(mul(sin1, step1I), mul(sin2, step2I));
      putTurned(out + run, add(evenR, oddI), sub(evenI, oddR), roots + turn);
      putTurned(out + 4 * run, sub(evenR, oddI), add(evenI, oddR), roots + 4 * turn);
      evenR = add(ar, add(mul(cos2, sum1R), mul(cos1, sum2R)));
      evenI = add(ai, add(mul(cos2, sum1I), mul(cos1, sum2I)));
      oddR = sub(mul(sin2, step1R), mul(sin1, step2R));
      oddI = sub(mul(sin2, step1I), mul(sin1, step2I));
      putTurned(out + 2 * run, add(evenR, oddI), sub(evenI, oddR), roots + 2 * turn);
      putTurned(out + 3 * run, sub(evenR, oddI), add(evenI, oddR), roots + 3 * turn);
    }
  }
}

/** Transforms `strip`, using `spare` as well, and returns whichever of the two holds the answer. */
export function transform(strip: usize, spare: usize, length: usize, roots: usize): usize {
  const bytes = length * ENTRY;
  for (let left = length, run = ENTRY; left > 1; ) {
    // The last pass needs no roots, so it goes to the radix that saves most by that.
    const radix: usize = left % 5 === 0 ? 5 : left % 3 === 0 ? 3 : ctz(left) & 1 ? 2 : 4;
    if (radix === 5) radix5(strip, spare, bytes / 5, run, roots);
    else if (radix === 3) radix3(strip, spare, bytes / 3, run, roots);
    else if (radix === 2) radix2(strip, spare, bytes / 2, run, roots);
    else radix4(strip, spare, bytes / 4, run, roots);
    const written = spare;
    spare = strip;
    strip = written;
    left /= radix;
    run *= radix;
  }
  return strip;
}

function transposeBlock(from: usize, to: usize): void {
  const a = v128.load(from);
  const b = v128.load(from, 32);
  const c = v128.load(from, 64);
  const d = v128.load(from, 96);
  const lowAB = v128.shuffle<f32>(a, b, 0, 4, 1, 5);
  const lowCD = v128.shuffle<f32>(c, d, 0, 4, 1, 5);
  const highAB = v128.shuffle<f32>(a, b, 2, 6, 3, 7);
  const highCD = v128.shuffle<f32>(c, d, 2, 6, 3, 7);
  v128.store(to, v128.shuffle<f64>(lowAB, lowCD, 0, 2));
  v128.store(to, v128.shuffle<f64>(lowAB, lowCD, 1, 3), 32);
  v128.store(to, v128.shuffle<f64>(highAB, highCD, 0, 2), 64);
  v128.store(to, v128.shuffle<f64>(highAB, highCD, 1, 3), 96);
}

/** Turns a strip on its side: it becomes four entries of each of `length / 4` strips, which lie `pitch` bytes apart. */
export function transpose(strip: usize, length: usize, to: usize, pitch: usize): void {
  for (const end = strip + length * ENTRY; strip < end; strip += 4 * ENTRY, to += pitch) {
    inline.always(transposeBlock(strip, to));
    inline.always(transposeBlock(strip + 16, to + 16));
  }
}
