import { sum } from "../../core/lists.ts";
import { type ArrayFile, fileOf, type StoredArray, sizeOf, type Variable } from "./array.ts";
import { checkLimit } from "./limits.ts";

export type ArrayHeader = Pick<StoredArray, "name" | "shape">;

/** An array whose size is known, and whose values have not been read. */
export interface Declared extends ArrayHeader {
  readonly bytes: number;
  read(): Variable;
}

/** Given a file's arrays, tells whether one has to be read. It may also refuse one, by throwing. */
export type Needs = (all: readonly ArrayHeader[]) => (array: ArrayHeader) => boolean;

/** Checks the limits on the arrays that are needed before it reads any, and never reads the others. */
export function readDeclared(format: string, all: readonly Declared[], needs?: Needs): ArrayFile {
  checkLimit("arrays", all.length);
  const isNeeded = needs?.(all) ?? ((): boolean => true);
  const needed = all.filter(isNeeded);
  for (const { shape } of needed) checkLimit("values", sizeOf(shape));
  checkLimit("expandedBytes", sum(needed.map(({ bytes }) => bytes)));
  const skipped = all.filter((array) => !isNeeded(array));
  const variables = needed.map((array) => array.read());
  return { ...fileOf(format, variables), skipped };
}
