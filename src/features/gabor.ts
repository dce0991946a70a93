import { InputError } from "../core/errors.ts";
import type { GreyImage } from "../core/image.ts";
import { type Box, type EnergyProfile, LANES, Spectrum, transformLength } from "../kernels/spectrum.ts";
import { gaborBank } from "./gabor-bank.ts";
import { type GaborOptions, gaborLength, gaborOptions } from "./gabor-options.ts";

const LARGEST_CANVAS = 2 ** 26;
/** Beyond this a filter's gain is under 2^-25, which float32 rounding in the spectrum already hides. */
const REACH = 5;
/** The bins left out of all the responses together can move the vector by at most this share of its norm. */
const TRIMMED = 0.001;
/** Points at which responses are sampled, shared among the filters by their energy. */
const POINTS = 2 ** 19;
const OVERSAMPLING = 1.1;

/** The mean and the standard deviation of each Gabor filter's response magnitude. See docs/features.md. */
export function gaborFeatures(image: GreyImage, options?: Partial<GaborOptions>): Float32Array {
  const settings = gaborOptions(options);
  const spectrum = paddedSpectrum(image);
  const { width, height } = spectrum;
  const bank = gaborBank(settings, width, height);
  const profiles = bank.map((filter) => spectrum.energyProfile(filter, REACH));
  // A filter's mean^2 + deviation^2 is its energy, so this is the squared norm of the vector to come.
  const energy = bank.reduce((sum, { peak }, i) => sum + peak ** 2 * profiles[i].total, 0);
  if (!Number.isFinite(energy)) throw new InputError("The image has invalid pixels. Give grey levels from 0 to 255.");

  const features = new Float32Array(gaborLength(settings));
  for (const [i, filter] of bank.entries()) {
    const { total } = profiles[i];
    const box = trim(profiles[i], (TRIMMED ** 2 * energy) / bank.length / filter.peak ** 2);
    const [columns, rows] = [box.right - box.left, box.bottom - box.top];
    if (total === 0) continue;
    const [x, y] = [shapeOf(profiles[i].byColumn), shapeOf(profiles[i].byStrip)];
    const share = (filter.peak ** 2 * total) / energy;
    const density = POINTS * (share / (x.count * y.count)) ** 0.25;
    const across = transformLength(Math.min(width, Math.max(OVERSAMPLING * columns, density * x.spread)));
    const down = transformLength(Math.min(height, Math.max(OVERSAMPLING * rows, density * LANES * y.spread)));
    const [mean, deviation] = spectrum.magnitudeMoments(filter, box, across, down, Math.sqrt(total));
    features[2 * i] = filter.peak * mean;
    features[2 * i + 1] = filter.peak * deviation;
  }
  return features;
}

/** Mirrors the image at its right and bottom edges up to a length that transforms quickly. */
function paddedSpectrum({ width, height, pixels }: GreyImage): Spectrum {
  if (![width, height].every((side) => Number.isInteger(side) && side > 0) || pixels.length !== width * height) {
    throw new InputError(
      `An image of ${width} x ${height} cannot have ${pixels.length} pixels. Give one grey level each.`,
    );
  }
  const [columns, rows] = [transformLength(width, 16), transformLength(height, 16)];
  if (columns * rows > LARGEST_CANVAS) {
    throw new InputError(`An image of ${width} x ${height} is too large for Gabor features. Scale it down.`);
  }
  return new Spectrum(columns, rows, (canvas) => {
    for (let y = 0; y < rows; y++) {
      const start = mirrored(y, height) * width;
      canvas.set(pixels.subarray(start, start + width), y * columns);
      for (let x = width; x < columns; x++) canvas[y * columns + x] = pixels[start + mirrored(x, width)];
    }
  });
}

function mirrored(index: number, length: number): number {
  const folded = index % (2 * length);
  return folded < length ? folded : 2 * length - 1 - folded;
}

/** Shrinks the box from its four sides, giving up at most `allowance` of the energy. */
function trim({ box, total, byColumn, byStrip }: EnergyProfile, allowance: number): Box {
  const each = Math.min(allowance, total / 1000) / 4;
  const [left, right] = keptRange(byColumn, each);
  const [top, bottom] = keptRange(byStrip, each);
  return {
    left: box.left + left,
    right: box.left + right,
    top: box.top + LANES * top,
    bottom: box.top + LANES * bottom,
  };
}

function keptRange(energies: Float64Array, allowance: number): [number, number] {
  let [start, end] = [0, energies.length];
  for (let lost = energies[start]; lost < allowance; lost += energies[start]) start++;
  for (let lost = energies[end - 1]; lost < allowance; lost += energies[end - 1]) end--;
  return [start, end];
}

function shapeOf(energies: Float64Array): { spread: number; count: number } {
  let [sum, first, second, squares] = [0, 0, 0, 0];
  for (let i = 0; i < energies.length; i++) {
    sum += energies[i];
    first += i * energies[i];
    second += i * i * energies[i];
    squares += energies[i] ** 2;
  }
  return { spread: Math.sqrt(second / sum - (first / sum) ** 2 + 1 / 12), count: sum ** 2 / squares };
}
