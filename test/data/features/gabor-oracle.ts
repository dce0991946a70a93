/** Gabor features by their definition, in float64: one plain full-size Fourier transform for each filter. */
export function plainGabor(image, { scales = 16, orientations = 16, lowFrequency = 0.05, highFrequency = 0.4 } = {}) {
  const [width, height] = [padded(image.width), padded(image.height)];
  const [columns, rows] = [mirror(image.width, width), mirror(image.height, height)];
  const canvas = Float64Array.from(rows.flatMap((y) => columns.map((x) => image.pixels[y * image.width + x])));
  const level = mean(canvas);
  const fourier = fourierOf(width, height);
  const plane = planeOf(canvas.length);
  plane.re.set(canvas.map((grey) => grey - level));
  const spectrum = structuredClone(fourier(plane, -1));

  const ln4 = Math.log(4);
  const a = (highFrequency / lowFrequency) ** (1 / (scales - 1));
  const sigmaU = ((a - 1) * highFrequency) / ((a + 1) * Math.sqrt(ln4));
  const sigmaV =
    (Math.tan(Math.PI / (2 * orientations)) * (highFrequency - (ln4 * sigmaU ** 2) / highFrequency)) /
    Math.sqrt(ln4 - ((ln4 * sigmaU) / highFrequency) ** 2);
  const features = [];
  for (let scale = 0; scale < scales; scale++) {
    for (let k = 0; k < orientations; k++) {
      const filter = { peak: a ** scale, theta: (k * Math.PI) / orientations, sigmaU, sigmaV, highFrequency };
      filterInto(plane, spectrum, width, height, filter);
      features.push(...momentsOf(fourier(plane, 1)));
    }
  }
  return features;
}

function filterInto(to, from, width, height, { peak, theta, sigmaU, sigmaV, highFrequency }) {
  const [cos, sin] = [Math.cos(theta), Math.sin(theta)];
  for (let y = 0, bin = 0; y < height; y++) {
    for (let x = 0; x < width; x++, bin++) {
      const u = frequency(x, width);
      const v = frequency(y, height);
      const along = (peak * (u * cos + v * sin) - highFrequency) / sigmaU;
      const across = (peak * (v * cos - u * sin)) / sigmaV;
      const exponent = (along * along + across * across) / 2;
      // Past this, the gain is under 1e-17 of its peak.
      const gain = exponent < 40 ? peak * Math.exp(-exponent) : 0;
      to.re[bin] = from.re[bin] * gain;
      to.im[bin] = from.im[bin] * gain;
    }
  }
}

/** The mean and the standard deviation of a response's magnitude. */
function momentsOf({ re, im }) {
  let total = 0;
  for (let i = 0; i < re.length; i++) {
    re[i] = Math.sqrt(re[i] * re[i] + im[i] * im[i]) / re.length;
    total += re[i];
  }
  const average = total / re.length;
  let squares = 0;
  for (let i = 0; i < re.length; i++) squares += (re[i] - average) * (re[i] - average);
  return [average, Math.sqrt(squares / re.length)];
}

const planeOf = (size) => ({ re: new Float64Array(size), im: new Float64Array(size) });
const mean = (values) => values.reduce((sum, x) => sum + x) / values.length;
const frequency = (bin, length) => (bin < length / 2 ? bin : bin - length) / length;

function padded(side) {
  let length = side;
  while (length % 16 !== 0 || 30n ** 16n % BigInt(length) !== 0n) length++;
  return length;
}

function mirror(side, length) {
  let indices = Array.from({ length: side }, (_, i) => i);
  while (indices.length < length) indices = [...indices, ...indices.toReversed()];
  return indices.slice(0, length);
}

/** The transform overwrites its input, and its result lasts until the next call. */
function fourierOf(width, height) {
  const spare = planeOf(width * height);
  return (plane, sign) => {
    let [from, to] = [plane, spare];
    for (const [length, count] of [
      [height, width],
      [width, height],
    ]) {
      for (let span = 1; span < length; [from, to] = [to, from]) span = joinSpans(from, to, length, count, span, sign);
      transpose(from.re, to.re, count);
      transpose(from.im, to.im, count);
      [from, to] = [to, from];
    }
    return from;
  };
}

function transpose(from, to, columns) {
  const rows = from.length / columns;
  for (let y = 0, at = 0; y < rows; y++) for (let x = 0; x < columns; x++) to[x * rows + y] = from[at++];
}

/** One pass of Stockham's transform, down `count` columns at once: it joins `radix` transforms of length `span`. */
function joinSpans(from, to, length, count, span, sign) {
  const radix = [2, 3, 5].find((factor) => (length / span) % factor === 0);
  const apart = ((length / radix) | 0) * count;
  for (let k = 0; k < span * radix; k++) {
    for (let j = 1; j < radix; j++) {
      const angle = (sign * 2 * Math.PI * j * k) / (span * radix);
      const cos = Math.cos(angle);
      const sin = Math.sin(angle);
      for (let row = k, first = k % span; row < length; row += span * radix, first += span) {
        const start = first * count;
        if (j === 1) addTurned(to, row * count, from, start, from, start + apart, count, cos, sin);
        else addTurned(to, row * count, to, row * count, from, start + j * apart, count, cos, sin);
      }
    }
  }
  return span * radix;
}

/** to = sum + (cos + i sin) term, for `count` values from the given places. */
function addTurned({ re, im }, at, sum, sumAt, term, termAt, count, cos, sin) {
  const { re: sumRe, im: sumIm } = sum;
  const { re: termRe, im: termIm } = term;
  for (let i = 0; i < count; i++) {
    const x = termRe[termAt + i];
    const y = termIm[termAt + i];
    re[at + i] = sumRe[sumAt + i] + x * cos - y * sin;
    im[at + i] = sumIm[sumAt + i] + x * sin + y * cos;
  }
}
