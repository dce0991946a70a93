// Matching the lines of a --labels file to the samples.

import { InputError } from "../../core/errors.ts";
import { range } from "../../core/lists.ts";
import { quoted } from "../../core/problems.ts";
import type { TextColumn } from "../tables/columns.ts";
import { allDiffer } from "./grouping.ts";
import type { GivenLabels } from "./options.ts";
import { stemOf } from "./paths.ts";
import { type Subjects, splitAt } from "./samples.ts";

function atLines({ labels, keys, split }: GivenLabels, lines: readonly number[], source: string): Subjects {
  const pick = (texts: readonly string[]): string[] => lines.map((line) => texts[line]);
  const names = keys && (keys.role === "file" || /\D/.test(keys.texts[lines[0]])) ? pick(keys.texts) : undefined;
  return { labels: pick(labels), source, names, split: splitAt(split, lines) };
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
    const matched = labelsByName(given, texts);
    if (matched) return matched;
  }
  if (given.byNameOnly) refuseUnnamed(given, columns.find(({ width }) => width === 0)?.texts[0] ?? "");
  const labels = fitLabels(given, count);
  if (labels) return atLines(given, range(given.labels.length - count, given.labels.length), given.source);
  throw new InputError(
    `has ${count} samples, but ${given.source} has ${given.labels.length} labels. Give one for each sample, with no title above them.`,
  );
}

export function refuseUnnamed({ source }: GivenLabels, name: string): never {
  const remedy = "List each sample's name beside its subject";
  throw new InputError(`${source} does not name its samples, such as ${quoted(name)}. ${remedy}.`);
}

const slashed = (path: string): string => path.replaceAll("\\", "/").replace(/^\.\//, "").normalize();
const folderAndStem = (path: string): string => `${slashed(path).split("/").at(-2) ?? ""}/${stemOf(path)}`;
const KEYS = [slashed, folderAndStem, stemOf];

/** Undefined when the two lists share no name. */
export function labelsByName(given: GivenLabels, wanted: readonly string[]): Subjects | undefined {
  const { source: file, keys: listed } = given;
  if (!listed) return undefined;
  const names = listed.texts;
  let missing: string | undefined;
  for (const keyOf of KEYS) {
    const lineOf = new Map(names.map((name, i) => [keyOf(name), i]));
    const keys = wanted.map(keyOf);
    if (lineOf.size < names.length || !allDiffer(keys)) continue;
    const found = keys.flatMap((key) => lineOf.get(key) ?? []);
    if (found.length === keys.length) return atLines(given, found, `${file}, matched by name`);
    if (found.length) missing = wanted[keys.findIndex((key) => !lineOf.has(key))];
  }
  if (missing === undefined) return undefined;
  throw new InputError(`${quoted(missing)} is not listed in ${file}. Add it there, or remove that sample.`);
}
