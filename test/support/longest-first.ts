import { BaseSequencer } from "vitest/node";

/** Until it has timed them, Vitest orders files by size. These short ones would then keep one core busy at the end. */
const LONG = /\/(zoo|false-alarms|resuming|demo|demo-dataset|hangs|library|advice|membership|0\.1\.0)\.test\.ts$/;

export class LongestFirst extends BaseSequencer {
  async sort(files) {
    // A shared process ends when a file of another project is next, so those stay in front.
    const rank = ({ project, moduleId }) => (project.config.isolate ? 0 : LONG.test(moduleId) ? 1 : 2);
    return (await super.sort(files)).toSorted((a, b) => rank(a) - rank(b));
  }
}
