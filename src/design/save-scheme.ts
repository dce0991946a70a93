/** Codes that were made with a scheme.json are useless without it, so one is never overwritten. */
import { lstatSync } from "node:fs";
import { join } from "node:path";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { InputError } from "../core/errors.ts";
import { OWNER_ONLY_FILE, writeWhole } from "../core/machine/files.ts";
import { readBytes } from "../data/loading/read-file.ts";
import { parseBlueprint, revisionOf } from "../schemes/designed/file.ts";

const SCHEME_FILE = "scheme.json";

/** The text of the scheme that is in the folder already, if any. It refuses any other file of that name. */
export async function earlierScheme(folder: string): Promise<string | undefined> {
  const path = join(folder, SCHEME_FILE);
  try {
    if (!lstatSync(path, { throwIfNoEntry: false })) return undefined;
    const text = legacyHookDecode(await readBytes(path));
    parseBlueprint(text);
    return text;
  } catch {
    const remedy = "Move it, or choose another --out.";
    throw new InputError(`${path}: is in the way, and is no scheme that btpeval can read. ${remedy}`);
  }
}

/** Writes `folder`/scheme.json so that only its owner can read it. Another scheme there is moved aside. */
export async function saveScheme(json: string, folder: string): Promise<{ path: string; movedEarlierTo?: string }> {
  const path = join(folder, SCHEME_FILE);
  const earlier = await earlierScheme(folder);
  let movedEarlierTo: string | undefined;
  if (earlier !== undefined && earlier !== json) {
    movedEarlierTo = join(folder, "earlier", `scheme-${revisionOf(earlier).slice(0, 16)}.json`);
    await writeWhole(movedEarlierTo, earlier, OWNER_ONLY_FILE);
  }
  await writeWhole(path, json, OWNER_ONLY_FILE);
  return { path, movedEarlierTo };
}
