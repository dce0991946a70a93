/** Matrices and requests as the bytes that travel to and from a program. docs/protocol.md defines them. */
import { type Code, type Codes, createCodes, unpackCode } from "../../core/codes.ts";
import type { Matrix } from "../../core/matrix.ts";
import { shapeOf, VECTORS } from "../../core/sample-space.ts";
import { copyRows } from "../../maths/kernels/linear.ts";
import { type Key, keyBytes, sha256Of } from "../../maths/random/stream.ts";
import type { Shape } from "../contract.ts";
import { type CodeContents, storeCode } from "../user/values.ts";

export interface WireMatrix {
  readonly rows: number;
  readonly columns: number;
  /** Bits a value: 1 (a row is whole bytes, lowest bit first), or one of `VALUE_TYPES`. */
  readonly width: number;
  readonly bytes: Uint8Array;
}

const VALUE_TYPES = { 8: Uint8Array, 16: Uint16Array, 32: Float32Array, 64: Float64Array };

export const WIDTHS: readonly number[] = [1, ...Object.keys(VALUE_TYPES).map(Number)];

type Values = Code | Float64Array;

export const rowBytes = (columns: number, width: number): number => Math.ceil((columns * width) / 8);

const bytesOf = ({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array =>
  new Uint8Array(buffer, byteOffset, byteLength);

export function wireRow(values: Values): WireMatrix {
  return { rows: 1, columns: values.length, width: 8 * values.BYTES_PER_ELEMENT, bytes: bytesOf(values) };
}

export function wireFeatures({ rows, columns, data }: Matrix): WireMatrix {
  return { rows, columns, width: 32, bytes: bytesOf(data.subarray(0, rows * columns)) };
}

export function wireCodes({ kind, count, stride, data }: Codes, length: number): WireMatrix {
  const width = kind === "bits" ? 1 : 8 * data.BYTES_PER_ELEMENT;
  const size = rowBytes(length, width);
  const bytes = new Uint8Array(count * size);
  copyRows(bytesOf(data), stride * data.BYTES_PER_ELEMENT, bytes, size, count);
  return { rows: count, columns: length, width, bytes };
}

function packedBits({ rows, columns, bytes }: WireMatrix): Codes {
  const bits = createCodes("bits", rows, columns);
  copyRows(bytes, rowBytes(columns, 1), bytesOf(bits.data), 4 * bits.stride, rows);
  return bits;
}

/** Row after row. `bytes` must be aligned for the values. */
export function wireValuesOf(matrix: WireMatrix): Values {
  const { rows, columns, width, bytes } = matrix;
  if (width !== 1) return new VALUE_TYPES[width as 8](bytes.buffer as ArrayBuffer, bytes.byteOffset, rows * columns);
  const bits = packedBits(matrix);
  const values = new Uint8Array(rows * columns);
  for (let i = 0; i < rows; i++) values.set(unpackCode(bits, i), i * columns);
  return values;
}

/** Values that need no conversion are left for the guard to check. */
export function codesOf(contents: CodeContents, matrix: WireMatrix): Codes {
  const { rows, columns, width } = matrix;
  if (width === 1 && contents.output === "bits") return packedBits(matrix);
  const values = wireValuesOf(matrix);
  if (contents.output === "reals" && values instanceof Float32Array) {
    return { kind: "reals", count: rows, length: columns, stride: columns, data: values };
  }
  const codes = createCodes(contents.output, rows, columns);
  for (let i = 0; i < rows; i++) storeCode(contents, values.subarray(i * columns, (i + 1) * columns), codes, i);
  return codes;
}

export interface Request {
  readonly call: string;
  /** Its length is 0 while that is not yet known. */
  readonly shape: Shape;
  readonly key?: Key;
  /** The seed of one enrolment's randomness. */
  readonly fresh?: Uint8Array;
  readonly matrices?: Readonly<Record<string, WireMatrix>>;
  /** The program keeps these three, so each is sent only when it is new to it. */
  readonly parameters?: Uint8Array;
  readonly population?: Matrix;
  readonly template?: Code;
}

const TEMPLATE_SLOTS = { most: 256, values: 2 ** 23 };

const hex = (bytes: Uint8Array): string => Buffer.from(bytes).toString("hex");
const seedOf = (key: Key): number => Buffer.from(sha256Of(keyBytes(key))).readUInt32LE(0);

/** Protocol 1 has one call: protect. */
export function encodeProtect({ shape, key = "", matrices = {} }: Request): Uint8Array[] {
  const secret = keyBytes(key);
  const { rows, bytes } = matrices.features;
  const header = Uint32Array.of(rows, shape.featureLength, shape.length, seedOf(key), secret.length);
  return [new Uint8Array(header.buffer), secret, bytes];
}

/** Writes protocol 2's requests to one process, in the order in which it will read them, and mirrors what it keeps. */
export class CallEncoder {
  private parameters?: Uint8Array;
  private population?: Matrix;
  private templates: Buffer[] = [];
  private nextSlot = 0;

  encode({ call, shape, key, fresh, matrices: given, parameters, population, template }: Request): Uint8Array[] {
    const { featureLength, length, sampleSpace: space = VECTORS } = shape;
    const matrices = { ...given };
    if (parameters && parameters !== this.parameters) matrices.parameters = wireRow(parameters);
    if (population && population !== this.population) matrices.population = wireFeatures(population);
    this.parameters = parameters ?? this.parameters;
    this.population = population ?? this.population;
    const slot = template && this.slotOf(wireRow(template), matrices);
    const header = {
      call,
      featureLength,
      length,
      sample: space.kind === "vector" ? undefined : { kind: space.kind, shape: shapeOf(space, featureLength) },
      ...(key !== undefined && { key: hex(keyBytes(key)), seed: seedOf(key) }),
      fresh: fresh && hex(fresh),
      slot,
      matrices: Object.entries(matrices).map(([name, { rows, columns, width }]) => [name, rows, columns, width]),
    };
    return [Buffer.from(`${JSON.stringify(header)}\n`), ...Object.values(matrices).map(({ bytes }) => bytes)];
  }

  /** A new template joins `matrices`. Templates are told apart by content, since arrays are copied and reused. */
  private slotOf(template: WireMatrix, matrices: Record<string, WireMatrix>): number {
    const found = this.templates.findIndex((held) => held.equals(template.bytes));
    if (found >= 0) return found;
    if (this.nextSlot >= Math.min(TEMPLATE_SLOTS.most, TEMPLATE_SLOTS.values / template.columns)) this.nextSlot = 0;
    this.templates[this.nextSlot] = Buffer.from(template.bytes);
    matrices.template = template;
    return this.nextSlot++;
  }
}
