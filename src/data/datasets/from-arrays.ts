// From a file of arrays to samples.

import { InputError } from "../../core/errors.ts";
import { range } from "../../core/lists.ts";
import { quoted } from "../../core/problems.ts";
import {
  type ArrayFile,
  arraysWithAxes,
  describeShape,
  fileOf,
  isText,
  type StoredArray,
  sizeOf,
  squeezed,
  type Variable,
} from "../formats/array.ts";
import { checkLimit } from "../formats/limits.ts";
import { bitsOf } from "../tables/cells.ts";
import { type Column, isNearEdge, type TextColumn, titleOf } from "../tables/columns.ts";
import { samplesOfColumns } from "../tables/from-columns.ts";
import { blockOf, chooseAxes, type MaskedArray, type Oriented, orient } from "./axes.ts";
import {
  chooseArray,
  columnOfArray,
  masksBeside,
  PART,
  roleOfArray,
  titleOfArray,
  unreadableError,
} from "./choose-array.ts";
import { masksOfKeys, samplesOfKeys } from "./from-keys.ts";
import { fitLabels } from "./given-labels.ts";
import { distinctCount, formsGroups, inNaturalOrder } from "./grouping.ts";
import { joinedSides } from "./join.ts";
import { isFeatureName, isMaskName, isOccasion, lastName, plainName, wordsOf } from "./names.ts";
import type { ReadingOptions, SampleOptions } from "./options.ts";
import { type LeftOut, MASK, type Samples } from "./samples.ts";
import { enrolValues, sideOfValue } from "./split.ts";

/** A file's arrays are one for each sample or subject, or a matrix for each side of a split, or one matrix of all. */
export function samplesOfArrayFile(stored: ArrayFile, options: SampleOptions): Samples {
  const { given } = options;
  const file = { ...stored, arrays: stored.arrays.map(withBitsRead) };
  const keyed = keyedArrays(file, options);
  // Labels by position are those of one matrix's rows, so the others are no subjects.
  const isByPosition = given ? !given.keys : options.samplesPerSubject !== undefined;
  const isSampleEach = keyed?.[0].shape.length === 1 || options.axes?.includes("samples") === false;
  if (keyed && (isSampleEach || !isByPosition)) {
    const leftOut = leftOutOf(file, new Set(keyed.flatMap(({ name, mask }) => [name, mask?.name])));
    return samplesOfKeys(keyed, { format: file.format, leftOut }, options);
  }
  const sides = options.variable === undefined && !given ? sidesOf(file, options) : undefined;
  if (!sides) return samplesOfArrays(file, options);
  const [enrol, probe] = sides.map((side) => samplesOfArrays(side, { ...options, split: false }));
  return joinedSides(enrol, probe, options.split === false ? undefined : "the arrays' names");
}

/** A list of strings such as "0110..." is a matrix. */
function withBitsRead(array: StoredArray): StoredArray {
  const { name, values } = array;
  if (!isText(values) || roleOfArray(name) || !values.every((text) => text.length === values[0].length && bitsOf(text)))
    return array;
  const bits = new Uint8Array(values.length * (values[0]?.length ?? 0));
  for (const [i, text] of values.entries()) bits.set(bitsOf(text) ?? [], i * text.length);
  return values.length ? { name, shape: [values.length, values[0].length], values: bits } : array;
}

const FEWEST_KEYS = 3;
const FEW_KEYS = 12;

/** All the file's arrays, or the one of the same name in each group, as in ann/embedding beside ann/age. */
function keyedArrays({ arrays, unreadable }: ArrayFile, options: ReadingOptions): MaskedArray[] | undefined {
  const { variable, axes } = options;
  const isFeatures = ({ name }: { name: string }): boolean =>
    name.includes("/") &&
    (variable === undefined ? isFeatureName(name) : plainName(lastName(name)) === plainName(variable));
  const grouped = arrays.filter(isFeatures).length >= FEWEST_KEYS;
  const byName = new Map(arrays.map((array) => [array.name, squeezed(array)]));
  const maskOf = masksOfKeys([...byName.keys()], options);
  const masks = new Set(maskOf.values());
  const chosen = arrays.filter((array) => (grouped ? isFeatures(array) : !masks.has(array.name))).map(squeezed);
  const isNoKey = ({ name }: StoredArray): boolean =>
    !/\d/.test(name) &&
    (isMaskName(name) ||
      roleOfArray(name) !== undefined ||
      wordsOf(name).every((word) => isOccasion(word) || isFeatureName(word)));
  const matrices = chosen.filter(({ shape }) => shape.length > 1);
  // Among many people, one may be called Dev or Val.
  const isFew = chosen.length <= FEW_KEYS;
  if (chosen.length < FEWEST_KEYS || chosen.some(({ shape, values }) => shape.length === 0 || isText(values)))
    return undefined;
  if (!grouped && (variable !== undefined || (isFew && (chosen.some(isNoKey) || matrices.length === 1))))
    return undefined;
  // So may the embeddings of several models be stored, with their labels elsewhere.
  const isLong = ({ name, shape }: StoredArray): boolean =>
    !/\d$/.test(name) && shape[0] >= 20 && shape[0] === chosen[0].shape[0];
  if (isFew && !axes && matrices.filter(isLong).length === chosen.length) {
    throw new InputError(
      `has ${chosen.length} matrices of as many rows. Give --axes samples,features if each is one subject's, or choose one, as in --variable ${quoted(chosen[0].name)}.`,
    );
  }
  const lost = unreadable.find((each) => !grouped || isFeatures(each));
  if (lost) throw unreadableError(lost);
  const withMask = (array: StoredArray): MaskedArray => ({ ...array, mask: byName.get(maskOf.get(array.name) ?? "/") });
  return inNaturalOrder(chosen.map(withMask), ({ name }) => name);
}

/** As in gallery_features and gallery_labels beside probe_features and probe_labels. The enrolment side comes first. */
function sidesOf(file: ArrayFile, { enrolFrom }: ReadingOptions): ArrayFile[] | undefined {
  const sideOfName = (name: string): string | undefined => {
    const words = wordsOf(name);
    if (enrolFrom === undefined) return words.map(sideOfValue).find(Boolean) ?? words.find(isOccasion);
    if (enrolValues(enrolFrom).some((value) => words.includes(plainName(value)))) return "enrol";
    return words.some(isOccasion) ? "probe" : undefined;
  };
  const matrices = file.arrays.filter((array) => squeezed(array).shape.length > 1).map(({ name }) => sideOfName(name));
  if (!matrices.includes("enrol") || !matrices.includes("probe")) return undefined;
  const variables = [...file.arrays, ...file.unreadable];
  const on = (side: string): Variable[] => variables.filter(({ name }) => (sideOfName(name) ?? side) === side);
  return ["enrol", "probe"].map((side) => ({ ...file, ...fileOf(file.format, on(side)) }));
}

/** One matrix of all samples, with their labels and names in lists beside it. */
function samplesOfArrays(file: ArrayFile, options: SampleOptions): Samples {
  const { given } = options;
  // An array with more than three axes is mostly images.
  const isMatrix = ({ name, shape }: StoredArray): boolean =>
    name !== options.masks &&
    sizeOf(shape) > 0 &&
    shape.length > 1 &&
    (shape.length <= 3 || file.arrays.length === 1 || isFeatureName(name) || options.variable !== undefined);
  const codes = chooseArray(file, isMatrix, "Save a matrix with a sample in each row", options.variable);
  const array = { ...codes, mask: masksBeside(file, codes, options) };
  const lists = listsBeside(file, array, options);
  const labelLists = likelyLabels(lists, options, array.shape.length > 2);
  const listFor = (count: number): TextColumn | undefined => labelLists.find(({ texts }) => texts.length === count);
  const labelsFor = (count: number): readonly string[] | undefined =>
    given ? fitLabels(given, count) : listFor(count)?.texts;
  const files = lists.find(({ role }) => role === "file")?.texts.length;
  const axes = chooseAxes(array, { labelsFor, files, isMatlab: file.format.startsWith("MAT") }, options);
  const view = orient(array, axes);
  const { rows, samples } = view;
  checkLimit("featureLength", view.columns);
  checkLimit("samples", rows);

  const subjects = axes.includes("subjects") ? rows / samples : undefined;
  const beside = lists.filter(({ texts }) => texts.length === rows);
  const used = [array, array.mask, ...beside, listFor(subjects ?? rows)].map((item) => item?.name);
  const order = axes.join(" x ");
  const reading = {
    format: order === "samples x features" ? file.format : `${file.format}, ${order}`,
    leftOut: leftOutOf(file, new Set([...used, "shifts", "mask_usable"])),
    notes: [`The features are ${titleOfArray(array.name)}, ${describeShape(array.shape)}, read as ${order}.`],
  };
  const { features: matrix, layout } = blockOf(array, axes, titleOfArray);
  const isVector = layout?.shape.length === 1 && !layout.masksFrom;
  const features = isVector ? featureColumns(array, view, options) : [{ title: "the array", width: matrix.columns }];
  const input = { matrix, columns: [...features, ...beside], reading, layout, stored: array.mask && storedIn(file) };
  if (subjects && !labelsFor(rows) && (!given || labelsFor(subjects))) {
    const names = labelsFor(subjects) ?? range(1, subjects + 1).map(String);
    const labels = range(0, rows).map((row) => names[Math.floor(row / samples)]);
    const axis = { source: `axis ${axes.indexOf("subjects") + 1}`, labels };
    return samplesOfColumns(input, { ...options, subjectColumn: undefined, given: axis });
  }
  if (!options.samplesPerSubject && !labelsFor(rows)) {
    refusePairLabels(given ? [given.labels] : lists.map(({ texts }) => texts), rows);
    if (!given) refuseBrokenLabels(file, labelLists, rows);
  }
  return samplesOfColumns(input, options);
}

function storedIn({ arrays }: ArrayFile): Samples["stored"] {
  const lone = arrays.filter(({ values }) => values.length === 1);
  const numbers = new Map(lone.map(({ name, values }) => [name, Number(values[0])]));
  return { shifts: numbers.get("shifts"), maskUsable: numbers.get("mask_usable") };
}

function leftOutOf({ arrays, skipped = [], unreadable }: ArrayFile, used: ReadonlySet<unknown>): LeftOut[] {
  const others = [...arrays, ...skipped].filter(({ name }) => !used.has(name));
  return [...others.map(({ name }) => ({ name, reason: /mask/i.test(name) ? MASK : "another array" })), ...unreadable];
}

/** The lists whose length may decide which axis is the samples. A list of feature names must not. */
function likelyLabels(lists: TextColumn[], { subjectColumn }: ReadingOptions, onePerSubject: boolean): TextColumn[] {
  const repeats = ({ texts }: TextColumn): boolean => onePerSubject || formsGroups(texts);
  const ranks = [
    lists.filter(({ name = "" }) => plainName(name) === plainName(String(subjectColumn))),
    lists.filter((list) => list.role === "subject" || (list.role === "label" && repeats(list))),
    lists.filter(({ role, texts }) => !role && formsGroups(texts)),
  ];
  return ranks.find(({ length }) => length > 0) ?? [];
}

/** The lists of names and whole numbers. Beside X_train, y_test is not one of them. */
function listsBeside(file: ArrayFile, source: StoredArray, { subjectColumn }: ReadingOptions): TextColumn[] {
  const partOf = (name: string): string | undefined => PART.exec(name)?.[1].toLowerCase();
  const part = partOf(source.name);
  const mayLabel = ({ name, values }: StoredArray): boolean =>
    (!part || (partOf(name) ?? part) === part) &&
    (isText(values) || (values as Float64Array).every((value) => !(Number(value) % 1)));
  const lists = arraysWithAxes(file, 1).filter(({ values }) => values.length > 0);
  return lists.filter((list) => list.name === subjectColumn || mayLabel(list)).map(columnOfArray);
}

/** Face benchmarks store each pair's two samples in turn, and whether they show one person. */
function refusePairLabels(lists: readonly (readonly string[])[], rows: number): void {
  if (!lists.some((list) => list.length * 2 === rows && distinctCount(list) === 2)) return;
  throw new InputError(
    `has ${rows} samples and a yes or no for each of ${rows / 2} pairs, but no subjects, which a study needs. Add each sample's subject, or save the pairs' distances and give them to \`btpeval scores --labels\`.`,
  );
}

/** Labels that do not fit must not be passed over for a guess. */
function refuseBrokenLabels(file: ArrayFile, lists: readonly TextColumn[], rows: number): void {
  const misfit = lists.find(({ role }) => role);
  if (misfit)
    throw new InputError(
      `has ${rows} samples, but ${misfit.title} has ${misfit.texts.length} labels. Give one for each sample.`,
    );
  const blocked = file.unreadable.find(({ name }) => ["subject", "label"].includes(roleOfArray(name) ?? ""));
  if (blocked) throw unreadableError(blocked);
}

/** Labels are often kept in a matrix's first or last column. They are read before float32 can round them. */
function featureColumns({ values }: StoredArray, view: Oriented, { subjectColumn }: ReadingOptions): Column[] {
  const asked = String(subjectColumn).split(",").map(Number);
  return Array.from({ length: view.columns }, (_, j) => {
    const column = { title: titleOf(j + 1), position: j + 1, width: 1 };
    const isAsked = asked.includes(j + 1);
    if (!isAsked && !isNearEdge(j, view.columns)) return column;
    const offset = view.offsetOf(j);
    const numbers = Float64Array.from({ length: view.rows }, (_, i) => Number(values[view.startOf(i) + offset]));
    return isAsked || numbers.every(Number.isInteger) ? { ...column, texts: Array.from(numbers, String) } : column;
  });
}
