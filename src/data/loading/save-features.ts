import { createReadStream, existsSync, statSync } from "node:fs";
import { extname } from "node:path";
import { buffer } from "node:stream/consumers";
import { InputError } from "../../core/errors.ts";
import { OWNER_ONLY_FILE, writeWhole } from "../../core/machine/files.ts";
import { createMatrix } from "../../core/matrix.ts";
import { inFile } from "../../core/problems.ts";
import { counted } from "../../core/wording.ts";
import { checkFeatures } from "../datasets/checks.ts";
import { sizeOfData } from "../datasets/create.ts";
import { NO_SPLIT } from "../datasets/split.ts";
import { featuresAsCsv, featuresAsNpz } from "../formats/feature-file.ts";
import { loadSamples } from "./load-dataset.ts";
import type { LoadOptions } from "./load-options.ts";
import { unreadable } from "./read-file.ts";

/** Writes a folder's features, labels and file names to an .npz or .csv file. Returns a line that says what was written. */
export async function saveFeatures(folder: string, out: string, options: LoadOptions = {}): Promise<string> {
  const ending = extname(out).toLowerCase();
  if (ending !== ".npz" && ending !== ".csv")
    throw new InputError(`${out}: features are written as NPZ or CSV. End the name with .npz or .csv.`);
  await checkReplaceable(out);
  const samples = await inFile(folder, async () => {
    if (statSync(folder, { throwIfNoEntry: false })?.isFile())
      throw new InputError("is not a folder. Give the folder that holds the images.");
    return loadSamples(folder, options);
  });
  await inFile(folder, () => checkFeatures(samples));
  const { features, sampleSpace, labels = [], sampleNames: files = [], split, reading } = samples;
  if (sampleSpace && ending === ".csv")
    throw new InputError(`${out}: CSV would lose the shape of iris codes and sets of points. End the name with .npz.`);
  const sides =
    options.split === false ? files.map(() => NO_SPLIT) : split?.enrols.map((enrols) => (enrols ? "enrol" : "probe"));
  const file = { features, sampleSpace, labels, files, split: sides };
  await checkReplaceable(out);
  await writeWhole(out, ending === ".npz" ? featuresAsNpz(file) : Buffer.concat(featuresAsCsv(file)), OWNER_ONLY_FILE);
  const size = sizeOfData(new Set(labels).size, samples);
  const skipped = reading?.leftOut.length ? `; ${counted(reading.leftOut.length, "file")} left out` : "";
  return `${out}: ${size} (subjects from ${reading?.subjectsFrom}${skipped})`;
}

/** Room for two lines of CSV from the largest bank. */
const HEAD_BYTES = 2 ** 18;

/** A ZIP entry's header, up to its checksum. Its date is one that only btpeval writes. */
function isOwnNpz(head: Buffer): boolean {
  const own = featuresAsNpz({ features: createMatrix(0, 0), labels: [], files: [] });
  return head.subarray(0, 14).equals(own.subarray(0, 14));
}

/** Our header, and numbers spelled as ours are: float32 to nine digits. */
function isOwnCsv(head: Buffer): boolean {
  const [header, firstRow = ""] = head.toString().split("\n");
  const features = /^subject,file(?:,split)?((?:,f\d+)+)$/.exec(header)?.[1].match(/,/g)?.length;
  const isOurs = (cell: string): boolean => cell === String(Number(Math.fround(Number(cell)).toPrecision(9)));
  return features !== undefined && firstRow.split(",").slice(-features).every(isOurs);
}

/** Throws unless the path is free, or holds an empty file or an earlier feature file of ours, and not another's with the same columns. */
function checkReplaceable(path: string): Promise<void> {
  return inFile(path, async () => {
    if (!existsSync(path)) return;
    if (statSync(path).isFile()) {
      const head = await buffer(createReadStream(path, { end: HEAD_BYTES })).catch(unreadable);
      if (head.length === 0 || isOwnNpz(head) || isOwnCsv(head)) return;
    }
    throw new InputError("exists, and is not a feature file that btpeval wrote. Move it, or choose another --out.");
  });
}
