/** The attacker sees only the distances that the matcher returns. The matcher keeps the score. */
import { climb } from "../../attacks/hill-climbing.ts";
import type { Matrix } from "../../core/matrix.ts";
import type { Ledger } from "../../metrics/ledger.ts";
import { atStep, querySteps } from "../scenarios.ts";
import { type Bench, count } from "./bench.ts";
import { sampledGroup } from "./inversion.ts";
import type { StepOf } from "./task.ts";

export async function climbHills(
  bench: Bench,
  { victims, length }: StepOf<"hill climbing">,
  ledger: Ledger,
): Promise<undefined> {
  const { cohort, unit } = bench;
  const { seed, queries } = unit.settings;
  const system = bench.systemOf(length);
  for (const place of victims) {
    const member = cohort.victims[place];
    const key = system.keyed(bench.subjectKey(member));
    const enrolled = await key.protect(cohort.select([cohort.referenceRow(member)]));
    const bestSoFar: number[] = [];
    const matcher = async (rows: Matrix): Promise<Float64Array> => {
      const distances = system.space.distances(enrolled, await key.protect(rows));
      for (const distance of distances) bestSoFar.push(Math.min(distance, bestSoFar.at(-1) ?? distance));
      return distances;
    };
    const population = cohort.populationFor(member, seed).samples;
    await climb({ population, matcher, queries, random: bench.random(member, "hillClimbing", length) });
    for (const step of querySteps(queries)) {
      const best = bestSoFar[Math.min(step, bestSoFar.length) - 1];
      count(ledger, system.space, atStep("hillClimbing", step), sampledGroup(bench, place), [best]);
    }
  }
}
