import { InputError } from "../../core/errors.ts";
import { firstFew, quoted } from "../../core/problems.ts";
import type { TextColumn } from "../tables/columns.ts";
import { answerIn, isOccasion, maySpellSide, partsOfPath, plainName, type Side, sideOf, wordsOf } from "./names.ts";
import type { ReadingOptions } from "./options.ts";
import type { Split } from "./samples.ts";

// Which samples enrol and which are probes, where the data says so.

/** What `btpeval features --no-split` stores, so that the file names are not taken for a split later. */
export const NO_SPLIT = "none";

/** Beside "enrol", "test" is the probe. Beside "train", it is only another part of the database. */
const isTest = (text: string): boolean => /^(test(ing|s)?|eval(uation)?|trials?)(set)?\d*$/.test(plainName(text));

export function sideOfValue(text: string): Side | undefined {
  return sideOf(text) ?? (isTest(text) ? "probe" : undefined);
}

/** Such a column is never a feature or the subject, even when its split is not used. */
export function isSplitColumn({ role, width, texts }: TextColumn, { enrolFrom }: ReadingOptions): boolean {
  if (role === "split") return true;
  if (width > 0 || role === "subject") return false;
  const values = [...new Set(texts)];
  if (enrolFrom === undefined)
    return values.length <= 8 && values.some(sideOf) && values.filter(sideOfValue).length * 2 >= values.length;
  const wanted = enrolValues(enrolFrom).map(plainName);
  const isPresent = values.length < texts.length && values.some((value) => wanted.includes(plainName(value)));
  return isPresent && (role === "session" || !values.every(Number));
}

export const enrolValues = (enrolFrom: string): string[] => enrolFrom.split(",").filter((value) => value.trim());

/** Undefined if no sample has any of the values. One that is missing while others are there is a slip of the pen. */
function splitBy(source: string, marks: readonly string[], enrolFrom: string, has: Matching): Split | undefined {
  const values = enrolValues(enrolFrom);
  const enrols = marks.map((mark) => values.some((value) => has(mark, value)));
  if (!enrols.includes(true)) return undefined;
  const missing = values.find((value) => !marks.some((mark) => has(mark, value)));
  if (missing) throw new InputError(`has no ${quoted(missing)} in ${source}. Correct --enrol-from.`);
  return { source, enrols };
}

type Matching = (mark: string, value: string) => boolean;

/** From the columns that `isSplitColumn` accepts, or else from the words in the samples' paths. */
export function findSplit(
  columns: readonly TextColumn[],
  paths: readonly string[] | undefined,
  { split, enrolFrom }: ReadingOptions,
): Split | undefined {
  if (split === false || columns.some(({ texts }) => texts.every((text) => text === NO_SPLIT))) return undefined;
  const splits = columns.flatMap((column) => splitOfColumn(column, enrolFrom) ?? []);
  const other = splits.find(({ enrols }) => enrols.some((enrol, i) => enrol !== splits[0].enrols[i]));
  if (other) {
    throw new InputError(
      `${splits[0].source} and ${other.source} disagree on which samples enrol. Name one in --ignore-columns.`,
    );
  }
  return splits[0] ?? (paths && splitOfPaths(paths, enrolFrom));
}

function splitOfColumn({ title, name = "", texts }: TextColumn, enrolFrom?: string): Split | undefined {
  const values = [...new Set(texts)];
  if (enrolFrom !== undefined)
    return splitBy(title, texts, enrolFrom, (text, value) => plainName(text) === plainName(value));
  // As in is_probe: the title names a side, and the values say yes or no.
  const titled = sideOf(plainName(name).replace(/^is/, ""));
  if (titled && values.every((value) => answerIn(value) !== undefined))
    return { source: title, enrols: texts.map((text) => answerIn(text) === (titled === "enrol")) };
  if (!values.some(sideOf) && (values.length === 1 || values.every(isOccasion))) return undefined;
  const sides = new Map(values.map((value) => [value, sideOfValue(value)]));
  if (values.every((value) => sides.get(value)) && new Set(sides.values()).size === 2)
    return { source: title, enrols: texts.map((text) => sides.get(text) === "enrol") };
  const likely = values.find((value) => sides.get(value) === "enrol") ?? values[0];
  const remedy = values.length > 1 ? `--enrol-from ${quoted(likely)} to enrol those and probe with the rest, or ` : "";
  throw new InputError(
    `${title} holds ${firstFew(values.map(quoted))}, where a split has enrol and probe. Give ${remedy}--no-split to ignore it.`,
  );
}

function splitOfPaths(paths: readonly string[], enrolFrom?: string): Split | undefined {
  const source = "the paths";
  if (enrolFrom !== undefined) {
    const spaced = (text: string): string => ` ${text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, " ")} `;
    return splitBy(source, paths, enrolFrom, (path, value) => spaced(path).includes(spaced(value.trim())));
  }
  if (!paths.some(maySpellSide)) return undefined;
  // A word that every path has, as in verification/enrol/ and verification/test/, tells nothing.
  const common = wordsOf(paths[0] ?? "").filter(
    (word) => sideOfValue(word) && paths.every((path) => wordsOf(path).includes(word)),
  );
  const marks = paths.map((path) => {
    const words = wordsOf(path).filter((word) => !common.includes(word));
    return words.findLast(sideOf) ?? words.find(isTest) ?? "";
  });
  const mark = marks.find((word) => sideOf(word) === "enrol") ?? marks.find(sideOf);
  if (!mark || (!marks.includes("") && new Set(marks.map(sideOfValue)).size === 1)) return undefined;
  if (!marks.includes("")) return { source, enrols: marks.map((word) => sideOf(word) === "enrol") };
  // Among many random ids, a few spell "ref" by chance.
  const marked = paths.filter((_, i) => sideOf(marks[i]));
  if (marked.length < paths.length / 100 && !marked.some((path) => partsOfPath(path).some(sideOf))) return undefined;
  const enrolling = sideOf(mark) === "enrol" ? mark : "FOLDER";
  throw new InputError(
    `${quoted(paths[marks.indexOf(mark)])} is part of a split, but ${quoted(paths[marks.indexOf("")])} is marked neither enrol nor probe. Give --enrol-from ${enrolling} to enrol those and probe with the rest, or --no-split to ignore the split.`,
  );
}
