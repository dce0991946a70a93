import { spawn } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { checkScheme, evaluate } from "../../../dist/index.js";
import { range } from "../../../src/core/lists.ts";
import { RandomStream } from "../../../src/maths/random/stream.ts";
import { btpeval, CLI } from "../../support/command.ts";
import { hasNumpy, needs } from "../../support/programs.ts";
import { generatedCsv, generatedDataset } from "../../support/subjects.ts";
import { onThisThread } from "../../support/this-thread.ts";
import { countRunning, example, manual, written } from "../support.ts";

const DATA = written({ "people.csv": generatedCsv({ subjects: 12, length: 64 }) });
const QUICK = { attempts: 30, attackerKeys: 12, victims: 2, calls: 16, queries: 20, workers: 1, cache: false };

const ACCURACY = "eer,stolenKeyEer";

const results = async (options, people = generatedDataset({ subjects: 12 })) =>
  (await evaluate(people, { ...QUICK, metrics: `${ACCURACY},inversionCosine`, ...options })).results;

const scoreOf = ({ metrics }, name) => metrics.inversionCosine.attackers.find((each) => each.name === name).value;

async function checked(spec) {
  const scheme = await onThisThread(spec);
  const { checks } = await checkScheme(scheme, { featureLength: 64 });
  expect(checks.filter(({ status }) => status !== "passed")).toEqual([]);
  return scheme;
}

/** Keys keep strangers out, and the features still tell people apart when the key is stolen. */
function expectAccurate({ metrics }) {
  expect(metrics.eer.value).toBeLessThan(0.1);
  expect(metrics.stolenKeyEer.value).toBeLessThan(0.2);
}

function expectWorking({ metrics }) {
  expectAccurate({ metrics });
  expect(metrics.inversionCosine.value).not.toBeNull();
}

const codeBlocks = (page, language) =>
  [...manual(page).matchAll(new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, "gs"))].map((match) => match[1]);

test.each([
  ["my-scheme.ts", "ts"],
  ["my_scheme.py", "python"],
  ["my_scheme.m", "matlab"],
])("%s is under 20 lines, and the manual shows it as it is", (name, language) => {
  const source = readFileSync(example(name), "utf8");
  expect(source.split("\n").length).toBeLessThan(20);
  expect(codeBlocks("your-scheme.md", language)).toContain(source);
});

test("the further schemes give the same results on any number of workers", async () => {
  const options = {
    scheme: "iom-grp:q=4,iom-urp:k=9:p=3,mlp-hash,polyprotect,bloom",
    bits: 48,
    metrics: "paper,inversionCosine",
  };
  const alone = await results(options);
  expect(alone.map(({ bits, template }) => [bits, template.sizeInBits, template.fixedLength].join(" "))).toEqual([
    "48 96 false",
    "48 192 false",
    "48 48 false",
    "21 672 true",
    "128 128 true",
  ]);
  expect(await results({ ...options, workers: 2 })).toEqual(alone);
});

test("the TypeScript example, and the manual's other forms", async () => {
  const scheme = codeBlocks("your-scheme.md", "ts").map((source) => written({ "mine.ts": source }));
  for (const path of scheme) await checked(path);
  const found = await results({ scheme, bits: 256, metrics: ACCURACY }, generatedDataset({ subjects: 20, noise: 0.4 }));
  expect(found.map(({ scheme, bits }) => `${scheme} ${bits}`)).toEqual([
    "pair-order 256",
    "above-mean 256",
    "salted 128",
    "masked 64",
  ]);
  found.forEach(expectAccurate);
});

test("a module's own inverter is used, and what it prints on workers stays out of the JSON", () => {
  const path = written({
    "mine.mjs": `
      console.log("loading");
      export default {
        name: "masked", output: "reals", length: (n) => n,
        keyed({ random, length }) {
          console.log("expanding");
          const mask = random.normal(length);
          return (features) => features.map((x, i) => x * mask[i]);
        },
        invert: ({ random, length, code }) => random.normal(length).map((mask, i) => code[i] / mask),
      };`,
  });
  const flags = [
    "--json",
    "--metrics",
    "inversionCosine",
    "--victims",
    "2",
    "--calls",
    "16",
    "--bits",
    "64",
    "--workers",
    "2",
  ];
  const { stdout } = btpeval(["evaluate", DATA, "--scheme", path, ...flags]);
  expect(scoreOf(JSON.parse(stdout).results[0], "the scheme's own inverter")).toBeGreaterThan(0.999);
});

test.runIf(needs("octave-cli"))("the Octave example", async () => {
  const scheme = await checked(`exec:octave-cli "${example("my_scheme.m")}"`);
  expectWorking((await results({ scheme, bits: 128 }))[0]);
});

describe.runIf(hasNumpy() && needs("ps"))("Python", () => {
  const EXAMPLE = `exec:python3 "${example("my_scheme.py")}"`;

  test("the example, and the manual's program with no helper", async () => {
    const bare = `exec:python3 "${written({ "bare.py": codeBlocks("protocol.md", "python")[0] })}"`;
    const found = await results({ scheme: [await checked(EXAMPLE), await onThisThread(bare)], bits: 64 });
    expect(found.map(({ scheme }) => scheme)).toEqual(["numpy-biohashing", "sign-flip"]);
    found.forEach(expectWorking);
  });

  test("the trained example is under 45 lines, and its inverter is reported by name", async () => {
    expect(readFileSync(example("trained_scheme.py"), "utf8").split("\n").length).toBeLessThan(45);
    const scheme = `exec:python3 "${example("trained_scheme.py")}"`;
    await checked(scheme);
    const train = generatedDataset({ subjects: 40, seed: 2 });
    const [found] = await results({ scheme, train, bits: 256, enrol: 3 });
    expectWorking(found);
    expect(scoreOf(found, "least_squares")).toBeGreaterThan(0.9);
  });

  test("the fuzzy commitment lets owners in and keeps strangers out", async () => {
    const scheme = await checked(`exec:python3 "${example("fuzzy_commitment.py")}"`);
    expectAccurate((await results({ scheme, metrics: ACCURACY }))[0]);
  });

  test("the minutiae example tells fingers apart although they move and turn, and so does its matcher", async () => {
    const random = new RandomStream("minutiae");
    const impressions = range(0, 8).flatMap((finger) => {
      const minutiae = range(0, 25).map(() => [...random.uniform(3)].map((share, j) => share * (j < 2 ? 250 : 360)));
      return range(0, 3).map((impression) => {
        const turn = 0.2 * impression;
        const moved = minutiae.slice(impression).map(([x, y, angle]) => {
          const place = [x * Math.cos(turn) + y * Math.sin(turn), y * Math.cos(turn) - x * Math.sin(turn)];
          return [...place.map((value) => value + 200 + 20 * impression), angle + (180 * turn) / Math.PI].join(" ");
        });
        return [`${finger + 1}_${impression + 1}.txt`, moved.join("\n")];
      });
    });
    const program = `exec:python3 "${example("minutiae.py")}"`;
    const flags = [
      "--axes",
      "points,features",
      "--bits",
      "256",
      "--metrics",
      "A1,stolenKeyEer",
      "--workers",
      "1",
      "--json",
    ];
    const folder = dirname(written(Object.fromEntries(impressions)));
    const { stdout } = btpeval(["evaluate", folder, "--scheme", program, "--distance", program, ...flags]);
    const [{ metrics, accuracy }] = JSON.parse(stdout).results;
    expect(accuracy.unprotected.eer.value).toBe(0);
    expect(metrics.stolenKeyEer.value).toBe(0);
  });

  test("BioHashing in NumPy agrees with the built-in one within the spread over keys", async () => {
    const repeats = 12;
    const options = {
      scheme: ["biohashing", await onThisThread(EXAMPLE)],
      bits: [32],
      metrics: [ACCURACY, "A2,A6,A7"],
      repeats,
      attempts: 90,
      workers: 1,
      cache: false,
    };
    const [ours, theirs] = (await evaluate(generatedDataset({ subjects: 30, noise: 0.9 }), options)).results;
    for (const id of ["eer", "stolenKeyEer", "A2", "A6", "A7"]) {
      const [a, b] = [ours.metrics[id], theirs.metrics[id]];
      const standardError = Math.hypot(a.repeats.sd, b.repeats.sd) / Math.sqrt(repeats);
      expect(Math.abs(a.value - b.value), id).toBeLessThan(3 * standardError);
    }
  });

  /** Each copy notes its process id, and misbehaves on the first batch of a study proper. */
  function faulty(fault) {
    const path = written({
      "faulty.py": `
import btpeval, numpy as np, os, time
def protect(features, key):
    if len(features) > 100:
        open(f"{os.path.dirname(__file__)}/{os.getpid()}.pid", "w").close()
        ${fault}
    return features * np.random.default_rng(key).standard_normal(features.shape[1]) > 0
btpeval.serve(protect)`,
    });
    const pids = () => readdirSync(dirname(path)).flatMap((name) => name.match(/^\d+/) ?? []);
    const expectRunning = (count) => vi.waitFor(() => expect(countRunning(pids())).toBe(count), { timeout: 30_000 });
    return { spec: `exec:python3 "${path}"`, expectRunning, cache: join(dirname(path), "cache") };
  }

  test("a crash on a worker is one line, and leaves no process", async () => {
    const { spec, expectRunning } = faulty('raise MemoryError("too many rows")');
    const { status, stderr } = btpeval(["evaluate", DATA, "--scheme", spec, "--workers", "2"]);
    expect(status).toBe(2);
    expect(stderr.trim().split("\n").at(-1)).toMatch(/^btpeval: exec:.*exit code 1.*MemoryError: too many rows$/);
    await expectRunning(0);
  });

  test.concurrent.for(["SIGINT", "SIGKILL"])(
    "%s ends the busy programs of every worker",
    async (signal, { onTestFinished }) => {
      const { spec, expectRunning, cache } = faulty("time.sleep(600)");
      const options = { cwd: dirname(cache), env: { ...process.env, BTPEVAL_CACHE: cache } };
      const parent = spawn(process.execPath, [CLI, "evaluate", DATA, "--scheme", spec, "--workers", "2"], options);
      onTestFinished(() => parent.kill("SIGKILL"));
      await expectRunning(2);
      parent.kill(signal);
      await expectRunning(0);
    },
  );

  test.concurrent("so does an abort, which terminates the threads while this process lives on", async () => {
    const { spec, expectRunning } = faulty("time.sleep(600)");
    const controller = new AbortController();
    const run = evaluate(generatedDataset(), { scheme: spec, workers: 2, cache: false, signal: controller.signal });
    await expectRunning(2);
    controller.abort();
    await expect(run).rejects.toThrow(/abort/i);
    await expectRunning(0);
  });
});
