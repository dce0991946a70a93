import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { InputError } from "../../core/errors.ts";
import { damaged, inFile, oneLine, quoted } from "../../core/problems.ts";
import { groupedBy } from "../datasets/grouping.ts";
import { oneSample, stacked } from "../datasets/join.ts";
import { readBytes } from "../loading/read-file.ts";
import { numberOf } from "../tables/cells.ts";
import { type ArrayFile, fileOf } from "./array.ts";
import { checkLimit } from "./limits.ts";
import { dataViewOf, numbersOf } from "./numbers.ts";
import { filledLines, type Source } from "./source.ts";

// An archive (ark) repeats a key, a space and an object. A binary object is "\0B", a type such as "FV ", each
// dimension as the byte 4 and an int32, and the values. A text object is numbers in brackets, a row on each line.

export const KALDI = "Kaldi";
const FORMAT = "a Kaldi archive";
const SPACE = 0x20;
const CLOSING_BRACKET = 0x5d;
const decoder = new TextDecoder();

export function readArk(bytes: Uint8Array): ArrayFile {
  const keys: string[] = [];
  const vectors: Float32Array[] = [];
  for (let at = 0; at < bytes.length; ) {
    const space = bytes.indexOf(SPACE, at);
    const key = decoder.decode(bytes.subarray(at, Math.min(space < 0 ? bytes.length : space, at + 4096))).trim();
    if (space < 0 && key === "") break;
    if (space < 0 || !/^\P{Cc}+$/u.test(key)) throw damaged(FORMAT, `no key at byte ${at}`);
    const { vector, end } = vectorAt(bytes, space + 1, key);
    checkLimit("samples", keys.push(key));
    vectors.push(vector);
    at = end;
  }
  return fileOfUtterances(keys, vectors);
}

function vectorAt(bytes: Uint8Array, start: number, key: string): { vector: Float32Array; end: number } {
  const broken = (): InputError => damaged(FORMAT, `no whole vector for ${quoted(key)}`);
  const frames = (): InputError =>
    new InputError(
      `${quoted(key)} is a matrix of frames, where one vector is expected. Give x-vectors, i-vectors or other embeddings.`,
    );
  const opening = String.fromCharCode(...bytes.subarray(start, start + 5));
  if (/^\s*\[/.test(opening)) {
    const end = bytes.indexOf(CLOSING_BRACKET, start);
    if (end < 0) throw broken();
    const text = decoder.decode(bytes.subarray(start + opening.indexOf("[") + 1, end)).trim();
    if (text.includes("\n")) throw frames();
    return { vector: Float32Array.from(text.split(/\s+/), (item) => numberOf(item)), end: end + 1 };
  }
  if (opening.startsWith("\0BCM")) throw frames();
  const [, precision, kind] = /^\0B([FD])([VM]) $/.exec(opening) ?? [];
  const sizes = kind === "M" ? [start + 5, start + 10] : [start + 5];
  const first = start + 5 + 5 * sizes.length;
  if (!kind || first > bytes.length || sizes.some((at) => bytes[at] !== 4)) throw broken();
  const [length, rows = 1] = sizes.map((at) => dataViewOf(bytes).getUint32(at + 1, true)).reverse();
  if (rows !== 1) throw frames();
  const end = first + length * (precision === "F" ? 4 : 8);
  if (end > bytes.length) throw broken();
  return { vector: numbersOf(bytes.subarray(first, end), precision === "F" ? "f4" : "f8") as Float32Array, end };
}

function fileOfUtterances(keys: readonly string[], vectors: readonly Float32Array[]): ArrayFile {
  if (keys.length === 0) throw new InputError("lists no utterances. Check that it was saved whole.");
  const samples = vectors.map((vector) => oneSample(vector));
  const { rows, columns, data } = stacked(samples, (k) => quoted(keys[k])).features;
  const matrix = { name: "vectors", shape: [rows, columns], values: data };
  return fileOf(KALDI, [matrix, { name: "utterance", shape: [rows], values: keys }]);
}

export const isScript = (head: Uint8Array, name: string): boolean =>
  /\.scp$/i.test(name) || /^\S+\s+\S+\.ark:\d+\r?\n/.test(decoder.decode(head.subarray(0, 4096)));

/** A script (scp) tells where each key's object is. Kaldi also allows commands there, which are never run. */
export async function loadScript(source: Source, path: string): Promise<ArrayFile> {
  const entries = Array.from(filledLines(source), ({ line, text }, row) => {
    checkLimit("samples", row + 1);
    const [, key, archive, offset] = /^(\S+)\s+(\S[^\0]*):(\d+)$/.exec(text.trim()) ?? [];
    if (key) return { row, key, archive, offset: Number(offset) };
    const remedy = "Give the scp file that was written with the vectors, such as xvector.scp";
    throw new InputError(`line ${line} is not a key followed by ARCHIVE:OFFSET. ${remedy}.`);
  });
  const keys = entries.map(({ key }) => key);
  const vectors: Float32Array[] = [];
  let values = 0;
  for (const [name, own] of groupedBy(entries, ({ archive }) => archive)) {
    const found = findArchive(name, path);
    await inFile(found, async () => {
      const bytes = await readBytes(found);
      for (const { row, key, offset } of own) {
        vectors[row] = Float32Array.from(vectorAt(bytes, offset, key).vector);
        values += vectors[row].length;
        checkLimit("values", values);
      }
    });
  }
  return fileOfUtterances(keys, vectors);
}

/**
 * Kaldi writes paths as seen from where it ran, and the files may have moved since. The one beside the script comes
 * before the working folder's, which may be another experiment's archive of the same name.
 */
function findArchive(archive: string, script: string): string {
  const folder = resolve(dirname(script));
  const parts = archive.split(/[/\\]/);
  const above = parts.map((_, levels) => resolve(folder, "../".repeat(levels), archive));
  const moved = parts.map((_, start) => resolve(folder, ...parts.slice(start)));
  const found = [...above, ...moved, archive].find((candidate) => existsSync(candidate));
  if (found) return found;
  throw new InputError(`points to ${oneLine(archive)}, which does not exist. Put that archive beside the scp file.`);
}
