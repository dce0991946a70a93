import { acceptedAt, curveOf, indexAt, rejectedAt } from "../curves.ts";
import { type Markup, markup } from "../markup.ts";
import { datasetLabel, distinct, sizeLabel } from "../study.ts";
import { formatNumber } from "../text.ts";
import { onDataset, sweepOf, type View } from "./view.ts";

/** Options are known by their position, so that no name has to survive a round trip through the page. */
function select(id: string, label: string, options: string[], chosen: number): Markup {
  const optionOf = (text: string, index: number): Markup =>
    markup`<option${index === chosen && markup` selected`}>${text}</option>`;
  return markup`<div class="field"><label for="${id}">${label}</label><select id="${id}" autocomplete="off">${options.map(optionOf)}</select></div>`;
}

export const datasetsOf = ({ study }: View): string[] => distinct(study.results.map(({ dataset }) => dataset));

export const schemesOf = (view: View): string[] => distinct(onDataset(view).map(({ scheme }) => scheme));

export function selectors(view: View): Markup {
  const { study, result } = view;
  const [datasets, schemes, sweep] = [datasetsOf(view), schemesOf(view), sweepOf(view)];
  const datasetLabels = datasets.map((name) => datasetLabel(study, name));
  return markup`${[
    select("dataset", "Data set", datasetLabels, datasets.indexOf(result.dataset)),
    select("scheme", "Scheme", schemes, schemes.indexOf(result.scheme)),
    select("size", "Size", sweep.map(sizeLabel), sweep.indexOf(result)),
  ]}`;
}

export function sliderReading({ result, threshold }: View): string {
  const [genuine, impostor] = [curveOf(result.curves, "genuine"), curveOf(result.curves, "impostor")];
  const rates =
    genuine && impostor
      ? [`FRR ${formatNumber(rejectedAt(genuine, threshold))}`, `FAR ${formatNumber(acceptedAt(impostor, threshold))}`]
      : [];
  return [formatNumber(threshold), ...rates].join(" · ");
}

export const sliderPosition = ({ result, threshold }: View): number =>
  Math.max(0, indexAt(result.curves.thresholds, threshold));

export const controls = (view: View): Markup => markup`<div id="controls">
  <div id="selectors">${selectors(view)}</div>
  <div class="field slider">
    <span><label for="threshold">Threshold</label> <output id="reading" for="threshold">${sliderReading(view)}</output></span>
    <input id="threshold" type="range" autocomplete="off" min="0" max="${view.result.curves.thresholds.length - 1}" value="${sliderPosition(view)}">
    <button id="reset" type="button" disabled>Reset</button>
  </div>
</div>`;
