/** A matrix compares each row's sample with each column's. */

import { InputError } from "../../core/errors.ts";
import { quoted } from "../../core/problems.ts";
import { counted } from "../../core/wording.ts";
import { type ArrayFile, arraysWithAxes, isText } from "../../data/formats/array.ts";
import type { Contents } from "../../data/loading/load-contents.ts";
import { loadLabels } from "../../data/loading/load-labels.ts";
import { isNumber, labelOf } from "../../data/tables/cells.ts";
import { type Field, findColumns, handleOf, textsOf, titlesOf } from "../../data/tables/columns.ts";
import { type Listing, listingOfArrays, WIDEST_LIST } from "../../data/tables/listing.ts";
import { areLabels, isNamed, isScoreTitle, SCORE } from "../../data/tables/score-words.ts";
import { type Comparisons, hasBothKinds, keepingOnly, type ScoreValues } from "../comparisons.ts";
import { agreementOf, subjectsOf } from "../subjects.ts";
import type { ScoreOptions } from "./options.ts";

/** Undefined for a list of comparisons. `lists` are the paths that --labels gives. */
export async function matrixComparisons(
  contents: Contents,
  listing: Listing,
  options: ScoreOptions,
  lists: readonly string[],
): Promise<Comparisons | undefined> {
  const isAskedFor = options.matrix !== undefined || lists.length === 2;
  // With --labels, --label-column means a column of that file.
  const columns = [options.scoreColumn, options.genuine, lists.length ? undefined : options.labelColumn];
  const isList = !isAskedFor && columns.some((column) => column !== undefined);
  const named = "arrays" in contents && namedMatrix(contents, options, isAskedFor);
  const matrix = named ? matrixIn(named, true) : !isList && matrixIn(listing, isAskedFor);
  if (!matrix && isAskedFor)
    throw new InputError("holds no matrix of scores. Leave out --matrix, and give --labels at most once.");
  if (!matrix) return undefined;
  const subjects = lists.length === 0 && "arrays" in contents ? subjectsBeside(contents, matrix, options) : [];
  const choice = { subjectColumn: options.labelColumn, split: false };
  for (const path of lists) subjects.push((await loadLabels(path, choice)).labels);
  const [down, across = down] = subjects;
  return comparisonsInMatrix(matrix, options.matrix, down && [down, across]);
}

/** Among other arrays, the one that is a matrix of scores by its name or by the flags. */
function namedMatrix(file: ArrayFile, { scoreColumn }: ScoreOptions, isAskedFor: boolean): Listing | undefined {
  const grids = arraysWithAxes(file, 2).filter(({ values }) => !isText(values));
  const array = grids.find((grid) => {
    if (scoreColumn !== undefined) return grid.name === scoreColumn;
    return (isAskedFor && grids.length === 1) || (file.arrays.length > 1 && isNamed(grid, SCORE));
  });
  return array && listingOfArrays({ ...file, arrays: [array] });
}

/** `isCertain` skips the question of whether it is one. */
function matrixIn({ fields, read }: Listing, isCertain: boolean): ScoreMatrix | undefined {
  const [first, ...rest] = fields;
  const starts = first.head.map(labelOf);
  const shared = new Set(starts.filter((start) => rest.some(({ name }) => name === start))).size;
  const namesRows = first.kind === "text" || first.name === "" || (shared > 0 && !isNumber(first.name ?? 0));
  const cells = namesRows ? rest : fields;
  const across = cells.map(({ name = "" }) => name);
  // pandas numbers the rows and columns of a frame that has no names.
  const isNumbered = [starts, across].every((names) => names.every((name, k) => name === String(k)));
  const hasNames = namesRows && across.some(Boolean) && !isNumbered;
  const isNumbers = !across.some(isScoreTitle) && cells.every(({ kind, head }) => kind !== "text" || !head.length);
  const looksLikeOne = isNumbers && ((hasNames && shared > 1) || hasMatrixShape(cells));
  if (cells.length < 2 || fields.some(({ position }, j) => position !== j + 1) || !(isCertain || looksLikeOne))
    return undefined;
  const { values, names } = read(cells, hasNames ? [first] : []);
  const size = { rows: values.length / cells.length, columns: cells.length };
  return { ...size, values, names: hasNames ? [textsOf(names[0]), across] : undefined };
}

/** Wide or square, with no column of labels, and not just one of fractions. */
function hasMatrixShape(cells: readonly Field[]): boolean {
  const rows = cells[0]?.head.length;
  const hasLabels = cells.some(({ head }) => areLabels(head) && head.some((cell) => Number(cell) === 1));
  if (rows < 2 || hasLabels || cells.filter(({ kind }) => kind === "fraction").length === 1) return false;
  return cells.length > WIDEST_LIST || (cells.length === rows && rows > 2);
}

/** From the arrays beside the matrix: one list for both axes, or the rows' and the columns', or none. */
function subjectsBeside(file: ArrayFile, { rows, columns }: ScoreMatrix, options: ScoreOptions): (readonly string[])[] {
  const vectors = arraysWithAxes(file, 1);
  const [down, across] = [rows, columns].map((length) => vectors.filter(({ shape }) => shape[0] === length));
  if (down.length === 0 || across.length === 0 || options.matrix === "diagonal") return [];
  const { fields, read } = listingOfArrays({ ...file, arrays: [...new Set([...down, ...across])] });
  const given = findColumns(fields, options.labelColumn, "--label-column");
  if (given.length > 0 || down.length + across.length === 2)
    return read([], given.length ? given : fields).names.map(textsOf);
  const example = `--label-column ${handleOf(down[0])},${handleOf(across[across.length - 1])}`;
  throw new InputError(
    `the subjects could be in any of ${titlesOf(fields)}. Name the rows' and then the columns', as in ${example}`,
  );
}

/** Those of the rows, and of the columns. */
type AxisNames = readonly [readonly string[], readonly string[]];

interface ScoreMatrix {
  readonly rows: number;
  readonly columns: number;
  /** Row by row. */
  readonly values: ScoreValues;
  /** From its first row and column. */
  readonly names?: AxisNames;
}

type Kind = ScoreOptions["matrix"];
type CellTest = (row: number, column: number) => boolean;

const GIVE_SUBJECTS =
  "give each row's subject with --labels FILE, and each column's with a second --labels if they differ";
/** Relative. Matrix products in float32 differ this little across the diagonal. */
const ROUNDING = 1e-4;

const shapeText = ({ rows, columns }: ScoreMatrix): string => `${rows} x ${columns} matrix`;
const isClose = (a: number, b: number): boolean =>
  Object.is(a, b) || Math.abs(a - b) <= ROUNDING * Math.max(Math.abs(a), Math.abs(b), 0.01);

/** `given` are the subjects of the rows and columns, from outside the matrix. */
function comparisonsInMatrix(matrix: ScoreMatrix, kind: Kind, given?: AxisNames): Comparisons {
  const { rows, columns, values } = matrix;
  const axes = subjectNames(matrix, kind, given);
  const [down, across] = axes.map((texts) => ({ values: texts, codes: Int32Array.from(texts.keys()) }));
  const [ofRow, ofColumn] = subjectsOf(down, across);
  const subjects = [new Int32Array(values.length), new Int32Array(values.length)] as const;
  for (let row = 0; row < rows; row++) {
    subjects[0].fill(ofRow[row], row * columns, (row + 1) * columns);
    subjects[1].set(ofColumn, row * columns);
  }
  const rule = kind === "diagonal" ? "on the diagonal" : "where row and column are one subject";
  const reading = `a ${shapeText(matrix)}; genuine ${rule}${describeUnmatched(axes)}`;
  const all = {
    scores: values,
    isGenuine: agreementOf(subjects),
    subjects,
    names: [],
    reading,
    spellings: axes.flat(),
  };
  const axesAgree = rows === columns && ofRow.every((subject, k) => subject === ofColumn[k]);
  let attempts: Comparisons = all;
  if (kind !== "names" && axesAgree) attempts = attemptsInSquare(all, matrix, new Set(ofRow).size === rows, kind);
  else if (kind === undefined || kind === "self") attempts = withoutPerfectScores(all, Math.min(rows, columns), kind);
  if (hasBothKinds(attempts.isGenuine)) return attempts;
  throw new InputError(
    `is a ${shapeText(matrix)} whose names mark no score as ${attempts.isGenuine[0] ? "impostor" : "genuine"}. Give --matrix diagonal if row i and column i are one subject; else ${GIVE_SUBJECTS}.`,
  );
}

function subjectNames(matrix: ScoreMatrix, kind: Kind, given?: AxisNames): AxisNames {
  const { rows, columns, names } = matrix;
  const numbered = (length: number): string[] => Array.from({ length }, (_, k) => String(k));
  if (kind === "diagonal") return [numbered(rows), numbered(columns)];
  if (given && (given[0].length !== rows || given[1].length !== columns)) {
    throw new InputError(
      `is a ${shapeText(matrix)}, but the labels name ${given[0].length} rows and ${given[1].length} columns. Give one --labels for the rows, then one for the columns.`,
    );
  }
  if (given) return given;
  if (!names) {
    throw new InputError(
      `is a ${shapeText(matrix)} without names. If row i and column i are one subject, give --matrix diagonal; else ${GIVE_SUBJECTS}. For a list, give --score-column.`,
    );
  }
  // Such as 101_1, 101_2, 102_1: several stems, which repeat.
  const stems = new Set(names[0].map((name) => name.replace(/[-_/\\][^-_/\\]*$/, "")));
  if (kind !== undefined || stems.size === 1 || 2 * stems.size > new Set(names[0]).size) return names;
  throw new InputError(
    `is a ${shapeText(matrix)} whose names, such as ${quoted(names[0][0])}, look like samples. If they are subjects, give --matrix names; else ${GIVE_SUBJECTS}.`,
  );
}

/** With the same subjects on both axes, a set may have been compared with itself. Its diagonal then holds no attempts. */
function attemptsInSquare(all: Comparisons, matrix: ScoreMatrix, hasOneEach: boolean, kind: Kind): Comparisons {
  const { rows: size, values } = matrix;
  const at = (row: number, column: number): number => values[row * size + column];
  const keeping = (keeps: CellTest, what: string): Comparisons =>
    keepingOnly(all, (k) => keeps(Math.floor(k / size), k % size), what);
  function holdsBelowDiagonal(holds: CellTest): boolean {
    for (let row = 1; row < size; row++)
      for (let column = 0; column < row; column++) if (!holds(row, column)) return false;
    return true;
  }
  const isMirrored = holdsBelowDiagonal((i, j) => isClose(at(i, j), at(j, i)));
  const lacksUpper = !isMirrored && size > 3 && holdsBelowDiagonal((i, j) => !at(j, i));
  const isHalf = isMirrored || lacksUpper || (size > 3 && holdsBelowDiagonal((i, j) => !at(i, j)));
  const inHalf: CellTest = (row, column) => (lacksUpper ? row >= column : row <= column);
  if (hasOneEach && kind !== "self") {
    const diagonal = Array.from({ length: size }, (_, i) => at(i, i) || 0);
    const isPerfect = [0, 1].some((perfect) => diagonal.every((score) => Math.abs(score - perfect) < 1e-3));
    if (!isHalf || !isPerfect) return isHalf && !isMirrored ? keeping(inHalf, "its empty half") : all;
    throw new InputError(
      "has each sample compared with itself on its diagonal, which is no genuine attempt. Give each row's subject with --labels FILE, and no --matrix.",
    );
  }
  if (isHalf) return keeping((row, column) => row !== column && inHalf(row, column), "the diagonal and the other half");
  if (kind === "self") return keeping((row, column) => row !== column, "the diagonal");
  throw new InputError(
    "has the same subjects on its rows and columns. Give --matrix self if they are the same samples, which leaves out the diagonal, or --matrix names if they are not.",
  );
}

/** Where the axes differ, only a cosine of 1 or a distance of 0 shows a sample that is on both: at most `most` are. */
function withoutPerfectScores(all: Comparisons, most: number, kind: Kind): Comparisons {
  const { scores, isGenuine } = all;
  for (const perfect of [0, 1]) {
    const reaches = (k: number): boolean => (perfect ? scores[k] > 1 - 1e-5 : scores[k] < 1e-5);
    let count = 0;
    for (let k = 0; k < scores.length && count <= most; k++)
      if (reaches(k)) count += isGenuine[k] && Math.abs(scores[k] - perfect) < 1e-5 ? 1 : Infinity;
    if (count === 0 || count > most) continue;
    if (kind === "self") return keepingOnly(all, (k) => !reaches(k), counted(count, "self-comparison"));
    throw new InputError(
      `has ${counted(count, "genuine score")} of ${perfect}, which a sample gets against itself. Give --matrix self to leave out such scores, or --matrix names to keep them.`,
    );
  }
  if (kind !== "self") return all;
  throw new InputError("shows no sample that is on both its rows and its columns. Leave out --matrix self.");
}

/** Such lines may be strangers to the other axis, or be misspelt, or be totals. */
function describeUnmatched(names: AxisNames): string {
  const [rows, columns] = names.map((own, axis) => {
    const others = new Set(names[1 - axis]);
    return own.filter((name) => !others.has(name)).length;
  });
  return rows + columns > 0 ? `; ${counted(rows, "row")} and ${counted(columns, "column")} have no genuine score` : "";
}
