/** Tries a scheme before the study: is it deterministic, and how long does it take? */
import { type Codes, unpackCode } from "../core/codes.ts";
import { InputError } from "../core/errors.ts";
import { type Matrix, rowRange } from "../core/matrix.ts";
import { streamFor } from "../random/stream.ts";
import type { Transform } from "../schemes/contract.ts";
import { range } from "./cohort.ts";
import { digestOf } from "./digest.ts";

/** In seconds. */
export interface Pace {
  readonly perKey: number;
  readonly perRow: number;
}

const KEY = "btpeval/probe";
const PROBE_ROWS = 4;
const LONG_ENOUGH_TO_TIME = 0.05;
const MOST_TIMED_ROWS = 64;
const QUICK: Pace = { perKey: 0.05, perRow: 1e-4 };

function digestOfCodes({ space }: Transform, codes: Codes): string {
  return digestOf(...range(0, codes.count).map((i) => unpackCode(codes, i)), space.distances(codes, codes));
}

/** Stands for what the scheme does, without anyone's data. */
export async function probeDigest(transform: Transform, featureLength: number): Promise<string> {
  const data = streamFor("probe").uniform(PROBE_ROWS * featureLength);
  return digestOfCodes(
    transform,
    await transform.keyed(KEY).protect({ rows: PROBE_ROWS, columns: featureLength, data }),
  );
}

const notDeterministic = (name: string, evidence: string): InputError =>
  new InputError(
    `${name} is not deterministic: ${evidence}. Derive all its randomness from the key; "btpeval check" tests that.`,
  );

export async function confirmProbe(
  name: string,
  transform: Transform,
  featureLength: number,
  digest: string,
): Promise<void> {
  if ((await probeDigest(transform, featureLength)) === digest) return;
  throw notDeterministic(name, "the same features and key gave another code in a later call or in another process");
}

async function timed<T>(work: () => T | Promise<T>): Promise<[result: T, seconds: number]> {
  const start = performance.now();
  return [await work(), (performance.now() - start) / 1000];
}

/** Also refuses a scheme whose code for a sample changes from call to call. */
async function paceOf(name: string, transform: Transform, samples: Matrix): Promise<Pace> {
  const [keyed, expanding] = await timed(() => transform.keyed(KEY));
  const [single, once] = await timed(() => keyed.protect(rowRange(samples, 0, 1)));
  const [again, twice] = await timed(() => keyed.protect(rowRange(samples, 0, 1)));
  if (digestOfCodes(transform, single) !== digestOfCodes(transform, again)) {
    throw notDeterministic(name, "the same features and key gave two different codes");
  }
  const forOne = Math.min(once, twice);
  let [rows, seconds] = [1, forOne];
  const most = Math.min(MOST_TIMED_ROWS, samples.rows);
  while (rows < most && seconds - forOne < LONG_ENOUGH_TO_TIME) {
    rows = Math.min(most, rows * 4);
    [, seconds] = await timed(() => keyed.protect(rowRange(samples, 0, rows)));
  }
  const perRow = Math.max(1e-7, (seconds - forOne) / Math.max(1, rows - 1));
  return { perKey: expanding + Math.max(0, forOne - perRow), perRow };
}

/** A quick scheme's pace is scaled up from its shortest code, because timing the longest would delay a short study. */
export async function paceOfLongest(name: string, transforms: readonly Transform[], samples: Matrix): Promise<Pace> {
  const [shortest, longest] = [transforms[0], transforms[transforms.length - 1]];
  const { perKey, perRow } = await paceOf(name, shortest, samples);
  const growth = longest.space.length / shortest.space.length;
  const scaled = { perKey: perKey * growth, perRow: perRow * growth };
  return growth === 1 || (scaled.perKey < QUICK.perKey && scaled.perRow < QUICK.perRow)
    ? scaled
    : paceOf(name, longest, samples);
}
