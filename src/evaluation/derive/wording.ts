/** Two or three figures, and never 0% or 100% unless it is so. */
export function percent(share: number): string {
  const value = 100 * share;
  if (value > 99.9 && value < 100) return "over 99.9%";
  return `${Number(value.toPrecision(value >= 99 || (value >= 10 && value < 20) ? 3 : 2))}%`;
}

export const decimal = (value: number): string => String(Number(value.toFixed(3)));
