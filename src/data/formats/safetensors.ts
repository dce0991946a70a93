import { quoted } from "../../core/problems.ts";
import { type ArrayFile, isShape, sizeOf, type Variable } from "./array.ts";
import { type Declared, type Needs, readDeclared } from "./declared.ts";
import { dataViewOf, type NumberType, numbersOf } from "./numbers.ts";

// Eight bytes give the length of a JSON header, which places each tensor in the bytes after it. All is little-endian.

interface Tensor {
  readonly dtype: string;
  readonly shape: readonly number[];
  readonly data_offsets: readonly [start: number, end: number];
}

export function readSafetensors(bytes: Uint8Array, needs?: Needs): ArrayFile {
  const start = 8 + Number(dataViewOf(bytes).getBigUint64(0, true));
  const header = new TextDecoder().decode(bytes.subarray(8, start));
  const { __metadata__: _, ...tensors }: Record<string, Tensor> = JSON.parse(header);
  const entries = Object.entries(tensors).sort(
    ([, a], [, b]) => a.data_offsets[0] - b.data_offsets[0] || a.data_offsets[1] - b.data_offsets[1],
  );
  let end = 0;
  const declared = entries.map(([name, tensor]): Declared => {
    const { shape } = tensor;
    const [from, to] = tensor.data_offsets;
    if (from !== end || !isShape(shape)) throw new Error(`the header misplaces ${quoted(name)}`);
    end = to;
    const body = bytes.subarray(start + from, start + to);
    return { name, shape, bytes: to - from, read: () => variableOf(name, tensor, body) };
  });
  if (start + end !== bytes.length) throw new Error(`${bytes.length} bytes where ${start + end} are declared`);
  return readDeclared("safetensors", declared, needs);
}

function variableOf(name: string, { dtype, shape }: Tensor, bytes: Uint8Array): Variable {
  const [, kind, bits] = /^(F(?!8)|BF(?=16)|I|U)(8|16|32|64)$/.exec(dtype === "BOOL" ? "U8" : dtype) ?? [];
  if (!kind) return { name, reason: `holds values of type ${quoted(dtype)}. Save it as float32.` };
  const width = Number(bits) / 8;
  if (bytes.length !== sizeOf(shape) * width) throw new Error(`${quoted(name)} does not fill its shape`);
  if (kind !== "BF") return { name, shape, values: numbersOf(bytes, `${kind.toLowerCase()}${width}` as NumberType) };
  // A bfloat16 is the upper half of a float32.
  const words = new Uint32Array(numbersOf(bytes, "u2") as Uint16Array).map((half) => half << 16);
  return { name, shape, values: new Float32Array(words.buffer) };
}
