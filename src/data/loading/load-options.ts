import type { ReadingOptions } from "../datasets/options.ts";
import type { GaborOptions } from "../features/gabor-options.ts";

/** Each is the command's flag of the same name, so parsed flags can be passed as they are. */
export interface LoadOptions extends ReadingOptions, Partial<GaborOptions> {
  /** A file with one label for each sample. */
  readonly labels?: string;
  /** A second file or folder, which holds the probes. All the samples of the first then enrol. */
  readonly probes?: string;
  /** Has no effect on reading, which keeps nothing on disk. It is for `evaluate`, which may share these options. */
  readonly cache?: boolean;
  readonly workers?: number;
  readonly signal?: AbortSignal;
  /** Called as images are turned into features. */
  readonly onProgress?: (done: number, total: number) => void;
}
