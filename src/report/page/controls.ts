/** The ways to choose a view: the selectors, the slider, and the page's address, which survives a reload. */
import { percent, thresholdText } from "../../core/wording.ts";
import type { Results } from "../../study/results/results.ts";
import { errorsAt, indexAt } from "../curves.ts";
import { datasetLabel, lengthLabel, sizeLabel } from "../labels.ts";
import { distinct, ranked, repeatsOf } from "../lookup.ts";
import { type Markup, markup } from "../markup.ts";
import { carriesKey } from "../verdict-words.ts";
import { isSliderMoved, type View, viewOf } from "../view.ts";

/** Options are known by their position, so that no name has to survive a round trip through the page. */
function select(id: string, label: string, options: string[], chosen: number): Markup {
  const optionOf = (text: string, index: number): Markup =>
    markup`<option${index === chosen && markup` selected`}>${text}</option>`;
  return markup`<div><label for="${id}">${label}</label><select id="${id}" autocomplete="off">${options.map(optionOf)}</select></div>`;
}

/** What there is to choose from. The first size is each scheme's best, where there is a ranking and a choice. */
export function choicesIn(view: View): { datasets: string[]; schemes: string[]; sizes: (number | undefined)[] } {
  const datasets = distinct(view.results.results.map(({ dataset }) => dataset));
  const schemes = distinct(view.ofDataset.map(({ scheme }) => scheme));
  const best = view.result.advice && view.ofDataset.length > schemes.length ? [undefined] : [];
  return { datasets, schemes, sizes: [...best, ...view.sweep.map(({ bits }) => bits)] };
}

export function selectors(view: View): Markup {
  const { results, result, sweep } = view;
  const { datasets, schemes, sizes } = choicesIn(view);
  const datasetLabels = datasets.map((name) => datasetLabel(results, name));
  const best = sizes.includes(undefined) ? [`${lengthLabel(ranked(results, sweep)[0])} (best)`] : [];
  const size = view.bits === undefined && best.length > 0 ? 0 : sizes.indexOf(result.bits);
  return markup`${[
    select("dataset", "Data set", datasetLabels, datasets.indexOf(result.dataset)),
    select("scheme", "Scheme", schemes, schemes.indexOf(result.scheme)),
    select("size", "Size", [...best, ...sweep.map(sizeLabel)], size),
  ]}`;
}

export function sliderReading(view: View): string {
  const { results, result, threshold } = view;
  const { frr = 0, far = 0 } = errorsAt(results, result, threshold);
  const opened = result.curves.opened?.[sliderPosition(view)];
  const attacker = carriesKey(results, result) ? "with the key" : "by guessing";
  return [
    thresholdText(threshold),
    `FRR ${percent(frr)}`,
    `FAR ${percent(far)}`,
    ...(opened === undefined ? [] : [`${percent(opened)} of accounts opened ${attacker}`]),
    ...(repeatsOf(result) > 1 ? ["first repeat"] : []),
  ].join(" · ");
}

export const sliderPosition = ({ result, threshold }: View): number =>
  Math.max(0, indexAt(result.curves.thresholds, threshold));

export const slider = (view: View): Markup => markup`<div id="slider">
  <span class="reading"><label for="threshold">Try another threshold</label> <output id="reading" for="threshold">${sliderReading(view)}</output></span>
  <input id="threshold" type="range" autocomplete="off" min="0" max="${view.result.curves.thresholds.length - 1}" value="${sliderPosition(view)}">
  <button id="reset" type="button" disabled>Reset</button>
</div>`;

export interface Place {
  view: View;
  /** The id of the element to scroll to. */
  at?: string;
  /** Where the view is not what the address asked for. */
  remark?: string;
}

export function fragmentOf({ view, at }: Place): string {
  const { result, bits, threshold } = view;
  const fields = new URLSearchParams({ data: result.dataset, scheme: result.scheme });
  if (bits !== undefined) fields.set("size", String(bits));
  if (isSliderMoved(view)) fields.set("threshold", String(threshold));
  if (at) fields.set("at", at);
  return `#${fields}`;
}

/** Rates were counted only at certain thresholds, so the last of them at or below the one asked for stands in. */
function placeAt(view: View, asked: string): Place {
  const { threshold, curves } = view.result;
  const wanted = asked.trim() === "" ? Number.NaN : Number(asked);
  if (threshold.yesOrNo) return { view, remark: "This matcher has no threshold to set, so the address's is not used." };
  if (Number.isNaN(wanted)) return { view, remark: "The address's threshold is not a number, so it is not used." };
  const stop = curves.thresholds[Math.max(0, indexAt(curves.thresholds, wanted))];
  const isAsked = stop === wanted || Number(thresholdText(stop)) === wanted;
  const remark = `Rates were not counted at the address's threshold of ${wanted}, so the slider is at ${thresholdText(stop)}.`;
  return { view: { ...view, threshold: stop }, remark: isAsked ? undefined : remark };
}

/** A bare id, as in the list of contents, keeps the `current` view. */
export function placeOf(fragment: string, results: Results, current: View): Place {
  if (/^#[^=]+$/.test(fragment)) return { view: current, at: fragment.slice(1) };
  const { data, scheme, size, threshold, at } = Object.fromEntries(new URLSearchParams(fragment.slice(1)));
  const view = viewOf(results, { dataset: data, scheme, bits: Number(size) || undefined });
  const { dataset, scheme: shown } = view.result;
  if ((data ?? dataset) !== dataset || (scheme ?? shown) !== shown) {
    return { view, remark: "This report does not hold the result that the address names, so it shows another." };
  }
  return { ...(threshold === undefined ? { view } : placeAt(view, threshold)), at };
}
