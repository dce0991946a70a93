/** Runs in the page. scripts/build-page.ts bundles it. */
import type { Results } from "../../study/results/results.ts";
import { exhibitsIn, SECTIONS, type Section } from "../catalogue.ts";
import { curveThresholds } from "../curves.ts";
import { isSliderMoved, type View, viewOf } from "../view.ts";
import { type Download, downloadOf, sectionBody } from "./blocks.ts";
import { choicesIn, fragmentOf, placeOf, selectors, sliderPosition, sliderReading } from "./controls.ts";

const byId = <Kind extends HTMLElement>(id: string): Kind => document.getElementById(id) as Kind;
const chosenIn = (id: string): number => byId<HTMLSelectElement>(id).selectedIndex;

const results: Results = JSON.parse(byId("results").textContent ?? "");
const slider = byId<HTMLInputElement>("threshold");
let view: View = viewOf(results);

function redraw(section: Section): void {
  const element = byId(section.id);
  const scrolled = [...element.querySelectorAll(".scroll")].map(({ scrollLeft }) => scrollLeft);
  const { source } = sectionBody(section, view);
  (element.lastElementChild as Element).innerHTML = source;
  element.hidden = !source;
  element.querySelectorAll(".scroll").forEach((table, index) => {
    if (scrolled[index]) table.scrollLeft = scrolled[index];
  });
  document.querySelector(`nav [href="#${section.id}"]`)?.toggleAttribute("hidden", !source);
}

/** Sections above may change height; the one being read stays where it is. */
function redrawInPlace(sections: Section[]): void {
  const read = SECTIONS.map(({ id }) => byId(id)).find((each) => each.getBoundingClientRect().bottom > innerHeight / 2);
  const top = (): number => read?.getBoundingClientRect().top ?? 0;
  const before = top();
  sections.forEach(redraw);
  scrollBy(0, top() - before);
}

/** The style sheet keeps headings and the targets of links clear of the bars that stay at the top. */
function measureBars(): void {
  for (const id of ["controls", "slider"])
    document.documentElement.style.setProperty(`--${id}`, `${byId(id).offsetHeight}px`);
}

function show(next: View, remark = ""): void {
  const isOther = next.result !== view.result || next.bits !== view.bits;
  const isMoved = next.threshold !== view.threshold;
  view = next;
  redrawInPlace(SECTIONS.filter(({ followsSlider }) => isOther || (isMoved && followsSlider)));
  if (isOther) byId("selectors").innerHTML = selectors(view).source;
  slider.max = String(view.result.curves.thresholds.length - 1);
  slider.value = String(sliderPosition(view));
  byId("slider").hidden = view.result.threshold.yesOrNo === true;
  byId("remark").textContent = remark;
  slider.ariaValueText = sliderReading(view);
  byId("reading").textContent = sliderReading(view);
  byId<HTMLButtonElement>("reset").disabled = !isSliderMoved(view);
  measureBars();
}

const remember = (at?: string): void => history.replaceState(null, "", fragmentOf({ view, at }));

function followAddress(scrolls: boolean): void {
  const { view: next, at, remark } = placeOf(location.hash, results, view);
  show(next, remark);
  document.querySelector(".target")?.classList.remove("target");
  if (!at) return;
  remember(at);
  const target = document.getElementById(at);
  target?.classList.add("target");
  target?.closest("details")?.setAttribute("open", "");
  if (scrolls) target?.scrollIntoView({ block: target.matches("td, tr") ? "center" : "start" });
}

function save({ name, type, content }: Download): void {
  const href = URL.createObjectURL(new Blob([content], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

byId("selectors").addEventListener("change", ({ target }) => {
  const { id } = target as HTMLElement;
  const { datasets, schemes, sizes } = choicesIn(view);
  const bits = id === "size" ? sizes[chosenIn("size")] : view.bits;
  show(viewOf(results, { dataset: datasets[chosenIn("dataset")], scheme: schemes[chosenIn("scheme")], bits }));
  byId(id).focus({ preventScroll: true });
  remember();
});
slider.addEventListener("input", () =>
  show({ ...view, threshold: view.result.curves.thresholds[slider.valueAsNumber] }),
);
// Browsers limit how often an address may change, so not during the drag.
slider.addEventListener("change", () => remember());
byId("reset").addEventListener("click", () => {
  show({ ...view, threshold: curveThresholds(view.result).value });
  remember();
});
for (const section of SECTIONS) {
  byId(section.id).addEventListener("click", ({ target }) => {
    const part = (target as HTMLElement).dataset.download;
    if (part) save(downloadOf(exhibitsIn(section, view), part));
  });
}
addEventListener("beforeprint", () => {
  for (const { id } of SECTIONS) byId<HTMLDetailsElement>(id).open = true;
});
// A link to the address that is there already changes nothing, and so would not scroll.
addEventListener("click", ({ target }) => {
  if ((target as Element).closest("a")?.hash === location.hash) followAddress(true);
});
addEventListener("resize", measureBars);
addEventListener("hashchange", () => followAddress(true));

document.body.classList.add("live");
// After a reload, the browser itself returns to where the reader was.
const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
followAddress(navigation?.type !== "reload");
