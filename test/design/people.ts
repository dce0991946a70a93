import { streamFor } from "../../src/maths/random/stream.ts";

/**
 * Positive features whose logarithms hold a person, noise, and two strong directions in which every capture varies,
 * as lighting does. So the right stages are known: a root, centring and whitening.
 */
export function capturedRows({ subjects = 40, samples = 5, length = 24, noise = 0.5, seed = 1 } = {}) {
  const nuisances = [0, 1].map((k) => streamFor("nuisance", k).normal(length));
  const random = streamFor("captures", seed);
  const [features, labels] = [[], []];
  for (let subject = 0; subject < subjects; subject++) {
    const person = random.normal(length);
    for (let k = 0; k < samples; k++) {
      const [a, b] = random.normal(2);
      const logs = random
        .normal(length)
        .map((z, j) => person[j] + noise * z + a * nuisances[0][j] + b * nuisances[1][j]);
      features.push(logs.map(Math.exp));
      labels.push(subject);
    }
  }
  return { features, labels };
}

/** An inverter that is given as an object keeps a study on this thread, where the code is already compiled. */
const inverters = [{ name: "unused", prepare: () => () => [] }];

export const QUICK = { bits: 128, metrics: "A4", attempts: 20, attackerKeys: 12, calls: 50, inverters };
