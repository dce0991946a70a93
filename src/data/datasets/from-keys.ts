import { InputError } from "../../core/errors.ts";
import { range } from "../../core/lists.ts";
import { quoted } from "../../core/problems.ts";
import { isBits } from "../formats/array.ts";
import { type Axes, allFeatures, axesUnderKeys, blockOf, type MaskedArray, parseAxes } from "./axes.ts";
import { labelsByName, refuseUnnamed } from "./given-labels.ts";
import { distinctCount, formsGroups } from "./grouping.ts";
import { stacked } from "./join.ts";
import { isFeatureName, isOccasion, partsOfPath, wordsOf } from "./names.ts";
import { namesParts, type ReadingOptions, type SampleOptions } from "./options.ts";
import { stemOf, subjectsOfPaths, unnamed } from "./paths.ts";
import { knownAt, MASK, type Reading, type SampleBlock, type Samples, type Subjects } from "./samples.ts";
import { findSplit } from "./split.ts";
import { subjectsInRuns } from "./subjects.ts";

// Data with one key for each sample or subject: the files of a folder, or the arrays of a file.

/** What is known of samples from their keys alone. */
export function labelsOfKeys(
  keys: readonly string[],
  reading: Omit<Reading, "notes">,
  options: SampleOptions,
  found = subjectsOfKeys(keys, options),
): Omit<Samples, "features"> {
  if (!found && !options.subjects) throw unnamed(keys);
  return {
    labels: found?.labels,
    split: found?.split ?? findSplit([], keys, options),
    sampleNames: keys,
    sortKeys: keys,
    reading: { ...reading, subjectsFrom: found?.source, notes: found?.note ? [found.note] : [] },
    placeOfRow: (row) => quoted(keys[row]),
  };
}

function subjectsOfKeys(keys: readonly string[], options: SampleOptions): Subjects | undefined {
  const { given, samplesPerSubject } = options;
  if (given) return labelsByName(given, keys) ?? refuseUnnamed(given, keys[0]);
  if (samplesPerSubject && !namesParts(options)) return subjectsInRuns(keys.length, samplesPerSubject);
  return subjectsOfPaths(keys, options);
}

export function samplesOfKeys(arrays: MaskedArray[], reading: Omit<Reading, "notes">, options: SampleOptions): Samples {
  const keys = arrays.map(({ name }) => name);
  const matrices = arrays.filter(({ shape }) => shape.length > 1);
  const told = options.axes ? parseAxes(options.axes, true) : undefined;
  const mayHoldSeveral = matrices.length > 0 && (told?.includes("samples") ?? true);
  const isFlagged = options.given || namesParts(options) || options.samplesPerSubject;
  const byKey = mayHoldSeveral && !isFlagged ? subjectsByKey(keys) : undefined;
  const hasMasks = usesMasks(arrays, options);
  const unused = hasMasks ? [] : arrays.flatMap(({ mask }) => (mask ? { name: mask.name, reason: MASK } : []));
  const known = labelsOfKeys(keys, { ...reading, leftOut: [...reading.leftOut, ...unused] }, options, byKey);
  // ann_1 and ann_2 are two samples, but gallery/ann and ann_session1 may each hold several.
  const byOccasion = known.split !== undefined || keys.every((key) => wordsOf(key).some(isOccasion));
  const isKeyOfSample = formsGroups(known.labels ?? []) && (!byOccasion || isBits(arrays[0].values));
  const axes = told ?? (matrices.length > 0 ? axesUnderKeys(matrices, isKeyOfSample) : []);
  const parts = arrays.map((array) => blockUnderKey(hasMasks ? array : { ...array, mask: undefined }, axes));
  const block = stacked(parts, (k) => quoted(keys[k]));
  if (block.features.rows === keys.length) return { ...known, ...block };
  if (options.samplesPerSubject) throw notOneSubject(matrices[0].name);
  const owners = parts.flatMap((part, k) => new Array<number>(part.features.rows).fill(k));
  const numbers = parts.flatMap((part) => range(1, part.features.rows + 1));
  return {
    ...knownAt(known, owners),
    ...block,
    sampleNames: owners.map((k, row) => `${partsOfPath(keys[k]).join("/")}_${numbers[row]}`),
    placeOfRow: (row) => `${quoted(keys[owners[row]])}, sample ${numbers[row]}`,
  };
}

/**
 * Each code's mask, as in masks/7_1.npy beside codes/7_1.npy, or 7_1_mask.npy beside 7_1.npy. A photograph of a masked
 * face has no such twin.
 */
export function masksOfKeys(keys: readonly string[], { masks }: ReadingOptions): Map<string, string> {
  const word = (masks || "mask").toLowerCase().replace(/s$/, "");
  const isMask = (key: string): boolean => key.toLowerCase().includes(word);
  function bare(key: string): string {
    const path = partsOfPath(key).join("/").toLowerCase().replaceAll(word, "mask");
    return String(path.replace(/(iris|noise)?[-_.]?(mask|code|template)s?/g, " ").match(/[\p{L}\p{N}]+/gu));
  }
  const found = new Map(keys.filter(isMask).map((key) => [bare(key), key]));
  const codes = found.size > 0 ? keys.filter((key) => !isMask(key) && found.has(bare(key))) : [];
  return new Map(codes.map((key) => [key, found.get(bare(key)) ?? ""]));
}

function usesMasks(arrays: readonly MaskedArray[], { masks }: SampleOptions): boolean {
  if (masks === false || !arrays.some(({ mask }) => mask) || !(masks || isBits(arrays[0].values))) return false;
  const bare = arrays.find(({ mask }) => !mask);
  if (bare) throw new InputError(`${quoted(bare.name)} has no mask, where others have. Add it, or give --no-masks.`);
  return true;
}

function blockUnderKey(array: MaskedArray, axes: Axes): SampleBlock {
  const [length] = array.shape;
  const isLonePoint = axes.includes("points") && array.shape.length === 1;
  const shape = isLonePoint ? axes.map((axis) => (axis === "features" ? length : 1)) : array.shape;
  const titleOfMasks = (name: string): string => `${quoted(name)} and the like`;
  return blockOf({ ...array, shape }, shape.length > 1 ? axes : allFeatures(shape), titleOfMasks);
}

/** A matrix called ann, Ann_Lee or subject_7 is that subject's. Undefined when the keys say more, as in ann_1 or ann/x. */
function subjectsByKey(keys: readonly string[]): Subjects | undefined {
  const stems = keys.map(stemOf);
  const shortened = stems.map((stem) => {
    const [, start, last = ""] = /^(.+)[-_. ](.+)$/s.exec(stem) ?? [];
    return /\d$/.test(last) || isOccasion(last) ? start : stem;
  });
  const folders = keys.flatMap((key) => partsOfPath(key).slice(0, -1)).filter((folder) => !isOccasion(folder));
  if (distinctCount(folders) > 1 || formsGroups(shortened) || formsGroups(stems)) return undefined;
  const odd = keys.filter((_, k) => wordsOf(stems[k]).some(isOccasion) || isFeatureName(stems[k]));
  // Among many people, one may be called Dev or Val.
  if (odd.length * 4 >= keys.length) throw notOneSubject(odd[0]);
  return { labels: stems, source: "the matrices' names" };
}

const notOneSubject = (key: string): InputError =>
  new InputError(
    `${quoted(key)} holds many samples, and is not named for one subject. Give one file that holds them all, or the file that enrols with the other as --probes, and --labels or --samples-per-subject.`,
  );
