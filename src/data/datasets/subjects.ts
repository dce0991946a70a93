import { InputError } from "../../core/errors.ts";
import type { Matrix } from "../../core/matrix.ts";
import { quoted } from "../../core/problems.ts";
import { counted } from "../../core/wording.ts";
import { type TextColumn, whichOf, withRoles } from "../tables/columns.ts";
import { matchLabels } from "./given-labels.ts";
import { countsWithin, distinctCount, formsGroups, refines, sameGroups } from "./grouping.ts";
import { isAttribute } from "./names.ts";
import { namesParts, type SampleOptions } from "./options.ts";
import { subjectsOfPaths } from "./paths.ts";
import type { Subjects } from "./samples.ts";

// Which column holds the subjects. Each rule needs clear evidence; a tie is a question for the user.

/** By the flags, or else by the titles, or else by what the columns hold. `chosen` are those of --subject-column. */
export function findSubjects(
  open: TextColumn[],
  chosen: TextColumn[],
  matrix: Matrix,
  options: SampleOptions,
): Subjects | undefined {
  const { given, samplesPerSubject } = options;
  if (given) return orInPaths(matchLabels(given, matrix.rows, open), given.source, options);
  if (chosen.length) return subjectsIn(chosen);
  if (samplesPerSubject !== undefined) {
    const runs = subjectsInRuns(matrix.rows, samplesPerSubject);
    const named = subjectsByName(open);
    if (!named || sameGroups(named.labels, runs.labels)) return named ?? runs;
    throw new InputError(
      `${named.source} disagrees with --samples-per-subject. Drop the flag, or give --ignore-columns.`,
    );
  }
  const named = (namesParts(options) ? subjectsByFileName(open, options) : undefined) ?? subjectsByName(open);
  // A column called "identity" may hold each sample's path.
  if (named && !formsGroups(named.labels)) return subjectsByFileName(named.columns ?? [], options) ?? named;
  const found = named ?? subjectsByContent(open, matrix) ?? subjectsByFileName(open, options);
  // Labels that form no groups are still the best guess, and the checks will say what is wrong with them.
  const last = open.find(({ role, width, name }) => role === "label" || (!role && !name && width === 0));
  return found ?? (last && subjectsIn([last]));
}

/** Labels that all differ may be the samples' paths. */
function orInPaths(matched: Subjects, title: string, options: SampleOptions): Subjects {
  const texts = matched.labels;
  const inPaths = !formsGroups(texts) && subjectsByFileName([{ title, role: "file", width: 0, texts }], options);
  return inPaths ? { ...matched, ...inPaths, names: texts } : matched;
}

export function subjectsIn(columns: readonly TextColumn[], note?: string): Subjects {
  const joined = (_: string, i: number): string =>
    columns.some(({ texts }) => texts[i] === "") ? "" : columns.map(({ texts }) => texts[i]).join("_");
  const labels = columns.length === 1 ? columns[0].texts : columns[0].texts.map(joined);
  return { labels, columns, source: columns.map(({ title }) => title).join(" and "), note };
}

function undecided(candidates: readonly TextColumn[]): InputError {
  const sized = candidates.map((each) => ({ ...each, title: `${each.title} (${distinctCount(each.texts)} values)` }));
  return whichOf("subjects", sized, "--subject-column");
}

export function theOnly(candidates: readonly TextColumn[]): TextColumn | undefined {
  if (candidates.slice(1).every(({ texts }) => sameGroups(texts, candidates[0].texts))) return candidates[0];
  throw undecided(candidates);
}

const groups = ({ texts }: TextColumn): boolean => formsGroups(texts);

export function subjectsByName(columns: readonly TextColumn[]): Subjects | undefined {
  const named = withRoles(columns, "subject");
  const labels = withRoles(columns, "label").filter((column) => groups(column) && !column.texts.every(isAttribute));
  // "label" may be a coarse class beside a column of people whose title is not known.
  const untitled = withRoles(columns, undefined).filter((column) => column.width === 0 && groups(column));
  const finer = untitled.filter((column) => labels.some(({ texts }) => refines(column.texts, texts)));
  const column =
    theOnly(named.length > 1 && named.some(groups) ? named.filter(groups) : named) ?? theOnly([...labels, ...finer]);
  if (!column) return undefined;
  const parts = [...withRoles(columns, "instance"), ...labels.filter(({ texts }) => refines(texts, column.texts))];
  const part = parts.find(({ texts }) => !refines(column.texts, texts));
  if (part) {
    const one = quoted(column.name ?? "");
    const both = quoted(`${column.name},${part.name}`);
    throw new InputError(
      `${part.title} varies within a subject. Give --subject-column ${both} if each is an identity of its own, or --subject-column ${one} if not.`,
    );
  }
  return subjectsIn([column], `Subjects come from ${column.title} because of its name.`);
}

/** For columns whose names, if they have any, say nothing. */
function subjectsByContent(columns: readonly TextColumn[], matrix: Matrix): Subjects | undefined {
  const unknown = columns.filter(({ role }) => !role || role === "instance" || role === "index").filter(groups);
  const text = theOnly(unknown.filter(({ width, texts }) => width === 0 && !texts.every(isAttribute)));
  if (text) return subjectsIn([text], `Subjects come from ${text.title}, the only labels that repeat.`);
  const numbers = unknown.filter(({ width }) => width > 0);
  if (numbers.length === 0 || !isMostlyFractions(matrix, numbers.length)) return undefined;
  const [first, second] = numbers;
  const subjects = distinctCount(first.texts);
  // 1, 2, 3, 1, 2, 3 may as well number each subject's samples.
  const cycles = first.texts.every((label, i) => label === first.texts[i % subjects]);
  const isAlone = numbers.length === 1 && !first.name && !cycles;
  const isNumbered =
    numbers.length === 2 && countsWithin(second.texts, first.texts) && distinctCount(second.texts) < subjects;
  if (isAlone || isNumbered)
    return subjectsIn([first], `Subjects come from ${first.title}: whole numbers that repeat.`);
  if (numbers.length > 1) throw undecided(numbers);
  return undefined;
}

/** Among fractions, a column of whole numbers stands out. `spare` columns may be whole without counting. */
export function isMostlyFractions({ rows, columns, data }: Matrix, spare: number): boolean {
  const sampled = Math.min(rows, 16);
  const values = data.subarray(0, sampled * columns);
  const fractions = values.reduce((count, value) => count + Number(value % 1 !== 0), 0);
  const wholes = values.reduce((count, value) => count + Number(value !== 0 && value % 1 === 0), 0);
  return fractions > 0 && fractions > 2 * (wholes - spare * sampled);
}

/** A column of file names is read as a folder would be. */
function subjectsByFileName(columns: readonly TextColumn[], options: SampleOptions): Subjects | undefined {
  const texts = columns.filter(({ width, role }) => width === 0 && role !== "time");
  const files = texts.find(({ role }) => role === "file");
  const looksLikeFiles = (column: TextColumn): boolean =>
    column.texts.every((text) => /_\d+$|[_/\\].*\.[a-z]\w{1,3}$/i.test(text));
  const column = namesParts(options)
    ? (files ?? texts.find(looksLikeFiles) ?? texts.find((each) => !groups(each)) ?? texts[0])
    : [...texts.filter(looksLikeFiles), ...(files ? [files] : [])].find((each) => !groups(each));
  const paths = column?.texts.map((text) => text.replaceAll("\\", "/"));
  const found = paths && subjectsOfPaths(paths, options);
  if (!column || !found) return undefined;
  const source = found.source.startsWith("--") ? `${found.source} on` : `the ${found.source} in`;
  return { ...found, source: `${source} ${column.title}`, columns: [column] };
}

export function subjectsInRuns(rows: number, samplesPerSubject: number): Subjects {
  if (!Number.isInteger(samplesPerSubject) || samplesPerSubject < 1 || rows % samplesPerSubject) {
    throw new InputError(
      `has ${rows} samples, which do not divide into subjects of ${samplesPerSubject}. Correct --samples-per-subject, or give --labels.`,
    );
  }
  const labels = Array.from({ length: rows }, (_, i) => String(Math.floor(i / samplesPerSubject) + 1));
  return { labels, source: `runs of ${counted(samplesPerSubject, "sample")}` };
}
