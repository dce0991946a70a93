/** Hill climbing against a matcher that tells its distance. */
import { columnMoments, createMatrix, type Matrix, rowOf, rowRange } from "../core/matrix.ts";
import type { RandomStream } from "../random/stream.ts";

export interface Climb {
  /** Other people's samples. */
  readonly population: Matrix;
  /** The distance of each row's code from the victim's. */
  matcher(rows: Matrix): Promise<Float64Array>;
  /** Rows to ask about, in all. */
  readonly queries: number;
  readonly random: RandomStream;
}

export const DEFAULT_QUERIES = 1000;
const BATCH = 10;

export async function climb({ population, matcher, queries, random }: Climb): Promise<void> {
  let best: Float32Array = Float32Array.from(columnMoments(population).mean);
  let least = Number.POSITIVE_INFINITY;
  for (let asked = 0; asked < queries; asked += BATCH) {
    const rows = createMatrix(BATCH, population.columns);
    for (let i = 0; i < BATCH; i++) {
      const [a, b] = [0, 1].map(() => rowOf(population, random.integer(population.rows)));
      const step = asked + i === 0 ? 0 : 0.25;
      rowOf(rows, i).set(best.map((value, j) => value + step * (a[j] - b[j])));
    }
    const distances = await matcher(rowRange(rows, 0, Math.min(BATCH, queries - asked)));
    for (const [i, distance] of distances.entries()) if (distance <= least) [best, least] = [rowOf(rows, i), distance];
  }
}
