/** The five further schemes in plain float64, written from docs/schemes.md. Each gives a key's function of a row. */
import { RandomStream } from "../../src/maths/random/stream.ts";

function times(count, make) {
  const made = [];
  for (let i = 0; i < count; i++) made.push(make(i));
  return made;
}

const sum = (values) => values.reduce((total, value) => total + value, 0);
const firstLargest = (values) => values.indexOf(Math.max(...values));

function dot(a, b) {
  let total = 0;
  for (let j = 0; j < a.length; j++) total += a[j] * b[j];
  return total;
}

function orthonormal(random, count, length) {
  const vectors = [];
  while (vectors.length < count) {
    const vector = new Float64Array(random.normal(length));
    for (const earlier of vectors) {
      let along = 0;
      for (let j = 0; j < length; j++) along += vector[j] * earlier[j];
      for (let j = 0; j < length; j++) vector[j] -= along * earlier[j];
    }
    const norm = Math.sqrt(dot(vector, vector));
    vectors.push(vector.map((value) => value / norm));
  }
  return vectors;
}

const DEFINITIONS = {
  "iom-grp"(random, n, m, { q = 16 }) {
    const matrices = times(m, () => times(q, () => new Float64Array(random.normal(n))));
    return (x) => matrices.map((vectors) => firstLargest(vectors.map((vector) => dot(vector, x))));
  },

  "iom-urp"(random, n, m, { k = 100, p = 2 }) {
    const window = Math.min(k, n);
    const sets = times(m, () => times(p, () => random.sample(n, window)));
    const product = (x, set, j) => set.reduce((value, order) => value * x[order[j]], 1);
    return (x) => sets.map((set) => firstLargest(times(window, (j) => product(x, set, j))));
  },

  "mlp-hash"(random, n, m, { layers = 3, width = 2 * n }) {
    const widths = [n, ...times(layers, () => width), m];
    const matrices = times(layers + 1, (i) => {
      const [inputs, outputs] = widths.slice(i);
      if (outputs <= inputs) return orthonormal(random, outputs, inputs);
      const columns = orthonormal(random, inputs, outputs);
      return times(outputs, (row) => new Float64Array(columns.map((column) => column[row])));
    });
    return (x) => {
      const y = matrices.reduce(
        (input, matrix) => new Float64Array(matrix.map((row) => Math.max(0, dot(row, input)))),
        x,
      );
      const mean = sum(y) / m;
      return y.map((value) => +(value > mean));
    };
  },

  polyprotect(random, n, _, { w = 5, o = 2 }) {
    const choices = times(101, (i) => i - 50).filter((c) => c !== 0);
    const c = Array.from(random.sample(100, w), (i) => choices[i]);
    const e = Array.from(random.permutation(w), (i) => i + 1);
    return (x) => {
      const code = [];
      for (let start = 0; start === 0 || start + o < n; start += w - o) {
        code.push(sum(times(w, (i) => c[i] * (x[start + i] ?? 0) ** e[i])));
      }
      return code;
    };
  },

  bloom(random, n, _, { word = 6, block = 8 }) {
    const order = random.permutation(n);
    return (x) => {
      const sorted = Float64Array.from(x).sort();
      const median = (sorted[(n - 1) >> 1] + sorted[n >> 1]) / 2;
      const tiesAreOnes = median === sorted[n - 1] && median > sorted[0];
      const bits = Array.from(order, (j) => +(tiesAreOnes ? x[j] === median : x[j] > median)).join("");
      const words = bits
        .match(new RegExp(`.{1,${word}}`, "g"))
        .map((text) => Number.parseInt(text.padEnd(word, "0"), 2));
      return times(Math.ceil(words.length / block), (b) => {
        const own = words.slice(b * block, (b + 1) * block);
        return times(2 ** word, (value) => +own.includes(value));
      }).flat();
    };
  },
};

export function oracle(spec, key, featureLength, length) {
  const [name, ...settings] = spec.split(":");
  const options = Object.fromEntries(
    settings.map((text) => text.split("=")).map(([option, value]) => [option, +value]),
  );
  return DEFINITIONS[name](new RandomStream(key), featureLength, length, options);
}
