import { expect, test } from "vitest";
import { checkScheme, loadScheme } from "../../../dist/index.js";
import { packCodes } from "../../../src/core/codes.ts";
import { matrixOfRows } from "../../../src/core/matrix.ts";
import { BUILT_IN_SCHEMES } from "../../../src/schemes/built-in/registry.ts";
import { realSpace } from "../../../src/schemes/spaces.ts";
import { btpeval } from "../../support/command.ts";
import { written } from "../support.ts";

/** A sound scheme, until `change` alters its codes. */
const scheme = (change = (code) => code, more = {}) => ({
  name: "mine",
  output: "reals",
  keyed({ random, length }) {
    const weights = random.normal(length);
    return (features) =>
      change(
        weights.map((weight, i) => weight * features[i]),
        features,
        weights,
      );
  },
  ...more,
});

async function failures(given, options) {
  const { passed, checks } = await checkScheme(given, { featureLength: 64, ...options });
  const failed = checks.filter(({ status }) => status === "failed").map(({ id }) => id);
  expect(passed).toBe(failed.length === 0);
  return failed;
}

const FOR_VECTORS = BUILT_IN_SCHEMES.filter((factory) => !factory().takesAnySample);

test.each(FOR_VECTORS.map(({ about }) => about.name))("%s keeps the contract", async (name) => {
  for (const featureLength of [31, 128]) expect(await failures(await loadScheme(name), { featureLength })).toEqual([]);
});

let calls = 0;
const centredOnTheBatch = {
  name: "mine",
  configure: ({ length }) => ({
    space: realSpace(length),
    keyed: (key) => ({
      protect: ({ data, rows }) =>
        packCodes(
          "reals",
          length,
          data.map((x) => x + rows + Number(key.at(-1))),
        ),
    }),
  }),
};

const trained = (learn) => ({
  ...scheme(),
  fit: learn,
  keyed: (context) => scheme((code) => code.map((x) => x + context.parameters / 1000)).keyed(context),
});

const opens = (template, features) => Math.abs(template[1] - template[0] - features[0]) < 1e-4;

/** Stores a fresh number, and that number plus the first feature. */
const locking = (more) => ({
  name: "mine",
  output: "reals",
  length: 2,
  keyed: () => ({
    enrol([features], fresh) {
      const [salt] = fresh.normal(1);
      return [salt, salt + features[0]];
    },
    verify: opens,
    ...more,
  }),
});

test.each([
  [[], scheme()],
  [["runs"], scheme(() => JSON.parse("{"))],
  [["length"], scheme((code) => code.subarray(1))],
  [["values"], scheme((code) => code.map(Math.sqrt))],
  [["deterministic", "batch"], scheme((code) => code.fill(++calls, 0, 1))],
  [["input"], scheme((code, features) => features.fill(0) && code)],
  [["key"], scheme((_, features) => features)],
  [["key"], scheme((_, features, weights) => features.map((x) => x * Math.abs(weights[0])))],
  [["biometric"], scheme((_, __, weights) => weights)],
  [["batch"], centredOnTheBatch],
  [["distance"], scheme(undefined, { distance: (a, b) => 1 / (1 + Math.abs(a[0] - b[0])) })],
  [[], scheme(undefined, { distance: (a, b) => a[0] === b[0] })],
  [["key", "distance", "biometric"], scheme(undefined, { distance: () => false })],
  [[], scheme(undefined, { distance: async (a, b) => Math.abs(a[0] - b[0]) })],
  [[], trained(({ labels }) => labels.length)],
  [["fit"], trained(() => ++calls)],
  [["runs"], trained(() => {})],
  [[], locking()],
  [[], locking({ verify: (template, x) => Math.abs(template[1] - template[0] - x[0]) })],
  [["runs"], locking({ verify: () => "yes" })],
  [["length"], locking({ enrol: () => [1] })],
  [["deterministic"], locking({ enrol: ([x]) => [++calls, calls + x[0]] })],
  [["input"], locking({ verify: (template, x) => opens(template, x) && x.fill(0).length > 0 })],
  [["accepts"], locking({ verify: (template, x) => !opens(template, x) })],
  [["biometric"], locking({ verify: () => true })],
  [["accepts", "biometric"], locking({ verify: () => false })],
  [["several"], locking({ enrol: (samples) => [0, ...samples.map((x) => x[0])] })],
  [["inverters"], { ...locking(), invert: () => [Number.NaN] }],
  [["prefix"], scheme((code) => code.reverse(), { prefixCodes: true })],
  [["inverters"], scheme(undefined, { invert: () => [1, 2] })],
])("finds exactly the faults %j", async (expected, given) => {
  expect(await failures(given)).toEqual(expected);
});

test("having no key is noted, and the template's size is reported", async () => {
  const keyed = ({ key }) => ({ enrol: ([x]) => [key.at(-1), key.at(-1) + x[0]], verify: opens });
  const reports = [await checkScheme(locking()), await checkScheme({ ...locking(), keyed })];
  expect(reports.map(({ checks }) => checks.find(({ id }) => id === "key").status)).toEqual(["noted", "passed"]);
  expect(reports[0]).toMatchObject({ passed: true, cost: { templateBits: 64 } });
});

test("what fit keeps aside, and so no worker would have, is found", async () => {
  function forgetful() {
    let fits = 0;
    return scheme((code) => code.map((x) => x + Math.sign(fits)), { fit: () => ++fits });
  }
  expect(await failures(forgetful(), { twin: forgetful() })).toEqual(["deterministic"]);
});

test("a yes-or-no matcher may accept samples of one subject", async () => {
  const labels = Int32Array.from({ length: 16 }, (_, row) => row >> 3);
  const features = matrixOfRows([...labels].map((label, row) => [label + row / 1e6, 1]));
  expect(await failures(locking(), { features, labels })).toEqual([]);
  expect(await failures(locking(), { features })).toEqual(["biometric"]);
});

test("the command exits 1 for randomness drawn on loading, and keeps what a module prints out of its JSON", () => {
  const source = (offset) => `
    console.log("loading");
    const offset = ${offset};
    export default { name: "mine", output: "reals", keyed({ random }) {
      const weights = random.normal(32);
      return (features) => (process.stdout.write("row"), weights.map((weight, i) => offset + weight * features[i]));
    } };`;
  const [sound, unsound] = ["1", "Math.random()"].map((offset) =>
    btpeval(["check", written({ "mine.mjs": source(offset) }), "--json", "--bits", "32"]),
  );
  expect([sound.status, unsound.status]).toEqual([0, 1]);
  expect(sound.stderr).toMatch(/loading\s+row/);
  expect(JSON.parse(unsound.stdout).checks.filter(({ status }) => status !== "passed")).toMatchObject([
    { id: "deterministic" },
  ]);
});

test("the command takes samples from a data set", () => {
  const data = written({ "data.csv": "subject,a,b,c\nx,1.5,2.5,3.1\nx,2.1,1.5,3.3\ny,0.5,2.2,1.7\ny,3.5,0.2,1.9\n" });
  const { status, stdout } = btpeval(["check", "iom-grp:q=4", "--data", data, "--bits", "20"]);
  expect(stdout).toMatch(/iom-grp:q=4, on 3 features[\s\S]*20 symbols below 4, 40 bits/);
  expect(stdout).toMatch(/Enrolling one sample takes [\d.]+ [µm]?s, verifying one .* A template takes 5 bytes/);
  expect(status).toBe(0);
});

test("btpeval schemes lists every scheme with its options", () => {
  const { stdout } = btpeval(["schemes"]);
  for (const { about } of BUILT_IN_SCHEMES) expect(stdout).toMatch(new RegExp(`^${about.name} `, "m"));
  expect(stdout).toMatch(/q=16 +projections/);
  expect(JSON.parse(btpeval(["schemes", "--json"]).stdout)[2].options.q.default).toBe(16);
});

test("a designed scheme is not judged on made-up samples, which it would refuse", async () => {
  const designed = await loadScheme("test/released/0.2.0/scheme.json");
  await expect(checkScheme(designed)).rejects.toThrow(/Give your data with --data/);
});
