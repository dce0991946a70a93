import normalQuantile from "@stdlib/stats-base-dists-normal-quantile";

const SIZE = 65536;
let table: Float32Array | undefined;

/** Entry k is the normal quantile of (k + 1/2) / 65536 as a float32. @stdlib uses no Math.log, so engines agree. */
export function normalTable(): Float32Array {
  if (table) return table;
  table = new Float32Array(SIZE);
  for (let k = 0; k < SIZE / 2; k++) {
    table[k] = normalQuantile((k + 0.5) / SIZE, 0, 1);
    table[SIZE - 1 - k] = -table[k];
  }
  return table;
}
