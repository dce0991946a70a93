/** Each bit of a BioHash is an inequality on the features: <b, V_i> >= tau, or the reverse. */
import { createMatrix, type Matrix, rowOf } from "../../core/matrix.ts";
import { directionEstimate, featureEstimate } from "../../maths/inference/features.ts";
import type { WrittenRows } from "../../maths/kernels/inference.ts";
import { indexIn, LANES } from "../../maths/kernels/linear.ts";
import type { Inverter, StolenRecord } from "../contract.ts";
import type { BasisKeyed } from "./expanded-keys.ts";

type Records = readonly StolenRecord<BasisKeyed>[];

const signsOf = (records: Records): number[] => records.flatMap(({ code }) => Array.from(code, (bit) => 2 * bit - 1));

/** The keys' vectors, each turned so that its inequality reads <b, row> >= sign tau. */
function signedRows(records: Records): WrittenRows & { areRandom: true } {
  const signs = signsOf(records);
  const bits = records[0].code.length;
  return {
    areRandom: true,
    rows: signs.length,
    columns: records[0].keyed.vectors.length,
    write(row, target) {
      const { panels, paddedLength } = records[Math.floor(row / bits)].keyed.vectors;
      const sign = signs[row];
      const from = indexIn(paddedLength, row % bits, 0);
      for (let j = 0; j < target.length; j++) target[j] = sign * panels[from + j * LANES];
    },
  };
}

export function signedVectors(records: Records): { rows: Matrix } {
  const signed = signedRows(records);
  const rows = createMatrix(signed.rows, signed.columns);
  for (let i = 0; i < rows.rows; i++) signed.write(i, rowOf(rows, i));
  return { rows };
}

export const biohashingInverter = (tau: number): Inverter<BasisKeyed> => ({
  name: "posterior mean",
  prepare({ population }) {
    if (tau === 0) {
      const estimate = directionEstimate(population);
      return (records) => estimate(signedRows(records));
    }
    const estimate = featureEstimate(population);
    return (records) => estimate({ rows: signedRows(records), bounds: signsOf(records).map((sign) => sign * tau) });
  },
});
