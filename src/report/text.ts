/** Numbers and names as every table, figure and page prints them. */

/** Three decimals, or more where that would pass off a small rate as 0 or a large one as 1. */
export function formatNumber(value: number): string {
  const size = Math.abs(value);
  if (Number.isInteger(value) && size < 1e6) return String(value);
  if (size < 0.001 || size >= 1e6) return value.toExponential(1);
  if (size < 0.01) return value.toFixed(4);
  if (size >= 10) return value.toFixed(size < 100 ? 2 : size < 1000 ? 1 : 0);
  if (size >= 1 || size.toFixed(3) !== "1.000") return value.toFixed(3);
  if (size.toFixed(4) !== "1.0000") return value.toFixed(4);
  return value > 0 ? ">0.9999" : "<-0.9999";
}

export const formatInterval = ([low, high]: [number, number]): string =>
  `[${formatNumber(low)}, ${formatNumber(high)}]`;

export const formatCount = (count: number): string => count.toLocaleString("en-US");

export const counted = (count: number, noun: string): string =>
  `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export const sentence = (text: string): string => (/[.!?]$/.test(text) ? text : `${text}.`);

export const shortened = (text: string, length: number): string =>
  [...text].length > length ? `${[...text].slice(0, length - 1).join("")}…` : text;

/** One line that cannot steer a terminal, reverse the text around it or break XML. */
export function plain(text: string): string {
  return text.replace(/[\t\n\r\u2028\u2029]/g, " ").replace(/[\p{Cc}\p{Cs}\p{Bidi_Control}\uFFFE\uFFFF]/gu, "\uFFFD");
}
