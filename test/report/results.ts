import { createDataset, evaluate } from "../../dist/browser.js";
import { studyFiles } from "../../src/report/files.ts";
import { generatedRows } from "../support/subjects.ts";

/** A metric of each shape that the report draws. The others cost far more, and one study in outputs.test.ts has them all. */
const metrics = "paper,stolenKeyAccess,listening,hillClimbing,inversionCosine,inversionRekeyed,knownKeyLinkEer,dSys";
const QUICK = { metrics, victims: 8, calls: 32, queries: 20, attempts: 60, attackerKeys: 12 };

/** The results of a quick study on generated data sets with these numbers of subjects. */
export function evaluated(options = {}, subjectCounts = [12, 10]) {
  const datasets = subjectCounts.map((subjects, index) =>
    createDataset({ name: `set${index}`, ...generatedRows({ subjects, noise: 1.1, offset: 0.5, seed: index + 1 }) }),
  );
  return evaluate(datasets, { ...QUICK, bits: [16, 64], ...options });
}

let usual: ReturnType<typeof evaluated>;

/** Two schemes at two sizes on two data sets. It is run once for all the files that read it, so do not change it. */
export function usualStudy() {
  usual ??= evaluated();
  return usual;
}

/** The text of each table, and the SVG of each figure, by its path. */
export function filesOf(results, details = false) {
  const { texts, drawings } = studyFiles(results, { details });
  return Object.fromEntries([...texts, ...drawings.map(([path, { svg }]) => [path, svg.source])]);
}

/** The SVG of the first figure of each name. */
export function figuresOf(results, details = false) {
  const { drawings } = studyFiles(results, { details });
  return Object.fromEntries(drawings.toReversed().map(([path, { svg }]) => [path.split("/").pop(), svg.source]));
}

/** A printed number, in per cent or not. */
export const numberIn = (text) => Number.parseFloat(text.replace(">", "")) / (/^[^ ]*%/.test(text) ? 100 : 1);

export const ODD_DATASET = '=1+1 </script><img src=x onerror="alert(1)"> ../a|b';
export const ODD_SCHEME = "@[x] \\input{y} 5% $_^#&~ é ą 指紋";

/** The same study, with names that mean something in HTML, LaTeX, Markdown, spreadsheets and paths. */
export function withOddNames(study) {
  const names = { [study.datasets[0].name]: ODD_DATASET, [study.results[0].scheme]: ODD_SCHEME };
  const isName = (key) => ["name", "dataset", "scheme"].includes(key);
  return JSON.parse(JSON.stringify(study), (key, value) => (isName(key) && names[value]) || value);
}

/** Keeps the signs of the features under a keyed mask, and answers only yes or no. */
export const YES_OR_NO = {
  name: "lock",
  output: "bits",
  length: (featureLength) => featureLength,
  keyed({ random, length }) {
    const mask = random.normal(length);
    const bitsOf = (features) => Array.from(features, (x, j) => +(x * mask[j] > 0));
    return {
      enrol: ([sample]) => bitsOf(sample),
      verify: (template, features) => bitsOf(features).filter((bit, j) => bit !== template[j]).length < 0.4 * length,
    };
  },
};
