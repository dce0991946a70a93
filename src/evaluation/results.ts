/** The shape of results.json. Import its types with `import type`, so that zod loads only where a file is checked. */
import { z } from "zod";

const interval = z.tuple([z.number(), z.number()]).describe("95% interval from resampling subjects");
const numbers = z.array(z.number());
const warning = z.object({ code: z.string(), message: z.string() });
const spread = z.object({ values: numbers, sd: z.number() }).describe("Each repeat's value, and their spread");

const estimate = z.object({
  value: z.number().nullable().describe("A fraction for rates; the mean over repeats; null when it does not apply"),
  reason: z.string().optional().describe("Why the value is null, or why it says less than it seems to"),
  interval: interval.optional(),
  worstInGap: z.number().optional().describe("The rate at threshold.worstInGap; verdicts and --require use it"),
  worstInGapInterval: interval.optional(),
  atStolenKeyEer: z.number().optional().describe("The rate at threshold.stolenKeyEer"),
  atStolenKeyEerInterval: interval.optional(),
  successes: z.number().optional(),
  attempts: z.number().optional(),
  subjects: z.number().optional().describe("How many subjects it was measured on"),
  exact: z.number().optional().describe("The binomial tail that the simulated rate estimates"),
  floor: z.number().optional().describe("What the estimator gives, on as many scores, when there is nothing to find"),
  attacker: z.string().optional().describe("The strongest of the attackers tried, which got this value"),
  curve: z.string().optional().describe("Its key in curves.accepted"),
  repeats: spread.optional(),
});

const metric = estimate.extend({
  control: estimate.optional().describe("The same attack, made from a stranger's code and key"),
});

const curves = z
  .object({
    thresholds: numbers.describe("Ascending distances, including every operating threshold"),
    accepted: z
      .record(z.string(), z.object({ attempts: z.number(), counts: numbers }))
      .describe("Per scenario, the attempts at or below each threshold. Always has genuine and impostor"),
  })
  .describe("From the first repeat");

const accuracy = z.object({
  eer: estimate,
  errorArea: estimate,
  dPrime: estimate,
  frrAtFar: z.record(z.string(), estimate).describe('Keyed by "0.01", "0.001" and "0"'),
  rank1: estimate,
  cmc: numbers.describe("Share of probes identified within rank 1, 2, ..., gallery size"),
});

const property = z.enum(["accuracy", "irreversibility", "unlinkability", "renewability"]);

const verdict = z.object({
  property,
  level: z
    .enum(["holds", "weak", "broken", "unclear"])
    .describe("holds: nothing tried broke it; unclear: too little was tried, or too few subjects"),
  metric: z.string().optional().describe("The strongest attack, or the deciding metric"),
  value: z.number().optional().describe("That metric at the worst threshold in the gap"),
  needs: z.string().optional().describe("What that attacker needs"),
  summary: z.string().describe("The verdict and its evidence in plain words"),
});

const series = z.array(z.object({ x: z.number(), metric }));

const result = z.object({
  dataset: z.string(),
  scheme: z.string(),
  bits: z.number().describe("Code length in positions: bits, symbols or reals"),
  template: z.object({
    kind: z.enum(["bits", "symbols", "reals"]),
    sizeInBits: z.number(),
    fixedLength: z.boolean().describe("The scheme sets its own length, and --bits does not govern it"),
  }),
  threshold: z.object({
    value: z.number().describe("An attempt is accepted at this distance or less"),
    rule: z.string(),
    far: z.number(),
    frr: z.number(),
    gap: z.tuple([z.number(), z.number()]).optional().describe("Largest genuine and smallest impostor distance"),
    worstInGap: z.number().describe("The laxest threshold with the same FAR and FRR: the far end of any gap"),
    stolenKeyEer: z.number().optional().describe("EER threshold of genuine against A6 attempts"),
    repeats: spread.optional(),
  }),
  metrics: z.record(z.string(), metric),
  accuracy: z.object({ unprotected: accuracy, normal: accuracy, stolenKey: accuracy.optional() }),
  curves,
  series: z.object({
    listening: series.optional().describe("Success against the number of codes overheard"),
    hillClimbing: series.optional().describe("Success against the number of queries"),
    hillClimbingDistance: series.optional().describe("Mean best distance against the number of queries"),
    multiplicityCosine: series.optional().describe("inversionCosine against the number of codes stolen"),
    multiplicityRekeyed: series.optional().describe("inversionRekeyed against the number of codes stolen"),
  }),
  linkability: z
    .object({ distances: numbers, mated: numbers, nonMated: numbers, local: numbers })
    .optional()
    .describe("Per bin: its distance, the shares of mated and non-mated scores, and D(s). From the first repeat"),
  strongestAttack: z
    .object({ metric: z.string(), value: z.number() })
    .optional()
    .describe("The attack accepted most often at threshold.stolenKeyEer, where schemes can be compared"),
  differences: z
    .object({ scheme: z.string(), bits: z.number(), metrics: z.record(z.string(), estimate) })
    .optional()
    .describe("This result minus the first scheme's of the nearest template size, paired by subject"),
  verdicts: z.array(verdict),
  warnings: z.array(warning),
});

const definition = z.object({
  id: z.string(),
  title: z.string(),
  description: z.string().describe("One sentence"),
  property,
  kind: z.enum(["attack", "error", "score"]).describe("attack: a success rate that depends on the threshold"),
  needs: z.string().optional().describe("What the attacker needs"),
  paper: z.boolean().describe("Part of --metrics paper"),
});

const dataset = z.object({
  name: z.string(),
  subjects: z.number(),
  samples: z.number(),
  featureLength: z.number(),
  sha256: z.string(),
  synthetic: z.boolean(),
  unprotected: curves.describe("Genuine and impostor distances without protection"),
  warnings: z.array(warning),
});

export const resultsSchema = z.object({
  schemaVersion: z.literal(1),
  version: z.string().describe("Of btpeval"),
  seed: z.number(),
  options: z.record(z.string(), z.json()).describe("Every option that bears on the numbers, defaults included"),
  datasets: z.array(dataset),
  definitions: z.array(definition).describe("The metrics that were asked for, in table order"),
  results: z.array(result),
});

export type Results = z.infer<typeof resultsSchema>;
export type Result = z.infer<typeof result>;
export type DatasetRecord = z.infer<typeof dataset>;
export type MetricDefinition = z.infer<typeof definition>;
export type Estimate = z.infer<typeof estimate>;
export type Metric = z.infer<typeof metric>;
export type Accuracy = z.infer<typeof accuracy>;
export type Curves = z.infer<typeof curves>;
export type Series = z.infer<typeof series>;
export type Verdict = z.infer<typeof verdict>;
export type Property = z.infer<typeof property>;
