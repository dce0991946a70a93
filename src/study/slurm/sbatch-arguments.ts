/** Reads the few of the user's arguments to sbatch that btpeval must act on. */
import { InputError } from "../../core/errors.ts";

// sbatch takes any unambiguous start of a long option. The group, if it matches, is the value.
const ARRAY = /^(?:--ar(?:r|ra|ray)?(?:=|$)|-a)(.+)?/;
const CLUSTERS = /^(?:--clusters?(?:=|$)|-M)(.+)?/;
const isTestOnly = (word: string): boolean => word.startsWith("--te") && "--test-only".startsWith(word);
const isQuiet = (word: string): boolean => word === "-Q" || (word.startsWith("--qu") && "--quiet".startsWith(word));

/** The option's last value, and the words without it. */
function take(option: RegExp, words: readonly string[]): { value?: string; rest: string[] } {
  const rest: string[] = [];
  let value: string | undefined;
  for (let at = 0; at < words.length; at++) {
    const match = option.exec(words[at]);
    if (match) value = match[1] ?? words[++at] ?? "";
    else rest.push(words[at]);
  }
  return { value, rest };
}

export const clustersAskedIn = (words: readonly string[]): string | undefined => take(CLUSTERS, words).value;

/** `common` is for every job. It lacks --array, which would multiply the merge, and --quiet, which hides a job's number. */
export function readSbatchArguments(words: readonly string[]): {
  common: string[];
  throttle: string;
  testOnly: boolean;
} {
  const { value: array, rest } = take(ARRAY, words);
  const throttle = array === undefined ? "" : /%\d+$/.exec(array)?.[0];
  if (throttle === undefined) {
    const remedy = "To run 4 shards at a time, give --sbatch=--array=%4.";
    throw new InputError(`btpeval numbers the job array itself, so --array can only limit it. ${remedy}`);
  }
  return { common: rest.filter((word) => !isQuiet(word)), throttle, testOnly: words.some(isTestOnly) };
}
