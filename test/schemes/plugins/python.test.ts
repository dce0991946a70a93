import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { hasNumpy } from "../../support/programs.ts";
import { codesOf, listed, normalRows, written } from "../support.ts";
import { expectRefusal, loaded, ROWS, SEED } from "./support.ts";

describe.runIf(hasNumpy())("the Python helper", () => {
  const python = (body, settings = "", parameters = "features, key") => {
    const lines = ["import btpeval, numpy as np", `def protect(${parameters}):`, `    ${body}`];
    return `python3 "${written({ "mine.py": [...lines, `btpeval.serve(protect, ${settings})`].join("\n") })}"`;
  };

  test.each([
    ["return features > 0", "", "1,0,1 0,1,1"],
    ['print("debug", flush=True); return np.asfortranarray(features > 2).astype(int)', "", "0,0,1 0,1,0"],
    ["return features > 0", 'output="symbols"', "1,0,1 0,1,1"],
    ["return features.argsort()[:, :2]", 'output="symbols", alphabet=3', "1,0 0,2"],
    ["features *= 2; return features.tolist()", 'output="reals"', "2,-4,6 -8,10,1"],
  ])("%s", async (body, settings, expected) => {
    const scheme = await loaded(python(body, settings));
    expect(scheme.name).toBe("mine");
    expect((await codesOf(scheme, ROWS)).join(" ")).toBe(expected);
  });

  test("passes the key in both forms, and the length", async () => {
    const body = "return [[key >> 16, key & 65535, length, *key_bytes]] * len(features)";
    const scheme = await loaded(python(body, 'output="reals"', "features, key, length, key_bytes"));
    expect((await codesOf(scheme, ROWS, 6))[1]).toEqual([SEED >>> 16, SEED & 65535, 6, ...Buffer.from("key")]);
  });

  test("carries large batches at once, and starts again after close", async () => {
    const scheme = await loaded(python("return features", 'output="reals"'));
    const rows = normalRows(700, 299);
    const { keyed } = await scheme.configure({ featureLength: 299, length: 299 });
    const [large, small] = await Promise.all([keyed("a").protect(rows), keyed("b").protect(normalRows(1, 299))]);
    expect(Buffer.from(large.data.slice().buffer).equals(Buffer.from(rows.data.buffer))).toBe(true);
    await scheme.close();
    expect(listed(await keyed("b").protect(normalRows(1, 299)))).toEqual(listed(small));
  });

  test.each([
    ["return 1 / 0", /exit code 1.*mine\.py", line 3.*ZeroDivisionError/],
    ["return features[0] > 0", /wrong shape or type: \(3,\)/],
    ["pass", /wrong shape or type: \(\) of object/],
    ["return features.T > 0", /wrong shape: \d+ x 2/],
    ["return np.sign(features)", /returned -1 in a code of bits/],
  ])("%s is refused", (body, message) => expectRefusal(python(body), message));

  test("a real that is not finite is refused", () =>
    expectRefusal(python("return features * 1e39", 'output="reals"'), /returned -?Infinity in a code of reals/));

  test("the revision follows the modules beside the script", async () => {
    const path = written({
      "mine.py": "import btpeval, part\nbtpeval.serve(part.protect)",
      "part.py": "protect = lambda x, k: x",
    });
    const revision = async () => (await loaded(`python3 ${path}`)).revision;
    const first = await revision();
    expect(await revision()).toBe(first);
    writeFileSync(join(dirname(path), "part.py"), "protect = lambda x, k: x > 0");
    expect(await revision()).not.toBe(first);
  });
});
