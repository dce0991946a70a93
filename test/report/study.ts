import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { btpeval, scratchFolder } from "../support/command.ts";

const FEATURES = 64;

function writeFeatures(path, subjects, seed) {
  const uniform = fc.sample(fc.noBias(fc.integer({ min: 0, max: 1e6 })), { seed, numRuns: subjects * FEATURES * 5 });
  const next = () => uniform.pop() / 1e6;
  const lines = [["subject", ...Array.from({ length: FEATURES }, (_, index) => `f${index}`)].join()];
  for (let subject = 0; subject < subjects; subject++) {
    const centre = Array.from({ length: FEATURES }, next);
    for (let sample = 0; sample < 4; sample++)
      lines.push([`s${subject}`, ...centre.map((x) => x + 1.6 * next())].join());
  }
  writeFileSync(path, lines.join("\n"));
  return path;
}

/** What `btpeval evaluate` gives on generated data sets with these numbers of subjects. */
export function evaluated(flags = ["--bits", "16,64"], subjectCounts = [12, 10]) {
  const folder = scratchFolder();
  const files = subjectCounts.map((count, index) => writeFeatures(join(folder, `set${index}.csv`), count, index));
  const { status, stdout, stderr } = btpeval(["evaluate", ...files, ...flags, "--json"]);
  if (status !== 0) throw new Error(stderr);
  return JSON.parse(stdout);
}

export const ODD_DATASET = '=1+1 </script><img src=x onerror="alert(1)"> ../a|b';
export const ODD_SCHEME = "@[x] \\input{y} 5% $_^#&~ é ą 指紋";

/** The same study, with names that mean something in HTML, LaTeX, Markdown, spreadsheets and paths. */
export function withOddNames(study) {
  const names = { [study.datasets[0].name]: ODD_DATASET, [study.results[0].scheme]: ODD_SCHEME };
  const isName = (key) => ["name", "dataset", "scheme"].includes(key);
  return JSON.parse(JSON.stringify(study), (key, value) => (isName(key) && names[value]) || value);
}
