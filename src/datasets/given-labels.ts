import { InputError } from "../core/errors.ts";
import { quoted } from "../formats/problems.ts";
import type { TextColumn } from "./columns.ts";
import { type Subjects, stemOf } from "./file-groups.ts";
import { distinctCount } from "./grouping.ts";

/** What a --labels file holds. */
export interface GivenLabels {
  readonly file: string;
  readonly labels: readonly string[];
  /** Each label's file name or sample number, if the file lists them. */
  readonly keys?: TextColumn;
}

/** The labels if there are `count`, perhaps below a title that was not recognised. */
export function fitLabels({ labels }: GivenLabels, count: number): readonly string[] | undefined {
  if (labels.length === count) return labels;
  const titled = labels.length === count + 1 && labels.lastIndexOf(labels[0]) === 0 && /^(\D+|0)$/.test(labels[0]);
  return titled ? labels.slice(1) : undefined;
}

/** By name where both sides have names, since the two files may be in different orders; else by position. */
export function matchLabels(given: GivenLabels, count: number, columns: readonly TextColumn[]): Subjects {
  // Any two files may number their rows, so numbers are matched only under the same title.
  const matches = ({ name, width }: TextColumn): boolean =>
    /\D/.test(given.keys?.texts[0] ?? "") ? width === 0 : name !== undefined && name === given.keys?.name;
  for (const { texts } of columns.filter(matches)) {
    const labels = labelsByName(given, texts);
    if (labels) return { labels, source: `${given.file}, matched by name` };
  }
  const labels = fitLabels(given, count);
  if (labels) return { labels, source: given.file };
  throw new InputError(
    `has ${count} samples, but ${given.file} has ${given.labels.length} labels. Give one for each sample, with no title above them.`,
  );
}

const slashed = (path: string): string => path.replaceAll("\\", "/").replace(/^\.\//, "").normalize();
const folderAndStem = (path: string): string => `${slashed(path).split("/").at(-2) ?? ""}/${stemOf(slashed(path))}`;
const KEYS = [slashed, folderAndStem, (path: string): string => stemOf(slashed(path))];

/** Undefined when the two lists share no name. */
export function labelsByName(
  { file, labels, keys: listed }: GivenLabels,
  wanted: readonly string[],
): string[] | undefined {
  if (!listed) return undefined;
  const names = listed.texts;
  let missing: string | undefined;
  for (const keyOf of KEYS) {
    const labelOf = new Map(names.map((name, i) => [keyOf(name), labels[i]]));
    const keys = wanted.map(keyOf);
    if (labelOf.size < names.length || distinctCount(keys) < keys.length) continue;
    const found = keys.flatMap((key) => labelOf.get(key) ?? []);
    if (found.length === keys.length) return found;
    if (found.length) missing = wanted[keys.findIndex((key) => !labelOf.has(key))];
  }
  if (missing === undefined) return undefined;
  throw new InputError(`${quoted(missing)} is not listed in ${file}. Add it there, or remove that sample.`);
}
