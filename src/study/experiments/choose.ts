/** From --metrics and the user's own attacks to the metrics that a study reports and the experiments that it runs. */

import type { Attack } from "../../attacks/attack.ts";
import { InputError } from "../../core/errors.ts";
import { once } from "../../core/remembered.ts";
import { type Experiment, type Measure, obstacleTo, type SystemTraits } from "../engine/experiment.ts";
import type { MetricDefinition } from "../results/results.ts";
import { type Settings, settingsOf } from "../setup/settings.ts";
import { type AttackDescription, measureOf, oneShot } from "./common/one-shot.ts";
import { ALWAYS, experimentsFor } from "./list.ts";

const PRESENTS: readonly Attack["presents"][] = ["features with the victim's key", "features with other keys", "codes"];
const RESERVED: readonly string[] = ["all", "paper", "genuine", "impostor", "ranks", "frr", "far"];
const NINE = /^A\d$/;

/** The paper's nine come first. */
function measuresOf(experiments: readonly Experiment[]): Measure[] {
  const all = experiments.flatMap(({ measures }) => measures);
  const nine = all.filter(({ id, paper }) => paper && NINE.test(id)).sort((a, b) => (a.id < b.id ? -1 : 1));
  return [...new Set([...nine, ...all])];
}

function experimentsWith(settings: Settings, attacks: readonly Attack[]): Experiment[] {
  const own = attacks.map((attack) => oneShot(attack));
  return experimentsFor(settings, own);
}

function checkAttack(attack: Attack, taken: readonly string[]): void {
  const { id, title, description, needs, knows, presents, forge } = attack;
  const isWord = typeof id === "string" && /^[A-Za-z][\w-]*$/.test(id);
  if (!isWord || taken.some((other) => other.toLowerCase() === id.toLowerCase())) {
    throw new InputError(
      `An attack cannot have the id "${id}". Give it a word of letters and digits that no metric has.`,
    );
  }
  const described = [title, description, needs].every((text) => typeof text === "string");
  if (!described || !Array.isArray(knows) || !PRESENTS.includes(presents) || typeof forge !== "function") {
    throw new InputError(
      `Attack ${id} needs title, description, needs, knows, forge, and presents: "${PRESENTS.join('" or "')}".`,
    );
  }
}

function definitionOf(measure: MetricDefinition): MetricDefinition {
  const { id, title, description, property, kind, needs, leaked, role, largest, series, paper } = measure;
  return { id, title, description, property, kind, needs, leaked, role, largest, series, paper };
}

/** The metrics asked for, in table order. The user's own attacks always run, and so do listed pairs. */
export function chooseMetrics(settings: Settings, attacks: readonly Attack[] = []): MetricDefinition[] {
  const builtIn = measuresOf(experimentsFor(settings, [])).map(({ id }) => id);
  for (const [k, attack] of attacks.entries()) {
    checkAttack(attack, [...builtIn, ...RESERVED, ...attacks.slice(0, k).map(({ id }) => id)]);
  }
  const all = measuresOf(experimentsWith(settings, attacks));
  const usual = new Set(measuresOf(experimentsFor({ ...settings, pairs: undefined }, [])).map(({ id }) => id));
  const asked = new Set(all.filter(({ id }) => !usual.has(id)));
  for (const name of settings.metrics) {
    const word = name.toLowerCase();
    const meant = all.filter(
      ({ id, paper }) => word === "all" || (word === "paper" && paper) || word === id.toLowerCase(),
    );
    if (meant.length === 0) {
      throw new InputError(
        `There is no metric "${name}". Give paper, all, or some of ${all.map(({ id }) => id).join(", ")}.`,
      );
    }
    for (const measure of meant) asked.add(measure);
  }
  return all.filter((measure) => asked.has(measure)).map(definitionOf);
}

/** What must run for the metrics in `wanted` that apply to this system, in the list's order. */
export function experimentsToRun(
  settings: Settings,
  attacks: readonly Attack[],
  wanted: readonly string[],
  system?: SystemTraits,
): Experiment[] {
  const all = experimentsWith(settings, attacks);
  const applies = (measure: Measure): boolean => !(system && obstacleTo(measure, system));
  const isWanted = (measure: Measure): boolean => wanted.includes(measure.id) && applies(measure);
  const needed = new Set([...ALWAYS, ...all.filter(({ measures }) => measures.some(isWanted))]);
  for (const { requires = [] } of needed) {
    for (const other of requires) if (other.measures.some(applies)) needed.add(other);
  }
  return all.filter((experiment) => needed.has(experiment));
}

/** For reading tallies, which needs only descriptions of the user's attacks. */
export function experimentsToRead(settings: Settings, attacks: readonly AttackDescription[]): Experiment[] {
  const own = attacks.map((attack) => ({ measures: [measureOf(attack)] }));
  return experimentsFor(settings, own);
}

const todaysMeasures = once(() => measuresOf(experimentsFor(settingsOf({}), [])));

/** Gives a definition from an earlier release the fields that the report goes by. */
export function upgradedDefinition(definition: MetricDefinition): MetricDefinition {
  const today = todaysMeasures().find(({ id }) => id === definition.id);
  const added = Object.entries({ role: today?.role, largest: today?.largest, series: today?.series });
  return { ...Object.fromEntries(added.filter(([, value]) => value !== undefined)), ...definition };
}
