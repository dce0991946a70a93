import type { Result } from "../../evaluation/results.ts";
import { formatNumber } from "../text.ts";
import { axisOver, rateAxis } from "./axes.ts";
import type { Figure, Point, Trace } from "./chart.ts";
import { BLUE, INK, VERMILION } from "./styles.ts";

/** The plot of Gomez-Barrero et al. (2018): both distributions, and D(s) over them. */
export function linkabilityFigures({ linkability, metrics }: Result): Figure[] {
  if (!linkability || linkability.distances.length === 0) return [];
  const { distances, mated, nonMated, local } = linkability;
  const over = (values: number[]): Point[] => distances.map((x, index) => ({ x, y: values[index] }));
  const { value, floor } = metrics.dSys ?? {};
  const noise = floor === undefined ? "" : `, noise floor ${formatNumber(floor)}`;
  const overall = typeof value === "number" ? `; Dsys ${formatNumber(value)}${noise}` : "";
  const marker = distances.length < 4 ? "circle" : undefined;
  const traces: Trace[] = [
    { label: "Mated: one person", points: over(mated), join: "line", colour: BLUE, marker },
    { label: "Non-mated: two people", points: over(nonMated), join: "line", colour: VERMILION, dash: "6 3", marker },
    {
      label: `D(s)${overall}`,
      points: over(local),
      join: "line",
      colour: INK,
      dash: "1.5 2",
      marker,
      onRightAxis: true,
    },
  ];
  return [
    {
      name: "linkability",
      title: "Linkability of codes under different keys",
      caption:
        "D(s) is 0 where a distance gives no sign that two codes are of one person, and 1 where it proves it. " +
        "In the tails it rests on few scores.",
      chart: {
        x: axisOver("Distance s between two codes", distances),
        y: axisOver("Share of scores", [0, ...mated, ...nonMated]),
        rightY: rateAxis("Local linkability D(s)"),
        traces,
      },
    },
  ];
}
