import type { ArrayFile, Zlib } from "./array.ts";
import { checkLimit } from "./limits.ts";
import { readNpy, UnsupportedType } from "./npy.ts";
import { expandedSize, type ZipEntry, zipEntries } from "./zip.ts";

const PICKLED =
  "holds pickled Python objects, which can run code when read. If you trust the file, convert it: " +
  "numpy.savez('new.npz', **{k: numpy.array(v.tolist()) for k, v in numpy.load(FILE, allow_pickle=True).items()})";

export function readNpz(bytes: Uint8Array, zlib: Zlib): ArrayFile {
  const entries: ZipEntry[] = zipEntries(bytes, zlib).filter(({ name }) => name.endsWith(".npy"));
  checkLimit("expandedBytes", expandedSize(entries));
  const file: ArrayFile = { format: "NPZ", arrays: [], unreadable: [] };
  for (const entry of entries) {
    const name = entry.name.slice(0, -".npy".length);
    try {
      file.arrays.push(readNpy(entry.read(), name));
    } catch (error) {
      if (!(error instanceof UnsupportedType)) throw error;
      file.unreadable.push({ name, reason: error.message.includes("pickled") ? PICKLED : error.message });
    }
  }
  return file;
}
