// The subjects that paths name, by their folders or by the pieces of their names.

import { InputError, messageOf } from "../../core/errors.ts";
import { range } from "../../core/lists.ts";
import { oneLine, quoted } from "../../core/problems.ts";
import { countRangeOf, countRangeText, distinctCount, formsGroups, groupedBy, sameGroups } from "./grouping.ts";
import { isAttribute, isOccasion, partsOfPath, sideOf } from "./names.ts";
import type { SampleOptions } from "./options.ts";
import type { Subjects } from "./samples.ts";

export const stemOf = (path: string): string => partsOfPath(path).at(-1) ?? "";

/** Finds a subject in a path: the pattern's groups, joined. Undefined where it does not match. */
export function subjectFinder(pattern: string | RegExp): (path: string) => string | undefined {
  let expression: RegExp;
  try {
    expression =
      typeof pattern === "string" ? new RegExp(pattern, "i") : new RegExp(pattern, pattern.flags.replace(/[gy]/g, ""));
  } catch (error) {
    throw new InputError(`--subject-pattern is not a regular expression (${oneLine(messageOf(error))}). Correct it.`);
  }
  return (path) => {
    const match = expression.exec(path);
    if (match?.length === 1) throw new InputError("--subject-pattern has no group. Put the subject in parentheses.");
    return match?.slice(1).filter(Boolean).join("_");
  };
}

/** By the flags, or else by folders and names. Undefined when these say nothing. */
export function subjectsOfPaths(paths: readonly string[], options: SampleOptions): Subjects | undefined {
  const { subjectPattern, subjectParts, subjects } = options;
  if (subjects === "unused") return undefined;
  if (subjectParts) return { labels: subjectsInParts(paths, subjectParts), source: "--subject-parts" };
  if (subjectPattern === undefined) {
    const found = groupFiles(paths);
    return found && { ...found, note: `${quoted(paths[0])} belongs to subject ${quoted(found.labels[0])}.` };
  }
  const find = subjectFinder(subjectPattern);
  const labels = paths.map((path) => {
    const label = find(path);
    if (label) return label;
    throw new InputError(`--subject-pattern does not match ${quoted(path)}. Correct the pattern.`);
  });
  return { labels, source: "--subject-pattern" };
}

/** In 2001L03.png: all that comes before the last number, and the first number. */
const LIKELY_PATTERNS = [String.raw`([^/]*[^/\d])\d+(?:\.\w+)*$`, String.raw`(\d+)[^/]*$`];

export function unnamed(paths: readonly string[]): InputError {
  const odd = paths.find((path) => !stemOf(path).includes("_")) ?? paths[0];
  const choices = LIKELY_PATTERNS.flatMap((pattern) => {
    const labels = paths.map(subjectFinder(pattern)).map((label) => label ?? "");
    return formsGroups(labels) && !labels.includes("") ? `--subject-pattern '${pattern}' ${outcomeOf(labels)}` : [];
  });
  const flags = choices.join(" or ") || "a --subject-pattern whose group is the subject";
  return new InputError(
    `${quoted(odd)} is not named <subject>_<sample>. Give ${flags}, or --labels, or use a folder for each subject.`,
  );
}

function groupFiles(paths: readonly string[]): Subjects | undefined {
  const levels = tellingLevels(paths);
  const stems = paths.map(stemOf);
  const names = subjectsInNames(stems, paths);
  const folders = foldersOf(paths, levels);
  const namesGroup = names !== undefined && formsGroups(names);
  if (levels.length > 0 && (!namesGroup || (sameGroups(names, folders) && !folders.includes("")))) {
    const loose = paths[folders.indexOf("")];
    if (loose) {
      throw new InputError(
        `${quoted(loose)} is in no subject's folder. Move it, or skip such files with --subject-pattern '^(.*)/'.`,
      );
    }
    const isClear = (names && sameGroups(names, folders)) || sameGroups(levels[0], joinedLevels(levels));
    if (isClear) return { labels: folders, source: "folders" };
    throw partsQuestion(paths);
  }
  // gallery/ann.png and probe/ann.png
  if (formsGroups(stems) && (!names || distinctCount(names) === 1)) return { labels: stems, source: "file names" };
  if (!names) return undefined;
  const foldersAgree = levels.length === 0 || levels.some((level) => sameGroups(level, names));
  if (!foldersAgree || hasOtherReadings(names, stems)) throw partsQuestion(paths);
  return { labels: names, source: "file names" };
}

const joinedLevels = (levels: readonly string[][]): string[] =>
  levels[0]?.map((_, i) => levels.flatMap((level) => level[i] || []).join("/")) ?? [];

/** gallery/ann.png counts as in ann's folder, if there is one such as probe/ann/. */
function foldersOf(paths: readonly string[], levels: readonly string[][]): string[] {
  const folders = joinedLevels(levels);
  const known = new Set(folders);
  const standIn = (path: string): string => (path.includes("/") && known.has(stemOf(path)) ? stemOf(path) : "");
  return folders.map((folder, i) => folder || standIn(paths[i]));
}

/** For each depth, every path's folder there; without the depths that cannot name subjects. */
function tellingLevels(paths: readonly string[]): string[][] {
  const parts = paths.map((path) => path.split("/").slice(0, -1));
  const depth = countRangeOf(parts.map(({ length }) => length)).most;
  const levels = Array.from({ length: depth }, (_, level) => parts.map((folders) => folders[level] ?? ""));
  return levels.filter((level) => distinctCount(level) > 1 && ![...new Set(level)].every(isOccasion));
}

const NAME_FORMS = [/^(.+)_[^_]+$/s, /^(.+)[- .]\(?\d+\)?$/s];

/** The last underscore ends the subject. Names without one may use a hyphen, a space or a dot before a number. */
function subjectsInNames(stems: readonly string[], paths: readonly string[]): string[] | undefined {
  const enrols = paths.map((path) => partsOfPath(path).some((part) => sideOf(part) === "enrol"));
  const formOf = (names: readonly string[]): RegExp | undefined =>
    NAME_FORMS.find((each) => names.every((name) => each.test(name)));
  // Beside probe/ann_1.png, gallery/ann.png is named for its subject alone.
  const probes = stems.filter((_, i) => !enrols[i]);
  const probeForm = formOf(probes);
  const probed = new Set(probeForm && probes.map((stem) => stem.replace(probeForm, "$1")));
  const isBare = stems.some((stem, i) => enrols[i] && probed.has(stem));
  const form = isBare ? probeForm : formOf(stems);
  if (!form || stems.every(sideOf)) return undefined;
  const subjects = stems.map((stem, i) => (isBare && enrols[i] ? stem : stem.replace(form, "$1")));
  // Ann_1.png and ann_2.PNG are one subject, under the first spelling.
  const spellings = groupedBy(subjects, (subject) => subject.toLowerCase());
  return subjects.map((subject) => spellings.get(subject.toLowerCase())?.[0] ?? subject);
}

/** The different values in each place that all the lists have. */
function valuesByPlace(lists: readonly string[][]): string[][] {
  const { fewest } = countRangeOf(lists.map(({ length }) => length));
  return range(0, fewest).map((j) => [...new Set(lists.map((list) => list[j]))]);
}

/** In 7_2_1, the subject may be 7 or 7_2. In Ann_Lee_1 it is Ann_Lee, although other people are called Ann. */
function hasOtherReadings(names: readonly string[], stems: readonly string[]): boolean {
  // In gallery/Ann_Lee.png and probe/Ann_Lee.png, no part numbers the sample.
  if (formsGroups(stems) && !sameGroups(names, stems) && !stems.some((stem) => /\d$/.test(stem))) return true;
  const subjects = [...new Set(names)].map((name) => piecesOf(name.toLowerCase()));
  const varying = valuesByPlace(subjects).filter(({ length }) => length > 1);
  if (varying.some((each) => each.every(isOccasion))) return true;
  const repeating = varying.filter(({ length }) => length < subjects.length);
  if (!names.some((name) => /\d/.test(name)))
    return repeating.filter(({ length }) => length * 1.5 <= subjects.length).length > 1;
  return repeating.some((each) => !each.every(isAttribute));
}

// The parts of a path, as --subject-parts counts them: each folder, then each piece of the name.

const piecesOf = (name: string): string[] => name.split(/[-_. ]+/).filter(Boolean);

function partsOf(path: string): string[] {
  const parts = partsOfPath(path);
  return [...parts.slice(0, -1), ...piecesOf(parts[parts.length - 1])];
}

function subjectsInParts(paths: readonly string[], positions: readonly (string | number)[]): string[] {
  if (positions.length === 0 || !positions.every((position) => /^[1-9]\d*$/.test(String(position).trim())))
    throw new InputError("--subject-parts takes positions from 1, such as 1,4. Correct it.");
  return paths.map((path) => {
    const parts = partsOf(path);
    const chosen = positions.map((position) => parts[Number(position) - 1]);
    if (chosen.every((part) => part !== undefined)) return chosen.join("_");
    throw new InputError(`${quoted(path)} has only ${parts.length} parts. Correct --subject-parts.`);
  });
}

const MOST_PARTS = 5;
const MOST_READINGS = 6;

/** Lists the ways to group the paths by their parts, each with its counts. */
function partsQuestion(paths: readonly string[]): InputError {
  const parts = paths.map(partsOf);
  const isTelling = (values: string[]): boolean =>
    values.length > 1 && values.length < paths.length && !values.every(isOccasion);
  const telling = valuesByPlace(parts).flatMap((values, j) => (isTelling(values) ? j : []));
  const [first, ...others] = telling.slice(0, MOST_PARTS);
  // The subject mostly starts at the first part that varies.
  const sets = first === undefined ? [] : [[first]];
  for (const j of others) sets.push(...sets.map((set) => [...set, j]));
  sets.sort((a, b) => a.length - b.length).push(...others.map((j) => [j]));
  const readings: { set: number[]; labels: string[] }[] = [];
  for (const set of sets) {
    if (readings.length === MOST_READINGS) break;
    const labels = parts.map((each) => set.map((j) => each[j]).join("_"));
    if (formsGroups(labels) && !readings.some((other) => sameGroups(other.labels, labels)))
      readings.push({ set, labels });
  }
  const choices = readings.map(({ set, labels }) => `--subject-parts ${set.map((j) => j + 1)} ${outcomeOf(labels)}`);
  return new InputError(
    `cannot tell which parts of ${quoted(paths[0])} name the subject. Give ${[...choices, "a --subject-pattern"].join(" or ")}.`,
  );
}

/** What a choice of subjects would give, to help the user choose. */
function outcomeOf(labels: readonly string[]): string {
  const sizes = Array.from(groupedBy(labels, String).values(), ({ length }) => length);
  return `(${quoted(labels[0])}: ${sizes.length} subjects of ${countRangeText(countRangeOf(sizes))} samples)`;
}
