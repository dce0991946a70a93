export function range(start: number, end: number): number[] {
  const values: number[] = [];
  for (let value = start; value < end; value++) values.push(value);
  return values;
}

export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i];
  return total;
}

export const meanOf = (values: ArrayLike<number>): number => sum(values) / values.length;

/** The first of those with the largest worth. */
export function bestBy<T>(items: readonly T[], worth: (item: T) => number): T {
  const worths = items.map((item) => worth(item));
  return items[worths.reduce((best, value, k) => (value > worths[best] ? k : best), 0)];
}

/** As few batches as will do, of nearly equal size. */
export function batchesOf<T>(items: readonly T[], most: number): T[][] {
  const count = Math.ceil(items.length / most);
  const edge = (k: number): number => Math.floor((k * items.length) / count);
  return range(0, count).map((k) => items.slice(edge(k), edge(k + 1)));
}

/** At most `most` evenly spaced indices below `size`. */
export function spreadOver(size: number, most: number): number[] {
  const count = Math.min(size, most);
  return range(0, count).map((i) => Math.floor((i * size) / count));
}
