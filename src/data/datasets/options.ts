import { findColumn, findColumns, type Named, type TextColumn } from "../tables/columns.ts";
import type { Subjects } from "./samples.ts";

/** The choices that settle an ambiguous file. Each is the command's flag of the same name. */
export interface ReadingOptions {
  /** The column (a name, or a position from 1) or the array that holds the subjects. */
  readonly subjectColumn?: string | number;
  /** Columns that are not features: names, or positions from 1. */
  readonly ignoreColumns?: readonly (string | number)[];
  /** Columns to use as features although they look like something else. */
  readonly keepColumns?: readonly (string | number)[];
  /** Whether a table's first row names its columns. */
  readonly header?: boolean;
  /** The array, or the sheet of a workbook, that holds the features. */
  readonly variable?: string;
  /** What an array's axes are, such as "features,samples" or "samples,subjects,features". */
  readonly axes?: string;
  /** The array, column or file that holds iris codes' masks, or the word that marks their files. False ignores masks. */
  readonly masks?: string | false;
  /** The value in a mask that means usable. By default, the commoner one. */
  readonly maskUsable?: 0 | 1;
  /** Iris codes are compared at up to this many shifts of their columns each way. By default, a thirty-second of them. */
  readonly shifts?: number;
  /** For data without labels: each run of this many samples is one subject. */
  readonly samplesPerSubject?: number;
  /** A regular expression whose groups, joined, are the subject in a file's path within the folder. */
  readonly subjectPattern?: string | RegExp;
  /** Which parts of each file's path make the subject, from 1. Each folder is a part, as is each piece of the name. */
  readonly subjectParts?: readonly (string | number)[];
  /** The values of a column, or the folders, whose samples enrol, separated by commas. All other samples are probes. */
  readonly enrolFrom?: string;
  /** False ignores the data's split into enrolment samples and probes. */
  readonly split?: boolean;
}

export interface SampleOptions extends ReadingOptions {
  /** For data that only trains: its file names need not tell the subjects, or need not even be looked at. */
  readonly subjects?: "optional" | "unused";
  readonly given?: GivenLabels;
}

export const namesParts = ({ subjectPattern, subjectParts }: ReadingOptions): boolean =>
  (subjectPattern ?? subjectParts) !== undefined;

/** What a --labels file holds, in its own order. */
export interface GivenLabels extends Subjects {
  /** Each label's file name or sample number, if the file lists them. */
  readonly keys?: TextColumn;
  /** The file is known to list samples by name, so positions mean nothing. */
  readonly byNameOnly?: boolean;
}

type Choices<T> = Record<"subject" | "ignored" | "kept", readonly T[]>;

/** The columns that the options name. */
export function chosenColumns<T extends Named>(columns: readonly T[], options: ReadingOptions): Choices<T> {
  const { subjectColumn, ignoreColumns = [], keepColumns = [] } = options;
  return {
    subject: findColumns(columns, subjectColumn, "--subject-column"),
    ignored: ignoreColumns.map((wanted) => findColumn(columns, wanted, "--ignore-columns")),
    kept: keepColumns.map((wanted) => findColumn(columns, wanted, "--keep-columns")),
  };
}
