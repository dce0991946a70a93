/** Expands each subject's key once, for their own samples and for every experiment that has stolen that key. */
import { type Codes, codeRange, joinCodes } from "../../../core/codes.ts";
import { type Matrix, rowRange } from "../../../core/matrix.ts";
import { type Deployment, rowsAtOnce } from "../deployment.ts";
import type { Attempts } from "../experiment.ts";
import type { Recorder } from "../recorder.ts";

/** Attempts that have been gathered, from row `start` on. */
type Placed = Omit<Attempts, "rows"> & { readonly start: number; readonly count: number };

/** The attempts of every experiment, each in pieces that fit a batch. `parts` are as the scheme takes them. */
async function* piecesOf(
  deployment: Deployment,
  experiments: readonly AsyncIterable<Attempts>[],
): AsyncIterable<Omit<Placed, "start"> & { parts: Matrix[] }> {
  const most = rowsAtOnce(deployment.unit.featureLength);
  for (const attempts of experiments) {
    for await (const { key, rows, sources, length } of attempts) {
      const total = rows instanceof Int32Array ? rows.length : rows.rows;
      for (let first = 0; first < total; first += most) {
        const end = Math.min(total, first + most);
        const parts =
          rows instanceof Int32Array
            ? Array.from(rows.subarray(first, end), (row) => rowRange(deployment.referencesAndProbes, row, row + 1))
            : [deployment.longest.prepare(rowRange(rows, first, end))];
        yield { key, length, sources: sources?.subarray(first, end), count: end - first, parts };
      }
    }
  }
}

/** Counts the attempts made with a member's key. Returns the codes of their own rows, when the system makes codes. */
async function underKeyOf(
  deployment: Deployment,
  experiments: readonly AsyncIterable<Attempts>[],
  member: number,
  recorder: Recorder,
): Promise<Codes | undefined> {
  const { cohort, systems, longest, unit, batch } = deployment;
  const { offsets } = cohort.plan;
  const keyed = longest.keyed(deployment.subjectKey(member));
  let placed: Placed[] = [];
  let own: Codes | undefined;
  const distancesOf = async (rows: Matrix): Promise<Float64Array[]> => {
    if (!unit.scheme.makesCodes)
      return [await keyed.verifyNormalised(await deployment.templateOf(member, keyed), rows)];
    const codes = await keyed.protectNormalised(rows);
    own ??= codeRange(codes, 0, offsets[member + 1] - offsets[member]);
    const distances: Float64Array[] = [];
    for (const system of systems) distances.push(await system.distances(own, codes));
    return distances;
  };
  const present = async (): Promise<void> => {
    for (const [k, distances] of (await distancesOf(batch.take())).entries()) {
      const { space } = systems[k];
      for (const { key, start, count, sources, length = space.length } of placed) {
        if (length === space.length)
          recorder.attempts(space, key, member, distances.subarray(start, start + count), sources);
      }
    }
    placed = [];
  };
  // Everything goes to the scheme together, because a program may expand the key at every call.
  if (unit.scheme.makesCodes)
    batch.add([rowRange(deployment.referencesAndProbes, offsets[member], offsets[member + 1])]);
  for await (const { parts, ...piece } of piecesOf(deployment, experiments)) {
    if (batch.rows > 0 && batch.rows + piece.count > rowsAtOnce(unit.featureLength)) await present();
    placed.push({ ...piece, start: batch.rows });
    batch.add(parts);
  }
  if (batch.rows > 0) await present();
  return own;
}

export async function underSubjectKeys(
  deployment: Deployment,
  attemptsOn: (victim: number) => AsyncIterable<Attempts>[],
  members: readonly number[],
  recorder: Recorder,
): Promise<Codes | undefined> {
  const own: Codes[] = [];
  for (const member of members) {
    const attempts = deployment.cohort.victims.includes(member) ? attemptsOn(member) : [];
    const codes = await underKeyOf(deployment, attempts, member, recorder);
    if (codes) own.push(codes);
  }
  return own.length > 0 ? joinCodes(own) : undefined;
}
