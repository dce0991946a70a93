import { readdir, realpath, stat } from "node:fs/promises";
import { join } from "node:path";
import { InputError } from "../../core/errors.ts";
import { inFile, quoted } from "../../core/problems.ts";
import { counted } from "../../core/wording.ts";
import { type MaskedArray, POINTS } from "../datasets/axes.ts";
import { FORGERY, namedAsForged } from "../datasets/forgeries.ts";
import { labelsOfKeys, masksOfKeys, samplesOfKeys } from "../datasets/from-keys.ts";
import { groupedBy, inNaturalOrder } from "../datasets/grouping.ts";
import type { SampleOptions } from "../datasets/options.ts";
import { subjectFinder } from "../datasets/paths.ts";
import type { LeftOut, Samples } from "../datasets/samples.ts";
import { WSQ } from "../formats/image-raster.ts";
import { checkLimit } from "../formats/limits.ts";
import { readTemplate, TEMPLATE_SIGNATURE } from "../formats/minutiae.ts";
import { signatureOf } from "../formats/numbers.ts";
import type { LoadOptions } from "./load-options.ts";
import { loadValues } from "./load-values.ts";
import { openSource, readBytes, unreadable } from "./read-file.ts";

/** A folder of images, or of one file for each sample or subject. */
export async function loadFolder(folder: string, options: LoadOptions & SampleOptions): Promise<Samples> {
  const { kind, files, maskOf, leftOut } = planFolder(await listFiles(folder), options);
  if (kind === "images") {
    const known = labelsOfKeys(files, { format: kind, leftOut }, options);
    const paths = files.map((file) => join(folder, file));
    return { ...known, features: await (await import("./image-features.ts")).imageFeatures(paths, options) };
  }
  const first = join(folder, files[0]);
  const { head } = await inFile(first, () => openSource(first));
  const areTemplates = TEMPLATE_SIGNATURE.test(signatureOf(head)) || (kind === "minutiae" && !/\.xyt$/i.test(first));
  const own = areTemplates || kind === "minutiae" ? { ...options, axes: String(POINTS) } : options;
  function load(name: string, chosen: LoadOptions): Promise<MaskedArray> {
    const path = join(folder, name);
    if (!areTemplates) return loadValues(path, name, chosen);
    return inFile(path, async () => ({ ...readTemplate(await readBytes(path)), name }));
  }
  const arrays: MaskedArray[] = [];
  let values = 0;
  for (const name of files) {
    options.signal?.throwIfAborted();
    const maskFile = maskOf.get(name);
    const array = await load(name, maskFile ? { ...own, masks: false } : own);
    values += array.values.length;
    checkLimit("values", values);
    arrays.push(maskFile ? { ...array, mask: await load(maskFile, { header: options.header }) } : array);
    options.onProgress?.(arrays.length, files.length);
  }
  return samplesOfKeys(arrays, { format: areTemplates ? "ISO/IEC 19794-2" : kind, leftOut }, own);
}

/** Paths within the folder, with forward slashes. Links are followed, but never back into a folder above. */
async function listFiles(root: string): Promise<string[]> {
  const files: string[] = [];
  async function visit(prefix: string, above: readonly string[]): Promise<void> {
    const folder = join(root, prefix);
    const [real, entries] = await inFile(prefix ? folder : root, () =>
      Promise.all([realpath(folder), readdir(folder, { withFileTypes: true })]).catch(unreadable),
    );
    if (above.includes(real)) return;
    for (const entry of entries) {
      // A broken link stays in the list, so that reading it reports the missing sample.
      const target = entry.isSymbolicLink() ? await stat(join(folder, entry.name)).catch(() => undefined) : entry;
      if (target?.isDirectory() && !entry.name.startsWith("."))
        await visit(`${prefix}${entry.name}/`, [...above, real]);
      else if (!target || target.isFile()) files.push(prefix + entry.name);
    }
    checkLimit("files", files.length);
  }
  await visit("", []);
  return files;
}

const KINDS = {
  images: /\.(tiff?|png|bmp|dib|p[bgpn]m|jpe?g)$/i,
  "vector files": /\.(np[yz]|mat|h5|hdf5|csv|tsv|txt|dat|vec|json|safetensors)$/i,
  minutiae: /\.(iso2?|ist|fmr|iso-fmr|ansi|xyt)$/i,
};
const CLUTTER =
  /(^|\/)(\.|__MACOSX\/|btpeval-results\/|~\$|@eaDir\/|(read_?me|licen[cs]e|copying|changelog|notes?|labels?|info|list|metadata)(\.\w+)?$)/i;
const NO_SAMPLE = "not a sample";
const UNREAD_IMAGE = /\.(gif|webp|jp2|heic|avif|raw|dcm)$/i;

/** Which of a folder's files are samples. */
interface FolderPlan {
  readonly kind: keyof typeof KINDS;
  /** In natural order. */
  readonly files: readonly string[];
  /** For each file whose mask is in another. */
  readonly maskOf: ReadonlyMap<string, string>;
  readonly leftOut: readonly LeftOut[];
}

/** `paths` are relative to the folder, with forward slashes. */
export function planFolder(paths: readonly string[], options: SampleOptions): FolderPlan {
  const labelFile = options.given?.source;
  const find = options.subjectPattern === undefined ? undefined : subjectFinder(options.subjectPattern);
  const reasons = new Map<string, string>();
  let files = inNaturalOrder(paths);
  function leaveOut(reason: string, isOut: (path: string, index: number) => boolean): void {
    for (const path of files.filter(isOut)) reasons.set(path, reason);
    files = files.filter((path) => !reasons.has(path));
  }
  leaveOut(NO_SAMPLE, (path) => CLUTTER.test(path) || path === labelFile);
  const [example] = files;
  if (find) leaveOut("does not match --subject-pattern", (path) => !find(path));
  const kind = kindOf(files);
  if (!kind && find && example)
    throw new InputError(`--subject-pattern matches no image or vector file, such as ${quoted(example)}. Correct it.`);
  if (!kind) {
    const seen = example ? `, only files such as ${quoted(example)}` : "";
    throw new InputError(
      `holds no images or vector files${seen}. Give a folder of TIFF, PNG, BMP, PGM, JPEG, NPY, ISO 19794-2 or text files.`,
    );
  }
  leaveOut("an image format that is not read", (path) => UNREAD_IMAGE.test(path));
  leaveOut(NO_SAMPLE, (path) => !KINDS[kind].test(path));
  const forged = namedAsForged(files);
  leaveOut(FORGERY, (_, i) => forged[i]);
  const maskOf = masksOfKeys(kind === "vector files" ? files : [], options);
  const masks = new Set(maskOf.values());
  files = files.filter((path) => !masks.has(path));
  if (!find && !labelFile && hasStrays(files)) leaveOut(NO_SAMPLE, isLoose);
  // One capture in two formats would count as a perfect genuine match.
  const twins = [...groupedBy(files, withoutEnding).values()].find(({ length }) => length > 1);
  if (twins) {
    const remedy = "Keep one, or end --subject-pattern with the ending to use";
    throw new InputError(`${quoted(twins[0])} and ${quoted(twins[1])} look like one sample in two formats. ${remedy}.`);
  }
  return { kind, files, maskOf, leftOut: Array.from(reasons, ([name, reason]) => ({ name, reason })) };
}

function kindOf(paths: readonly string[]): FolderPlan["kind"] | undefined {
  const images = paths.filter((path) => KINDS.images.test(path));
  const vectors = paths.filter((path) => KINDS["vector files"].test(path));
  // Beside the samples that they came from, or were decoded to, other files are merely left out.
  const read = new Set([...images, ...vectors].map(withoutEnding));
  const unread = paths.filter((path) => !read.has(withoutEnding(path)));
  const wsq = unread.find((path) => /\.wsq$/i.test(path));
  if (wsq) throw new InputError(`files such as ${quoted(wsq)} hold images in ${WSQ}`);
  if (unread.filter((path) => KINDS.minutiae.test(path)).length > read.size) return "minutiae";
  if (read.size === 0) return undefined;
  // Text beside images is mostly landmarks or minutiae, but arrays beside images may be what is meant.
  const arrays = vectors.filter((path) => !/\.(txt|dat|json)$/i.test(path));
  if (Math.min(images.length, arrays.length) >= Math.max(4, Math.max(images.length, arrays.length) / 2)) {
    throw new InputError(
      `holds ${counted(images.length, "image")} and ${counted(arrays.length, "vector file")}. Keep one kind, or choose by ending, as in --subject-pattern '([^/]+)_[^/]*\\.npy$'.`,
    );
  }
  return images.length * 2 >= vectors.length ? "images" : "vector files";
}

const withoutEnding = (path: string): string => path.replace(/\.[\w-]+$/, "");

const isLoose = (path: string): boolean => !path.includes("/") && !/_\d+\.\w+$/.test(path);

/** A lone overview.png or features.csv beside the subjects' folders is no sample. */
const hasStrays = (files: readonly string[]): boolean =>
  files.filter(isLoose).length <= 3 && files.filter((path) => path.includes("/")).length >= 4;
