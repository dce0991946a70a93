import { InputError } from "../../core/errors.ts";
import type { Matrix } from "../../core/matrix.ts";
import type { Warning } from "../datasets/dataset.ts";
import { withoutForgeries } from "../datasets/forgeries.ts";
import { allDiffer, countsWithin, distinctCount, sameGroups } from "../datasets/grouping.ts";
import type { Role } from "../datasets/names.ts";
import { chosenColumns, type SampleOptions } from "../datasets/options.ts";
import type { Reading, Samples, Subjects } from "../datasets/samples.ts";
import { findSplit, isSplitColumn } from "../datasets/split.ts";
import { findSubjects, isMostlyFractions } from "../datasets/subjects.ts";
import { type Column, handleOf, hasTexts, type TextColumn, titlesOf, withRoles } from "./columns.ts";

const REASONS: Record<Role, string> = {
  subject: "a label",
  label: "a label",
  instance: "a label",
  session: "the session; it orders each subject's samples",
  sample: "the sample's number; it orders each subject's samples",
  file: "a file name",
  index: "a row index",
  time: "a time",
  split: "not an enrol and probe split; --enrol-from makes it one",
  other: "its name is not a feature's",
};

type Texts = readonly string[];

/** What tables and arrays both become, before subjects are found. */
export interface Columns extends Pick<Samples, "layout" | "stored" | "placeOfRow"> {
  readonly matrix: Matrix;
  readonly columns: readonly Column[];
  readonly reading: Reading;
}

const FEWEST_TELLING_ROWS = 12;

/** The one path from a table's or an array's columns to labelled samples. It takes over the matrix. */
export function samplesOfColumns({ matrix, columns, reading, ...known }: Columns, options: SampleOptions): Samples {
  const chosen = chosenColumns(columns, options);
  const unclaimed = columns.filter(hasTexts).filter((column) => ![...chosen.ignored, ...chosen.kept].includes(column));
  const splits = unclaimed.filter((column) => !chosen.subject.includes(column) && isSplitColumn(column, options));
  const open = unclaimed.filter((column) => column.role === "session" || !splits.includes(column));
  const subjects = findSubjects(open, chosen.subject.filter(hasTexts), matrix, options);
  const sampleNames = sampleNamesOf(open, subjects) ?? subjects?.names;
  const paths = open.find(({ role }) => role === "file")?.texts ?? sampleNames;
  const split = findSplit(splits, subjects?.split ? undefined : paths, options) ?? subjects?.split;
  const leftOut = [...reading.leftOut];
  const warnings: Warning[] = [];
  const features: Column[] = [];
  const amongFractions = isMostlyFractions(matrix, open.filter(({ width }) => width > 0).length);
  const counters: TextColumn[] = [];

  function reasonToLeaveOut(column: Column): string | undefined {
    if (chosen.ignored.includes(column)) return "--ignore-columns";
    if (column.reason) return column.reason;
    if (split?.source === column.title) return "the split";
    if (column.role === "split") return options.split === false ? "--no-split" : REASONS.split;
    if (column.width === 0) return column.role ? REASONS[column.role] : "not numbers";
    const mayCount = hasTexts(column) && !chosen.kept.includes(column) && distinctCount(column.texts) > 1;
    return mayCount ? reasonInValues(column) : undefined;
  }

  /** A column of whole numbers may count rows or samples, or repeat the labels. */
  function reasonInValues(column: TextColumn): string | undefined {
    // "f0" is a feature by its name, and a few small whole numbers can fall into any pattern.
    const telling = matrix.rows >= FEWEST_TELLING_ROWS || (amongFractions && !column.name);
    const pattern = patternOf(column, subjects?.labels);
    if (pattern && telling && !/\d$/.test(column.name ?? "")) {
      if (pattern === "sample") counters.push(column);
      return REASONS[pattern];
    }
    if (!pattern && !amongFractions) return undefined;
    const doubt = `${column.title} holds whole numbers, as a label or an index would`;
    const remedy = `--ignore-columns ${handleOf(column)}, or --keep-columns ${handleOf(column)} if it is a feature`;
    if (!column.name && known.placeOfRow && !pattern && subjects) throw new InputError(`${doubt}. Give ${remedy}.`);
    warnings.push({ code: "doubtful-feature", message: `${doubt}, but was used as a feature. Give ${remedy}.` });
    return undefined;
  }

  for (const column of columns) {
    if (subjects?.columns?.some((source) => source === column)) continue;
    const reason = reasonToLeaveOut(column);
    if (reason) leftOut.push({ name: column.name || column.title, reason });
    else features.push(column);
  }
  if (features.length === 0) {
    const seen = columns.length ? ` (left out: ${titlesOf(columns)})` : "";
    throw new InputError(
      `has no column of numbers to use as features${seen}. Give one row of numbers for each sample.`,
    );
  }
  const notes = subjects?.note ? [...reading.notes, subjects.note] : reading.notes;
  const samples: Samples = {
    ...known,
    features: keepColumns(matrix, columns, new Set(features)),
    labels: subjects?.labels,
    sampleNames,
    split,
    sortKeys: sortKeysOf(open, counters, subjects),
    reading: { format: reading.format, subjectsFrom: subjects?.source, leftOut, notes },
    warnings,
    placeOfFeature: (feature) => placeIn(features, feature),
  };
  return withoutForgeries(samples, unclaimed);
}

function patternOf({ texts }: TextColumn, labels?: Texts): Role | undefined {
  if (texts.length >= 4 && texts.every((text, i) => Number(text) === Number(texts[0]) + i)) return "index";
  if (labels && countsWithin(texts, labels)) return "sample";
  if (labels && sameGroups(texts, labels)) return "label";
  return undefined;
}

/** A column that tells all samples apart, or else the subject followed by what tells its own samples apart. */
function sampleNamesOf(open: readonly TextColumn[], subjects?: Subjects): Texts | undefined {
  const others = open.filter(({ texts, width, reason }) => width === 0 && !reason && texts !== subjects?.labels);
  const holdsSubjects = others.filter((column) => subjects?.columns?.includes(column));
  const files = withRoles(others, "file");
  const candidates = [...files, ...holdsSubjects, ...withRoles(others, "sample", "label", undefined)];
  const own = candidates.find(({ texts }) => allDiffer(texts));
  const parts = files.length ? [...withRoles(others, "session"), files[0]] : withRoles(others, "session", "sample");
  if (own || !subjects || parts.length === 0) return own?.texts;
  const joined = joinedTexts([{ texts: subjects.labels }, ...parts], files.length ? "/" : "_");
  return files.length || allDiffer(joined) ? joined : undefined;
}

const joinedTexts = (columns: readonly { texts: Texts }[], separator: string): Texts =>
  columns[0].texts.map((_, i) => columns.map(({ texts }) => texts[i]).join(separator));

function sortKeysOf(open: TextColumn[], counters: TextColumn[], subjects?: Subjects): Texts | undefined {
  const isOther = ({ texts }: TextColumn): boolean => texts !== subjects?.labels;
  const files = withRoles(open, "file").filter(isOther);
  const paths = files.length ? files : (subjects?.columns?.filter(isOther) ?? []);
  const keys = [...withRoles(open, "session", "sample").filter(isOther), ...counters, ...paths];
  return keys.length > 1 ? joinedTexts(keys, " ") : keys[0]?.texts;
}

/** Closes the gaps in place, so that a large matrix is never held twice. */
function keepColumns(matrix: Matrix, columns: readonly Column[], kept: ReadonlySet<Column>): Matrix {
  const { rows, data } = matrix;
  const isKept = columns.flatMap((column) => new Array<boolean>(column.width).fill(kept.has(column)));
  const places = Int32Array.from(isKept.keys()).filter((j) => isKept[j]);
  if (places.length === matrix.columns) return matrix;
  for (let row = 0; row < rows; row++)
    for (let k = 0; k < places.length; k++) data[row * places.length + k] = data[row * matrix.columns + places[k]];
  return { rows, columns: places.length, data: data.subarray(0, rows * places.length) };
}

function placeIn(features: readonly Column[], feature: number): string {
  let rest = feature;
  for (const { title, width } of features) {
    if (rest < width) return width === 1 ? title : `${title} item ${rest + 1}`;
    rest -= width;
  }
  return `feature ${feature + 1}`;
}
