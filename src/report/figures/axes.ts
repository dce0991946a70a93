import normalQuantile from "@stdlib/stats-base-dists-normal-quantile";
import { scaleLinear } from "d3-scale";
import type { ValueWithInterval } from "../estimates.ts";
import { shortened } from "../text.ts";
import type { Axis, Point, Range } from "./chart.ts";

export type AxisScale = (value: number) => number;

const TICK_COUNT = 5;
/** Keeps markers and lines at the ends of a domain clear of the frame. */
const INSET = 6;

const TRANSFORMS: Record<NonNullable<Axis["scale"]>, AxisScale> = {
  log: Math.log,
  deviate: (rate: number): number => normalQuantile(rate, 0, 1),
};

/** Values beyond the domain land on its ends. */
export function scaleOf({ domain, scale }: Axis, from: number, to: number): AxisScale {
  const transform = scale ? TRANSFORMS[scale] : (value: number): number => value;
  const inset = Math.sign(to - from) * INSET;
  const linear = scaleLinear(domain.map(transform), [from + inset, to - inset]).clamp(true);
  return (value: number): number => Math.round(10 * linear(transform(value))) / 10;
}

export function ticksOf({ domain, ticks, isShare }: Axis): [value: number, label: string][] {
  if (ticks) return ticks;
  const scale = scaleLinear(domain, [0, 1]);
  const format = scale.tickFormat(TICK_COUNT, isShare ? "%" : undefined);
  return scale.ticks(TICK_COUNT).map((value) => [value, format(value)]);
}

/** A linear axis that covers the values and ends on round numbers. */
export function axisOver(label: string, values: number[]): Axis {
  const low = values.reduce((a, b) => Math.min(a, b), Infinity);
  const high = values.reduce((a, b) => Math.max(a, b), -Infinity);
  if (values.length === 0) return { label, domain: [0, 1] };
  const scale = scaleLinear([low, low < high ? high : low + 1], [0, 1]);
  return { label, domain: scale.nice(2 * TICK_COUNT).domain() as Range };
}

export const rateAxis = (label: string): Axis => ({ label, domain: [0, 1], isShare: true });

export const sharesOver = (label: string, values: number[]): Axis => ({ ...axisOver(label, values), isShare: true });

export const heightsOf = (points: Point[]): number[] => points.flatMap(({ y, yInterval }) => [y, ...(yInterval ?? [])]);

/** An axis with a tick at each value, logarithmic when they span a factor of 8 or more. */
export function countAxis(label: string, values: number[], spell: (value: number) => string = String): Axis {
  const sorted = [...new Set(values)].sort((a, b) => a - b);
  const domain: Range = [sorted[0], sorted[sorted.length - 1]];
  const scale = domain[0] > 0 && domain[1] >= 8 * domain[0] ? "log" : undefined;
  return { label, domain, scale, ticks: sorted.map((value) => [value, spell(value)]) };
}

/** The names are at 0, 1, 2 and so on. */
export const namedAxis = (label: string, names: string[]): Axis => ({
  label,
  domain: [-0.5, names.length - 0.5],
  ticks: names.map((name, index) => [index, shortened(name, 12)]),
});

/** A named row for each label, from the top down. The row of `index` is at -index. */
export const rowAxis = (labels: string[]): Axis => ({
  label: "",
  domain: [0.7 - labels.length, 0.3],
  ticks: labels.map((label, index) => [-index, shortened(label, 36)]),
});

/** A point in each row of such an axis that has a value. */
export const rowPoints = (rows: ValueWithInterval[]): Point[] =>
  rows.flatMap(({ value, interval }, index) =>
    value === undefined ? [] : { x: value, y: -index, xInterval: interval },
  );

/** An axis for error rates as small as one in `attempts`, with ticks in per cent. */
export function errorAxis(label: string, scale: "log" | "deviate", attempts: number): Axis {
  const decades = Math.max(2, Math.ceil(Math.log10(attempts)));
  const small = Array.from({ length: decades - 1 }, (_, index) => Number(`1e${index - decades}`));
  const rates = [...small, ...(scale === "log" ? [0.1, 1] : [0.05, 0.2, 0.5, 0.8, 0.95])];
  // Rates beyond the domain, 0 among them, are drawn on its ends.
  const signs = new Map([
    [rates[0], "≤"],
    [0.95, "≥"],
  ]);
  return {
    label: `${label} (%)`,
    scale,
    domain: [rates[0], rates[rates.length - 1]],
    ticks: rates.map((rate) => [rate, (signs.get(rate) ?? "") + Number((100 * rate).toPrecision(2))]),
  };
}
