/** Normalisation is part of the system under test: samples and guesses alike enter before it. */
import { columnMoments, createMatrix, dot, type Matrix, rowOf } from "../core/matrix.ts";
import type { Inverter, Keyed, Transform } from "../schemes/contract.ts";
import type { Settings } from "./settings.ts";

export type Normalisation =
  | { readonly kind: "none" | "l2" }
  | { readonly kind: "affine"; readonly mean: Float64Array; readonly scale: Float64Array };

export const needsTraining = ({ normalize }: Settings): boolean => normalize === "center" || normalize === "zscore";

export function fitNormalisation({ normalize }: Settings, training: Matrix): Normalisation {
  if (normalize === "none" || normalize === "l2") return { kind: normalize };
  const { mean, spread } = columnMoments(training);
  return { kind: "affine", mean, scale: spread.map((sd) => (normalize === "zscore" && sd > 0 ? sd : 1)) };
}

export function normalise(normalisation: Normalisation, rows: Matrix): Matrix {
  if (normalisation.kind === "none") return rows;
  const result = createMatrix(rows.rows, rows.columns);
  for (let i = 0; i < rows.rows; i++) {
    const [from, to] = [rowOf(rows, i), rowOf(result, i)];
    if (normalisation.kind === "affine") {
      const { mean, scale } = normalisation;
      for (let j = 0; j < to.length; j++) to[j] = (from[j] - mean[j]) / scale[j];
    } else {
      const length = Math.sqrt(dot(from, from)) || 1;
      for (let j = 0; j < to.length; j++) to[j] = from[j] / length;
    }
  }
  return result;
}

/** Features that normalise to `row`. */
function restore(normalisation: Normalisation, row: Float32Array): Float32Array {
  if (normalisation.kind !== "affine") return row;
  return row.map((value, j) => value * normalisation.scale[j] + normalisation.mean[j]);
}

interface NormalisedKeyed extends Keyed {
  readonly inner: Keyed;
}

/** One normalised copy for each population, so that inverters can still cache what they learn from it. */
const populations = new WeakMap<Matrix, Matrix>();

/** The transform with normalisation in front. Its inverters work behind it, as they were written to. */
export function behind(normalisation: Normalisation, transform: Transform): Transform {
  if (normalisation.kind === "none") return transform;
  const adapt = (inverter: Inverter): Inverter<NormalisedKeyed> => ({
    name: inverter.name,
    prepare({ population: raw, space }) {
      const population = populations.get(raw) ?? normalise(normalisation, raw);
      populations.set(raw, population);
      const invert = inverter.prepare({ population, space });
      return async (records, random) =>
        restore(
          normalisation,
          await invert(
            records.map(({ keyed, code }) => ({ keyed: keyed.inner, code })),
            random,
          ),
        );
    },
  });
  const system: Transform<NormalisedKeyed> = {
    space: transform.space,
    keyed(key): NormalisedKeyed {
      const inner = transform.keyed(key);
      return { inner, protect: (rows) => inner.protect(normalise(normalisation, rows)) };
    },
    inverters: transform.inverters?.map(adapt),
  };
  return system;
}
