import type { Matrix } from "../../core/matrix.ts";
import type { SampleSpace } from "../../core/sample-space.ts";
import type { TextColumn } from "../tables/columns.ts";
import type { Warning } from "./dataset.ts";

/** A column, an array or a file that was not used. */
export type LeftOut = Readonly<Record<"name" | "reason", string>>;

/** How a file was understood. */
export interface Reading {
  readonly format: string;
  /** Where the subjects came from, to follow "subjects from". */
  readonly subjectsFrom?: string;
  readonly leftOut: readonly LeftOut[];
  /** Every other decision, with its evidence. */
  readonly notes: readonly string[];
}

/** Which samples the data marks for enrolment. The rest are probes. */
export interface Split {
  /** To follow "split from". */
  readonly source: string;
  readonly enrols: readonly boolean[];
}

/** Whose each sample is, with whatever else their source says of it. */
export interface Subjects {
  readonly labels: readonly string[];
  /** To follow "subjects from". */
  readonly source: string;
  readonly note?: string;
  /** Those that they came from. */
  readonly columns?: readonly TextColumn[];
  readonly split?: Split;
  readonly names?: readonly string[];
}

export const splitAt = (split: Split | undefined, rows: readonly number[]): Split | undefined =>
  split && { ...split, enrols: rows.map((row) => split.enrols[row]) };

/** What a reader has put in each row. Without it, a row is a vector. */
export interface RowLayout {
  /** The axes of one sample. */
  readonly shape: readonly number[];
  /** Where the masks came from, if one follows each sample. */
  readonly masksFrom?: string;
  /** The last axis is a point's columns, and a sample may end with points that only pad it. */
  readonly isPoints?: boolean;
}

export interface MaskReading {
  readonly source: string;
  /** The value that marks a usable bit in the input, and the share of the bits that have it. */
  readonly usable: 0 | 1;
  readonly usableShare: number;
}

/** What every reader returns: rows in file order, not yet checked. */
export interface Samples {
  readonly features: Matrix;
  readonly layout?: RowLayout;
  /** What the file itself says, as `btpeval features` has it do. */
  readonly stored?: { readonly shifts?: number; readonly maskUsable?: number };
  /** Set by `inSampleSpace`, which puts the rows into that space's form. */
  readonly sampleSpace?: SampleSpace;
  readonly masks?: MaskReading;
  readonly labels?: readonly string[];
  readonly sampleNames?: readonly string[];
  /** Each subject's samples are put in natural order of these. */
  readonly sortKeys?: readonly string[];
  readonly split?: Split;
  /** Each row's place in the input, if some were left out. */
  readonly sourceRows?: readonly number[];
  readonly reading?: Reading;
  readonly warnings?: readonly Warning[];
  /** The file's own words for a row and a feature, such as `line 7` and `column "f3"`. */
  readonly placeOfRow?: (row: number) => string;
  readonly placeOfFeature?: (column: number) => string;
}

/** Samples before anything is known of whose they are. */
export type SampleBlock = Pick<Samples, "features" | "layout">;

/** What is known of some of the samples, apart from their values. */
export function knownAt(known: Omit<Samples, "features">, rows: readonly number[]): Omit<Samples, "features"> {
  const at = (texts?: readonly string[]): string[] | undefined => texts && rows.map((row) => texts[row]);
  const { labels, sampleNames, sortKeys, split } = known;
  return {
    ...known,
    labels: at(labels),
    sampleNames: at(sampleNames),
    sortKeys: at(sortKeys),
    split: splitAt(split, rows),
  };
}

export const placeOfRow = (samples: Samples, row: number): string => samples.placeOfRow?.(row) ?? `sample ${row + 1}`;

export const placeOfFeature = (samples: Samples, column: number): string =>
  samples.placeOfFeature?.(column) ?? `feature ${column + 1}`;

export function withWarning(samples: Samples, code: string, message: string): Samples {
  return { ...samples, warnings: [...(samples.warnings ?? []), { code, message }] };
}

/** The reason to leave out a mask. The data set then carries a warning. */
export const MASK = "a mask";
