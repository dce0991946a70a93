/** What the terminal and the page say in words: the decision, and the findings that bear on it. */
import { counted } from "../core/wording.ts";
import type { Result, Results } from "../study/results/results.ts";
import { type AdvicePoint, adviceOn } from "./advice.ts";
import { designPoints } from "./design/summary.ts";
import { choiceLabel } from "./labels.ts";
import { distinct, groupBy } from "./lookup.ts";

/** A design's decision takes the place of the general advice. */
export const answerOn = (results: Results, ofDataset: Result[]): AdvicePoint[] =>
  results.design ? designPoints(results) : adviceOn(results, ofDataset);

/** The warnings on the data and on `shown`. One that recurs for a scheme is spelled out for its first result. */
export function findingsOn(results: Results, shown: Result[]): string[] {
  const datasets = results.datasets.filter(({ name }) => shown.some(({ dataset }) => dataset === name));
  const isOne = datasets.length === 1;
  // A designed scheme does its own centring, and --normalize would undo it.
  const isDesigned = results.design !== undefined || shown.some(({ scheme }) => scheme === "designed");
  const applies = ({ code }: { code: string }): boolean => !(isDesigned && code === "uncentred-features");
  const ofData = datasets.flatMap(({ name, warnings }) =>
    warnings.filter(applies).map(({ message }) => ({ name, message })),
  );
  const ofResults = shown.flatMap((result) => result.warnings.map((warning) => ({ result, ...warning })));
  return [
    ...groupBy(ofData, ({ message }) => message).map(
      (group) => (isOne ? "" : `${group.map(({ name }) => name).join(", ")}: `) + group[0].message,
    ),
    ...groupBy(ofResults, ({ result, code }) => [result.scheme, code]).map((group) => {
      const [{ result: first }] = group;
      const messages = distinct(group.filter(({ result }) => result === first).map(({ message }) => message));
      const others = distinct(group.map(({ result }) => result)).length - 1;
      const also = others > 0 ? ` (and ${counted(others, "other result")})` : "";
      return `${choiceLabel(first)}${isOne ? "" : `, on ${first.dataset}`}${also}: ${messages.join(" ")}`;
    }),
  ];
}
