import type { GreyImage } from "../../core/image.ts";
import { sum } from "../../core/lists.ts";
import { dot } from "../../core/matrix.ts";
import { type RandomStream, streamFor } from "../../maths/random/stream.ts";

/** The direction of the ridges, in radians, at a point given in finger widths from the centre, with y downward. */
type RidgeFlow = (x: number, y: number) => number;

type Point = readonly [x: number, y: number];

// biome-ignore format: one pattern a line
const PATTERNS: Record<string, Record<"cores" | "deltas", readonly Point[]>> = {
  leftLoop: { cores: [[-0.03, -0.08]], deltas: [[0.2, 0.22]] },
  rightLoop: { cores: [[0.03, -0.08]], deltas: [[-0.2, 0.22]] },
  whorl: { cores: [[0, -0.08], [0, 0.04]], deltas: [[-0.28, 0.28], [0.28, 0.28]] },
  tentedArch: { cores: [[0, -0.06]], deltas: [[0, 0.16]] },
};

/** How far a core or delta may lie from its place in the pattern. */
const SCATTER = 0.06;

function between(random: RandomStream, low: number, high: number): number {
  return low + (high - low) * random.uniform(1)[0];
}

/** The zero-pole model: going once round a core turns the ridges by half a turn, and round a delta by half a turn back. */
function randomRidgeFlow(random: RandomStream): RidgeFlow {
  const patterns = Object.values(PATTERNS);
  const pattern = patterns[random.integer(patterns.length)];
  const moved = (place: number): number => place + between(random, -SCATTER, SCATTER);
  const scattered = (points: readonly Point[], turn: number): { x: number; y: number; turn: number }[] =>
    points.map(([x, y]) => ({ x: moved(x), y: moved(y), turn }));
  const singularities = [...scattered(pattern.cores, 0.5), ...scattered(pattern.deltas, -0.5)];
  return (x, y) => singularities.reduce((sum, point) => sum + point.turn * Math.atan2(y - point.y, x - point.x), 0);
}

/** Cells along each side of a grown pattern. */
const SIDE = 224;
/** Cells from one ridge to the next. */
const PERIOD = 6;

const RADIUS = 5;
const DIRECTIONS = 32;
const ROUNDS = 9;
/** The filter's gain on matching ridges. Above 1, they grow until they are clipped. */
const GAIN = 2;
/** Few seeds leave few places where ridges from two of them meet, and so few forks and endings. */
const SEEDS = 160;

/** Half of a disc; the filter is symmetric, so each tap also stands for the one opposite. */
const TAPS = Array.from({ length: (RADIUS + 1) * (2 * RADIUS + 1) }, (_, i) => ({
  x: (i % (2 * RADIUS + 1)) - RADIUS,
  y: Math.floor(i / (2 * RADIUS + 1)),
})).filter(({ x, y }) => (y > 0 || x > 0) && Math.hypot(x, y) <= RADIUS);

/**
 * Grows ridges from scattered seeds by filtering again and again with a Gabor filter that follows the flow.
 * Gives SIDE x SIDE values from -1 (valley) to 1 (ridge), row by row.
 */
function growRidges(flow: RidgeFlow, random: RandomStream): Float32Array {
  const filters = Float32Array.from(Array.from({ length: DIRECTIONS }, (_, i) => ridgeFilter(i)).flat());
  const offsets = Int32Array.from(TAPS, ({ x, y }) => y * SIDE + x);
  const filterAt = Int32Array.from({ length: SIDE * SIDE }, (_, cell) => {
    const angle = flow((cell % SIDE) / SIDE - 0.5, Math.floor(cell / SIDE) / SIDE - 0.5);
    return TAPS.length * (Math.round((angle / Math.PI) * DIRECTIONS) & (DIRECTIONS - 1));
  });
  const cells = new Float32Array(SIDE * SIDE);
  for (let i = 0; i < SEEDS; i++) cells[random.integer(cells.length)] = 1;
  for (let round = 0; round < ROUNDS; round++) filterInPlace(cells, filters, filterAt, offsets);
  return cells;
}

function filterInPlace(cells: Float32Array, filters: Float32Array, filterAt: Int32Array, offsets: Int32Array): void {
  for (let y = RADIUS; y < SIDE - RADIUS; y++) {
    for (let cell = y * SIDE + RADIUS; cell < (y + 1) * SIDE - RADIUS; cell++) {
      const filter = filterAt[cell];
      let sum = 0;
      for (let tap = 0; tap < offsets.length; tap++) {
        sum += filters[filter + tap] * (cells[cell + offsets[tap]] + cells[cell - offsets[tap]]);
      }
      cells[cell] = Math.max(-1, Math.min(1, sum));
    }
  }
}

function ridgeFilter(direction: number): number[] {
  const angle = (direction * Math.PI) / DIRECTIONS;
  const wave = TAPS.map(({ x, y }) => Math.cos((2 * Math.PI * (y * Math.cos(angle) - x * Math.sin(angle))) / PERIOD));
  const bell = TAPS.map(({ x, y }) => Math.exp((-1.5 * (x * x + y * y)) / RADIUS ** 2));
  const level = dot(bell, wave) / sum(bell);
  const weights = bell.map((weight, i) => weight * (wave[i] - level));
  return weights.map((weight) => (GAIN * weight) / (2 * dot(weights, wave)));
}

const WIDTH = 240;
const HEIGHT = 288;
/** Pixels from one ridge to the next: about half a millimetre at 500 dpi. */
const RIDGE_SPACING = [8.4, 10.2] as const;
const LARGEST_SHIFT = 16;
const LARGEST_ROTATION = (12 * Math.PI) / 180;
const LARGEST_STRETCH = 0.025;
/** Cells along each side of the field that makes parts of the skin print fainter. */
const BLOTCHES = 12;
const PAPER = 235;

/** Fingerprint-like images of one imaginary finger. They depend only on the seed and the finger's number. */
export function syntheticFingerprints(seed: number, finger: number, impressions: number): GreyImage[] {
  const random = streamFor(seed, "synthetic-finger", finger);
  const ridges = growRidges(randomRidgeFlow(random), random);
  const cellsPerPixel = PERIOD / between(random, ...RIDGE_SPACING);
  return Array.from({ length: impressions }, () => press(ridges, cellsPerPixel, random));
}

/** One impression. More pressure gives a larger contact area and thicker, darker ridges. */
function press(ridges: Float32Array, cellsPerPixel: number, random: RandomStream): GreyImage {
  const within = (limit: number): number => between(random, -limit, limit);
  const centreX = WIDTH / 2 + within(LARGEST_SHIFT);
  const centreY = HEIGHT / 2 + within(LARGEST_SHIFT);
  const angle = within(LARGEST_ROTATION);
  const scale = cellsPerPixel * (1 + within(LARGEST_STRETCH));
  const cos = scale * Math.cos(angle);
  const sin = scale * Math.sin(angle);
  const pressure = within(1);
  const halfWidth = cellsPerPixel * (102 + 6 * pressure);
  const halfHeight = cellsPerPixel * (130 + 6 * pressure);
  const ink = 190 + 15 * pressure;
  const grain = between(random, 6, 16);
  const dryness = random.uniform(BLOTCHES * BLOTCHES);

  const pixels = random.normal(WIDTH * HEIGHT);
  for (let y = 0, i = 0; y < HEIGHT; y++) {
    for (let x = 0; x < WIDTH; x++, i++) {
      const across = cos * (x - centreX) + sin * (y - centreY);
      const down = cos * (y - centreY) - sin * (x - centreX);
      const contact = clamp(4 * (1 - (across / halfWidth) ** 2 - (down / halfHeight) ** 2));
      let darkness = 0;
      if (contact > 0) {
        const dry = valueAt(dryness, BLOTCHES, across / SIDE, down / SIDE);
        const height = valueAt(ridges, SIDE, across / SIDE, down / SIDE);
        darkness = contact * (1 - 0.4 * dry * dry) * clamp(0.6 + 0.8 * height + 0.3 * (pressure - dry));
      }
      // Skin prints unevenly, so the grain is strongest on the ridges.
      pixels[i] = Math.round(255 * clamp((PAPER - ink * darkness + grain * (0.4 + darkness) * pixels[i]) / 255));
    }
  }
  return { width: WIDTH, height: HEIGHT, pixels };
}

/** Bilinear interpolation in a square field, at a point between -1/2 and 1/2 on each axis. */
function valueAt(field: Float32Array, side: number, x: number, y: number): number {
  const column = (x + 0.5) * (side - 1);
  const row = (y + 0.5) * (side - 1);
  const left = Math.floor(column);
  const top = Math.floor(row);
  const cell = top * side + left;
  const upper = field[cell] + (column - left) * (field[cell + 1] - field[cell]);
  const lower = field[cell + side] + (column - left) * (field[cell + side + 1] - field[cell + side]);
  return upper + (row - top) * (lower - upper);
}

function clamp(value: number): number {
  return Math.max(0, Math.min(1, value));
}
