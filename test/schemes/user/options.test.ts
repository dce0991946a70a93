import { describe, expect, onTestFinished, test } from "vitest";
import { matrixOfRows } from "../../../src/core/matrix.ts";
import { loadScheme } from "../../../src/schemes/plugins/load-scheme.ts";
import { parseSpec, splitSpecs, withOptions } from "../../../src/schemes/specs.ts";
import { adaptScheme } from "../../../src/schemes/user/adapt.ts";
import { hasNumpy, needs } from "../../support/programs.ts";
import { codesOf, written } from "../support.ts";

const ROWS = matrixOfRows([[1.5]]);

test.each([
  ["iom-grp:q=4", "iom-grp", { q: "4" }],
  ["C:\\mine.ts:k=8:name=Our scheme", "C:\\mine.ts", { k: "8", name: "Our scheme" }],
  ["exec:python3 mine.py:k=-0.5", "exec:python3 mine.py", { k: "-0.5" }],
  ["exec:A=1:B=2 python3 mine.py", "exec:A=1:B=2 python3 mine.py", {}],
  ["exec:./mine 'a:b=c'", "exec:./mine 'a:b=c'", {}],
])("the spec %s", (spec, source, options) => {
  expect(parseSpec(spec)).toEqual({ source, options });
  expect(withOptions(spec, {})).toBe(spec);
  expect(parseSpec(withOptions(spec, { k: 3, name: undefined })).options).toEqual({
    ...options,
    k: "3",
    name: undefined,
  });
});

test("a module's options stay with it in a list", () => {
  expect(splitSpecs("./mine.ts:k=8,mode=a,bloom")).toEqual(["./mine.ts:k=8:mode=a", "bloom"]);
});

const MODULE = `export default { name: "mine", output: "reals", options: { k: 16, mode: "abc", flip: false },
  length: (n, _, { options }) => options.mode.length,
  keyed: ({ options, length }) => ([x]) => Array(length).fill(options.flip ? -options.k * x : options.k * x) };`;

const PYTHON = `import btpeval, numpy as np
btpeval.serve(lambda x, key, k, mode, options: np.tile(x * (-k if options["flip"] else k), len(mode)),
              name="mine", output="reals", options={"k": 16, "mode": "abc", "flip": False})`;

const OCTAVE = `1;
function codes = protect(x, key, bits, options)
  codes = repmat(x * options.k * (1 - 2 * options.flip), 1, 3);
end
btpeval_serve(@protect, 'name', 'mine', 'output', 'reals', 'options', struct('k', 16, 'flip', false));`;

async function opened(spec) {
  const scheme = await loadScheme(spec);
  onTestFinished(() => scheme.close());
  return scheme;
}

describe.each([
  ["a module", () => written({ "mine.ts": MODULE }), true],
  ["a program", () => `exec:python3 ${written({ "mine.py": PYTHON })}`, hasNumpy()],
])("%s", (_, specOf, canRun) => {
  test.runIf(canRun)("gets its options, each of its default's type, and so does a copy from its spec", async () => {
    const plain = await opened(`${specOf()}:k=16`);
    expect(plain).toMatchObject({ name: "mine", options: { k: 16, mode: "abc", flip: false } });
    expect(await codesOf(plain, ROWS)).toEqual([[24, 24, 24]]);
    const changed = await opened((await opened(`${specOf()}:mode=12:k=0.5:flip=True`)).spec);
    expect(changed).toMatchObject({
      name: "mine:flip=true:k=0.5:mode=12",
      options: { k: 0.5, mode: "12", flip: true },
    });
    expect(await codesOf(changed, ROWS)).toEqual([[-0.75, -0.75]]);
  });

  test.runIf(canRun).each([
    ["j=1", /has no option "j". It has: k, mode, flip/],
    ["k=many", /cannot take "many" for k. Give a number/],
  ])("refuses %s", (setting, message) => expect(loadScheme(`${specOf()}:${setting}`)).rejects.toThrow(message));
});

test.runIf(needs("octave-cli"))("Octave gets its options as a fourth argument", async () => {
  const scheme = await opened(`exec:octave-cli ${written({ "mine.m": OCTAVE })}:k=2:flip=true`);
  expect(await codesOf(scheme, ROWS, 3)).toEqual([[-3, -3, -3]]);
});

test("an alphabet follows an option, and `this` has the same values as the context", async () => {
  const given = {
    name: "mine",
    output: "symbols",
    options: { q: 16 },
    alphabet: ({ options }) => options.q,
    keyed() {
      return () => [this.options.q - 1];
    },
  };
  const scheme = adaptScheme(given, { q: 5 });
  expect((await scheme.configure({ featureLength: 1, length: 1 })).space.alphabet).toBe(5);
  expect([await codesOf(scheme, ROWS, 1), given.options]).toEqual([[[4]], { q: 16 }]);
});
