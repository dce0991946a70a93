import { InputError } from "../core/errors.ts";
import type { Lengths } from "./contract.ts";

const USUAL_LENGTHS: readonly number[] = [32, 64, 128, 256, 512];
export const LONGEST_CODE = 65536;

/** The code lengths to run, ascending: those asked for, where the scheme lets them be chosen. */
export function chooseLengths(
  name: string,
  lengths: Lengths,
  featureLength: number,
  asked?: readonly number[],
): number[] {
  if (lengths.fixed !== undefined) return [lengths.fixed];
  const longest = Math.min(lengths.longest ?? LONGEST_CODE, LONGEST_CODE);
  const usual = USUAL_LENGTHS.filter((length) => length <= Math.min(featureLength, longest));
  const chosen = asked ?? lengths.defaults ?? (usual.length > 0 ? usual : [Math.min(featureLength, longest)]);
  const tooLong = chosen.find((length) => length > longest);
  if (tooLong !== undefined) {
    const cause = `${name} cannot make a code of ${tooLong} from ${featureLength} features`;
    throw new InputError(`${cause}. Ask for ${longest} or fewer with --bits.`);
  }
  return [...new Set(chosen)].sort((a, b) => a - b);
}
