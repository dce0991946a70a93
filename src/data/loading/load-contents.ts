import { InputError } from "../../core/errors.ts";
import { decoding } from "../../core/problems.ts";
import { type ArrayFile, fileOf, isReadable } from "../formats/array.ts";
import type { Needs } from "../formats/declared.ts";
import { WSQ } from "../formats/image-raster.ts";
import { isScript, loadScript, readArk } from "../formats/kaldi.ts";
import { readMat } from "../formats/mat.ts";
import { TEMPLATE_SIGNATURE } from "../formats/minutiae.ts";
import { isNpy, pickled, readNpy, readNpz } from "../formats/npy.ts";
import { signatureOf } from "../formats/numbers.ts";
import { readSafetensors } from "../formats/safetensors.ts";
import { linesOf, type Source, sourceOf } from "../formats/source.ts";
import { type ZipEntry, zipEntries } from "../formats/zip.ts";
import type { TableFile } from "../tables/table.ts";
import { openSource } from "./read-file.ts";

export type Contents = ArrayFile | TableFile;

const PICKLE = pickled("is a Python pickle", "pickle", "pickle.load(open(FILE, 'rb'))");
const TORCH = pickled("is a PyTorch pickle", "torch", "torch.load(FILE, map_location='cpu', weights_only=False)");
const SAVE_MAT = "Load it in MATLAB or Octave and save it again with save('-v7', ...).";
const OTHER_FORMAT =
  "is neither UTF-8 text nor in a format that btpeval reads. Save its numbers as CSV or NPY. If they are bare floats, " +
  "put their type and shape into this line of Python: import numpy; numpy.save('new.npy', numpy.fromfile(FILE, 'float64').reshape(-1))";

/** Signatures are matched against the first bytes in hexadecimal. */
const REFUSED: readonly [signature: RegExp, message: string][] = [
  [/^(800[2-5]|28(64|6c)70(3\d)+0a)/, PICKLE],
  [/^d0cf11e0/, "is an old or password-protected Excel workbook. Save it as XLSX or CSV."],
  [/^(1f8b|425a683\d314159|fd377a585a|377abcaf|526172211a)/, "is compressed. Unpack it first."],
  [TEMPLATE_SIGNATURE, "is one template of minutiae. Give the folder that holds all of them."],
  [/^ffa0ff/, `is an image in ${WSQ}`],
  [/^(49492a00|4d4d002a|89504e47|ffd8ff|503[25]0a)/, "is one image. Give the folder that holds all of them."],
];
const ZIP = /^504b0[35]0[46]/;
const PARQUET = /^50415231[01]/;
/** HDF5 may follow a user block of 512, 1024, 2048... bytes, as in MAT 7.3. */
const HDF5_OFFSETS = [0, ...Array.from({ length: 22 }, (_, k) => 512 * 2 ** k)];
/** The header's length in eight bytes, of which the last four are 0, and then JSON. */
const SAFETENSORS = /^.{4}\0{4}\{/s;
const ARK = /^[^\s\0]+ (\0B[FDC]| \[\s)/;
/** A table's first cell may be a vector, so a list is JSON only if it holds lists or records, and is not [[0.9]]. */
const JSON_START = /^(?!\[\[[^,[\]]*\]\])(\{\s*"|\[\s*[[{])/;

/** A file's arrays or tables. Call it inside `inFile`, which names the file in errors. */
export const loadContents = async (path: string, needs?: Needs): Promise<Contents> =>
  readContents(await openSource(path), path, needs);

/** Reads any array or table file. The first bytes decide the format; `name` only sharpens a refusal. */
export async function readContents(source: Source, name: string, needs?: Needs): Promise<Contents> {
  const { head, whole } = source;
  if (isScript(head, name)) return loadScript(source, name);
  if (head.length === 0) throw new InputError("is empty. Copy or save it again.");
  const textAt = (at: number, length: number): string => String.fromCharCode(...head.subarray(at, at + length));
  const start = textAt(0, 32);
  const signature = signatureOf(head);
  const namedMat = /\.mat$/i.test(name) && textAt(0, 128).includes("\0");
  const isHdf5 = (bytes: Uint8Array): boolean =>
    HDF5_OFFSETS.some((at) => signatureOf(bytes.subarray(at)) === "894844460d0a1a0a");
  if (isNpy(head)) {
    const array = readNpy(await whole(), "");
    if (!isReadable(array)) throw new InputError(array.reason);
    return fileOf("NPY", [array]);
  }
  if (ZIP.test(signature)) return decoding("a ZIP archive", async () => readArchive(zipEntries(await whole()), needs));
  if (isHdf5(head) || (/\.(h5|hdf5?)$/i.test(name) && isHdf5(await whole()))) {
    const { readHdf5 } = await import("../formats/hdf5.ts");
    return decoding("an HDF5 file", async () => readHdf5(await whole(), start.startsWith("MATLAB"), needs));
  }
  if (/^MATLAB \d\.\d MAT-file/.test(start) || (namedMat && /IM|MI/.test(textAt(126, 2))))
    return decoding("a MAT file", async () => readMat(await whole()));
  if (PARQUET.test(signature)) {
    const { readParquet } = await import("../formats/parquet.ts");
    return decoding("a Parquet file", async () => readParquet(await whole()));
  }
  if (SAFETENSORS.test(start)) return decoding("a safetensors file", async () => readSafetensors(await whole(), needs));
  if (ARK.test(textAt(0, 1024))) return readArk(await whole());

  const refusal = REFUSED.find(([pattern]) => pattern.test(signature));
  if (refusal) throw new InputError(refusal[1]);
  if (namedMat) throw new InputError(`is not a MAT file of version 5 or later. ${SAVE_MAT}`);
  if (start.startsWith("# Created by Octave")) throw new InputError(`is in Octave's own text format. ${SAVE_MAT}`);
  const opening = [...linesOf(sourceOf(head.subarray(0, 1024)))].join("").trimStart();
  if (JSON_START.test(opening) || /\.(jsonl?|ndjson)$/i.test(name))
    return (await import("../formats/json.ts")).readJson(source);
  if (isBinary(head)) throw new InputError(OTHER_FORMAT);
  return { tables: [(await import("../tables/delimited.ts")).readDelimited(source)] };
}

/** Text has next to no control characters, but for UTF-16, which starts with its byte-order mark. */
function isBinary(head: Uint8Array): boolean {
  const start = head.subarray(0, 4096);
  const controls = start.filter((byte) => byte < 9 || (byte > 13 && byte < 26));
  return controls.length > start.length / 100 && !/^(fffe|feff)/.test(signatureOf(head));
}

async function readArchive(entries: readonly ZipEntry[], needs?: Needs): Promise<Contents> {
  const names = entries.map(({ name }) => name);
  if (names.includes("xl/workbook.xml")) return (await import("../tables/xlsx.ts")).readXlsx(entries);
  if (names.some((name) => name.endsWith("data.pkl"))) throw new InputError(TORCH);
  if (names.includes("content.xml")) throw new InputError("is an OpenDocument file. Save it as XLSX or CSV.");
  if (names.every((name) => name.endsWith(".npy"))) return readNpz(entries, needs);
  throw new InputError("is a ZIP archive. Unpack it and give the folder.");
}
