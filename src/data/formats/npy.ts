import { damaged, quoted } from "../../core/problems.ts";
import { type ArrayFile, sizeOf, type Variable } from "./array.ts";
import { type Declared, type Needs, readDeclared } from "./declared.ts";
import { checkLimit } from "./limits.ts";
import { dataViewOf, isNumberType, numbersOf } from "./numbers.ts";
import type { ZipEntry } from "./zip.ts";

const FORMAT = "an NPY array";
const MAGIC = "\x93NUMPY";

export const isNpy = (bytes: Uint8Array): boolean => String.fromCharCode(...bytes.subarray(0, 6)) === MAGIC;

/** JSON holds whatever the object turns out to be: a dictionary, a list of records, a data frame or a pair of arrays. */
export const pickled = (what: string, module: string, load: string): string =>
  `${what}, which can run code when read. If you trust it, convert it in Python: import json, ${module}; d = ${load}; ` +
  "json.dump({str(k): d[k] for k in d} if isinstance(d, dict) else d, open('new.json', 'w'), " +
  "default=lambda a: a.reset_index().to_dict('records') if hasattr(a, 'columns') else a.tolist())";

const PICKLED_ARRAY = pickled("holds pickled Python objects", "numpy", "numpy.load(FILE, allow_pickle=True).tolist()");
const RECORDS =
  "holds records with named fields. Convert it in Python: import numpy; a = numpy.load(FILE); " +
  "a = a if hasattr(a, 'dtype') else next(v for v in a.values() if v.dtype.names); numpy.savez('new.npz', **{k: a[k] for k in a.dtype.names})";

/** From a file's first bytes, which may be too few to tell the shape. */
function headerOf(bytes: Uint8Array): { text: string; start: number; shape?: number[] } {
  if (!isNpy(bytes) || bytes.length < 12 || bytes[6] < 1 || bytes[6] > 3) throw damaged(FORMAT, "no NPY signature");
  const view = dataViewOf(bytes);
  const start = bytes[6] === 1 ? 10 + view.getUint16(8, true) : 12 + view.getUint32(8, true);
  const text = new TextDecoder().decode(bytes.subarray(bytes[6] === 1 ? 10 : 12, Math.min(start, 2 ** 20)));
  const lengths = /['"]shape['"]\s*:\s*\(([\dL, ]*)\)/.exec(text)?.[1];
  return { text, start, shape: lengths === undefined ? undefined : (lengths.match(/\d+/g) ?? []).map(Number) };
}

/** Versions 1 to 3 of numpy.lib.format. The values may be a view of `bytes`. */
export function readNpy(bytes: Uint8Array, name: string): Variable {
  const { text, start, shape } = headerOf(bytes);
  if (start > Math.min(bytes.length, 2 ** 20)) throw damaged(FORMAT, "its header is cut short");
  if (/['"]descr['"]\s*:\s*\[/.test(text)) return { name, reason: RECORDS };
  const type = /['"]descr['"]\s*:\s*['"]([^'"]+)['"]/.exec(text)?.[1];
  const fortran = /['"]fortran_order['"]\s*:\s*(True|False)/.exec(text)?.[1];
  if (!type || !fortran || !shape) throw damaged(FORMAT, "its header cannot be understood");

  const [, order, kind, size] = /^([<>|=]?)([a-zA-Z])(\d*)/.exec(type) ?? [];
  if (kind === "O") return { name, reason: PICKLED_ARRAY };
  const code = kind === "b" ? "u1" : `${kind}${size}`;
  const width = Number(code.slice(1)) * (kind === "U" ? 4 : 1);
  if (!(isNumberType(code) || (/^[US]$/.test(kind) && width > 0)))
    return { name, reason: `holds values of type ${quoted(type)}. Save plain real numbers or strings.` };
  checkLimit("values", sizeOf(shape));
  const body = bytes.subarray(start);
  const expected = sizeOf(shape) * width;
  if (body.length !== expected) throw damaged(FORMAT, `${body.length} bytes of data where ${expected} are declared`);
  const bigEndian = order === ">";
  const values = isNumberType(code) ? numbersOf(body, code, bigEndian) : stringsOf(body, width, kind, bigEndian);
  return { name, shape, columnMajor: fortran === "True", values };
}

/** Fixed-width strings padded with zeros: UTF-32 for kind U, bytes for kind S. */
function stringsOf(body: Uint8Array, width: number, kind: string, bigEndian: boolean): string[] {
  const view = dataViewOf(body);
  const decoder = new TextDecoder();
  return Array.from({ length: body.length / width }, (_, i) => {
    let end = (i + 1) * width;
    while (end > i * width && body[end - 1] === 0) end--;
    if (kind === "S") return decoder.decode(body.subarray(i * width, end));
    let text = "";
    for (let at = i * width; at < end; at += 4) {
      const point = view.getUint32(at, !bigEndian);
      if (point > 0x10ffff) throw damaged(FORMAT, "a string is not Unicode");
      text += String.fromCodePoint(point);
    }
    return text;
  });
}

const PICKLED = pickled("holds pickled Python objects", "numpy", "dict(numpy.load(FILE, allow_pickle=True))");
/** Beside a plain matrix they are lists of names, and the matrix may be too large for JSON. */
const PICKLED_LISTS =
  "holds pickled Python objects, which can run code when read. If you trust it, convert it in Python: import numpy; " +
  "numpy.savez('new.npz', **{k: numpy.array(v.tolist()) if v.dtype == object else v for k, v in numpy.load(FILE, allow_pickle=True).items()})";

/** Enough for the header of any array that is read. */
const HEADER_BYTES = 1024;

export function readNpz(entries: readonly ZipEntry[], needs?: Needs): ArrayFile {
  const declared = entries.map((entry): Declared => {
    const name = entry.name.slice(0, -".npy".length);
    const read = (): Variable => readNpy(entry.read(), name);
    return { name, shape: headerOf(entry.start(HEADER_BYTES)).shape ?? [], bytes: entry.size, read };
  });
  const file = readDeclared("NPZ", declared, needs);
  const reason = file.arrays.some(({ shape }) => shape.length > 1) ? PICKLED_LISTS : PICKLED;
  const unreadable = file.unreadable.map((each) => (each.reason === PICKLED_ARRAY ? { ...each, reason } : each));
  return { ...file, unreadable };
}

/** Row-major float32, bytes or Unicode, which NumPy loads without pickles. */
export function writeNpy(values: Float32Array | Uint8Array | readonly string[], shape: readonly number[]): Uint8Array {
  const [type, body] = typed(values);
  const fields = `{'descr': '${type}', 'fortran_order': False, 'shape': (${shape.join(", ")},), }`;
  const start = Math.ceil((11 + fields.length) / 64) * 64;
  const header = `${MAGIC}\x01\0\0\0${fields}`.padEnd(start - 1);
  const bytes = new Uint8Array(start + body.byteLength);
  bytes.set(Array.from(`${header}\n`, (character) => character.charCodeAt(0)));
  dataViewOf(bytes).setUint16(8, start - 10, true);
  bytes.set(new Uint8Array(body.buffer, body.byteOffset, body.byteLength), start);
  return bytes;
}

function typed(values: Float32Array | Uint8Array | readonly string[]): [type: string, body: ArrayBufferView] {
  if (values instanceof Float32Array) return ["<f4", values];
  if (values instanceof Uint8Array) return ["|u1", values];
  const points = values.map((text) => Array.from(text, (character) => character.codePointAt(0) ?? 0));
  const width = points.reduce((most, row) => Math.max(most, row.length), 1);
  const body = new Uint32Array(values.length * width);
  for (const [i, row] of points.entries()) body.set(row, i * width);
  return [`<U${width}`, body];
}
