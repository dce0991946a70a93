/** Metrics along an axis: the attacker's effort, the code's size, or the values that --vary lists. */
import { percent } from "../../core/wording.ts";
import type { Metric, MetricDefinition, Result, Results } from "../../study/results/results.ts";
import { differsInGap, type ReadingName, readingOf, type ValueWithInterval } from "../estimates.ts";
import { metricLabel, settingLabel } from "../labels.ts";
import { distinct, missesFrr, ranked, withRole } from "../lookup.ts";
import type { View } from "../view.ts";
import { attackGroups, type MetricGroup } from "./attacks.ts";
import { axisOver, countAxis, heightsOf, namedAxis } from "./axes.ts";
import type { Axis, Figure, Point, Style, Tile, Trace, Words } from "./chart.ts";
import { companion, INK, pointStyle } from "./styles.ts";

type Course = { x: number; metric?: Metric }[];
type Effort = NonNullable<MetricDefinition["series"]>[number];

/** The metric's line, and those that it is judged against. */
function tracesAlong(course: Course, reading: ReadingName, label: string, style: Style): Trace[] {
  const pointsOf = (read: (metric?: Metric) => ValueWithInterval): Point[] =>
    course.flatMap(({ x, metric }) => {
      const { value, interval } = read(metric);
      return value === undefined ? [] : { x, y: value, yInterval: interval };
    });
  const hasGap = reading === "value" && course.some(({ metric }) => differsInGap(metric));
  const companions = Object.entries({
    "its worst in gap": hasGap ? pointsOf((metric) => readingOf(metric, "worstInGap")) : [],
    "its control": pointsOf((metric) => readingOf(metric?.control, reading)),
    "its noise floor": pointsOf((metric) => ({ value: metric?.floor })),
  });
  return [
    { ...style, label, points: pointsOf((metric) => readingOf(metric, reading)), join: "line" },
    ...companions.map(([label, points], kind): Trace => ({ ...companion(style, kind), label, points, join: "line" })),
  ];
}

function trendFigure(words: Words, x: Axis, y: Omit<Axis, "domain">, all: Trace[]): Figure {
  const drawn = all.filter(({ points }) => points.length > 0);
  const points = drawn.flatMap((trace) => (trace.onRightAxis ? [] : trace.points));
  const step = Math.min(2.5, 7 / drawn.length);
  const traces = drawn.map((trace, index) => ({ ...trace, shift: (index - (drawn.length - 1) / 2) * step }));
  const caption = words.caption + (points.some(({ yInterval }) => yInterval) ? " Bars are 95% intervals." : "");
  return { ...words, caption, x, y: { ...axisOver(y.label, [0, ...heightsOf(points)]), ...y }, traces };
}

function seriesFigure({ series, threshold }: Result, { id, name, title, caption, x, y, kind }: Effort): Figure[] {
  const course = series[id] ?? [];
  const efforts = course.map((each) => each.x);
  // A curve against a share, such as that of false alarms, sets a threshold of its own at each point.
  const isAgainstShare = efforts.every((each) => each < 1);
  if (course.length === 0 || (threshold.yesOrNo && (kind === "distance" || isAgainstShare))) return [];
  const reading = kind === "rate" ? "At the operating threshold" : "Mean over victims";
  const label = isAgainstShare ? "" : reading;
  const traces = [
    ...tracesAlong(course, "value", label, pointStyle(0)),
    ...tracesAlong(course, "atStolenKeyEer", "At the stolen-key EER", pointStyle(2)),
  ];
  if (kind === "distance") {
    const points = efforts.map((x) => ({ x, y: threshold.value }));
    const label = threshold.repeats ? "Mean threshold" : "Operating threshold";
    traces.push({ label, points, join: "line", colour: INK, dash: "5 2" });
  }
  const changes = course.some(({ metric }) => metric.control && metric.attacker !== course[0].metric.attacker);
  const remark = changes ? " The best attacker changes along the curve, and its control with it." : "";
  const words = { name, title, caption: caption + remark };
  const axis = countAxis(x, efforts, isAgainstShare ? percent : String);
  return [trendFigure(words, axis, { label: y, isShare: kind === "rate" }, traces)];
}

const seriesFigures = ({ results, result }: View, ofAccuracy: boolean): Figure[] =>
  results.definitions
    .filter(({ property }) => (property === "accuracy") === ofAccuracy)
    .flatMap(({ series = [] }) => series.flatMap((effort) => seriesFigure(result, effort)));

/** What an attacker gains from more codes or more queries. */
export const effortFigures = (view: View): Figure[] => seriesFigures(view, false);

export const accuracySeriesFigures = (view: View): Figure[] => seriesFigures(view, true);

interface Panel extends MetricGroup {
  isStrict?: boolean;
  y?: string;
}

function attackPanel({ name, title, definitions }: MetricGroup, sweep: Result[]): Panel {
  const isStrict = !definitions[0]?.paper && sweep.every(({ threshold }) => threshold.stolenKeyEer !== undefined);
  const caption = `Each size at its own ${isStrict ? "stolen-key EER" : "operating"} threshold.`;
  const y = isStrict ? "Accepted at the stolen-key EER" : "Share of attempts accepted";
  return { name, title, caption, definitions, isStrict, y };
}

function panelsOf(results: Results, sweep: Result[]): Panel[] {
  const scores = results.definitions.filter(({ kind }) => kind === "score");
  const bounded = scores.filter(({ largest }) => largest !== null);
  return [
    ...attackGroups(results).map((group) => attackPanel(group, sweep)),
    {
      name: "errors",
      title: "Error rates",
      caption: "Low errors are good for matching; for linkage, 50% is best.",
      definitions: results.definitions.filter(({ kind }) => kind === "error"),
      y: "Error rate",
    },
    {
      name: "inversion",
      title: "Rebuilt features",
      caption: "What counts is the lead over the control.",
      definitions: bounded.filter(({ property }) => property === "irreversibility" || property === "renewability"),
    },
    {
      name: "linkability",
      title: "Linkability",
      caption: "What counts is the lead over the noise floor.",
      definitions: bounded.filter(({ property }) => property === "unlinkability"),
    },
    {
      name: "performance",
      title: "Performance",
      caption: "With everyone's own key. Above 0, the protected system errs less than the unprotected one.",
      definitions: scores.filter(({ property, paper }) => property === "accuracy" && paper),
    },
  ];
}

export function sizeFigures({ results, sweep }: View): Figure[] {
  if (sweep.length < 2) return [];
  const sizes = sweep.map(({ bits }) => bits);
  const x = { ...countAxis(`Code length (${sweep[0].template.kind})`, sizes), scale: "log" } as const;
  return panelsOf(results, sweep).map(({ name, title, caption, definitions, isStrict, y = "Value" }) => {
    const traces = definitions.flatMap((definition, index) => {
      const course = sweep.map(({ bits, metrics }) => ({ x: bits, metric: metrics[definition.id] }));
      return tracesAlong(course, isStrict ? "atStolenKeyEer" : "value", metricLabel(definition), pointStyle(index));
    });
    const words = { name: `${name}-by-size`, title: `${title} against code size`, caption };
    return trendFigure(words, x, { label: y, isShare: definitions[0]?.kind !== "score" }, traces);
  });
}

type Line = [label: string, read: (result: Result) => Metric | undefined];

const valuesOf = (option: string, settings: Result[]): unknown[] =>
  distinct(settings.map(({ varied }) => varied?.[option]));

const openedLabel = ({ advice }: Result): string => `Accounts opened at FRR ≤ ${percent(advice?.maxFrr ?? 0)}`;

const byRole = (results: Results, role: MetricDefinition["role"], label: string): Line[] =>
  withRole(results, role).map(({ id }) => [
    label,
    ({ metrics }) => metrics[id] && { ...metrics[id], floor: undefined },
  ]);

function settingLines(results: Results, settings: Result[], option: string): Figure {
  const values = valuesOf(option, settings);
  const numbers = values.filter((value) => typeof value === "number");
  const isNumeric = numbers.length === values.length;
  const placeOf = ({ varied }: Result): number =>
    isNumeric ? Number(varied?.[option]) : values.indexOf(varied?.[option]);
  const ordered = settings.toSorted((a, b) => placeOf(a) - placeOf(b));
  const rates: Line[] = [
    ["EER, own keys", ({ accuracy }) => accuracy.normal.eer],
    ["EER, stolen key", ({ accuracy }) => accuracy.stolenKey?.eer],
    [openedLabel(settings[0]), ({ advice }) => advice && { value: advice.stolenKeyAccess, interval: advice.interval }],
    ["FRR, where it is higher", (result) => (missesFrr(result) ? { value: result.advice?.frr ?? null } : undefined)],
    ...byRole(results, "linking", "Linking EER with keys"),
  ];
  const traces = [...rates, ...byRole(results, "inversion", "Inversion cosine")].flatMap(([label, read], index) => {
    const course = ordered.map((result) => ({ x: placeOf(result), metric: read(result) }));
    const onRightAxis = index >= rates.length;
    return tracesAlong(course, "value", label, pointStyle(index)).map((trace) => ({ ...trace, onRightAxis }));
  });
  const x = isNumeric ? countAxis(option, numbers) : namedAxis(option, values.map(String));
  const caption = "Lower is better, but for the linking EER, where 50% is best.";
  const words = { name: "sweep", title: `Accuracy and attacks against ${option}`, caption };
  const hasCosine = traces.some(({ onRightAxis, points }) => onRightAxis && points.length > 0);
  const rightY: Axis | undefined = hasCosine ? { label: "Cosine", domain: [0, 1] } : undefined;
  return { ...trendFigure(words, x, { label: "Rate", isShare: true }, traces), rightY };
}

/** Any further options are held at the best setting's values. */
function heatMap(all: Result[], best: Result, [across, up, ...others]: string[]): Figure {
  const settings = all.filter(({ varied }) => others.every((option) => varied?.[option] === best.varied?.[option]));
  const columns = valuesOf(across, settings);
  const rows = valuesOf(up, settings);
  const tiles = settings.map((result): Tile => {
    const both = [result.advice?.stolenKeyAccess, result.accuracy.stolenKey?.eer.value];
    const rates = both.filter((rate) => typeof rate === "number");
    const x = columns.indexOf(result.varied?.[across]);
    const y = rows.indexOf(result.varied?.[up]);
    const lines = rates.map((rate, line) => percent(rate) + (line === 0 && missesFrr(result) ? "*" : ""));
    return { x, y, shade: rates[0] ?? 0, lines, isMarked: result === best && !!best.advice };
  });
  const star = settings.some(missesFrr) ? " (* at a higher one)" : "";
  const held = others.length > 0 ? `, at ${settingLabel(best, others)}` : "";
  return {
    name: "sweep",
    title: `Accuracy and attacks against ${across} and ${up}${held}`,
    caption: "Lighter is better. The best setting is outlined.",
    x: namedAxis(across, columns.map(String)),
    y: namedAxis(up, rows.map(String)),
    traces: [],
    tiles,
    note: best.advice ? `${openedLabel(best)}${star}; below it, the stolen-key EER` : "Stolen-key EER",
  };
}

export function sweepFigure({ results, result, settings }: View): Figure | undefined {
  const options = Object.keys(result.varied ?? {}).filter((option) => valuesOf(option, settings).length > 1);
  if (options.length === 0) return undefined;
  if (options.length === 1) return settingLines(results, settings, options[0]);
  return heatMap(settings, ranked(results, settings)[0], options);
}
