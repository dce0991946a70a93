// What no evaluation can use is refused. What would only bend its figures gets a warning.

import { InputError } from "../../core/errors.ts";
import { range, sum } from "../../core/lists.ts";
import { rowOf } from "../../core/matrix.ts";
import { firstFew, quoted } from "../../core/problems.ts";
import { sampleIn, VECTORS } from "../../core/sample-space.ts";
import { counted, listed } from "../../core/wording.ts";
import { checkLimit } from "../formats/limits.ts";
import type { Dataset, Warning } from "./dataset.ts";
import { areEqual, firstOfEach, groupedBy } from "./grouping.ts";
import { placeOfFeature, placeOfRow, type Samples } from "./samples.ts";

const EXPONENT_BITS = 0x7f800000;

/** Refuses what no evaluation can use. Returns a hash of each row, since it reads every value anyway. */
export function checkFeatures(samples: Samples): Int32Array {
  const { rows, columns, data } = samples.features;
  if (rows === 0 || columns === 0) throw new InputError("holds no features. Give one row of numbers for each sample.");
  checkLimit("featureLength", columns);
  const bits = new Int32Array(data.buffer, data.byteOffset, data.length);
  const hashes = new Int32Array(rows);
  for (let i = 0; i < rows; i++) {
    let hash = 0;
    for (let at = i * columns, end = at + columns; at < end; at++) {
      const word = bits[at];
      if ((word & EXPONENT_BITS) === EXPONENT_BITS) throw notFinite(samples, i, at - i * columns);
      hash = (Math.imul(hash, 0x01000193) + (word ^ (word >>> 15))) | 0;
    }
    hashes[i] = hash;
  }
  return hashes;
}

function notFinite(samples: Samples, row: number, column: number): InputError {
  const problem = Number.isNaN(rowOf(samples.features, row)[column])
    ? "is NaN or missing. Fill it in or remove that sample"
    : "is infinite or beyond the float32 range of 3.4e38. Rescale the features or remove that sample";
  return new InputError(`${placeOfRow(samples, row)}, ${placeOfFeature(samples, column)} ${problem}.`);
}

const TRANSPOSED = " (with --axes features,samples if each column is a sample)";

export function checkedLabels(samples: Samples): readonly string[] {
  const { labels, sampleNames, split, features } = samples;
  if (!labels) {
    const remedy = samples.reading
      ? `--subject-column, --labels${sampleNames ? ", --subject-parts, --subject-pattern" : ""} or --samples-per-subject${TRANSPOSED}`
      : "each sample's subject";
    const length = samples.layout?.masksFrom ? features.columns / 2 : features.columns;
    throw new InputError(
      `has ${features.rows} samples of ${counted(length, "feature")} but no labels that could be recognised. Give ${remedy}.`,
    );
  }
  for (const [what, list] of Object.entries({ labels, "sample names": sampleNames, "split values": split?.enrols })) {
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
  const missing = labels.findIndex((label) => /^(|NaN|nan|NA|<NA>|#N\/A|None|NULL|null|#FORMULA!)$/.test(label));
  if (missing < 0) return labels;
  throw new InputError(`${placeOfRow(samples, missing)} has no subject. Fill it in or remove that sample.`);
}

export type Groups = Pick<Dataset, "subjects" | "offsets" | "enrolling">;

/** For each subject: its probes, or none if it is not enrolled. */
const genuineAttempts = ({ subjects, offsets, enrolling }: Groups): number[] =>
  subjects.map((_, s) => (enrolling?.[s] === 0 ? 0 : offsets[s + 1] - offsets[s] - (enrolling?.[s] ?? 1)));

/** A study needs impostors, and genuine attempts. */
export function checkGroups(groups: Groups, { features, reading, split }: Samples): void {
  const { subjects } = groups;
  const origin = reading?.subjectsFrom ? ` (from ${reading.subjectsFrom})` : "";
  if (subjects.length < 2) {
    const remedy = "Impostors need a second one: add subjects, or check the labels with `btpeval inspect`";
    throw new InputError(`has only one subject, ${quoted(subjects[0])}${origin}. ${remedy}.`);
  }
  if (subjects.length === features.rows) {
    const turned = reading?.subjectsFrom?.startsWith("column") ? TRANSPOSED : "";
    const remedy = `Give subjects a second sample, or a file of them as --probes, or check the labels${turned}`;
    throw new InputError(`has no probes: each of its ${subjects.length} subjects${origin} has one sample. ${remedy}.`);
  }
  if (!split || genuineAttempts(groups).some(Boolean)) return;
  const cause = `has no subject${origin} with both an enrolment sample and a probe in the split from ${split.source}`;
  throw new InputError(`${cause}. Check the labels, or give --no-split.`);
}

/** `hashes` are those of `checkFeatures`. */
export function warningsOf(samples: Samples, groups: Groups, hashes: Int32Array): Warning[] {
  const messages = {
    [groups.enrolling ? "one-sided-subjects" : "single-sample-subjects"]: idleSubjects(groups),
    "dominant-subjects": dominantSubjects(groups),
    "similar-labels": similarLabels(groups.subjects),
    "duplicate-samples": duplicateSamples(samples, hashes),
    "constant-features": constantFeatures(samples),
    "zero-samples": emptySamples(samples),
  };
  return Object.entries(messages).flatMap(([code, message]) => (message ? { code, message } : []));
}

/** "2 subjects (a, b)", or undefined if there are none. */
const someOf = (names: readonly string[], noun: string, most?: number): string | undefined =>
  names.length ? `${counted(names.length, noun)} (${firstFew(names, most)})` : undefined;

function idleSubjects(groups: Groups): string | undefined {
  const attempts = genuineAttempts(groups);
  const idle = groups.subjects.filter((_, s) => attempts[s] === 0).map(quoted);
  if (idle.length === 0) return undefined;
  const who = counted(idle.length, "subject");
  return groups.enrolling
    ? `${who} on one side of the split only (${firstFew(idle)}): no genuine attempts come from them. Check the split if that is not meant.`
    : `${who} with a single sample (${firstFew(idle)}): used as impostors only. Add samples to enrol them.`;
}

/** How many times the others' mean number of attempts makes a subject stand out. */
const DOMINANT_RATIO = 5;

/** Rates count attempts, not people, so whoever supplies most attempts sets the FRR and the EER. */
function dominantSubjects(groups: Groups): string | undefined {
  const attempts = genuineAttempts(groups);
  const ranked = [...attempts.keys()].filter((s) => attempts[s] > 0).sort((a, b) => attempts[b] - attempts[a]);
  const total = sum(attempts);
  let few = 0;
  let theirs = 0;
  while (theirs * 2 <= total) theirs += attempts[ranked[few++]];
  const othersMean = (total - theirs) / (ranked.length - few);
  if (few === ranked.length || theirs / few < DOMINANT_RATIO * othersMean) return undefined;
  const names = firstFew(ranked.slice(0, few).map((s) => quoted(groups.subjects[s])));
  return `${theirs} of the ${total} genuine attempts come from ${few} of ${ranked.length} subjects (${names}), so the error rates mostly describe them. Keep a similar number of samples for each subject.`;
}

/** "Ann", "ann" and "ann." stay three subjects, since they may be meant so. */
export function similarLabels(subjects: Iterable<string>): string | undefined {
  const folded = (subject: string): string => subject.normalize("NFKC").toLowerCase();
  const spellings = groupedBy(subjects, (subject) => folded(subject).replace(/^[\s\0]+|[\s\0.,;]+$/g, ""));
  const similar = [...spellings.values()].filter(({ length }) => length > 1).map((each) => listed(each.map(quoted)));
  if (similar.length === 0) return undefined;
  return `Labels that differ only in letter case or punctuation count as different subjects (${firstFew(similar, 3)}). Spell each subject one way.`;
}

function duplicateSamples(samples: Samples, hashes: Int32Array): string | undefined {
  const { features, labels = [] } = samples;
  const firsts = firstOfEach(hashes, (row, other) => areEqual(rowOf(features, row), rowOf(features, other)));
  const copies = range(0, features.rows).filter((row) => firsts[row] !== row);
  const pairs = copies.map((row) => `${placeOfRow(samples, row)} = ${placeOfRow(samples, firsts[row])}`);
  const across = copies.filter((row) => labels[row] !== labels[firsts[row]]).length;
  const effect = across ? `${across} of them under another subject` : "which makes genuine attempts look too easy";
  return someOf(pairs, "duplicate sample", 3)?.concat(`, ${effect}. Remove the copies.`);
}

function constantFeatures(samples: Samples): string | undefined {
  const { columns, data } = samples.features;
  function isConstant(column: number): boolean {
    for (let at = column; at < data.length; at += columns) if (data[at] !== data[column]) return false;
    return true;
  }
  const constant = samples.sampleSpace ? [] : range(0, columns).filter(isConstant);
  const names = constant.map((j) => placeOfFeature(samples, j));
  return someOf(names, "constant feature")?.concat(", which cannot tell subjects apart. Check the extractor.");
}

const EMPTY_SAMPLE = { vector: "all-zero sample", iris: "wholly masked code", points: "empty sample" };

function emptySamples(samples: Samples): string | undefined {
  const { features, sampleSpace = VECTORS } = samples;
  const names = range(0, features.rows).flatMap((row) => {
    const { values, mask } = sampleIn(sampleSpace, rowOf(features, row));
    return (mask ?? values).every((value) => value === 0) ? placeOfRow(samples, row) : [];
  });
  return someOf(names, EMPTY_SAMPLE[sampleSpace.kind])?.concat(". Remove any that stand for a failed capture.");
}
