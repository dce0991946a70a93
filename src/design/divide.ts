/** Who takes part in the search, and who is kept for the final study. */
import { InputError } from "../core/errors.ts";
import { range } from "../core/lists.ts";
import { rowOf, selectRows } from "../core/matrix.ts";
import { VECTORS } from "../core/sample-space.ts";
import type { Training } from "../core/training.ts";
import { counted } from "../core/wording.ts";
import type { Dataset } from "../data/datasets/dataset.ts";
import { streamFor } from "../maths/random/stream.ts";
import { sampleDigest } from "../schemes/designed/file.ts";
import { bareValues } from "../study/setup/samples.ts";
import type { Settings } from "../study/setup/settings.ts";
import { FOLDS, type People, type Person, peopleOf, rowsIn } from "./folds.ts";

export interface Division {
  readonly searched: People;
  /** The digests of every sample on the search's side, whether or not it takes them all. */
  readonly fittedOn: string[];
  readonly unseen: Dataset;
}

/** Each fold needs two subjects, to be each other's impostors. */
const FEWEST_SUBJECTS = 2 * FOLDS;
const USABLE = "with a sample to enrol and another to try";

const personOf = (rows: number[], enrol: number): Person => ({
  enrolled: rows.slice(0, enrol),
  probes: rows.slice(enrol),
});

function personsOf(data: Dataset | Training, enrol: number): Person[] {
  if ("offsets" in data) {
    return data.subjects.map((_, s) =>
      personOf(range(data.offsets[s], data.offsets[s + 1]), data.enrolling?.[s] ?? enrol),
    );
  }
  const rows = new Map<number, number[]>([...data.labels].map((subject) => [subject, []]));
  for (const [row, subject] of data.labels.entries()) rows.get(subject)?.push(row);
  return [...rows.values()].map((own) => personOf(own, enrol));
}

/** These subjects, less any sample of theirs that the search has a copy of under another label. */
function unseenPart(dataset: Dataset, subjects: readonly number[], isUnseen: (row: number) => boolean): Dataset {
  const { name, features, enrolling, sampleNames } = dataset;
  const everyone = personsOf(dataset, 0);
  const kept = subjects.filter((subject) => rowsIn(everyone[subject]).some(isUnseen));
  if (kept.length < 2)
    throw new InputError(`${name}: the held-out subjects' samples are copies of the search's. Remove the copies.`);
  const own = kept.map((subject) => rowsIn(everyone[subject]).filter(isUnseen));
  const rows = own.flat();
  const offsets = new Int32Array(kept.length + 1);
  for (const [k, { length }] of own.entries()) offsets[k + 1] = offsets[k] + length;
  const copies = subjects.flatMap((subject) => rowsIn(everyone[subject])).length - rows.length;
  const message = `The study leaves out ${counted(copies, "sample")} that the search saw under another subject. Remove the copies.`;
  return {
    ...dataset,
    features: selectRows(features, rows),
    subjects: kept.map((subject) => dataset.subjects[subject]),
    offsets,
    enrolling: enrolling && Int32Array.from(kept, (subject) => everyone[subject].enrolled.filter(isUnseen).length),
    sampleNames: sampleNames && rows.map((row) => sampleNames[row]),
    warnings: [...dataset.warnings, ...(copies > 0 ? [{ code: "copies-left-out", message }] : [])],
  };
}

/** The search's people, each enrolling more samples. Nothing when the data fixes who enrols, or has too few samples. */
export function enrollingMore({ searched, unseen }: Division, enrol: number): People | undefined {
  const everyone = searched.persons.map((person) => personOf(rowsIn(person), enrol));
  const people = peopleOf(searched.features, everyone, false);
  const tried = personsOf(unseen, enrol).filter(({ probes }) => probes.length > 0);
  const areEnough = (some: number, all: number): boolean => some >= Math.max(FEWEST_SUBJECTS, all / 2);
  const hasSamples =
    areEnough(people.persons.length, everyone.length) && areEnough(tried.length, unseen.subjects.length);
  return searched.anyMayEnrol && !unseen.enrolling && hasSamples ? people : undefined;
}

/** The halves depend on the seed and the number of subjects alone, so no sample has a say in where it goes. */
export function divide(dataset: Dataset, train: Dataset | Training | undefined, { seed, enrol }: Settings): Division {
  if (!(dataset?.offsets instanceof Int32Array)) {
    throw new InputError("design takes one data set. Make it with loadDataset or createDataset.");
  }
  const source = train ?? dataset;
  if (!source.features) throw new InputError("train needs labels. Read it with loadTraining or loadDataset.");
  const { name, sampleSpace = VECTORS } = dataset;
  if (sampleSpace.kind === "points") {
    throw new InputError(`${name} holds sets of points, and design takes vectors. Give features of one length.`);
  }
  if (source.features.columns !== dataset.features.columns) {
    const cause = `--train has ${source.features.columns} features a sample, and ${name} has ${dataset.features.columns}`;
    throw new InputError(`${cause}. Give data of one kind.`);
  }
  const features = bareValues(sampleSpace, source.features);
  const everyone = personsOf(source, enrol);
  const order = [...streamFor(seed, "design", train ? "training" : "halves").permutation(everyone.length)];
  const heldOut = train ? [] : order.splice(order.length >> 1).sort((a, b) => a - b);
  const persons = order.map((subject) => everyone[subject]);
  const searched = peopleOf(features, persons, "enrolling" in source && source.enrolling !== undefined);
  const usable = searched.persons.length;
  if (usable < FEWEST_SUBJECTS) {
    throw new InputError(
      train
        ? `--train has ${counted(usable, "subject")} ${USABLE}, and the search needs ${FEWEST_SUBJECTS}. Give labelled samples of more people.`
        : `${name} has too few subjects: the search's half has ${usable} ${USABLE}, and needs ${FEWEST_SUBJECTS}. ` +
            `Give at least ${2 * FEWEST_SUBJECTS} such subjects, or ${FEWEST_SUBJECTS} other people with --train.`,
    );
  }
  const fittedOn = new Set(persons.flatMap(rowsIn).map((row) => sampleDigest(rowOf(features, row))));
  const isUnseen = (row: number): boolean => !fittedOn.has(sampleDigest(rowOf(features, row)));
  // Sorted, so that the file does not tell which samples are one person's.
  return { searched, fittedOn: [...fittedOn].sort(), unseen: train ? dataset : unseenPart(dataset, heldOut, isUnseen) };
}
