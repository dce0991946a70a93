/** Which columns of a table are features, judged by their titles and their first rows. */

import { InputError } from "../../core/errors.ts";
import { isFeatureName, isMaskName, plainName, type Role, roleOf } from "../datasets/names.ts";
import { chosenColumns, type ReadingOptions } from "../datasets/options.ts";
import { MASK } from "../datasets/samples.ts";
import { bitsOf, type Cell, isFraction, isNumber, isNumeric, listOf } from "./cells.ts";
import { type Column, type Field, fieldsOf, handleOf, isNearEdge, whichOf } from "./columns.ts";
import { type Layout, median } from "./table-layout.ts";

export interface TablePlan extends Column, Field {
  /** Each cell holds a vector. */
  readonly isList: boolean;
  /** Its cells may be labels or counters. */
  readonly needsTexts: boolean;
  /** Nothing but empty cells in the first rows. */
  readonly isBlank: boolean;
}

export function planColumns(layout: Layout, options: ReadingOptions): TablePlan[] {
  const fields = fieldsOf(layout.names, layout.head);
  // A title that is a number is no name, so that a number after a flag is always a position.
  const named = fields.map(({ name, position }) => ({ name: name && !isNumber(name) ? name : undefined, position }));
  const chosen = chosenColumns(named, options);
  // f7 belongs with f6 and f8, whatever it holds.
  const seriesOf = ({ name = "" }: Field): string | undefined => /^(\D*)\d+$/.exec(name)?.[1];
  const series = new Set(fields.filter(({ kind }) => kind !== "text").map(seriesOf));
  const hasX = fields.some(({ name }) => name?.toLowerCase() === "x");

  function judge(field: Field, j: number): TablePlan {
    const { head } = field;
    const { name } = named[j];
    const isKept = chosen.kept.includes(named[j]);
    const isSubject = chosen.subject.includes(named[j]);
    const isExcluded = isSubject || chosen.ignored.includes(named[j]);
    const titled = isKept ? undefined : roleOfField(field, hasX);
    const lengths = head.flatMap((cell) => (titled ? listOf(cell) : (bitsOf(cell) ?? listOf(cell)))?.length ?? []);
    const isVectors = isFeatureName(name ?? "") && head.some((cell) => String(cell).length > 40);
    const isList = isVectors || lengths.length * 2 > head.filter(isNumeric).length;
    const role = isList ? undefined : titled;
    const isInSeries = seriesOf(field) !== undefined && series.has(seriesOf(field));
    const isMask = !isKept && isMaskName(name ?? "") && (isList || isInSeries);
    // A column that was meant as features is read or refused, never passed over as text.
    const isMeant = field.kind !== "text" || isVectors || isInSeries || head.some(looksMeasured);
    const plan = { ...field, name, role, isList, isBlank: head.length === 0 && !isExcluded && (!role || !name) };
    if (isMask) return { ...plan, width: 0, needsTexts: false, reason: MASK };
    if (!isKept && (!isMeant || isExcluded || role)) return { ...plan, width: 0, needsTexts: !isList || isSubject };
    if (isList) return { ...plan, width: median(lengths) ?? 1, needsTexts: false };
    return { ...plan, width: 1, needsTexts: field.kind !== "fraction" && head.every(isNumber) };
  }

  const kept = new Set(chosen.kept.map(({ position }) => position));
  const plans = besideVectors(fields.map(judge), ({ position }) => kept.has(position));
  const features = plans.filter(({ width }) => width > 0);
  const inner = new Set(features.filter((_, i) => !isNearEdge(i, features.length)));
  return plans.map((plan) => (inner.has(plan) ? { ...plan, needsTexts: false } : plan));
}

const EVEN_AS_FRACTIONS: readonly (Role | undefined)[] = ["subject", "time", "file", "split", "other"];

/** A title such as "index" or "hand" does not make measurements into labels, nor is "y" a label beside "x". */
function roleOfField({ name, position, head }: Field, hasX: boolean): Role | undefined {
  if (name === undefined || (hasX && plainName(name) === "y")) return undefined;
  const role = name === "" && position === 1 ? "index" : roleOf(name);
  return EVEN_AS_FRACTIONS.includes(role) || !head.some(isFraction) ? role : undefined;
}

/** Such as 0.5 sec, 00:00:01.250 or tensor(0.5), but not a date or a file's name. */
const looksMeasured = (cell: Cell): boolean =>
  isFraction(cell) || /^(?:[a-z][\w.]*\()?[[(\s]*[-+]?[\d:]*\d[.,]\d+(?![\d.]|.*\.[a-z]\w+$)/is.test(String(cell));

/** Where a cell holds the whole vector, a confidence or a face's box beside it is no feature. */
function besideVectors(plans: readonly TablePlan[], isKept: (plan: TablePlan) => boolean): readonly TablePlan[] {
  const lists = plans.filter(({ isList, width }) => isList && width > 0);
  if (lists.length === 0) return plans;
  const named = lists.filter(({ name }) => name && isFeatureName(name));
  const vectors = [lists.filter(isKept), named.length === 1 ? named : []].find(({ length }) => length > 0) ?? lists;
  const others = plans.filter((plan) => plan.width > 0 && !vectors.includes(plan) && !isKept(plan));
  const [first] = vectors;
  const one = handleOf(first);
  if (!isKept(first) && vectors.length > 1) {
    const sized = vectors.map((each) => ({ ...each, title: `${each.title} (${each.width} values)` }));
    throw whichOf("features", sized, "--keep-columns", ` or --keep-columns ${vectors.map(handleOf).join()}`);
  }
  if (!isKept(first) && named.length === 0 && others.length >= first.width) {
    throw new InputError(
      `the features could be ${first.title} (${first.width} values) or the ${others.length} other columns of numbers. Give --keep-columns ${one} for the vector alone, or --ignore-columns ${one} for the others.`,
    );
  }
  const reason = "beside the vector; --keep-columns adds it";
  return plans.map((plan) => (others.includes(plan) ? { ...plan, width: 0, reason } : plan));
}
