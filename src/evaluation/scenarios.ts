/** The names under which tasks count distances and metrics find them. An attack's own scenario is its id. */

export const GENUINE = "genuine";
export const IMPOSTOR = "impostor";
export const STOLEN_KEY = "A6";
/** The victim's probes under other keys are the mated scores of linkability. */
export const MATED = "A5";

/** The same attempts, counted by whose sample was presented. */
export const bySource = (scenario: string): string => `${scenario}/source`;

/** The same measurement with a stranger in the victim's place: a control, or one draw of a noise floor. */
export const fromStranger = (scenario: string, draw = 0): string => `${scenario}/stranger ${draw}`;

export const FLOOR_DRAWS = 3;

/** One point of a curve over codes overheard, records stolen or queries made. */
export const atStep = (scenario: string, step: number): string => `${scenario}@${step}`;

/** One of several attackers of the same threat model. */
export const byAttacker = (scenario: string, attacker: string): string => `${scenario} by ${JSON.stringify(attacker)}`;

export function attackersIn(names: Iterable<string>, scenario: string): string[] {
  const start = `${scenario} by `;
  const own = [...names].filter((name) => name.startsWith(start) && name.endsWith('"'));
  return own.map((name) => JSON.parse(name.slice(start.length)));
}

/** Identification ranks, with each subject's own key or with one key for all. */
export const RANKS = "ranks";
export const STOLEN_KEY_RANKS = "ranks with one key";

export const RECORD_COUNTS: readonly number[] = [1, 2, 3, 5];
const LISTENING_STEPS: readonly number[] = [1, 3, 5, 7, 11, 21, 51];

/** For each number of codes on the listening curve, its scenario. A8 and A9 lie on the curve. */
export function listeningCurve(listen: readonly number[], attackerKeys: number): [q: number, scenario: string][] {
  const others = LISTENING_STEPS.filter((q) => q <= attackerKeys).map((q): [number, string] => [
    q,
    atStep("listening", q),
  ]);
  return [...new Map([...others, [listen[1], "A9"], [listen[0], "A8"]])].sort(([a], [b]) => a - b);
}

/** 1, 2, 5, 10, 20 and so on, ending with `queries`. */
export function querySteps(queries: number): number[] {
  const steps = [1, 10, 100, 1e3, 1e4, 1e5].flatMap((decade) => [decade, 2 * decade, 5 * decade]);
  return [...steps.filter((step) => step < queries), queries];
}
