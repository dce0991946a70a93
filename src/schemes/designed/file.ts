/** scheme.json: a blueprint as text. It holds numbers and names of stages, and nothing to run. */
import { fromBase64, toBase64 } from "@exodus/bytes/base64.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { z } from "zod";
import { InputError } from "../../core/errors.ts";
import type { Matrix } from "../../core/matrix.ts";
import { asDamage, damaged } from "../../core/problems.ts";
import { keyBytes, sha256Of } from "../../maths/random/stream.ts";
import { LONGEST_CODE } from "../lengths.ts";
import { lengthAfter, ROOT_DEGREES, type Stage } from "../stages/stage.ts";

/** Enough to recognise a sample, and too little to rebuild it from. Adding 0 makes -0 the same as 0. */
export const sampleDigest = (sample: Float32Array): string =>
  bytesToHex(sha256Of(new Uint8Array(sample.map((value) => value + 0).buffer)).subarray(0, DIGEST_BYTES));

const FORMAT = "btpeval scheme";
const VERSION = 3;
const WHAT = "a scheme.json of btpeval design";
const MOST_STAGES = 16;
const DIGEST_BYTES = 6;

const count = z.int().positive();
const float64s = (number: z.ZodNumber) => z.array(number).transform((values) => Float64Array.from(values));

const matrix = z
  .strictObject({ rows: count, columns: count, float32: z.base64() })
  .transform(({ rows, columns, float32 }, context): Matrix => {
    const bytes = Uint8Array.from(fromBase64(float32));
    const data = new Float32Array(bytes.buffer, 0, bytes.length >> 2);
    if (bytes.length !== 4 * rows * columns || !data.every(Number.isFinite)) {
      context.addIssue(`needs ${rows} x ${columns} finite values`);
    }
    return { rows, columns, data };
  });

const stage = z.discriminatedUnion("kind", [
  z.strictObject({ kind: z.literal("l2") }),
  z.strictObject({ kind: z.literal("root"), degree: z.literal(ROOT_DEGREES) }),
  z.strictObject({ kind: z.literal("affine"), mean: float64s(z.number()), scale: float64s(z.number().positive()) }),
  z.strictObject({ kind: z.literal("linear"), matrix }),
]);

const limits = z.tuple([z.number(), z.number()]);
const lengthLimits = z.tuple([z.number().nonnegative(), z.number().positive()]);
const rate = z.number();

const blueprint = z.strictObject({
  /** As shown in results. */
  name: z.string().regex(/^[\w+.-][\w +.-]{0,59}$/, "needs 1 to 60 letters, digits, spaces or _ + . -"),
  featureLength: count,
  bits: count.max(LONGEST_CODE),
  /** Bit i is 1 when projection i reaches zero or, as in Idiap's BioHashing, the mean of the sample's projections. */
  quantiser: z.enum(["zero", "mean"]),
  /** The matcher says yes when at most this many bits differ. Without it, it gives the share that do. */
  mostDiffering: z.int().nonnegative().optional(),
  /** What ordinary samples are like after the stages. refusal.ts defines the four traits, and uses the directions. */
  ordinary: z
    .strictObject({ length: limits, scale: limits, offset: limits, novelty: limits, directions: matrix })
    .optional(),
  /** Version 2 has these in place of `ordinary`: for a sample's length, before the stages and after them. */
  limits: z.strictObject({ before: lengthLimits, after: lengthLimits }).optional(),
  /** What the design's report says of it, for whoever has only this file. It changes no code. */
  measured: z
    .strictObject({ deploy: z.boolean(), subjects: count, frr: rate, stolenKeyFar: rate, stolenKeyAccess: rate })
    .optional(),
  stages: z.array<z.ZodType<Stage>>(stage).max(MOST_STAGES),
  /** The `sampleDigest` of each sample that took part in the fitting. */
  fittedOn: z.array(z.hex().length(2 * DIGEST_BYTES)),
});

/** All that defines a designed scheme. */
export type Blueprint = z.infer<typeof blueprint>;
export type Limits = z.infer<typeof limits>;

// Strict, since a field that was misspelt or came from a later version would silently change the codes.
const file = z.strictObject({ format: z.literal(FORMAT), version: z.literal([1, 2, VERSION]), ...blueprint.shape });

function inputLengths(stage: Stage): number[] {
  if (stage.kind === "affine") return [stage.mean.length, stage.scale.length];
  return stage.kind === "linear" ? [stage.matrix.columns] : [];
}

/** What the schema cannot say. */
function checkSizes({ featureLength, stages, bits, mostDiffering = 0, ordinary }: Blueprint): void {
  if (mostDiffering > bits) throw damaged(WHAT, "mostDiffering is more than bits");
  let length = featureLength;
  for (const [k, stage] of stages.entries()) {
    if (inputLengths(stage).some((taken) => taken !== length)) {
      throw damaged(WHAT, `stages.${k} does not take the ${length} values that reach it`);
    }
    length = lengthAfter(length, stage);
  }
  if (ordinary && (ordinary.directions.columns !== length || ordinary.directions.rows < 3)) {
    throw damaged(WHAT, `ordinary.directions needs three or more rows of the ${length} values that leave the stages`);
  }
}

export function parseBlueprint(text: string): Blueprint {
  try {
    const data = JSON.parse(text);
    if (data?.format !== FORMAT)
      throw new InputError("is not a scheme. Give the scheme.json that btpeval design wrote.");
    if (data.version > VERSION)
      throw new InputError("has a version that this btpeval is too old to read. Update btpeval.");
    const { format: _, version: __, ...parsed } = file.parse(data);
    checkSizes(parsed);
    return parsed;
  } catch (error) {
    if (!(error instanceof z.ZodError)) throw asDamage(WHAT, error);
    const [{ path, message }] = error.issues;
    throw damaged(WHAT, `${path.join(".") || "top level"}: ${message}`);
  }
}

/** For JSON.stringify. */
function stored(field: string, value: unknown): unknown {
  if (value instanceof Float64Array) return [...value];
  if (field !== "matrix" && field !== "directions") return value;
  const { rows, columns, data } = value as Matrix;
  return { rows, columns, float32: toBase64(new Uint8Array(data.slice().buffer)) };
}

/** The text's SHA-256. */
export const revisionOf = (text: string): string => bytesToHex(sha256Of(keyBytes(text)));

/** A field a line, the short ones first. */
export function blueprintText({ stages, ordinary, fittedOn, ...settings }: Omit<Blueprint, "limits">): string {
  const fields = { format: FORMAT, version: ordinary ? VERSION : 1, ...settings, ordinary, stages, fittedOn };
  const lines = Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `  "${name}": ${JSON.stringify(value, stored)}`);
  return `{\n${lines.join(",\n")}\n}\n`;
}
