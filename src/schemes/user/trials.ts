/** What a study finds out about a user's scheme by trying it on real samples. */
import { type Codes, codeRange, unpackCode } from "../../core/codes.ts";
import { meanOf, range, spreadOver } from "../../core/lists.ts";
import { type Matrix, rowRange, selectRows } from "../../core/matrix.ts";
import type { SampleSpace } from "../../core/sample-space.ts";
import { stackRows } from "../../maths/inference/algebra.ts";
import { type Key, streamFor } from "../../maths/random/stream.ts";
import { type AnyScheme, type Expanded, type Keyed, makesCodes, type Transform } from "../contract.ts";
import { TRIAL_KEY } from "./declaration.ts";
import type { CodePairs } from "./distances.ts";
import { fault } from "./failures.ts";
import { trialRows } from "./samples.ts";

const SAMPLES = 16;
const PREFIX_KEYS = 16;
/** A sound scheme may now and then refuse the sample that it enrolled and take another, but not as a rule. */
const BACKWARDS = { fewest: 4, toEachSound: 7 };

export const READ_BACKWARDS =
  "A number is read as a distance, where smaller is more alike. For a match return true, not 1, and turn a similarity into a distance.";

export const compareCodes = async (transform: Transform<Expanded>, ...pairs: CodePairs): Promise<Float64Array> =>
  transform.distances ? transform.distances(...pairs) : transform.space.distances(...pairs);

/** For each row, the distance of every row from its template. */
export async function distancesAmong(transform: Transform<Expanded>, key: Key, rows: Matrix): Promise<Float64Array[]> {
  const keyed = transform.keyed(key);
  const each: Float64Array[] = [];
  if (makesCodes(keyed)) {
    const codes = await keyed.protect(rows);
    for (const row of range(0, rows.rows))
      each.push(await compareCodes(transform, codeRange(codes, row, row + 1), codes));
    return each;
  }
  for (const row of range(0, rows.rows)) {
    const template = await keyed.enrol(rowRange(rows, row, row + 1), streamFor("trial enrolment", row));
    each.push(await keyed.verify(template, rows));
  }
  return each;
}

/** Refuses a matcher that gives 1 for a match, or any other similarity, which would turn every figure upside down. */
export async function refuseBackwards(name: string, transform: Transform<Expanded>, samples: Matrix): Promise<void> {
  const rows = selectRows(samples, spreadOver(samples.rows, SAMPLES));
  const among = await distancesAmong(transform, TRIAL_KEY, rows);
  const leads = among.map((distances, row) => meanOf(distances.map((distance) => distances[row] - distance)));
  const backwards = leads.filter((lead) => lead > 0).length;
  const sound = leads.filter((lead) => lead < 0).length;
  if (backwards < Math.min(BACKWARDS.fewest, rows.rows) || backwards <= BACKWARDS.toEachSound * sound) return;
  const evidence = `${backwards} of ${rows.rows} samples are farther from their own template than other samples are`;
  throw fault(name, `gives answers that look reversed: ${evidence}. ${READ_BACKWARDS}`);
}

export const startsWith = (long: Codes, short: Codes, slack = 0): boolean =>
  range(0, long.count).every((row) => {
    const whole = unpackCode(long, row);
    return unpackCode(short, row).every((value, j) => Math.abs(value - whole[j]) <= slack);
  });

/**
 * Whether the longest code can serve for every length. A scheme that does not say is tried on real and made-up samples
 * under many keys, and every position of every code must agree.
 */
export async function sharesPrefixes(
  { prefixCodes }: AnyScheme,
  ascending: readonly Transform<Expanded>[],
  samples: Matrix,
  sampleSpace?: SampleSpace,
): Promise<boolean> {
  const longest = ascending[ascending.length - 1];
  if (prefixCodes === false || !makesCodes(longest.keyed(TRIAL_KEY))) return false;
  if (prefixCodes || ascending.length === 1) return true;
  if (ascending.some(({ space }) => space.kind !== longest.space.kind)) return false;
  const rows = stackRows([samples, trialRows({ featureLength: samples.columns, sampleSpace }, SAMPLES)]);
  for (const k of range(0, PREFIX_KEYS)) {
    const codesAt = async (transform: Transform<Expanded>): Promise<Codes> =>
      (transform.keyed(`${TRIAL_KEY} ${k}`) as Keyed).protect(rows);
    const long = await codesAt(longest);
    for (const shorter of ascending.slice(0, -1)) if (!startsWith(long, await codesAt(shorter))) return false;
  }
  return true;
}
