/** Schemes whose weaknesses are known by construction. */
import { cosine } from "../../../src/core/matrix.ts";
import { streamFor } from "../../../src/maths/random/stream.ts";

/** Each sum goes through `shape`. */
function projections(random, featureLength, count, shape) {
  const weights = random.normal(count * featureLength);
  return (features) => {
    const sums = new Float32Array(count);
    for (let i = 0, at = 0; i < count; i++) {
      let sum = 0;
      for (let j = 0; j < featureLength; j++) sum += weights[at++] * features[j];
      sums[i] = shape(sum);
    }
    return sums;
  };
}

const signBit = (sum) => +(sum >= 0);
const scramble = (word) => Math.imul(word ^ (word >>> 15), 0x2c1b3c6d) >>> 0;

/** Each symbol hides the signs of `group` projections behind a salted hash, so near samples give no near symbols. */
function hiddenSigns({ random, featureLength, length }, group) {
  const signsOf = projections(random, featureLength, 2 * featureLength, signBit);
  const picks = Array.from({ length }, () => random.sample(2 * featureLength, group));
  const salts = picks.map(() => random.integer(2 ** 30));
  return (features) => {
    const bits = signsOf(features);
    const symbols = new Uint16Array(length);
    for (let k = 0; k < length; k++) {
      const picked = picks[k];
      let word = salts[k];
      for (let bit = 0; bit < group; bit++) word ^= bits[picked[bit]] << bit;
      symbols[k] = scramble(scramble(word)) >>> 16;
    }
    return symbols;
  };
}

export const signs = {
  name: "signs",
  output: "bits",
  length: 192,
  keyed: ({ random, featureLength, length }) => projections(random, featureLength, length, signBit),
};

export const lockers = {
  name: "lockers",
  output: "symbols",
  alphabet: 65536,
  length: 128,
  distance(a, b) {
    let open = 0;
    for (let k = 0; k < a.length; k++) if (a[k] === b[k]) open++;
    return open >= 3;
  },
  keyed: (context) => hiddenSigns(context, 10),
};

export const sizes = {
  name: "sizes",
  output: "reals",
  distance: "euclidean",
  length: 96,
  keyed: ({ random, featureLength, length }) => projections(random, featureLength, length, Math.abs),
};

export const flipped = {
  name: "flipped",
  output: "reals",
  length: (featureLength) => featureLength,
  keyed({ random, length }) {
    const flips = random.normal(length).map(Math.sign);
    return (features) => features.map((x, j) => x * flips[j]);
  },
};

export const shuffled = {
  name: "shuffled",
  output: "reals",
  length: (featureLength) => featureLength,
  keyed({ random, length }) {
    const order = random.permutation(length);
    return (features) => features.map((_, j) => features[order[j]]);
  },
};

/** Ten features in the clear, too faint to sway the matcher. */
export const rawPart = {
  name: "raw part",
  output: "reals",
  length: 138,
  keyed({ random, featureLength }) {
    const signsOf = projections(random, featureLength, 128, Math.sign);
    return (features) => {
      const code = new Float32Array(138);
      code.set(signsOf(features));
      for (let j = 0; j < 10; j++) code[128 + j] = features[j] / 100;
      return code;
    };
  },
};

function hashOf(words, salt) {
  let hash = salt;
  for (let j = 0; j < words.length; j++) hash = scramble(scramble(hash ^ words[j]));
  return scramble(hash) >>> 16;
}

/** A code says nothing. Only the matcher, which stands for an HSM, can look up what lies behind it. */
export function vault({ secretMatcher, smallestCosine }) {
  const behind = new Map();
  const handleOf = (code) => code[0] * 2 ** 32 + code[1] * 2 ** 16 + code[2];
  return {
    name: "vault",
    output: "symbols",
    alphabet: 65536,
    length: 8,
    secretMatcher,
    distance(a, b) {
      const x = behind.get(handleOf(a));
      const y = behind.get(handleOf(b));
      return x !== undefined && x.tag === y?.tag && cosine(x.sample, y.sample) >= smallestCosine;
    },
    keyed({ random }) {
      const tag = random.integer(2 ** 30);
      return (features) => {
        const words = new Int32Array(features.buffer, features.byteOffset, features.length);
        const code = new Uint16Array(8);
        for (let k = 0; k < 8; k++) code[k] = hashOf(words, tag + k);
        behind.set(handleOf(code), { tag, sample: features.slice() });
        return code;
      };
    },
  };
}

/** Unit-length people, as face embeddings are. */
export function unitPeople({ subjects = 64, samples = 4, length = 24, noise = 0.3, seed = 1 } = {}) {
  const random = streamFor("unit people", seed);
  const features = Array.from({ length: subjects }, () => random.normal(length)).flatMap((centre) =>
    Array.from({ length: samples }, () => {
      const sample = random.normal(length).map((z, j) => centre[j] + noise * z);
      return sample.map((x) => x / Math.hypot(...sample));
    }),
  );
  return { features, labels: features.map((_, row) => Math.floor(row / samples)) };
}
