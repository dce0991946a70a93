const BLOCK = 4096;

function firstIn(values: ArrayLike<number>, start: number, end: number): number {
  for (let i = start; i < end; i++) if (!Number.isFinite(values[i])) return i;
  return -1;
}

/** The index of the first value that is not a finite number, or -1. In blocks, so that the loop is optimised early. */
export function firstNotFinite(values: ArrayLike<number>): number {
  for (let start = 0; start < values.length; start += BLOCK) {
    const index = firstIn(values, start, Math.min(values.length, start + BLOCK));
    if (index >= 0) return index;
  }
  return -1;
}
