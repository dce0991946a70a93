/** Inversion of any scheme, by calling it. */
import { packCodes } from "../core/codes.ts";
import { columnMoments, rowRange, selectRows } from "../core/matrix.ts";
import type { Inverter } from "../schemes/contract.ts";

export const DEFAULT_CALLS = 512;
const NEAREST = 8;

/** Protects at most `calls` rows under each record's key. */
export function blackBoxSearch(calls: number = DEFAULT_CALLS): Inverter {
  return {
    name: "black-box search",
    prepare({ population, space }) {
      const candidates = rowRange(population, 0, Math.min(calls, population.rows));
      return async (records) => {
        const totals = new Float64Array(candidates.rows);
        for (const { keyed, code } of records) {
          const distances = space.distances(packCodes(space.kind, space.length, code), await keyed.protect(candidates));
          for (const [i, distance] of distances.entries()) totals[i] += distance;
        }
        const order = [...totals.keys()].sort((a, b) => totals[a] - totals[b]);
        return Float32Array.from(columnMoments(selectRows(candidates, order.slice(0, NEAREST))).mean);
      };
    },
  };
}
