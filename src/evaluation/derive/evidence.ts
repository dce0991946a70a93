/** The scores of one variant in one repeat, as metrics read them. */
import { type Scores, scoresOf } from "../../metrics/scores.ts";
import type { Tally } from "../../metrics/tally.ts";
import type { Census } from "../roster.ts";
import { attackersIn, bySource } from "../scenarios.ts";
import type { Settings } from "../settings.ts";
import type { Variant } from "../study.ts";
import type { Thresholds } from "../threshold.ts";
import type { AccuracyReadings } from "./accuracy-table.ts";

export class Scenarios {
  private readonly tallies: ReadonlyMap<string, Tally>;
  private readonly victims: number;
  private readonly known = new Map<string, Scores>();

  /** Takes the tallies whose names start with `prefix`. */
  constructor(all: ReadonlyMap<string, Tally>, prefix: string, victims: number) {
    const own = [...all].filter(([name]) => name.startsWith(prefix));
    this.tallies = new Map(own.map(([name, tally]) => [name.slice(prefix.length), tally]));
    this.victims = victims;
  }

  /** `subjects` is how many it was measured on, when that is not every victim. */
  find(scenario: string, subjects: number = this.victims): Scores | undefined {
    const tally = this.tallies.get(scenario);
    if (!tally) return undefined;
    const scores = this.known.get(scenario) ?? scoresOf(subjects, tally, this.tallies.get(bySource(scenario)));
    this.known.set(scenario, scores);
    return scores;
  }

  get(scenario: string, subjects?: number): Scores {
    const scores = this.find(scenario, subjects);
    if (!scores) throw new Error(`Nothing was counted for ${scenario}`);
    return scores;
  }

  attackers(scenario: string): string[] {
    return attackersIn(this.tallies.keys(), scenario);
  }
}

export interface Evidence {
  readonly settings: Settings;
  readonly learners: readonly string[];
  readonly variant: Variant;
  readonly census: Census;
  readonly scenarios: Scenarios;
  readonly thresholds: Thresholds;
  readonly accuracy: Record<"unprotected" | "normal" | "stolenKey", AccuracyReadings>;
}
