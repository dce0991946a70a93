import { InputError, messageOf } from "../../core/errors.ts";
import { oneLine } from "../../core/problems.ts";
import { groupedBy } from "../datasets/grouping.ts";
import { roleOf } from "../datasets/names.ts";
import { cellOf, type DataTable, type Row, rowOfRecord, type TableFile, tableOfCells } from "../tables/table.ts";
import { type ArrayFile, fileOf, type Variable } from "./array.ts";
import { checkLimit } from "./limits.ts";
import { countLines, filledLines, linesOf, type Source } from "./source.ts";

type Json = null | boolean | number | string | Json[] | { [key: string]: Json };
type Fields = Map<string, Json>;

const isObject = (value: Json): value is Record<string, Json> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** A typed array from JavaScript, or a column from pandas, is written as {"0": ..., "1": ...}. */
function listIn(value: Json): Json[] | undefined {
  if (!isObject(value)) return Array.isArray(value) ? value : undefined;
  const keys = Object.keys(value);
  return keys.length > 0 && keys.every((key, i) => key === String(i)) ? Object.values(value) : undefined;
}

const isRecord = (value: Json): value is Record<string, Json> => isObject(value) && !listIn(value);

const DEEPEST = 16;

/** JSON, or JSON Lines. Records become a table, and lists become arrays that are named by their keys. */
export function readJson(source: Source): ArrayFile | TableFile {
  const [first, second] = filledLines(source, "jsonBytes");
  if (second && /^\s*\{.*\}\s*$/s.test(first.text)) {
    function* records(): Generator<[number, Json]> {
      for (const { line, text } of filledLines(source, "jsonBytes")) yield [line, parsed(text, `line ${line} `)];
    }
    return { tables: [{ ...tableOfRecords(records, countLines(source)), format: "JSON Lines", unit: "line" }] };
  }
  let size = 0;
  for (const { length } of source.blocks()) size += length;
  checkLimit("jsonBytes", size);
  const value = parsed([...linesOf(source, "jsonBytes")].join("\n"), "");
  const table = tableIn(recordsOfColumns(value) ?? value);
  return table ? { tables: [table] } : fileOf("JSON", arraysIn(value, "", 0));
}

function parsed(text: string, place: string): Json {
  // Python writes NaN, which is not JSON. Ids of more than 15 digits would be rounded into each other.
  const exact = text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|NaN|-?Infinity|(?<![\d.eE+-])-?\d{16,}(?![\d.eE])/g, (token) =>
    token[0] === '"' ? token : `"${token}"`,
  );
  try {
    return JSON.parse(exact);
  } catch (error) {
    throw new InputError(`${place}is not valid JSON (${oneLine(messageOf(error))}). Write it again with json.dump.`);
  }
}

/** What pandas writes by default: {"subject": {"0": ..., "2": ...}, "f0": {"0": ..., "2": ...}}, by column and then by row. */
function recordsOfColumns(value: Json): Json[] | undefined {
  const columns = isObject(value) ? Object.entries(value) : [];
  const [, first] = columns.find(([title]) => /subject|label|file/.test(roleOf(title) ?? "")) ?? [];
  if (!first || !isObject(first) || Object.values(first).some((item) => typeof item === "object" && item))
    return undefined;
  const index = Object.keys(first);
  if (!columns.every(([, cells]) => isObject(cells) && String(Object.keys(cells)) === String(index))) return undefined;
  return index.map((row) => Object.fromEntries(columns.map(([title, cells]) => [title, (cells as typeof first)[row]])));
}

function tableIn(value: Json): DataTable | undefined {
  // pandas writes "columns" or "schema" beside "data".
  const { columns, data } = isObject(value) && Array.isArray(value.columns) ? value : { columns: null, data: value };
  const isRow = (row: Json): boolean =>
    Array.isArray(row) && (columns !== null || (typeof row[0] === "string") !== (typeof row.at(-1) === "string"));
  if (Array.isArray(data) && data.length > 0 && data.every(isRow)) {
    const grid = data.map((row) => (row as Json[]).map(cellOf));
    const names = Array.isArray(columns) ? columns.map(String) : undefined;
    return tableOfCells(grid, { format: "JSON", unit: "row", names });
  }
  const records = recordsIn(isObject(value) && value.schema && value.data ? value.data : value, [], 0);
  // Records beside a matrix only describe its rows.
  const isMatrix = (item: Json): boolean => Array.isArray(item) && Array.isArray(item[0]);
  if (isObject(value) && Object.values(value).some(isMatrix)) return undefined;
  const keyed = new Set(records.map(([key]) => key)).size > 1;
  const numbered = records.map(([key, record], i): [number, Json] => [i + 1, keyed ? { key, ...record } : record]);
  return records.length > 0 ? tableOfRecords(() => numbered, records.length) : undefined;
}

/** Each with the keys that lead to it. Records stand in lists, or as all the values of an object. */
function recordsIn(value: Json, keys: readonly string[], depth: number): [key: string, record: Record<string, Json>][] {
  if (depth > DEEPEST) return [];
  if (Array.isArray(value)) {
    if (!value.some(isRecord)) return [];
    const odd = value.findIndex((item) => !isRecord(item));
    if (odd >= 0) throw new InputError(`item ${odd + 1} is not a record as the others are. Correct or remove it.`);
    return value.filter(isRecord).map((record) => [keys.join("/"), record]);
  }
  if (!isObject(value) || (depth > 0 && !isRecord(value))) return [];
  const entries = Object.entries(value);
  const mixesKinds = (item: Json): boolean =>
    isRecord(item) && new Set(Object.values(item).map((field) => typeof field === "object")).size === 2;
  if (entries.length > 2 && entries.every(([, item]) => mixesKinds(item)))
    return entries.map(([key, item]) => [[...keys, key].join("/"), item as Record<string, Json>]);
  return entries.flatMap(([key, item]) => recordsIn(item, [...keys, key], depth + 1));
}

function arraysIn(value: Json, name: string, depth: number): Variable[] {
  if (depth > DEEPEST) return [{ name, reason: "is nested too deeply. Save lists of numbers." }];
  const list = depth === 0 && isObject(value) ? undefined : listIn(value);
  const array = list && regular(list, name);
  if (array) return [array];
  const isUnequalRows =
    list && list.length > 2 && list.every((row) => Array.isArray(row) && typeof row[0] !== "object");
  if (isUnequalRows || list?.some((item) => typeof item !== "object" || item === null))
    return [
      { name, reason: "holds rows of unequal lengths, or empty ones. Give every sample the same number of features." },
    ];
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, item]) => arraysIn(item, name ? `${name}/${key}` : key, depth + 1));
}

/** Undefined unless the lists at each depth have one length. */
function regular(list: readonly Json[], name: string): Variable | undefined {
  const shape = [list.length];
  // The innermost lists are never joined: in one list, each number would take several times its memory.
  let rows = [list];
  for (let inner = listIn(list[0]); inner; inner = listIn(inner[0])) {
    const { length } = inner;
    const lists = rows.flatMap((row) => row.map(listIn));
    if (shape.push(length) > DEEPEST || lists.some((each) => each?.length !== length)) return undefined;
    rows = lists as Json[][];
  }
  const holds = (test: (item: Json) => boolean): boolean => rows.some((row) => row.some(test));
  if (holds((item) => typeof item === "object" && item !== null)) return undefined;
  const isName = (item: Json): boolean => typeof item === "string" && !/^(NaN|-?Infinity)$/.test(item);
  if (holds(isName) && (shape.length === 1 || rows[0].length === 1))
    return { name, shape, values: rows.flat().map((item) => String(item ?? "")) };
  const values = new Float64Array(rows.length * (rows[0]?.length ?? 0));
  for (const [i, row] of rows.entries()) values.set(row.map(numberIn), i * row.length);
  return { name, shape, values };
}

const numberIn = (item: Json): number => (item === null || item === "" ? Number.NaN : Number(item));

/** A column for each field that any record has. `records` starts again at each call. */
function tableOfRecords(records: () => Iterable<[line: number, record: Json]>, count: number): DataTable {
  const known = new Set<string>();
  let mostRows = 0;
  for (const [line, record] of records()) {
    if (!isObject(record))
      throw new InputError(`line ${line} is not a record as the others are. Correct or remove it.`);
    for (const fields of samplesOf(record, "", 0)) {
      for (const name of fields.keys()) known.add(name);
      checkLimit("cells", ++mostRows * known.size);
    }
  }
  const paths = [...known];
  function* rows(): Generator<Row> {
    let position = 0;
    for (const [line, record] of records()) {
      for (const fields of samplesOf(record as Record<string, Json>, "", 0)) {
        const values = paths.map((path) => fields.get(path) ?? null).map((value) => listIn(value) ?? value);
        // Where a record holds several samples, a row is a sample.
        yield rowOfRecord(mostRows > count ? ++position : line, values);
      }
    }
  }
  // "meta.subject" is called "subject", unless another field is too.
  const leaves = paths.map((path) => path.replace(/^.*\0/s, ""));
  const uses = groupedBy(leaves, String);
  const names = leaves.map((leaf, j) => (uses.get(leaf)?.length === 1 ? leaf : paths[j].replaceAll("\0", ".")));
  return { format: "JSON", unit: "row", names, mostRows, rows };
}

const DEEPEST_FIELD = 4;
/** Under such a name, a list of vectors is several samples. Under "code" or "landmarks" it is one value with two axes. */
const SEVERAL = /(descriptor|embedding|emb|encoding|vector|feature|feat|template|code|sample)s$/i;

/** A record's fields, once for each sample that it holds. Fields within fields have "\0" between their names. */
function samplesOf(record: Record<string, Json>, prefix: string, depth: number): Fields[] {
  const shared: Fields = new Map();
  let several: Fields[] | undefined;
  for (const [key, value] of Object.entries(record)) {
    const path = prefix + key;
    const inner = (item: Json): Fields[] =>
      isRecord(item) && depth < DEEPEST_FIELD ? samplesOf(item, `${path}\0`, depth + 1) : [new Map([[path, item]])];
    const holdsVector = (item: Json): boolean => isRecord(item) && Object.values(item).some(listIn);
    const isSeveral =
      !several && Array.isArray(value) && (value.some(holdsVector) || (SEVERAL.test(key) && value.some(listIn)));
    const found = isSeveral ? value.flatMap(inner) : inner(value);
    if (found.length > 1) several ??= found;
    else for (const [name, field] of found[0]) shared.set(name, field);
  }
  if (!several) return [shared];
  // A list beside the samples that is as long as they are, such as their file names, has an item for each.
  const own = (field: Json, i: number): Json =>
    Array.isArray(field) && field.length === several.length && typeof field[0] === "string" ? field[i] : field;
  const sharedBy = (i: number): [string, Json][] => Array.from(shared, ([name, field]) => [name, own(field, i)]);
  return several.map((fields, i) => new Map([...sharedBy(i), ...fields]));
}
