/** Ways to look at a template, each of which undoes something that a key may have done to it. */

import type { CodeKind, Codes } from "../core/codes.ts";
import { meanOf, range } from "../core/lists.ts";
import { createMatrix, type Matrix, matrixOfRows, rowOf } from "../core/matrix.ts";
import { rowNorms } from "../maths/inference/algebra.ts";
import { gridCellOf } from "../maths/statistics/grid.ts";
import { bitsForSymbol, MOST_POSITIONS, symbolsAsBits, valuesOf } from "./template-values.ts";

/** `values` has one template a row. */
export interface TemplateView {
  readonly name: string;
  readonly kinds: readonly CodeKind[];
  of(values: Matrix, codes: Codes, alphabet: number): Matrix;
}

const WEIGHT_BLOCKS = 16;

const eachRow = (values: Matrix, change: (row: Float32Array) => ArrayLike<number>): Matrix =>
  matrixOfRows(range(0, values.rows).map((i) => change(rowOf(values, i))));

const magnitudes = (values: Matrix): Matrix => ({ ...values, data: values.data.map(Math.abs) });

function histograms(values: Matrix, counters: number): Matrix {
  const counts = createMatrix(values.rows, counters);
  for (let i = 0; i < values.rows; i++) {
    const row = rowOf(values, i);
    for (let j = 0; j < row.length; j++) counts.data[i * counters + (row[j] % counters)]++;
  }
  return counts;
}

/** Symbols may share a counter, as long as a template leaves most of the counters empty. */
const COUNTERS_A_SYMBOL = 16;

const symbolCounts = (values: Matrix, _: Codes, alphabet: number): Matrix =>
  histograms(values, Math.min(alphabet, MOST_POSITIONS, COUNTERS_A_SYMBOL * values.columns));

/** From the largest count down, by how many counts reach each level. A template has no more counts than symbols. */
function sortedCounts(values: Matrix, codes: Codes, alphabet: number): Matrix {
  const counts = symbolCounts(values, codes, alphabet);
  const sorted = createMatrix(values.rows, Math.min(counts.columns, values.columns));
  const reaching = new Int32Array(values.columns);
  for (let i = 0; i < values.rows; i++) {
    reaching.fill(0);
    for (const count of rowOf(counts, i)) {
      for (let level = 0; level < count; level++) sorted.data[i * sorted.columns + reaching[level]++]++;
    }
  }
  return sorted;
}

/** A prime, so that round numbers spread over all the counters. */
const COUNTERS = 509;

/** How often each value occurs, wherever it stands. Values that differ only by rounding count as one. */
const recurring = (values: Matrix): Matrix =>
  histograms({ ...values, data: values.data.map((value) => gridCellOf(0, value)) }, COUNTERS);

/** How far each block of bits is from balance, and by how much the whole is over it and from it. */
function weights(row: Float32Array): number[] {
  const size = Math.ceil(row.length / WEIGHT_BLOCKS);
  const excess = new Float64Array(Math.ceil(row.length / size));
  for (let j = 0; j < row.length; j++) excess[Math.floor(j / size)] += row[j] - 0.5;
  const whole = meanOf(excess);
  return [whole, Math.abs(whole), ...excess, ...excess.map(Math.abs)];
}

/** The length of each run of 2, 4, 8 and more values: a key that turns or shuffles within runs leaves them as they are. */
function blockNorms({ rows, columns, data }: Matrix): Matrix {
  const norms = createMatrix(rows, columns);
  const squares = new Float64Array(columns);
  for (let i = 0; i < rows; i++) {
    for (let j = 0; j < columns; j++) squares[j] = data[i * columns + j] ** 2;
    let at = i * columns;
    for (let blocks = columns >> 1; blocks > 0; blocks >>= 1) {
      for (let k = 0; k < blocks; k++) {
        squares[k] = squares[2 * k] + squares[2 * k + 1];
        norms.data[at++] = Math.sqrt(squares[k]);
      }
    }
  }
  return norms;
}

/** Bits that differ, or the product of reals: a key that flips a whole run leaves them as they are. */
function neighbours({ rows, columns, data }: Matrix, { kind }: Codes): Matrix {
  const pairs = createMatrix(rows, columns);
  for (let at = 1; at < data.length; at++)
    pairs.data[at] = kind === "reals" ? data[at] * data[at - 1] : +(data[at] !== data[at - 1]);
  for (let i = 0; i < rows; i++) pairs.data[i * columns] = 0;
  return pairs;
}

const VIEWS: readonly TemplateView[] = [
  {
    name: "values",
    kinds: ["bits", "symbols", "reals"],
    of: (values, codes, alphabet) =>
      codes.kind === "symbols"
        ? valuesOf(symbolsAsBits(codes, alphabet, bitsForSymbol(codes.length, alphabet)))
        : values,
  },
  { name: "magnitudes", kinds: ["reals"], of: magnitudes },
  { name: "sorted values", kinds: ["reals"], of: (values) => eachRow(values, (row) => row.toSorted()) },
  { name: "sorted magnitudes", kinds: ["reals"], of: (values) => eachRow(magnitudes(values), (row) => row.sort()) },
  { name: "norm", kinds: ["reals"], of: (values) => matrixOfRows([...rowNorms(values)].map((length) => [length])) },
  { name: "counts of values", kinds: ["reals"], of: recurring },
  { name: "norms of blocks", kinds: ["reals"], of: blockNorms },
  { name: "weight", kinds: ["bits"], of: (values) => eachRow(values, weights) },
  { name: "counts of symbols", kinds: ["symbols"], of: symbolCounts },
  { name: "sorted counts of symbols", kinds: ["symbols"], of: sortedCounts },
  { name: "neighbours", kinds: ["bits", "symbols", "reals"], of: neighbours },
];

export const viewsFor = (kind: CodeKind): TemplateView[] => VIEWS.filter(({ kinds }) => kinds.includes(kind));

/** Each view that suits the templates. */
export function viewsOf(codes: Codes, alphabet: number): Matrix[] {
  const values = valuesOf(codes);
  return viewsFor(codes.kind).map((view) => view.of(values, codes, alphabet));
}
