import type { Matrix } from "../core/matrix.ts";

/** Something the user should know, with its evidence and a remedy in the message. */
export interface Warning {
  readonly code: string;
  readonly message: string;
}

/** Labelled samples, in an order that does not depend on the file format. */
export interface Dataset {
  readonly name: string;
  /** Finite values. Rows are grouped by subject; a subject's first row is its reference and the rest are probes. */
  readonly features: Matrix;
  /** Labels in natural order. */
  readonly subjects: readonly string[];
  /** Subject s owns rows `offsets[s]` to `offsets[s + 1] - 1`. */
  readonly offsets: Int32Array;
  /** How the input was read, in one line. */
  readonly summary: string;
  readonly warnings: readonly Warning[];
  /** Generated, so its figures say nothing about real people. */
  readonly synthetic: boolean;
}
