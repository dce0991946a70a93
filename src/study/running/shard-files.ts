import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { InputError } from "../../core/errors.ts";
import { writeWhole } from "../../core/machine/files.ts";
import { inFile } from "../../core/problems.ts";
import { readBytes, unreadable } from "../../data/loading/read-file.ts";
import { joinShards, type Shard } from "../engine/shards.ts";
import { VERSION } from "../engine/study.ts";
import { type ExtrasOptions, finishStudy, refuseTooManyScores } from "../results/finish.ts";
import type { Results } from "../results/results.ts";
import { checksummed, readChecksummed } from "./checksummed.ts";

const SHARD_FILE = /^shard-(\d+)-of-\d+\.[\da-f]{8}\.tallies$/;

/** The fingerprint in the name keeps one study's shard from replacing another's. Returns the file's path. */
export async function writeShard(shard: Shard, folder: string): Promise<string> {
  const path = join(folder, `shard-${shard.index}-of-${shard.count}.${shard.study.fingerprint.slice(0, 8)}.tallies`);
  await writeWhole(path, checksummed(shard));
  return path;
}

/** The folder's shard files, in order. */
export async function shardsIn(folder: string): Promise<{ index: number; path: string }[]> {
  const names = (await readdir(folder).catch(unreadable)).filter((name) => SHARD_FILE.test(name)).sort();
  const shards = names.map((name) => ({ index: Number(SHARD_FILE.exec(name)?.[1]), path: join(folder, name) }));
  return shards.sort((a, b) => a.index - b.index);
}

async function readShard(path: string): Promise<Shard> {
  const bytes = await readBytes(path);
  const [shard] = readChecksummed<Shard>(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)).values;
  if (!shard?.study) throw new InputError("is damaged, or is not a shard. Run that shard again.");
  if (shard.study.version !== VERSION)
    throw new InputError(`was made by btpeval ${shard.study.version}. Merge it with that version.`);
  return shard;
}

async function* eachShard(places: readonly string[]): AsyncGenerator<[string, Shard]> {
  for (const place of places) {
    const stats = await inFile(place, () => stat(place).catch(unreadable));
    const files = stats.isDirectory() ? await inFile(place, () => shardsIn(place)) : [{ path: place }];
    for (const { path } of files) yield [path, await inFile(path, () => readShard(path))];
  }
}

/** The results of a whole study, from the files or folders that its shards were written to. */
export async function mergeShards(places: readonly string[], options: ExtrasOptions = {}): Promise<Results> {
  const finished = await joinShards(eachShard(places));
  if (options.scores) refuseTooManyScores(finished.study);
  return finishStudy(finished, options);
}
