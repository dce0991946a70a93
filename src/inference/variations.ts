import type { Matrix } from "../core/matrix.ts";
import { remembered } from "../core/remembered.ts";
import { streamFor } from "../random/stream.ts";
import { mapMatrix, rowDots, transpose } from "./algebra.ts";
import { priorOf } from "./prior.ts";

const COUNT = 1024;

/** Draws from the population's prior, less its mean: steps of the kind by which people differ. Searches pick from them. */
export const variationsOf: (population: Matrix) => Matrix = remembered((population) => {
  const { factors, tail } = priorOf(population);
  const random = streamFor("variations");
  const weights = { rows: COUNT, columns: factors.rows, data: random.normal(COUNT * factors.rows) };
  const [noise, spread] = [random.normal(COUNT * tail.length), tail.map(Math.sqrt)];
  return mapMatrix(
    rowDots(weights, transpose(factors)),
    (value, i, j) => value + spread[j] * noise[i * tail.length + j],
  );
});
