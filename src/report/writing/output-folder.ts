/** Puts one study's files into a folder: all or none, never over or among those of another study or of the user. */
import * as fs from "node:fs";
import { dirname, join, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { InputError } from "../../core/errors.ts";
import { unwritable } from "../../core/machine/files.ts";
import { scratchPath, sweepScratch, withScratch } from "../../core/machine/scratch.ts";

export const RESULTS_FILE = "results.json";
export const REPORT_FILE = "report.html";
/** Names the files that are ours to move. */
const LIST_FILE = "btpeval-files.txt";
const OUR_NAMES = /^(results\.json|(report|answer)\.html|(tables|figures|scores)(\/[\p{L}\p{N}_][\p{L}\p{N}_.-]*)+)$/u;
/** A run that has written nothing for this long is not waited for. */
const STALLED_MS = 10_000;

/** Contents by path within the folder. */
export type Files = Map<string, string | Uint8Array>;
export interface Placed {
  /** The folder asked for, or a new one inside it when a file of the user's was in the way. */
  readonly folder: string;
  readonly movedEarlierTo?: string;
}
type Move = [from: string, to: string];

const isTaken = (path: string): boolean => fs.lstatSync(path, { throwIfNoEntry: false }) !== undefined;

export function ourFiles(folder: string): string[] {
  const list = join(folder, LIST_FILE);
  const names = fs.existsSync(list) ? fs.readFileSync(list, "utf8").split(/\r?\n/) : [];
  return [...new Set(names)].filter((name) => OUR_NAMES.test(name) && fs.existsSync(join(folder, name)));
}

function holdsResults(folder: string, json: string | Uint8Array | undefined): boolean {
  try {
    return isDeepStrictEqual(JSON.parse(fs.readFileSync(join(folder, RESULTS_FILE), "utf8")), JSON.parse(String(json)));
  } catch {
    return false;
  }
}

/** Throws unless outputs can go there; creates nothing. A results.json equal to `json` is not in the way. */
export function checkOutputFolder(folder: string, json?: string): void {
  try {
    if (folder === "") throw new InputError("--out is empty. Name a folder.");
    let existing = resolve(folder);
    while (!fs.existsSync(existing)) existing = dirname(existing);
    if (!fs.statSync(existing).isDirectory()) throw new Error(`${existing} is not a folder`);
    fs.accessSync(existing, fs.constants.W_OK | fs.constants.X_OK);
    const trial = scratchPath(existing);
    fs.mkdirSync(trial);
    fs.rmdirSync(trial);

    if (!fs.existsSync(folder) && isTaken(folder)) throw new Error("it is a link to nothing");

    const harmless = [...ourFiles(folder), ...(json && holdsResults(folder, json) ? [RESULTS_FILE] : [])];
    const foreign = [RESULTS_FILE, REPORT_FILE].find((name) => isTaken(join(folder, name)) && !harmless.includes(name));
    if (foreign) {
      throw new InputError(`${join(folder, foreign)}: btpeval did not put it there. Move it, or choose another --out.`);
    }
    for (const path of ["tables", "figures", "scores", "earlier"].map((name) => join(folder, name))) {
      if (isTaken(path) && !fs.statSync(path).isDirectory()) throw new Error(`${path} is not a folder`);
    }
  } catch (error) {
    throw unwritable(folder, error);
  }
}

function datedFolder(prefix: string, date: Date): string {
  const base = `${prefix}${date.toISOString().slice(0, 19).replaceAll(":", "-")}Z`;
  let path = base;
  for (let copy = 2; isTaken(path); copy++) path = `${base}-${copy}`;
  return path;
}

function moveAllOrNone(moves: Move[]): void {
  const done: Move[] = [];
  try {
    for (const [from, to] of moves) {
      fs.mkdirSync(dirname(to), { recursive: true });
      fs.renameSync(from, to);
      done.push([from, to]);
    }
  } catch (error) {
    for (const [from, to] of done.reverse()) fs.renameSync(to, from);
    throw error;
  }
}

function removeEmptiedFolders(folder: string, names: string[]): void {
  const ancestorsOf = (name: string): string[] =>
    dirname(name) === "." ? [] : [dirname(name), ...ancestorsOf(dirname(name))];
  for (const name of new Set(names.flatMap(ancestorsOf).sort().reverse())) {
    try {
      fs.rmdirSync(join(folder, name));
    } catch {
      // It still holds something.
    }
  }
}

function publish(staging: string, folder: string, files: Files): Placed {
  const earlier = ourFiles(folder);
  const sameResults = holdsResults(folder, files.get(RESULTS_FILE));
  const isCurrent = (name: string): boolean => {
    if (name === RESULTS_FILE) return true;
    const content = files.get(name);
    // Files not asked for this time, such as PDFs, stay if the report shows that they came from the same results.
    if (content === undefined) return name !== REPORT_FILE && isCurrent(REPORT_FILE);
    return earlier.includes(name) && fs.readFileSync(join(folder, name)).equals(Buffer.from(content));
  };
  // Drawing the same results again displaces only what has changed, such as a table edited by hand.
  const outgoing = earlier.filter((name) => !(sameResults && isCurrent(name)));
  const incoming = [...files.keys()].filter((name) => !(sameResults && isCurrent(name)));
  const kept = earlier.filter((name) => !outgoing.includes(name));
  const writeList = (names: string[]): void => fs.writeFileSync(join(staging, LIST_FILE), `${names.join("\n")}\n`);

  if (incoming.some((name) => isTaken(join(folder, name)) && !outgoing.includes(name))) {
    // A file of the user's is in the way, and a refusal now would throw the computing away.
    const beside = datedFolder(join(folder, "results-"), new Date());
    writeList([...files.keys()]);
    fs.renameSync(staging, beside);
    return { folder: beside };
  }

  const list = join(folder, LIST_FILE);
  const earlierList = join(staging, "earlier-list");
  const archive = outgoing.length > 0 ? datedFolder(join(folder, "earlier/"), fs.statSync(list).mtime) : undefined;
  writeList([...kept, ...incoming]);
  // The list is replaced in one step, so that wherever a kill falls, it names all our files in the folder.
  if (fs.existsSync(list)) fs.cpSync(list, earlierList, { preserveTimestamps: true });
  const movesOut = (to: string): Move[] => [
    ...outgoing.toReversed().map((name): Move => [join(folder, name), join(to, name)]),
    [earlierList, join(to, LIST_FILE)],
  ];
  const movesIn = [LIST_FILE, ...incoming].map((name): Move => [join(staging, name), join(folder, name)]);
  try {
    // results.json leaves first and arrives last, so that it vouches for the files around it.
    moveAllOrNone([...(archive ? movesOut(archive) : []), ...movesIn]);
  } catch (error) {
    if (fs.existsSync(earlierList)) fs.renameSync(earlierList, list);
    throw error;
  }
  removeEmptiedFolders(folder, outgoing);
  return archive ? { folder, movedEarlierTo: archive } : { folder };
}

/** A run's scratch folder is also its claim: one that sees another's, having made its own, gives way. */
function placeIfAlone(files: Files, folder: string, scratch: string): Placed | undefined {
  fs.mkdirSync(scratch);
  if (sweepScratch(folder).some(({ path, idleMs }) => path !== scratch && idleMs < STALLED_MS)) return undefined;
  const staging = join(scratch, "new");
  for (const [name, content] of files) {
    fs.mkdirSync(dirname(join(staging, name)), { recursive: true });
    fs.writeFileSync(join(staging, name), content);
    fs.utimesSync(scratch, new Date(), new Date());
  }
  return publish(staging, folder, files);
}

/** Runs that end together take turns. */
export async function placeFiles(files: Files, folder: string): Promise<Placed> {
  try {
    fs.mkdirSync(folder, { recursive: true });
    for (;;) {
      const placed = await withScratch(folder, (scratch) => placeIfAlone(files, folder, scratch));
      if (placed) return placed;
      // At random, or two runs could give way to each other for ever.
      await setTimeout(100 * Math.random());
    }
  } catch (error) {
    throw unwritable(folder, error);
  }
}
