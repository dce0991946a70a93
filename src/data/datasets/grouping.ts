// Putting labels in order, and the groups that they form.

export const distinctCount = (labels: readonly unknown[]): number => new Set(labels).size;

export const allDiffer = (labels: readonly unknown[]): boolean => distinctCount(labels) === labels.length;

/** The items that share each key, in the order in which the keys first appear. */
export function groupedBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** For each row, the first that is the same. A Map would need a string for each row, and holds too few. */
export function firstOfEach(hashes: Int32Array, areSame: (row: number, other: number) => boolean): Int32Array {
  // An open hash table of row numbers, under half full.
  const shift = Math.clz32(hashes.length) - 1;
  const slots = new Int32Array(2 ** (32 - shift)).fill(-1);
  return hashes.map((hash, row) => {
    let slot = Math.imul(hash, 0x9e3779b1) >>> shift;
    while (slots[slot] >= 0 && !(hashes[slots[slot]] === hash && areSame(row, slots[slot])))
      slot = (slot + 1) % slots.length;
    if (slots[slot] < 0) slots[slot] = row;
    return slots[slot];
  });
}

export function areEqual(a: ArrayLike<number>, b: ArrayLike<number>): boolean {
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return a.length === b.length;
}

export type CountRange = Readonly<Record<"fewest" | "most", number>>;

export const countRangeOf = (counts: readonly number[]): CountRange => ({
  fewest: counts.reduce((a, b) => Math.min(a, b), Infinity),
  most: counts.reduce((a, b) => Math.max(a, b), 0),
});

export const countRangeText = ({ fewest, most }: CountRange): string =>
  fewest === most ? `${most}` : `${fewest} to ${most}`;

/** Whether samples that share a label in `fine` share one in `coarse`. */
export function refines(fine: readonly string[], coarse: readonly string[]): boolean {
  const seen = new Map<string, string>();
  return fine.every((label, i) => {
    if (!seen.has(label)) seen.set(label, coarse[i]);
    return seen.get(label) === coarse[i];
  });
}

export const sameGroups = (a: readonly string[], b: readonly string[]): boolean => refines(a, b) && refines(b, a);

/** Some labels repeat, and there are several. */
export function formsGroups(labels: readonly unknown[]): boolean {
  const count = distinctCount(labels);
  return count > 1 && count < labels.length;
}

/** Whether the values go 0, 1, 2... or 1, 2, 3... within every group. */
export function countsWithin(values: readonly string[], groups?: readonly string[]): boolean {
  const first = Number(values[0]);
  if (values.length < 4 || (first !== 0 && first !== 1)) return false;
  const next = new Map<string | undefined, number>();
  return values.every((value, i) => {
    const expected = next.get(groups?.[i]) ?? first;
    next.set(groups?.[i], expected + 1);
    return Number(value) === expected;
  });
}

/**
 * Runs of digits compare as whole numbers (2 before 10), all else by code unit, so no locale takes part. In the key, a
 * number follows its length, and the name itself comes last, since "001" and "1" too need an order.
 */
const naturalKey = (name: string): string =>
  `${name.replace(/0*(\d+)/g, (_, digits) => `0${String.fromCharCode(digits.length)}${digits}`)}\0${name}`;

export function inNaturalOrder<Item>(items: Iterable<Item>, nameOf: (item: Item) => string = String): Item[] {
  const keyed = Array.from(items, (item) => ({ item, key: naturalKey(nameOf(item)) }));
  return keyed.sort((a, b) => (a.key < b.key ? -1 : Number(a.key > b.key))).map(({ item }) => item);
}
