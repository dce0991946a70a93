import { InputError } from "../core/errors.ts";
import { type Matrix, matrixOfRows, rowOf } from "../core/matrix.ts";
import { counted, listed, naming, oneLine, quoted } from "../formats/problems.ts";
import { checkFeatures, featureWarnings } from "./checks.ts";
import type { Dataset, Warning } from "./dataset.ts";
import { compareNaturally } from "./natural-order.ts";
import { placeOfRow, type Reading, type Samples } from "./samples.ts";

export interface DatasetInput {
  readonly name?: string;
  /** One sample a row. The data set takes a copy. */
  readonly features: Matrix | readonly ArrayLike<number>[];
  /** Each row's subject. */
  readonly labels: ArrayLike<string | number>;
  /** Each subject's samples are put in natural order of these names; without them, they keep their order. */
  readonly sampleNames?: ArrayLike<string | number>;
  readonly synthetic?: boolean;
}

/** Checks the samples and groups them by subject. */
export function createDataset(input: DatasetInput): Dataset {
  const { name = "dataset", features, labels, sampleNames, synthetic = false } = input;
  try {
    const samples = {
      features: copyOf(features),
      labels: labels && Array.from(labels, (label) => String(label ?? "")),
      sampleNames: sampleNames && Array.from(sampleNames, String),
    };
    return { ...datasetOf(name, samples), synthetic };
  } catch (error) {
    throw naming(`data set ${quoted(name)}`, error);
  }
}

function copyOf(features: DatasetInput["features"]): Matrix {
  if ("data" in features) {
    const { rows, columns, data } = features;
    if (data.length === rows * columns) return { rows, columns, data: new Float32Array(data) };
    throw new InputError(`has ${data.length} values for ${rows} x ${columns} features. Correct the matrix's size.`);
  }
  for (const [i, row] of features.entries()) {
    if (row.length !== features[0].length) {
      const lengths = `sample ${i + 1} has ${row.length} features and sample 1 has ${features[0].length}`;
      throw new InputError(`${lengths}. Give every sample the same number.`);
    }
    // A typed array would turn null and "" into 0.
    const odd = Array.isArray(row) ? row.findIndex((value) => typeof value !== "number") : -1;
    if (odd >= 0) throw new InputError(`sample ${i + 1}, feature ${odd + 1} is not a number. Convert or remove it.`);
  }
  return matrixOfRows(features);
}

/** The one path from any reader's samples to a data set. It reorders `samples.features` in place. */
export function datasetOf(name: string, samples: Samples): Dataset {
  const { features, reading } = samples;
  const hashes = checkFeatures(samples);
  const labels = checkedLabels(samples);
  const { subjects, offsets, order } = groupBySubject(labels, samples.sampleNames);
  if (subjects.length < 2) {
    const remedy = "Impostors need a second one: add subjects, or check the labels with `btpeval inspect`";
    throw new InputError(`has only one subject, ${quoted(subjects[0])}${origin(reading)}. ${remedy}.`);
  }
  if (subjects.length === features.rows) {
    const turned = reading?.subjectsFrom?.startsWith("column") ? TRANSPOSED : "";
    const remedy = `Give subjects a second sample, or check the labels${turned}`;
    throw new InputError(
      `has no probes: each of its ${subjects.length} subjects${origin(reading)} has one sample. ${remedy}.`,
    );
  }
  const singles = subjects.filter((_, s) => offsets[s + 1] - offsets[s] === 1);
  const warnings = [
    ...(samples.warnings ?? []),
    ...singleWarning(singles),
    ...spellingWarning(subjects),
    ...featureWarnings(samples, labels, hashes),
  ];
  reorderRows(features, order);
  const size = `${subjects.length} subjects, ${features.rows} samples, ${counted(features.columns, "feature")}`;
  return { name, features, subjects, offsets, summary: size + describe(reading), warnings, synthetic: false };
}

const TRANSPOSED = " (with --axes features,samples if each column is a sample)";

const origin = (reading?: Reading): string => (reading?.subjectsFrom ? ` (from ${reading.subjectsFrom})` : "");

function checkedLabels(samples: Samples): readonly string[] {
  const { labels, sampleNames, features } = samples;
  if (!labels) {
    const remedy = samples.reading
      ? `--subject-column, --labels or --samples-per-subject${TRANSPOSED}`
      : "each sample's subject";
    throw new InputError(
      `has ${features.rows} samples of ${counted(features.columns, "feature")} but no labels that could be recognised. Give ${remedy}.`,
    );
  }
  for (const [what, list] of Object.entries({ labels, "sample names": sampleNames })) {
    if (list && list.length !== features.rows) {
      throw new InputError(`has ${features.rows} samples but ${list.length} ${what}. Give one for each sample.`);
    }
  }
  // Letters that could not be decoded all look alike, which would merge subjects.
  const garbled = labels.findIndex((label) => label.includes("\ufffd"));
  if (garbled >= 0)
    throw new InputError(
      `${placeOfRow(samples, garbled)} has a subject that is not UTF-8 text, ${quoted(labels[garbled])}. Save the file as UTF-8.`,
    );
  const missing = labels.findIndex((label) => /^(|NaN|nan|NA|<NA>|#N\/A|None|NULL|null)$/.test(label));
  if (missing < 0) return labels;
  throw new InputError(`${placeOfRow(samples, missing)} has no subject. Fill it in or remove that sample.`);
}

/** `order[i]` is the input row that becomes row i. */
export function groupBySubject(
  labels: readonly string[],
  names?: readonly string[],
): { subjects: string[]; offsets: Int32Array; order: Int32Array } {
  const rowsOf = new Map<string, number[]>();
  for (const [row, label] of labels.entries()) {
    const rows = rowsOf.get(label);
    if (rows) rows.push(row);
    else rowsOf.set(label, [row]);
  }
  const subjects = [...rowsOf.keys()].sort(compareNaturally);
  const offsets = new Int32Array(subjects.length + 1);
  const order = new Int32Array(labels.length);
  for (const [s, subject] of subjects.entries()) {
    const rows = rowsOf.get(subject) ?? [];
    if (names) rows.sort((a, b) => compareNaturally(names[a], names[b]));
    order.set(rows, offsets[s]);
    offsets[s + 1] = offsets[s] + rows.length;
  }
  return { subjects, offsets, order };
}

/** Follows the permutation's cycles, so that a large matrix is never held twice. */
function reorderRows(features: Matrix, order: Int32Array): void {
  for (let start = 0; start < order.length; start++) {
    if (order[start] === start) continue;
    const held = rowOf(features, start).slice();
    for (let row = start; order[row] !== row; ) {
      const source = order[row];
      rowOf(features, row).set(source === start ? held : rowOf(features, source));
      order[row] = row;
      row = source;
    }
  }
}

function singleWarning(singles: readonly string[]): Warning[] {
  if (singles.length === 0) return [];
  const who = `${counted(singles.length, "subject")} with a single sample (${listed(singles.map(quoted))})`;
  return [{ code: "single-sample-subjects", message: `${who}: used as impostors only. Add samples to enrol them.` }];
}

/** "Ann", "ann" and "ann." stay three subjects, since they may be meant so. */
function spellingWarning(subjects: readonly string[]): Warning[] {
  const spellings = new Map<string, string>();
  const pairs = subjects.flatMap((subject) => {
    const plain = subject
      .normalize("NFKC")
      .toLowerCase()
      .replace(/^[\s\0]+|[\s\0.,;]+$/g, "");
    const first = spellings.get(plain);
    spellings.set(plain, first ?? subject);
    return first === undefined ? [] : [`${quoted(first)} and ${quoted(subject)}`];
  });
  if (pairs.length === 0) return [];
  const message = `Labels that differ only in letter case or punctuation count as different subjects (${listed(pairs, 3)}). Spell each subject one way.`;
  return [{ code: "similar-labels", message }];
}

function describe(reading?: Reading): string {
  if (!reading) return "";
  const { format, subjectsFrom, leftOut } = reading;
  const names = leftOut.map(({ name }) => oneLine(name, 40));
  return ` (${format}; subjects from ${subjectsFrom}${names.length ? `; left out: ${listed(names, 4)}` : ""})`;
}
