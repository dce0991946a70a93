import { type Codes, createCodes } from "../core/codes.ts";
import type { Matrix } from "../core/matrix.ts";
import { wasm } from "./generated/projection.ts";
import { copyRows, LANES, roundUp, type Vectors } from "./linear.ts";
import { lazyWorkspace } from "./workspace.ts";

/** Arguments are addresses and sizes, in the order of assembly/projection/. */
type Kernels = Record<"prepareVectors" | "describePanels" | "biohash" | "biophasor", (...values: number[]) => void>;

/** Where a key's vectors lie, in each of the kernels' layouts, and the room for one batch of rows. */
interface Layout {
  readonly panels: number;
  readonly pairs: number;
  readonly byRow: number;
  readonly facts: number;
  readonly rows: number;
  readonly scratch: number;
  readonly out: number;
}

/** Few enough that a batch stays in the second-level cache while every panel passes over it. */
const ROWS_AT_ONCE = 96;

const workspace = lazyWorkspace<Kernels>(wasm);
let loaded: { vectors: Vectors; layout: Layout } | undefined;

function load(vectors: Vectors): Layout {
  if (loaded?.vectors === vectors) return loaded.layout;
  loaded = undefined;
  const { paddedLength: n, length } = vectors;
  const width = roundUp(vectors.count, LANES);
  const space = workspace();
  space.begin();
  const layout = {
    panels: space.put(vectors.panels),
    pairs: space.reserve(width * n * 2),
    byRow: space.reserve(width * n * 4),
    facts: space.reserve(width * 12),
    rows: space.zeros(ROWS_AT_ONCE * n * 4),
    scratch: space.reserve(256 + 4 * n + ROWS_AT_ONCE * (14 * n + 48)),
    out: space.reserve((ROWS_AT_ONCE * width) / LANES),
  };
  space.kernels.prepareVectors(layout.panels, width / LANES, n, layout.pairs, layout.byRow);
  space.kernels.describePanels(layout.panels, width / LANES, n, length, layout.facts);
  loaded = { vectors, layout };
  return layout;
}

function inBatches(rows: Matrix, vectors: Vectors, run: (layout: Layout, rowCount: number) => void): Codes {
  const { count, length, paddedLength } = vectors;
  const layout = load(vectors);
  const panelCount = Math.ceil(count / LANES);
  const staged = workspace().view(Float32Array, layout.rows, ROWS_AT_ONCE * paddedLength);
  const written = workspace().view(Uint8Array, layout.out, ROWS_AT_ONCE * panelCount);
  const codes = createCodes("bits", rows.rows, count);
  const bytes = new Uint8Array(codes.data.buffer);
  for (let first = 0; first < rows.rows; first += ROWS_AT_ONCE) {
    const batch = Math.min(ROWS_AT_ONCE, rows.rows - first);
    copyRows(rows.data.subarray(first * length), length, staged, paddedLength, batch);
    run(layout, batch);
    copyRows(written, panelCount, bytes.subarray(first * codes.stride * 4), codes.stride * 4, batch);
  }
  return codes;
}

/** Bit i of a row b is 1 when <b, V_i> >= tau. The vectors must have length 1. */
export function projectionBits(rows: Matrix, vectors: Vectors, tau: number): Codes {
  const { count, paddedLength: n } = vectors;
  return inBatches(rows, vectors, (at, batch) =>
    workspace().kernels.biohash(at.rows, batch, n, at.pairs, at.byRow, count, tau, at.scratch, at.out),
  );
}

/** Bit i of a row b is 1 when the sum over j of atan(b_j^2 / V_ij) is 0 or more. The vectors must have length 1. */
export function phaseBits(rows: Matrix, vectors: Vectors): Codes {
  const { count, length, paddedLength: n } = vectors;
  return inBatches(rows, vectors, ({ panels, pairs, byRow, facts, ...at }, batch) =>
    workspace().kernels.biophasor(at.rows, batch, n, length, panels, pairs, byRow, facts, count, at.scratch, at.out),
  );
}
