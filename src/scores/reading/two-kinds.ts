/** Scores that come as a file, a sheet, a column or an array of each kind. */

import { InputError } from "../../core/errors.ts";
import { quoted } from "../../core/problems.ts";
import type { Contents } from "../../data/loading/load-contents.ts";
import { type Field, findColumn, type Names } from "../../data/tables/columns.ts";
import type { Listing } from "../../data/tables/listing.ts";
import {
  areBothLabels,
  GENUINE_WORDS,
  hasLabelTitle,
  IMPOSTOR_WORDS,
  isNamed,
  SCORE,
} from "../../data/tables/score-words.ts";
import { type LabelledScores, type NamedScores, scoresOfList } from "../comparisons.ts";
import { concatenated } from "../typed-lists.ts";
import { nameFields } from "./labels.ts";
import type { ScoreOptions } from "./options.ts";
import { conditionsIn, listingOfScores, scoreFieldOf } from "./score-column.ts";

export function namedScoresOf(contents: Contents, options: ScoreOptions): NamedScores {
  const listing = listingOfScores(contents, options);
  const { fields, read } = listing;
  const column = scoreFieldOf(fields, options.scoreColumn);
  const { values: scores, names } = read([column], [], nameFields(fields, column));
  const marksBoth = ({ field, values }: Names): boolean =>
    (field.kind === "text" || hasLabelTitle(field) || fields.length === 2) && areBothLabels(values);
  const labels = options.scoreColumn === undefined && names.find(marksBoth);
  if (!labels)
    return { scores, names, conditions: conditionsIn(listing, options, scores.length), reading: column.title };
  throw new InputError(
    `${labels.field.title} marks both genuine and impostor scores. Give it as the one file of labelled scores, or name the --score-column.`,
  );
}

/** The scores of two files, one of each kind. */
export function bothKinds(genuine: NamedScores, impostor: NamedScores): LabelledScores {
  const reading = `genuine scores in ${genuine.reading}; impostor scores in ${impostor.reading}`;
  const isNamedAlike = ({ names, scores }: NamedScores): boolean =>
    names.length === genuine.names.length && names.every(({ codes }) => codes.length === scores.length);
  const areNamed = genuine.names.length > 1 && [genuine, impostor].every(isNamedAlike);
  if (!areNamed && !genuine.conditions) return { genuine: genuine.scores, impostor: impostor.scores, reading };
  const scores = concatenated(Float64Array, genuine.scores, impostor.scores);
  const names = areNamed ? genuine.names.map((first, k) => joined(first, impostor.names[k])) : [];
  const conditions = genuine.conditions && impostor.conditions && joined(genuine.conditions, impostor.conditions);
  const isGenuine = new Uint8Array(scores.length).fill(1, 0, genuine.scores.length);
  return scoresOfList({ scores, isGenuine, names, conditions, reading });
}

function joined(first: Names, second: Names): Names {
  const later = second.codes.map((code) => first.values.length + code);
  return { ...first, values: [...first.values, ...second.values], codes: concatenated(Int32Array, first.codes, later) };
}

/** The items that the options name, or else the one called genuine and the one called impostor, or none. */
function oneOfEachKind<Item extends { name?: string }>(items: readonly Item[], options: ScoreOptions): Item[] {
  const { genuine, impostor } = options;
  if (genuine !== undefined && impostor !== undefined)
    return [findColumn(items, genuine, "--genuine"), findColumn(items, impostor, "--impostor")];
  const kinds = [GENUINE_WORDS, IMPOSTOR_WORDS].map((kind) => items.filter((item) => isNamed(item, kind)));
  return kinds.every(({ length }) => length === 1) ? kinds.flat() : [];
}

export function kindsInColumns({ fields, read }: Listing, options: ScoreOptions): LabelledScores | undefined {
  if (options.genuine === undefined && fields.some((field) => isNamed(field, SCORE))) return undefined;
  const numbers = fields.filter(({ kind }) => kind !== "text");
  function scoresIn(field: Field): NamedScores {
    const { values } = read([field]);
    // In a table, the shorter kind is filled up with empty cells.
    let end = values.length;
    while (field.position && Number.isNaN(values[end - 1])) end--;
    return { scores: values.subarray(0, end), names: [], reading: field.title };
  }
  const [genuine, impostor] = oneOfEachKind(numbers, options).map(scoresIn);
  return genuine && bothKinds(genuine, impostor);
}

export function kindsInSheets(contents: Contents, options: ScoreOptions): LabelledScores | undefined {
  if ("arrays" in contents || contents.tables.length < 2 || options.variable) return undefined;
  const [genuine, impostor] = oneOfEachKind(contents.tables, options).map((sheet) => ({
    ...namedScoresOf({ tables: [sheet] }, options),
    reading: `sheet ${quoted(sheet.name ?? "")}`,
  }));
  return genuine && bothKinds(genuine, impostor);
}
