import { wasm } from "./generated/gabor.ts";
import { lazyWorkspace, type Workspace } from "./workspace.ts";

interface Kernels {
  useScratch(first: number, second: number): void;
  sumOfRow(row: number, width: number): number;
  transformColumns(pixels: number, width: number, height: number, mean: number, roots: number, to: number): void;
  transformRows(rows: number, width: number, roots: number): void;
  useFilter(slope: number, shear: number, fall: number): void;
  passedEnergy(from: number, count: number, column: number, row: number, byColumn: number): number;
  filterRows(...stripAndTarget: [number, number, number, number, number, number, number, number]): void;
  sumMagnitudes(from: number, count: number, length: number, roots: number, pivot: number, sums: number): void;
}

/** Rows are handled this many at a time, as one strip. */
export const LANES = 4;
/** Bytes of one column of a strip. */
const ENTRY = 32;

/**
 * A Gaussian over the spectrum's bins, with a peak of 1. At (c, r) bins from its centre its gain is
 * 2^-((slope (c - shear r))^2 + (fall r)^2).
 */
export interface Gaussian {
  readonly column: number;
  readonly row: number;
  readonly slope: number;
  readonly shear: number;
  readonly fall: number;
}

/** Bins from (left, top) up to, but without, (right, bottom). Top and bottom are multiples of LANES. */
export interface Box {
  readonly left: number;
  readonly right: number;
  readonly top: number;
  readonly bottom: number;
}

/** How the mean square of a response divides among the columns, and among the strips, of a box. */
export interface EnergyProfile {
  readonly box: Box;
  readonly total: number;
  readonly byColumn: Float64Array;
  readonly byStrip: Float64Array;
}

const workspace = lazyWorkspace<Kernels>(wasm);
const rootTables = new Map<number, Float32Array>();

function rootsOfUnity(length: number): Float32Array {
  let roots = rootTables.get(length);
  if (!roots) {
    roots = new Float32Array(2 * length);
    for (let k = 0; k < length; k++) {
      roots[2 * k] = Math.cos((2 * Math.PI * k) / length);
      roots[2 * k + 1] = -Math.sin((2 * Math.PI * k) / length);
    }
    rootTables.set(length, roots);
  }
  return roots;
}

/** The smallest multiple of `unit` that is at least `length` and has no prime factor above 5. */
export function transformLength(length: number, unit: number = LANES): number {
  for (let multiple = Math.max(1, Math.ceil(length / unit)); ; multiple++) {
    let rest = multiple;
    while (rest % 2 === 0) rest /= 2;
    while (rest % 3 === 0) rest /= 3;
    while (rest % 5 === 0) rest /= 5;
    if (rest === 1) return multiple * unit;
  }
}

/** The spectrum of an image less its mean, with zero frequency at (width / 2, height / 2). Valid until the next is made. */
export class Spectrum {
  private readonly space: Workspace<Kernels> = workspace();
  private readonly rootAddresses = new Map<number, number>();
  private readonly bins: number;
  /** Holds the pixels at first, and then each half-transformed response. */
  private readonly plane: number;
  private readonly sums: number;
  readonly width: number;
  readonly height: number;

  /** Both sides are values of `transformLength`. `draw` writes the pixels, row by row. */
  constructor(width: number, height: number, draw: (canvas: Float32Array) => void) {
    const { space } = this;
    const { kernels } = space;
    [this.width, this.height] = [width, height];
    space.begin();
    const stripBytes = Math.max(width, height) * ENTRY;
    kernels.useScratch(space.reserve(stripBytes), space.reserve(stripBytes));
    this.sums = space.reserve(stripBytes);
    this.bins = space.reserve((width * height * ENTRY) / LANES);
    this.plane = space.reserve((width * height * ENTRY) / LANES);
    draw(space.view(Float32Array, this.plane, width * height));

    let sum = 0;
    for (let y = 0; y < height; y++) sum += kernels.sumOfRow(this.plane + 4 * y * width, width);
    const [mean, down, across] = [sum / (width * height), this.roots(height), this.roots(width)];
    for (let x = 0; x < width; x += LANES) {
      kernels.transformColumns(this.plane + 4 * x, width, height, mean, down, this.address(x, 0));
    }
    for (let row = 0; row < height; row += LANES) kernels.transformRows(this.address(0, row), width, across);
  }

  /** By Parseval's theorem, over the bins where the gain is above 2^-(reach^2). */
  energyProfile({ column, row, slope, shear, fall }: Gaussian, reach: number): EnergyProfile {
    const { space, width, height } = this;
    const halfWidth = reach * Math.hypot(1 / slope, shear / fall);
    const left = clamp(Math.ceil(column - halfWidth), 0, width);
    const right = clamp(Math.floor(column + halfWidth) + 1, left, width);
    const top = clamp(LANES * Math.floor(Math.ceil(row - reach / fall) / LANES), 0, height);
    const bottom = clamp(LANES * Math.floor((row + reach / fall) / LANES + 1), top, height);

    const scale = (width * height) ** -2;
    const lanes = space.view(Float32Array, this.sums, (right - left) * LANES).fill(0);
    const byStrip = new Float64Array((bottom - top) / LANES);
    let total = 0;
    space.kernels.useFilter(slope, shear, fall);
    for (let i = 0, r = top; r < bottom; i++, r += LANES) {
      byStrip[i] =
        scale * space.kernels.passedEnergy(this.address(left, r), right - left, left - column, r - row, this.sums);
      total += byStrip[i];
    }
    const byColumn = new Float64Array(right - left);
    for (let i = 0; i < byColumn.length; i++) {
      byColumn[i] = scale * (lanes[4 * i] + lanes[4 * i + 1] + lanes[4 * i + 2] + lanes[4 * i + 3]);
    }
    return { box: { left, right, top, bottom }, total, byColumn, byStrip };
  }

  /**
   * Mean and standard deviation of the magnitude of the response to the bins in `box`, at `columns` x `rows` evenly
   * spaced points: values of `transformLength`, from the box's size to the image's. Summing around `typical`, a rough
   * magnitude, keeps the deviation accurate when it is small beside the mean.
   */
  magnitudeMoments(filter: Gaussian, box: Box, columns: number, rows: number, typical: number): [number, number] {
    const { space, plane } = this;
    const { kernels } = space;
    const { left, right, top, bottom } = box;
    const [across, down] = [this.roots(columns), this.roots(rows)];
    const area = this.width * this.height;
    const pivot = Math.fround(typical * area);
    const pitch = (bottom - top) * ENTRY;
    const sums = space.view(Float64Array, this.sums, 2).fill(0);
    kernels.useFilter(filter.slope, filter.shear, filter.fall);
    for (let r = top; r < bottom; r += LANES) {
      const [from, to] = [this.address(left, r), plane + (r - top) * ENTRY];
      kernels.filterRows(from, right - left, left - filter.column, r - filter.row, columns, across, to, pitch);
    }
    for (let i = 0; i < columns / LANES; i++) {
      kernels.sumMagnitudes(plane + i * pitch, bottom - top, rows, down, pivot, this.sums);
    }
    const excess = sums[0] / (columns * rows);
    const variance = sums[1] / (columns * rows) - excess ** 2;
    return [Math.max(0, pivot + excess) / area, Math.sqrt(Math.max(0, variance)) / area];
  }

  private address(column: number, row: number): number {
    return this.bins + ((row / LANES) * this.width + column) * ENTRY;
  }

  private roots(length: number): number {
    const address = this.rootAddresses.get(length) ?? this.space.put(rootsOfUnity(length));
    this.rootAddresses.set(length, address);
    return address;
  }
}

function clamp(value: number, low: number, high: number): number {
  return Math.min(high, Math.max(low, value));
}
