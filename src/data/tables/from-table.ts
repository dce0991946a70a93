// From a table to samples.

import { InputError } from "../../core/errors.ts";
import { firstNotFinite } from "../../core/finite.ts";
import { range, sum } from "../../core/lists.ts";
import { quoted } from "../../core/problems.ts";
import { counted, formatCount } from "../../core/wording.ts";
import { allFeatures, matrixOf, parseAxes } from "../datasets/axes.ts";
import { fitLabels } from "../datasets/given-labels.ts";
import { withMasks } from "../datasets/join.ts";
import type { ReadingOptions, SampleOptions } from "../datasets/options.ts";
import { type LeftOut, MASK, placeOfFeature, type Reading, type Samples } from "../datasets/samples.ts";
import { isBits, type StoredArray } from "../formats/array.ts";
import { checkLimit } from "../formats/limits.ts";
import { bitsOf, type Cell, isFraction, isMissing, isNumeric, listOf, NO_VALUE, numberOf } from "./cells.ts";
import { type Column, handleOf, type Names, textsOf } from "./columns.ts";
import { type Columns, samplesOfColumns } from "./from-columns.ts";
import { type DataTable, type Row, type TableFile, transposed } from "./table.ts";
import { readColumns, requireNumber } from "./table-body.ts";
import { chooseTable, type Layout, layoutOf, textOf } from "./table-layout.ts";
import { planColumns, type TablePlan } from "./table-plan.ts";

/** A table's samples, each followed by its mask if a column or another file (`apart`) holds masks. */
export function samplesOfTables(file: TableFile, options: SampleOptions, apart?: StoredArray): Samples {
  const { masks: named, ignoreColumns = [] } = options;
  const ignored = named && !apart ? [...ignoreColumns, named] : ignoreColumns;
  const samples = samplesOfSheet(file, { ...options, ignoreColumns: ignored });
  if (!options.axes) refuseRowsOfPoints(samples);
  const reading = samples.reading as Reading;
  const found = reading.leftOut.filter(({ reason }) => reason === MASK);
  const isFound = named === undefined && found.length === 1 && isBits(samples.features.data);
  const name = isFound ? found[0].name : named;
  if (!name) return samples;
  const masks = apart
    ? matrixOf(apart, allFeatures(apart.shape).with(0, "samples"))
    : samplesOfSheet(file, { ...options, keepColumns: [name] }).features;
  return {
    ...samples,
    ...withMasks(samples, masks, apart ? quoted(name) : `column ${quoted(name)}`),
    reading: { ...reading, leftOut: reading.leftOut.filter((item) => item.name !== name) },
  };
}

function refuseRowsOfPoints(samples: Samples): void {
  const titles = range(0, Math.min(samples.features.columns, 8)).map((j) => placeOfFeature(samples, j));
  if (!/"x".*"y".*"(angle|theta|direction|orientation)"/i.test(titles.join())) return;
  throw new InputError(
    "has a minutia in each row, by its titles. Save each sample's minutiae in a file of its own, or give --axes samples,features if each row is a sample.",
  );
}

function samplesOfSheet(file: TableFile, options: SampleOptions): Samples {
  const { given } = options;
  const table = chooseTable(file, options.variable);
  const axes = options.axes === undefined ? undefined : parseAxes(options.axes);
  if (axes && axes.length !== 2)
    throw new InputError("is a table, which has two axes. Give --axes samples,features or features,samples.");
  let columns = columnsOfTable(axes?.[0] === "features" ? transposed(table) : table, options);
  const { rows, columns: width } = columns.matrix;
  if (!axes && given && !fitLabels(given, rows) && fitLabels(given, width))
    columns = columnsOfTable(transposed(table), options);
  const others = file.tables.filter((other) => other !== table && other.mostRows > 0);
  const sheets = others.map(({ name }) => ({ name: `sheet ${name}`, reason: "another sheet" }));
  const reading = { ...columns.reading, leftOut: [...sheets, ...columns.reading.leftOut] };
  return samplesOfColumns({ ...columns, reading }, options);
}

export function columnsOfTable(table: DataTable, options: ReadingOptions): Columns {
  const layout = layoutOf(table, options.header);
  const plans = planColumns(layout, options);
  const features = plans.filter(({ width }) => width > 0);
  const columns = sum(features.map(({ width }) => width));
  checkLimit("featureLength", columns);
  const leftOut: LeftOut[] = [];
  const onSkip = (row: Row, reason: string): void => void leftOut.push({ name: `${table.unit} ${row.line}`, reason });
  for (const row of layout.skipped) onSkip(row, `above the data: ${quoted(textOf(row))}`);
  const gaps: Gaps = { rows: new Set(), columns: new Set() };
  const { rows, values, names, placeOfRow } = readColumns(table, layout, {
    numbers: features,
    names: plans.filter(({ needsTexts }) => needsTexts),
    Values: Float32Array,
    rowLimit: "samples",
    onSkip,
    irregular(cell, plan, row) {
      const place = `${row}, ${plan.title}`;
      if (cell === NO_VALUE || (cell !== "" && !isMissing(cell))) return numbersOfCell(cell, plan, place, layout);
      gaps.first ??= `${place} is ${cell === "" ? "empty" : quoted(String(cell))}`;
      gaps.rows.add(row);
      gaps.columns.add(plan);
      return [];
    },
  });
  if (gaps.first) throw gapError(gaps, rows, features.length);
  const namesOf = new Map(names.map((each) => [each.field, each]));
  return {
    matrix: { rows, columns, data: values },
    columns: plans.flatMap((plan) => settled(plan, namesOf.get(plan), placeOfRow)),
    reading: { format: table.format, leftOut, notes: notesOn(table, layout) },
    placeOfRow,
  };
}

function notesOn({ name, names, unit }: DataTable, { header, decimalComma }: Layout): string[] {
  const notes = name === undefined ? [] : [`The data is on sheet ${quoted(name)}.`];
  if (names) notes.push("The file names its columns.");
  else notes.push(header ? `The header is ${unit} ${header.line}.` : "There is no header.");
  if (decimalComma) notes.push("Numbers have decimal commas.");
  return notes;
}

function numbersOfCell(cell: Cell, plan: TablePlan, place: string, { decimalComma }: Layout): number[] {
  const remedy = `Correct it, or give --ignore-columns ${handleOf(plan)} if the column is not a feature`;
  if (!plan.isList) return [requireNumber(cell, decimalComma, place, remedy)];
  const items = bitsOf(cell) ?? listOf(cell);
  if (!items) throw new InputError(`${place} is ${quoted(String(cell))}, which is not a vector. ${remedy}.`);
  const numbers = items.map((item) => numberOf(item));
  const bad = firstNotFinite(numbers);
  if (bad >= 0) requireNumber(items[bad], false, `${place} item ${bad + 1}`);
  if (items.length === plan.width) return numbers;
  throw new InputError(
    `${place} has ${items.length} numbers where the others have ${plan.width}. Give every sample the same number of features.`,
  );
}

/** The cells that hold no value. All are counted, since the remedy for a few would leave nothing of a table with many. */
interface Gaps {
  first?: string;
  readonly rows: Set<string>;
  readonly columns: Set<TablePlan>;
}

function gapError({ first, rows, columns }: Gaps, rowCount: number, columnCount: number): InputError {
  if (rows.size === 1) return new InputError(`${first}. Fill in a finite number or remove that row.`);
  const extent = `${formatCount(rows.size)} of the ${formatCount(rowCount)} rows have such gaps, in ${counted(columns.size, "column")}`;
  const remedies = ["Fill them in, for example with each column's median"];
  if (columns.size <= Math.min(8, columnCount / 2))
    remedies.push(`give --ignore-columns ${[...columns].map(handleOf).join()}`);
  if (rows.size <= rowCount / 10) remedies.push("remove those rows");
  return new InputError(`${first}, and ${extent}. ${remedies.join(", or ")}.`);
}

/** Checks what the first rows suggested against all of them. */
function settled(plan: TablePlan, names: Names | undefined, placeOfRow: (row: number) => string): Column[] {
  const texts = names && !(plan.width > 0 && names.values.some(isFraction)) ? textsOf(names) : undefined;
  if (!plan.isBlank || plan.width > 0 || plan.reason) return [{ ...plan, texts }];
  const filled = texts?.findIndex(isNumeric) ?? -1;
  if (filled < 0) return plan.name ? [{ ...plan, texts }] : [];
  throw new InputError(
    `${placeOfRow(0)}, ${plan.title} is empty, and ${placeOfRow(filled)} has a number there. Fill it in, or give --ignore-columns ${handleOf(plan)}.`,
  );
}
