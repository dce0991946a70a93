import { range } from "../../core/lists.ts";
import { rowOf } from "../../core/matrix.ts";
import { firstFew, oneLine, quoted } from "../../core/problems.ts";
import { type SampleSpace, VECTORS } from "../../core/sample-space.ts";
import { counted, percent } from "../../core/wording.ts";
import { datasetOf, groupBySubject } from "./create.ts";
import type { Warning } from "./dataset.ts";
import { type CountRange, countRangeOf, countRangeText, groupedBy } from "./grouping.ts";
import { type LeftOut, type MaskReading, placeOfFeature, placeOfRow, type Reading, type Samples } from "./samples.ts";

/** How an input was read. It holds no feature values. */
export interface Inspection extends Required<Reading> {
  readonly name: string;
  readonly subjects: number;
  readonly samples: number;
  /** The length of a vector, the bits of an iris code, or the columns of a point. */
  readonly featureLength: number;
  readonly sampleSpace: SampleSpace;
  readonly masks?: MaskReading;
  readonly pointsPerSample?: CountRange;
  readonly samplesPerSubject: CountRange;
  /** They serve as impostors only. */
  readonly singleSampleSubjects: number;
  /** When the data says which samples enrol: where it says so, and how many samples are on each side. */
  readonly split?: { readonly source: string; readonly enrolment: number; readonly probes: number };
  /** Where a vector's first and last feature are in the file. */
  readonly featuresFrom?: { readonly first: string; readonly last: string };
  /** The first few, in natural order, with the first sample that each is enrolled with. */
  readonly firstSubjects: readonly { readonly label: string; readonly samples: number; readonly reference: string }[];
  readonly summary: string;
  readonly warnings: readonly Warning[];
}

const SHOWN = 5;

export function inspectionOf(name: string, samples: Samples): Inspection {
  const { features, subjects, offsets, enrolling, summary, warnings } = datasetOf(name, samples);
  const { order } = groupBySubject(samples.labels ?? [], samples);
  const enrolment = enrolling?.reduce((sum, count) => sum + count) ?? 0;
  const counts = subjects.map((_, s) => offsets[s + 1] - offsets[s]);
  const { format = "", subjectsFrom = "", leftOut = [], notes = [] } = samples.reading ?? {};
  return {
    name,
    subjects: subjects.length,
    samples: features.rows,
    sampleSpace: samples.sampleSpace ?? VECTORS,
    ...contentsOf(samples),
    samplesPerSubject: countRangeOf(counts),
    singleSampleSubjects: counts.filter((count) => count === 1).length,
    ...(samples.split && { split: { source: samples.split.source, enrolment, probes: features.rows - enrolment } }),
    format,
    subjectsFrom,
    firstSubjects: subjects.slice(0, SHOWN).map((label, s) => ({
      label,
      samples: counts[s],
      reference: enrolling?.[s] === 0 ? "none" : placeOfRow(samples, order[offsets[s]]),
    })),
    leftOut,
    notes,
    summary,
    warnings,
  };
}

function contentsOf(samples: Samples): Partial<Inspection> & { featureLength: number } {
  const { features, sampleSpace, masks } = samples;
  if (sampleSpace?.kind === "iris") return { featureLength: features.columns / 2, masks };
  if (sampleSpace?.kind === "points") {
    const counts = range(0, features.rows).map((i) => rowOf(features, i)[0]);
    return { featureLength: sampleSpace.columns, pointsPerSample: countRangeOf(counts) };
  }
  const featuresFrom = { first: placeOfFeature(samples, 0), last: placeOfFeature(samples, features.columns - 1) };
  return { featureLength: features.columns, featuresFrom };
}

export function inspectionText(inspection: Inspection): string {
  const { featureLength, featuresFrom, sampleSpace: space, masks, pointsPerSample: points, split } = inspection;
  const iris = space.kind === "iris" ? space : undefined;
  const reasons = [...groupedBy(inspection.leftOut, ({ reason }) => reason)].slice(0, 20);
  const namesOf = (items: readonly LeftOut[]): string => firstFew(items.map(({ name }) => oneLine(name, 40)));
  const sections = {
    Format: inspection.format,
    Subjects: `${inspection.subjects}, from ${inspection.subjectsFrom}`,
    Samples: `${inspection.samples}, ${countRangeText(inspection.samplesPerSubject)} for each subject`,
    Split: split && `${split.enrolment} to enrol and ${split.probes} to probe, from ${split.source}`,
    Features: featuresFrom && `${featureLength}, from ${featuresFrom.first} to ${featuresFrom.last}`,
    "Iris codes": iris && `${iris.shape.join(" x ")} bits, compared at up to ${counted(iris.shifts, "shift")} each way`,
    Masks:
      masks && `from ${masks.source}; ${masks.usable} means usable, as ${percent(masks.usableShare)} of the bits are`,
    Points: points && `${countRangeText(points)} in a sample, each with ${featureLength} columns`,
    References: inspection.firstSubjects.map(({ label, reference }) => `subject ${quoted(label)}: ${reference}`),
    "Left out": reasons.map(([reason, items]) => `${namesOf(items)} (${reason})`),
    Why: inspection.notes,
    Warnings: inspection.warnings.map(({ message }) => message),
  };
  const lines = Object.entries(sections).flatMap(([heading, items]) =>
    [items ?? []].flat().map((item, i) => `  ${(i ? "" : heading).padEnd(12)}${oneLine(item, 400)}`),
  );
  return [oneLine(inspection.name), ...lines].join("\n");
}
