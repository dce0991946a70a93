/** The tallies of finished tasks, kept under the study's fingerprint until its results are safe. They are counts only. */
import fs from "node:fs";
import { join } from "node:path";
import { messageOf } from "../../core/errors.ts";
import { cacheFolder, OWNER_ONLY_FILE, OWNER_ONLY_FOLDER } from "../../core/machine/files.ts";
import type { Checkpoint, Kept } from "../engine/run.ts";
import type { Tallies } from "../engine/study.ts";
import { checksummed, readChecksummed } from "./checksummed.ts";

/** A run shorter than this writes nothing. */
const FIRST_SAVE_MS = 2500;
const SAVE_EVERY_MS = 1000;
const ABANDONED_AFTER_MS = 14 * 24 * 3600 * 1000;

/** Release 0.1.0 kept protected codes in folders without this prefix. */
const PREFIX = "tallies-";

/** Removes what runs abandoned long ago, and all that holds codes. Only folders that btpeval names are touched. */
export function sweepCheckpoints(): void {
  const root = cacheFolder("checkpoints");
  try {
    for (const name of fs.readdirSync(root).filter((each) => /[\da-f]{64}-\d+-of-\d+$/.test(each))) {
      const modified = fs.statSync(join(root, name), { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
      const isStale = !name.startsWith(PREFIX) || Date.now() - modified > ABANDONED_AFTER_MS;
      if (isStale) fs.rmSync(join(root, name), { recursive: true, force: true });
    }
  } catch {
    // There is no such folder, or it is not ours to change.
  }
}

/** `flush` saves what is waiting, however short the run was. */
export function openCheckpoint(name: string): Checkpoint & { flush(): void } {
  const folder = join(cacheFolder("checkpoints"), PREFIX + name);
  const fileOf = (unit: number): string => join(folder, `unit-${unit}`);
  const waiting = new Map<number, { replaces: boolean; entries: Kept[] }>();
  let due = performance.now() + FIRST_SAVE_MS;
  let broken = false;

  /** The study itself does not depend on the disk. */
  const attempt = (work: () => void): void => {
    try {
      if (!broken) work();
    } catch (error) {
      broken = true;
      const remedy = "Set BTPEVAL_CACHE to a folder with room.";
      process.emitWarning(`This run cannot be resumed if it is killed (${messageOf(error)}). ${remedy}`);
    }
  };
  const saveUnit = (file: string, replaces: boolean, bytes: Buffer): void => {
    fs.mkdirSync(folder, { recursive: true, mode: OWNER_ONLY_FOLDER });
    const target = replaces ? `${file}.${process.pid}.tmp` : file;
    fs.writeFileSync(target, bytes, { mode: OWNER_ONLY_FILE, flag: replaces ? "w" : "a" });
    if (replaces) fs.renameSync(target, file);
  };
  const save = (): void => {
    for (const [unit, { replaces, entries }] of waiting) {
      attempt(() => saveUnit(fileOf(unit), replaces, Buffer.concat(entries.map(checksummed))));
    }
    waiting.clear();
    due = performance.now() + SAVE_EVERY_MS;
  };
  const add = (unit: number, replaces: boolean, entries: Kept[]): void => {
    const pending = (!replaces && waiting.get(unit)) || { replaces, entries: [] };
    pending.entries.push(...entries);
    waiting.set(unit, pending);
    if (performance.now() >= due) save();
  };

  return {
    recall(unit: number): Map<string, Tallies> {
      let entries: Kept[] = [];
      attempt(() => {
        if (!fs.existsSync(fileOf(unit))) return;
        const { values, wholeBytes } = readChecksummed<Kept>(fs.readFileSync(fileOf(unit)));
        fs.truncateSync(fileOf(unit), wholeBytes);
        entries = values;
      });
      return new Map(entries);
    },
    keep: (unit: number, kept: Kept): void => add(unit, false, [kept]),
    keepOnly: (unit: number, kept: Kept[]): void => add(unit, true, kept),
    flush: save,
    discard(): void {
      broken = false;
      if (fs.existsSync(folder)) attempt(() => fs.rmSync(folder, { recursive: true, force: true }));
    },
  };
}
