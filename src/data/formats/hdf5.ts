import { Dataset, File, Group, Reference, ready } from "h5wasm";
import { InputError } from "../../core/errors.ts";
import { type ArrayFile, sizeOf, type Variable } from "./array.ts";
import { type Declared, type Needs, readDeclared } from "./declared.ts";
import { checkLimit } from "./limits.ts";
import { stackCells, textArray, unreadableClass } from "./matlab-values.ts";
import { type Numbers, numbersOf } from "./numbers.ts";

const INTEGER = 0;
const FLOAT = 1;
const STRING = 3;
const OPAQUE = 5;
const REFERENCE = 7;
const ENUM = 8;
/** Deflate, shuffle, Fletcher-32, szip, n-bit and scale-offset. */
const LAST_BUILT_IN_FILTER = 6;
const DEEPEST = 16;
const NUMERIC_CLASS = /^(double|single|logical|u?int\d+)$/;

/** HDF5, and MAT 7.3, which is HDF5 with each array's axes reversed. */
export async function readHdf5(bytes: Uint8Array, matlab: boolean, needs?: Needs): Promise<ArrayFile> {
  const library = await ready;
  // Without this, a failed read returns whatever was in memory.
  library.activate_throwing_error_handler();
  // The library's file system lives in memory, so links in the file cannot reach the disk.
  const path = "/input.h5";
  library.FS.writeFile(path, bytes, { canOwn: true } as object);
  let file: File | undefined;
  try {
    file = new File(path, "r");
    const walk: Walk = { matlab, expanded: 0, objects: 0 };
    return readDeclared(matlab ? "MAT 7.3" : "HDF5", arraysIn(file, "", walk, 0), needs);
  } catch (error) {
    // HDF5 reports its whole call stack; the last entry is the cause.
    if (error instanceof Error) error.message = [...error.message.matchAll(/\(\): (.*)/g)].at(-1)?.[1] ?? error.message;
    throw error;
  } finally {
    file?.close();
    library.FS.unlink(path);
  }
}

interface Walk {
  readonly matlab: boolean;
  expanded: number;
  objects: number;
}

function arraysIn(entity: unknown, name: string, walk: Walk, depth: number): Declared[] {
  const refused = (variable: Variable): Declared[] => [{ name, shape: [], bytes: 0, read: () => variable }];
  if (depth > DEEPEST) throw new Error("its groups nest without end");
  checkLimit("arrays", ++walk.objects);
  if (entity instanceof Dataset) {
    const { shape, size } = entity.metadata;
    const read = (): Variable => variableOf(entity, name, walk, depth);
    return [{ name, shape: shape ?? [], bytes: sizeOf(shape ?? []) * size, read }];
  }
  if (!(entity instanceof Group)) return refused({ name, reason: "is a link or a type. Save the array itself." });
  if (entity.attrs.pandas_type) {
    throw new InputError(
      "is a pandas store. Convert it in Python: import pandas; pandas.read_hdf(FILE).to_parquet('new.parquet')",
    );
  }
  if (entity.attrs.MATLAB_sparse) return refused(unreadableClass(name, "sparse matrix"));
  const prefix = name && `${name}${walk.matlab ? "." : "/"}`;
  const keys = entity.keys().filter((key) => !(walk.matlab && key.startsWith("#")));
  return keys.flatMap((key) => arraysIn(entity.get(key), prefix + key, walk, depth + 1));
}

function variableOf(dataset: Dataset, name: string, walk: Walk, depth: number): Variable {
  const { type, size, shape: stored, virtual_sources: sources } = dataset.metadata;
  const kind = walk.matlab ? String(dataset.attrs.MATLAB_class?.value ?? "cell") : undefined;
  if (!stored || dataset.attrs.MATLAB_empty) return { name, shape: [0], values: [] };
  if (kind && !NUMERIC_CLASS.test(kind) && kind !== "char" && kind !== "cell") return unreadableClass(name, kind);
  if (sources?.length) return { name, reason: "is a view of other files. Save the array itself." };
  if (![INTEGER, FLOAT, STRING, ENUM].includes(type) && !(kind && type === REFERENCE)) {
    return { name, reason: "holds records, complex numbers or references. Save plain real numbers or strings." };
  }
  const filter = dataset.filters.find(({ id }) => id > LAST_BUILT_IN_FILTER);
  if (filter) return { name, reason: `is compressed with filter ${filter.id}. Save it with compression="gzip".` };
  checkLimit("values", sizeOf(stored));
  walk.expanded += sizeOf(stored) * size;
  checkLimit("expandedBytes", walk.expanded);

  const shape = walk.matlab ? stored.toReversed() : stored;
  const value = type === FLOAT && size === 2 ? halvesOf(dataset) : dataset.value;
  if (type === REFERENCE) {
    const cells = [value].flat().map((reference): Variable => {
      const target = reference instanceof Reference ? dataset.dereference(reference) : undefined;
      const inner = arraysIn(target, name, walk, depth + 1);
      return inner.length === 1 ? inner[0].read() : unreadableClass(name, "struct");
    });
    return stackCells(name, shape, cells);
  }
  const scalar = typeof value === "string" ? [value] : Float64Array.of(typeof value === "object" ? 0 : Number(value));
  const values = (typeof value === "object" ? value : scalar) as Numbers | string[];
  if (kind === "char") return textArray(name, shape, values as Uint16Array);
  return { name, shape, columnMajor: walk.matlab, values };
}

/** h5wasm has no float16, but for a type that it does not know it returns the bytes, in this machine's order. */
function halvesOf(dataset: Dataset): Numbers {
  dataset.metadata.type = OPAQUE;
  return numbersOf(dataset.value as Uint8Array, "f2");
}
