/** Where a file's scores are. */

import { InputError } from "../../core/errors.ts";
import { quoted } from "../../core/problems.ts";
import { roleOf } from "../../data/datasets/names.ts";
import type { Contents } from "../../data/loading/load-contents.ts";
import { type Cell, isNumeric, listOf } from "../../data/tables/cells.ts";
import { type Field, findColumn, handleOf, type Names, titlesOf, whichOf } from "../../data/tables/columns.ts";
import { type Listing, listingOfArrays, listingOfTable } from "../../data/tables/listing.ts";
import { areLabels, hasLabelTitle, isNamed, isScoreTitle, SCORE, SUBJECT } from "../../data/tables/score-words.ts";
import { type DataTable, type Row, uprighted } from "../../data/tables/table.ts";
import { chooseTable, isComment, type Layout, layoutOf, numbersIn, textOf } from "../../data/tables/table-layout.ts";
import type { ScoreOptions } from "./options.ts";

/** The name of a matcher's output, such as cosine_l2. */
const MEASURE = /(?<![a-z])(score|similarit|distance|cosine|euclid|hamming|llr)/i;

const isTitle = (word: string): boolean => isScoreTitle(word) || roleOf(word) === "subject";

export function listingOfScores(contents: Contents, { variable, header }: ScoreOptions): Listing {
  if ("arrays" in contents) return listingOfArrays(contents);
  const chosen = chooseTable(contents, variable);
  const [first] = chosen.rows();
  const start = first?.cells.flatMap((cell) => listOf(cell) ?? [cell]).slice(0, 3) ?? [];
  const table = start.filter(isNumeric).length === 3 ? uprighted(chosen) : chosen;
  const layout = layoutOf(table, header, isTitle);
  refuseStrayRows(table, layout, header);
  refuseDoubtfulCommas(table, layout);
  return listingOfTable(table, layout);
}

/** A row above the scores may be a score that failed, so it has to show that it is a title. */
function refuseStrayRows({ unit }: DataTable, { header, names, head, skipped }: Layout, hasHeader?: boolean): void {
  const hasTitle = ({ cells }: Row): boolean =>
    cells.some((cell) => isTitle(String(cell)) || MEASURE.test(String(cell)) || cell === "x" || cell === "0");
  // The first cell of R's header for a matrix stands above the same name.
  const recurs = (title: Cell, j: number): boolean =>
    (j > 0 || names[0] !== "") && !isNumeric(title) && head.some((row) => row.cells[j] === title && numbersIn(row) > 0);
  const isDoubtful =
    header && !hasHeader && (header.cells.some(recurs) || (header.cells.length === 1 && !hasTitle(header)));
  const below = skipped.filter(({ line }) => line > (header?.line ?? 0));
  const stray = isDoubtful ? header : below.find((row) => !isComment(row) && !hasTitle(row));
  if (!stray) return;
  const remedy = isDoubtful ? "Give --header if it names the columns" : 'Start it with "# "';
  throw new InputError(
    `${unit} ${stray.line} is ${quoted(textOf(stray))}, which is not a score. ${remedy}, or remove it.`,
  );
}

function refuseDoubtfulCommas({ separator, unit }: DataTable, { header, head }: Layout): void {
  const twoWholes = head.every(({ cells }) => /^\d+,\d+$/.test(cells.join()));
  const labelled = [0, 1].some((j) => head.every(({ cells }) => /^[01]$/.test(String(cells[j]))));
  if (separator !== "," || header || !twoWholes || labelled) return;
  throw new InputError(
    `${unit} ${head[0].line} could be one score with a decimal comma, or a name and a score. Put "score" or "name,score" above it.`,
  );
}

/** A first column that numbers the rows, as pandas and R write. */
export const countsRows = ({ position, name = "", head }: Field): boolean =>
  position === 1 &&
  head.length > 1 &&
  /^(unnamed.*|index)?$/i.test(name) &&
  [0, 1].some((start) => head.every((cell, i) => Number(cell) === start + i));

/** `hasLabels` says that one of the columns is expected to tell genuine from impostor. */
export function scoreFieldOf(fields: readonly Field[], wanted?: string | number, hasLabels = false): Field {
  if (wanted !== undefined) return findColumn(fields, wanted, "--score-column");
  const numbers = fields.filter(({ kind }) => kind !== "text");
  const titled = fields.filter((field) => isNamed(field, SCORE));
  const found = titled.length ? titled : numbers.filter(({ kind }) => kind === "fraction");
  if (found.length === 1) return found[0];
  if (hasLabels && fields.length === 2 && !fields.some(({ kind, head }) => kind === "text" || areLabels(head))) {
    const [genuine, impostor] = fields.toSorted((a, b) => a.head.length - b.head.length).map(handleOf);
    throw new InputError(
      `does not say which of ${titlesOf(fields)} is genuine. Give --genuine ${genuine} --impostor ${impostor}, or the reverse. If one is the scores of a list of trials, give --labels and --score-column.`,
    );
  }
  if (found.length > 1) throw whichOf("scores", found, "--score-column");
  if (numbers.length === 0) throw new InputError("holds no scores. Give one number on each line.");
  return fields.length === 1 ? numbers[0] : wholeScoreField(fields, numbers, hasLabels);
}

/** Lists of pairs hold whole numbers too, which count samples. So scores must be the only numbers without another use. */
function wholeScoreField(fields: readonly Field[], numbers: readonly Field[], hasLabels: boolean): Field {
  const hasOtherUse = (field: Field): boolean =>
    countsRows(field) || hasLabelTitle(field) || isNamed(field, SUBJECT) || roleOf(field.name ?? "") !== undefined;
  const open = numbers.filter((field) => !hasOtherUse(field));
  const varied = open.filter(({ head }) => !areLabels(head));
  // A pair has two names. Beside one, the numbers would be the other.
  const otherIsLabel = hasLabels && open.length === 2 && fields.length - numbers.length !== 1;
  if (varied.length === 1 && (open.length === 1 || otherIsLabel)) return varied[0];
  const guess = varied.at(-1) ?? numbers[numbers.length - 1];
  const handle = guess.position === fields.length && !guess.name ? "last" : handleOf(guess);
  throw new InputError(
    `has only whole numbers, so it may be a list of pairs with no scores. If ${guess.title} does hold scores, give --score-column ${handle}`,
  );
}

/** The column that --by names, in a pass of its own, since it may also be one of names or subjects. */
export function conditionsIn({ fields, read }: Listing, { by }: ScoreOptions, count: number): Names | undefined {
  if (by === undefined) return undefined;
  const [names] = read([], [findColumn(fields, by, "--by")]).names;
  if (names.codes.length === count) return names;
  throw new InputError(`${names.field.title} has ${names.codes.length} values for ${count} scores. Correct --by.`);
}
