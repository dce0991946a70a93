import { InputError } from "../../core/errors.ts";
import { quoted } from "../../core/problems.ts";
import { counted } from "../../core/wording.ts";
import {
  type ArrayFile,
  describeShape,
  fileOf,
  isBits,
  isReadable,
  isText,
  type StoredArray,
  squeezed,
  type Unreadable,
} from "../formats/array.ts";
import type { ArrayHeader, Needs } from "../formats/declared.ts";
import { checkLimit } from "../formats/limits.ts";
import { labelOf } from "../tables/cells.ts";
import { type Heading, itemNamed, type TextColumn, titlesOf, whichOf } from "../tables/columns.ts";
import { isFeatureName, isMaskName, lastName, plainName, type Role, roleOf } from "./names.ts";
import type { ReadingOptions } from "./options.ts";

/** The part of a database that an array is named for, as in X_train. */
export const PART = /(train|test|val|dev|eval|gallery|probe|query|enrol|reference)(ing|l?ment|l(?![a-z]))?/i;

export const titleOfArray = (name: string): string => (name ? `array ${quoted(name)}` : "the array");

export const roleOfArray = (name: string): Role | undefined =>
  roleOf(lastName(name)) ?? roleOf(lastName(name).replace(PART, ""));

export function columnOfArray({ name, values }: StoredArray): TextColumn {
  checkLimit("samples", values.length);
  const texts = Array.from(values as ArrayLike<string>, (value) =>
    labelOf(typeof value === "string" ? value.trim() : value),
  );
  return { title: titleOfArray(name), name, role: roleOfArray(name), width: 0, texts };
}

/** Spares reading the images or other large arrays beside the features, and refuses too many samples unread. */
export const skipping =
  ({ variable, masks }: ReadingOptions): Needs =>
  (all) => {
    const axesOf = ({ shape }: ArrayHeader): number => shape.filter((length) => length > 1).length;
    const isWanted = ({ name }: ArrayHeader): boolean =>
      variable === undefined
        ? isFeatureName(name)
        : [name, lastName(name)].map(plainName).includes(plainName(variable));
    const isThere = all.some((array) => isWanted(array) && (variable !== undefined || axesOf(array) === 2));
    return (array) => {
      const isMask = isMaskName(array.name) || array.name === masks;
      if (isThere && !isWanted(array) && !isMask && axesOf(array) > (variable === undefined ? 2 : 1)) return false;
      if (axesOf(array) > 1) checkLimit("samples", Math.max(...array.shape));
      return true;
    };
  };

function headingOf({ name, shape, values }: StoredArray): Heading {
  const noun = isText(values) ? "string" : "number";
  const size = shape.length > 1 ? `${describeShape(shape)} values` : counted(values.length, noun);
  return { name, title: name ? `${quoted(name)}: ${size}` : size };
}

function arrayNamed(file: ArrayFile, wanted: string, flag: string): StoredArray {
  const found = itemNamed([...file.arrays, ...file.unreadable], wanted.replace(/^\//, ""));
  if (found && isReadable(found)) return found;
  if (found) throw unreadableError(found);
  throw new InputError(`has no array ${quoted(wanted)} (${heldIn(file)}). Correct ${flag}.`);
}

const heldIn = ({ arrays }: ArrayFile): string => `it holds ${titlesOf(arrays.map(headingOf)) || "nothing"}`;

export const unreadableError = ({ name, reason }: Unreadable): InputError =>
  new InputError(`${titleOfArray(name)} ${reason}`);

/** The array that `wanted` names, or the only one that `fits`, or the only such that is named as features are. */
export function chooseArray(
  file: ArrayFile,
  fits: (array: StoredArray) => boolean,
  remedy: string,
  wanted?: string,
): StoredArray {
  const { arrays, unreadable } = wanted === undefined ? file : fileOf("", [arrayNamed(file, wanted, "--variable")]);
  const open = arrays.filter(({ name, values }) => !isText(values) && (wanted !== undefined || !isMaskName(name)));
  const candidates = open.map(squeezed).filter(fits);
  const usual = candidates.filter(({ name }) => isFeatureName(name));
  const best = usual.length > 0 ? usual : candidates;
  const blocked = unreadable.find(({ name }) => isFeatureName(name));
  if (best.length === 1 && (!blocked || usual.length > 0)) return best[0];
  if (best.length > 1) throw whichOf("features", best.map(headingOf), "--variable");
  if (unreadable.length > 0) throw unreadableError(blocked ?? unreadable[0]);
  throw new InputError(`has no array that could be the features (${heldIn(file)}). ${remedy}.`);
}

/** Beside features that are not bits, an array called mask is something else. */
export function masksBeside(file: ArrayFile, codes: StoredArray, { masks }: ReadingOptions): StoredArray | undefined {
  if (masks) return squeezed(arrayNamed(file, masks, "--masks"));
  if (masks === false || !isBits(codes.values)) return undefined;
  const named = file.arrays.filter(({ name }) => isMaskName(name) && name !== codes.name).map(squeezed);
  const found = named.filter(({ shape }) => shape.length >= Math.min(2, codes.shape.length));
  if (found.length < 2) return found[0];
  throw whichOf("masks", found.map(headingOf), "--masks", ", or give --no-masks");
}
