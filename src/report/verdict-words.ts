/** The verdicts' rows, columns and assumption, as one would say them to someone outside the field. */
import type { Leak, Property, Result, Results, Verdict } from "../study/results/results.ts";
import { capitalised } from "./text.ts";

/** Each completes "If". */
const LEAK_WORDS: Record<Leak, string> = {
  nothing: "nothing leaks",
  biometric: "the biometric leaks",
  key: "the key leaks",
  "key-and-scores": "key and scores leak",
  templates: "the templates leak",
  "templates-and-keys": "templates and keys leak",
};

/** A matcher that answers yes or no has no scores to leak. What is left of that row is that nothing stops the attempts. */
export const leakWords = (leak: Leak, yesOrNo = false): string =>
  yesOrNo && leak === "key-and-scores" ? "the key leaks, with no lockout" : LEAK_WORDS[leak];

/** What an attacker can do when a property is broken, and when it is weak. */
export const HARMS: Record<Exclude<Property, "accuracy">, { broken: string; weak: string }> = {
  access: { broken: "open accounts", weak: "open a few accounts" },
  irreversibility: { broken: "rebuild the biometric", weak: "partly rebuild the biometric" },
  unlinkability: { broken: "link a person's accounts", weak: "link some accounts" },
  renewability: { broken: "get in after a change of key", weak: "sometimes get in after a change of key" },
};

const ASSUMPTIONS: Record<string, string> = {
  token: "each person carries their key",
  server: "a server holds the keys",
  shared: "everyone shares one key",
};

export const assumptionOf = (results: Results): string => `if ${ASSUMPTIONS[keysOf(results)]}`;

/** "Access if the key leaks" */
export const verdictLabel = ({ property, leaked }: Verdict, yesOrNo = false): string =>
  capitalised(leaked ? `${property} if ${leakWords(leaked, yesOrNo)}` : property);

/** Results from before there was a choice assumed tokens. */
export const keysOf = ({ options }: Results): string => String(options.keys ?? "token");

/** Otherwise there is no key, or the service applies it to whoever claims the account. */
export const carriesKey = (results: Results, { template }: Result): boolean =>
  keysOf(results) === "token" && !template.keyless;

/** Results that have no verdicts by what leaked give one for each property. */
export const verdictsOf = ({ verdicts, threats }: Result): Verdict[] =>
  threats
    ? [...verdicts.flatMap(({ leaked: _, ...verdict }) => (verdict.property === "accuracy" ? verdict : [])), ...threats]
    : verdicts;
