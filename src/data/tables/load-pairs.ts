import { InputError } from "../../core/errors.ts";
import { range } from "../../core/lists.ts";
import { firstFew, inFile, quoted } from "../../core/problems.ts";
import { counted, listed } from "../../core/wording.ts";
import type { Dataset, Pairs } from "../datasets/dataset.ts";
import { partsOfPath, sideOf, wordsOf } from "../datasets/names.ts";
import { loadContents } from "../loading/load-contents.ts";
import { areLabels, meaningOf } from "./score-words.ts";
import { filledTable } from "./table.ts";
import { type TextRow, textRowsOf } from "./table-body.ts";
import { isListTitle, type Layout, layoutOfList } from "./table-layout.ts";

interface ListedPair {
  readonly line: number;
  readonly names: readonly string[];
  /** Undefined for a sample that the data lacks. */
  readonly rows: readonly (number | undefined)[];
  /** What the list says, if it says. */
  readonly genuine?: boolean;
}

const isCount = (cell: string): boolean => /^\d+$/.test(cell);

/** Reads a list with two sample names or row numbers on each line, or LFW's pairs.txt, and finds the samples in `dataset`. */
export function loadPairs(path: string, dataset: Dataset): Promise<Pairs> {
  return inFile(path, async () => {
    const contents = await loadContents(path);
    if ("arrays" in contents)
      throw new InputError("holds no table. Write two sample names on each line of a text file.");
    const table = filledTable(contents);
    const finder = sampleFinder(dataset);
    const isTitle = (word: string): boolean =>
      finder.named(word) === undefined && (isListTitle(word) || /^(first|left|a)$/i.test(word));
    const layout = layoutOfList(table, isTitle);
    const lines = textRowsOf(table, layout);
    const written = lfwPairs(lines, finder) ?? namedPairs(lines, finder, layout);
    const [{ cells: opening }] = table.rows();
    const firstRow = /^# rows from ([01])$/i.exec(opening.join(" "))?.[1];
    const pairs = firstRow || numbersRows(written) ? pairsByRow(written, dataset, finder, firstRow) : written;
    refuseUnresolved(pairs, finder, dataset);
    refuseContradictions(pairs, finder);
    const side = (which: number): Int32Array => Int32Array.from(pairs, ({ rows }) => rows[which] ?? 0);
    return { enrolled: side(0), presented: side(1) };
  });
}

/** `Name 1 4` pairs two images of one person, and `Name 1 Other 2` two people. The first line may count the pairs. */
function lfwPairs(lines: readonly TextRow[], finder: SampleFinder): ListedPair[] | undefined {
  const counts = lines[0].cells.length <= 2 && lines[0].cells.every(isCount) ? lines[0].cells : undefined;
  const body = counts ? lines.slice(1) : lines;
  const fits = ({ cells }: TextRow): boolean =>
    (cells.length === 3 || cells.length === 4) && isCount(cells[1]) && isCount(cells[cells.length - 1]);
  if (body.length === 0 || !body.every(fits)) return undefined;
  // In "12 15 1", the numbers are two samples and a label.
  const isLabelled = (j: number): boolean => body.every(({ cells }) => cells.length === 3 && areLabels([cells[j]]));
  if (!counts && isCount(body[0].cells[0]) && [0, 2].some(isLabelled)) return undefined;
  const declared = counts?.reduce((product, count) => product * Number(count), 2) ?? 0;
  if (body.length < declared) {
    throw new InputError(
      `line ${lines[0].line} announces ${declared} pairs, but ${body.length} follow. Copy the file again, or remove that line.`,
    );
  }
  return body.map(({ line, cells }) => {
    const samples = [cells.slice(0, 2), cells.length === 3 ? [cells[0], cells[2]] : cells.slice(2)];
    return {
      line,
      names: samples.map(([person, number]) => `${person}_${number.padStart(4, "0")}`),
      rows: samples.map(([person, number]) => finder.numbered(person, Number(number))),
      genuine: samples[0][0] === samples[1][0],
    };
  });
}

function namedPairs(lines: readonly TextRow[], finder: SampleFinder, layout: Layout): ListedPair[] {
  const width = lines[0].cells.length;
  const odd = lines.find(({ cells }) => cells.length !== width || width < 2);
  if (odd) {
    throw new InputError(
      `line ${odd.line} has ${counted(odd.cells.length, "cell")}. Write two sample names on each line, with a label on all lines or on none.`,
    );
  }
  const columns = lines[0].cells.map((_, j) => j);
  const isLabels = (j: number): boolean => lines.every(({ cells }) => areLabels([cells[j]]));
  const label = width > 2 ? columns.findLast(isLabels) : undefined;
  const others = columns.filter((j) => j !== label);
  const namesSamples = (j: number): boolean => lines.some(({ cells }) => finder.named(cells[j]) !== undefined);
  const naming = others.length > 2 ? others.filter(namesSamples) : others;
  if (naming.length !== 2) {
    throw new InputError(
      `has ${width} columns, of which ${naming.length} name samples of the data. Keep two columns of sample names, and perhaps a label.`,
    );
  }
  if (wordsOf(layout.names[naming[0]] ?? "").some((word) => sideOf(word) === "probe")) naming.reverse();
  return lines.map(({ line, cells }) => {
    const names = naming.map((j) => cells[j]);
    const genuine = label === undefined ? undefined : meaningOf(cells[label]);
    return { line, names, rows: names.map(finder.named), genuine };
  });
}

/** Whole numbers that name no sample, or several, as 1 does ann/1.png and bob/1.png. */
function numbersRows(pairs: readonly ListedPair[]): boolean {
  const found = pairs.flatMap(({ rows }) => rows).filter((row) => row !== undefined);
  return pairs.every(({ names }) => names.every(isCount)) && (found.length === 0 || found.includes(AMBIGUOUS));
}

/** Rows count from 0 or from 1: whichever stays within the data and agrees with the labels. */
function pairsByRow(pairs: ListedPair[], dataset: Dataset, finder: SampleFinder, firstRow?: string): ListedPair[] {
  const { features, sourceRows } = dataset;
  const rowOf = new Map(range(0, features.rows).map((row) => [sourceRows?.[row] ?? row, row]));
  const countedFrom = (first: number): ListedPair[] =>
    pairs.map((pair) => ({ ...pair, rows: pair.names.map((name) => rowOf.get(Number(name) - first)) }));
  const readings = (firstRow ? [Number(firstRow)] : [0, 1]).map(countedFrom);
  const within = readings.filter((reading) => !reading.some(({ rows }) => rows.includes(undefined)));
  if (within.length === 0) {
    throw new InputError(
      `has numbers that are neither samples' names nor among the data's ${features.rows} rows. Check that it is the list for this data, and pairs no forgeries.`,
    );
  }
  const agreeing = within.filter((reading) => contradictions(reading, finder).length === 0);
  if (agreeing.length < 2) return agreeing[0] ?? within[0];
  throw new InputError(
    'does not show whether its rows count from 0 or from 1. Start it with "# rows from 0" or "# rows from 1".',
  );
}

function refuseUnresolved(pairs: readonly ListedPair[], finder: SampleFinder, dataset: Dataset): void {
  const isMissing = pairs.some(({ rows }) => rows.includes(undefined));
  const outcome = isMissing ? undefined : AMBIGUOUS;
  const affected = pairs.filter(({ rows }) => rows.includes(outcome));
  if (affected.length === 0) return;
  const names = [...new Set(affected.flatMap(({ names, rows }) => names.filter((_, k) => rows[k] === outcome)))];
  const what = `${counted(names.length, "sample")} ${isMissing ? "not in the data" : "that could be several of the data's"}`;
  const known = dataset.sampleNames ? "have names such as" : "are called by their subject and their place, as in";
  const remedy = isMissing ? "Correct the names, or remove those pairs" : "Write more of each path";
  throw new InputError(
    `${affected.length} of its ${pairs.length} pairs name ${what} (${firstFew(names.map(quoted), 3)}), first on line ${affected[0].line}. The data's samples ${known} ${quoted(finder.names[0])}. ${remedy}.`,
  );
}

const contradictions = (pairs: readonly ListedPair[], { subjectOf }: SampleFinder): ListedPair[] =>
  pairs.filter(({ genuine, rows: [a = 0, b = 0] }) => genuine === (subjectOf[a] !== subjectOf[b]));

function refuseContradictions(pairs: readonly ListedPair[], finder: SampleFinder): void {
  const wrong = contradictions(pairs, finder);
  if (wrong.length === 0) return;
  const [{ line, names, genuine, rows }] = wrong;
  const subjects = [...new Set(rows.map((row) => quoted(finder.subjectOf[row ?? 0])))];
  const claim = `line ${line} calls ${names.map(quoted).join(" and ")} ${genuine ? "one subject" : "two subjects"}`;
  throw new InputError(
    `${wrong.length} of its ${pairs.length} pairs contradict the data: ${claim}, and the data has ${listed(subjects)}. Correct the list, or check the subjects with \`btpeval inspect\`.`,
  );
}

/** In place of a row, when a name fits several. */
const AMBIGUOUS = -1;

type SampleFinder = ReturnType<typeof sampleFinder>;

/** Finds a data set's rows by the names that another file has for them. */
function sampleFinder(dataset: Dataset) {
  const { subjects, offsets, sampleNames } = dataset;
  const subjectOf = subjects.flatMap((subject, s) => new Array<string>(offsets[s + 1] - offsets[s]).fill(subject));
  const names = sampleNames ?? namesByPlace(dataset);
  const exact = new Map<string, number>();
  const tails = new Map<string, number>();
  const numbers = new Map<string, number>();
  const add = (index: Map<string, number>, key: string, row: number): void =>
    void index.set(key, index.has(key) ? AMBIGUOUS : row);
  const numberKey = (person: string, number: number): string => `${person.replaceAll(" ", "_")}/${number}`;
  for (const [row, name] of names.entries()) {
    add(exact, name, row);
    const parts = partsOfPath(name);
    for (const tail of tailsOf(parts)) add(tails, tail, row);
    const [, person = subjectOf[row], number] = /^(?:(.+)_)?(\d+)$/.exec(parts[parts.length - 1]) ?? [];
    if (number) add(numbers, numberKey(person, Number(number)), row);
  }

  /** The name may have or lack an ending and leading folders. */
  function named(name: string): number | undefined {
    if (exact.has(name)) return exact.get(name);
    const parts = partsOfPath(name);
    const wanted = tailsOf(parts);
    const tail = wanted.find((each) => tails.has(each));
    // Kaldi's keys are paths with hyphens for slashes.
    if (tail === undefined) return exact.get(parts.join("-"));
    const row = tails.get(tail) ?? AMBIGUOUS;
    if (tail === wanted[0]) return row;
    if (row === AMBIGUOUS) return undefined;
    // Where the folders differ, bob/7.png must not be taken for ann/7.png, nor probe/ann/1.png for gallery/ann/1.png.
    const own = partsOfPath(names[row]);
    const differing = parts[parts.length - 1 - tail.split("/").length];
    const isWhole = own.join("/") === tail;
    return isWhole || (tail.includes(subjectOf[row]) && !folders.has(differing)) ? row : undefined;
  }
  const folders = new Set(names.flatMap((name) => partsOfPath(name).slice(0, -1)));
  /** The sample called Ann_0002, Ann_2 or Ann/2. */
  const numbered = (person: string, number: number): number | undefined => numbers.get(numberKey(person, number));
  return { names, subjectOf, named, numbered };
}

/** a/b/c, b/c and c. */
const tailsOf = (parts: readonly string[]): string[] => parts.map((_, start) => parts.slice(start).join("/"));

/** Without names in the data, `ann_2` is ann's second sample in the file. */
function namesByPlace({ subjects, offsets, sourceRows }: Dataset): string[] {
  return subjects.flatMap((subject, s) => {
    const places = range(offsets[s], offsets[s + 1]).map((row) => sourceRows?.[row] ?? row);
    const ranks = new Map(places.toSorted((a, b) => a - b).map((place, k) => [place, k + 1]));
    return places.map((place) => `${subject}_${ranks.get(place)}`);
  });
}
