/** The one spelling of each kind of number, for sentences, tables and figures alike. */

/** A share of attempts, accounts or pairs. Never 0% or 100% unless it is so. */
export function percent(share: number): string {
  const value = 100 * share;
  const size = Math.abs(value);
  if (size > 0 && size < 1e-4) return `${value.toExponential(1)}%`;
  if (size < 1) return `${Number(value.toPrecision(2))}%`;
  if (size > 99.99 && Math.abs(share) < 1) return value > 0 ? ">99.99%" : "<-99.99%";
  return `${Number(value.toFixed(size > 99.9 ? 2 : 1))}%`;
}

/** Any other measurement: three decimals, or more where that would pass it off as 0 or 1. */
export function decimal(value: number): string {
  const size = Math.abs(value);
  if (Number.isInteger(value) && size < 1e6) return String(value);
  if (size < 0.001 || size >= 1e6) return value.toExponential(1);
  if (size < 0.01) return value.toFixed(4);
  if (size >= 10) return value.toFixed(Math.max(0, 3 - Math.floor(Math.log10(size))));
  if (size >= 1 || size.toFixed(3) !== "1.000") return value.toFixed(3);
  if (size.toFixed(4) !== "1.0000") return value.toFixed(4);
  return value > 0 ? ">0.9999" : "<-0.9999";
}

/**
 * Given to --threshold, it accepts the same attempts. It is exact where nine figures do, as for any number of 512 bits;
 * otherwise it is rounded up to six, which lands before the next distance.
 */
export function thresholdText(threshold: number): string {
  if (Number(threshold.toPrecision(9)) === threshold) return String(threshold);
  const nearest = Number(threshold.toPrecision(6));
  const lastPlace = 10 ** (Math.floor(Math.log10(Math.abs(threshold))) - 5);
  return String(nearest >= threshold ? nearest : Number((nearest + lastPlace).toPrecision(6)));
}

/** A decimal number, or a percentage; NaN for anything else. */
export function parseShare(text: string): number {
  const [, digits, percent] = /^\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)\s*(%?)\s*$/i.exec(text) ?? [];
  return percent ? Number((Number(digits) / 100).toPrecision(15)) : Number(digits);
}

export const formatCount = (count: number): string => count.toLocaleString("en-US");

export const counted = (count: number, noun: string): string =>
  `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

export const withinTries = ({ tries }: { readonly tries?: unknown }): string =>
  tries === 1 ? "at the first try" : `within ${tries} tries`;

export const listed = (items: readonly string[]): string => new Intl.ListFormat("en-GB").format(items);
