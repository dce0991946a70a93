import zlib from "node:zlib";
import { type ArrayFile, fileOf, isShape, sizeOf, type Variable } from "./array.ts";
import { checkLimit } from "./limits.ts";
import { stackCells, textArray, unreadableClass } from "./matlab-values.ts";
import { dataViewOf, type Numbers, type NumberType, numbersOf } from "./numbers.ts";

// Level 5 of MathWorks' "MAT-File Format", which MATLAB 5 to 7 write.

const HEADER_BYTES = 128;
const MATRIX = 14;
const COMPRESSED = 15;
const UTF8 = 16;
const NUMBER_TYPES: Record<number, NumberType> = {
  1: "i1",
  2: "u1",
  3: "i2",
  4: "u2",
  5: "i4",
  6: "u4",
  7: "f4",
  9: "f8",
  12: "i8",
  13: "u8",
  17: "u2",
  18: "u4",
};
const CELL = 1;
const STRUCT = 2;
const CHAR = 4;
const SPARSE = 5;
const DOUBLE = 6;
const UINT64 = 15;
const OPAQUE = 17;
const COMPLEX_FLAG = 0x800;
const DEEPEST = 16;

interface Element {
  readonly type: number;
  readonly data: Uint8Array;
  readonly bigEndian: boolean;
}

export function readMat(bytes: Uint8Array): ArrayFile {
  const order = String.fromCharCode(bytes[126], bytes[127]);
  if (order !== "IM" && order !== "MI") throw new Error("its header is cut short");
  const bigEndian = order === "MI";
  let expanded = 0;
  const variables = elementsOf(bytes.subarray(HEADER_BYTES), bigEndian).flatMap((element) => {
    if (element.type !== COMPRESSED) return variablesOf(element);
    // The first bytes declare the size, so it is checked before the rest is expanded.
    const start = zlib.inflateSync(element.data.subarray(0, 512), { finishFlush: zlib.constants.Z_SYNC_FLUSH });
    const size = 8 + dataViewOf(start).getUint32(4, !bigEndian);
    expanded += size;
    checkLimit("expandedBytes", expanded);
    checkLimit("values", declaredValues(start, bigEndian));
    const room = size + 64;
    const inflated = zlib.inflateSync(element.data, { maxOutputLength: room, chunkSize: room });
    return elementsOf(inflated, bigEndian).flatMap((inner) => variablesOf(inner));
  });
  // The nameless variable is MATLAB's own store for objects.
  const named = variables.filter(({ name }) => name !== "");
  return fileOf("MAT", named);
}

/** A variable starts with its tag, 16 bytes of flags, and then its dimensions as 32-bit integers. */
function declaredValues(start: Uint8Array, bigEndian: boolean): number {
  const word = (at: number): number => dataViewOf(start).getUint32(at, !bigEndian);
  if (start.length < 40 || word(24) !== 5 || (word(16) & 0xff) < DOUBLE) return 0;
  return sizeOf(Array.from({ length: Math.min(word(28), start.length - 32) >> 2 }, (_, axis) => word(32 + 4 * axis)));
}

function elementsOf(bytes: Uint8Array, bigEndian: boolean): Element[] {
  const view = dataViewOf(bytes);
  const elements: Element[] = [];
  for (let at = 0; at < bytes.length; ) {
    if (at + 8 > bytes.length) throw new Error("it is cut short");
    const tag = view.getUint32(at, !bigEndian);
    // Up to four bytes of data share their tag's eight.
    const small = tag >>> 16 !== 0;
    const type = tag & 0xffff;
    const start = at + (small ? 4 : 8);
    const size = small ? tag >>> 16 : view.getUint32(at + 4, !bigEndian);
    if (type === 0 || start + size > (small ? at + 8 : bytes.length)) throw new Error("it is cut short");
    elements.push({ type, data: bytes.subarray(start, start + size), bigEndian });
    at = type === COMPRESSED ? start + size : at + Math.ceil((start + size - at) / 8) * 8;
  }
  return elements;
}

function numbersIn(element: Element | undefined): Numbers {
  const type = element && NUMBER_TYPES[element.type];
  if (!type) throw new Error("numbers are missing");
  return numbersOf(element.data, type, element.bigEndian);
}

const textIn = (bytes: Uint8Array): string => new TextDecoder().decode(bytes).replace(/\0.*/s, "");

/** A struct gives one variable for each field, named `struct.field`. */
function variablesOf(element: Element, given?: string, depth = 0): Variable[] {
  if (element.type !== MATRIX || depth > DEEPEST) throw new Error("a variable cannot be understood");
  if (element.data.length === 0) return [{ name: given ?? "", shape: [0], columnMajor: true, values: [] }];
  const [flagged, sized, named, ...parts] = elementsOf(element.data, element.bigEndian);
  const flags = Number(numbersIn(flagged)[0]);
  const kind = flags & 0xff;
  if (!named) throw new Error("a variable has no name");
  if (kind === OPAQUE) return [unreadableClass(given ?? textIn(sized.data), "string, table or other object")];
  const name = given ?? textIn(named.data);
  const shape = Array.from(numbersIn(sized) as Int32Array, Number);
  if (shape.length < 2 || !isShape(shape)) throw new Error("a variable has no size");
  const expect = (count: number, each = 1): void => {
    if (count !== sizeOf(shape) * each) throw new Error(`${count} values where ${shape.join(" x ")} are declared`);
  };
  const stack = (field: string, cells: readonly Element[]): Variable[] => {
    const contents = cells.map((cell) => variablesOf(cell, field, depth + 1));
    if (contents.length === 1) return contents[0];
    const arrays = contents.map((inner) => (inner.length === 1 ? inner[0] : unreadableClass(field, "struct")));
    return [stackCells(field, shape, arrays)];
  };

  if (kind === CELL) {
    expect(parts.length);
    return stack(name, parts);
  }
  if (kind === STRUCT) {
    const width = Number(numbersIn(parts[0])[0]);
    const names = parts[1].data;
    const cells = parts.slice(2);
    const count = width >= 1 ? Math.floor(names.length / width) : 0;
    expect(cells.length, count);
    return Array.from({ length: count }, (_, f) => {
      const field = `${name}.${textIn(names.subarray(f * width, (f + 1) * width))}`;
      const own = cells.filter((_, i) => i % count === f);
      return stack(field, own);
    }).flat();
  }
  if (kind === CHAR) {
    const utf8 = parts[0]?.type === UTF8 && new TextDecoder().decode(parts[0].data);
    const units = utf8 === false ? numbersIn(parts[0]) : utf8.split("").map((unit) => unit.charCodeAt(0));
    // One string may have its length declared in bytes or in characters.
    if (shape[0] !== 1) expect(units.length);
    return [textArray(name, shape, units)];
  }
  if (kind < DOUBLE || kind > UINT64) return [unreadableClass(name, kind === SPARSE ? "sparse matrix" : "object")];
  if (flags & COMPLEX_FLAG) return [{ name, reason: "is complex. Save abs() or real() of it." }];
  const values = numbersIn(parts[0]);
  expect(values.length);
  return [{ name, shape, columnMajor: true, values }];
}
