import { createHash } from "node:crypto";
import { expect, onTestFinished } from "vitest";
import { matrixOfRows } from "../../../src/core/matrix.ts";
import { loadScheme } from "../../../src/schemes/plugins/load-scheme.ts";
import { codesOf } from "../support.ts";

export const ROWS = matrixOfRows([
  [1, -2, 3],
  [-4, 5, 0.5],
]);
export const SEED = createHash("sha256").update("key").digest().readUInt32LE(0);

export async function loaded(command) {
  const scheme = await loadScheme(`exec:${command}`);
  onTestFinished(() => scheme.close());
  return scheme;
}

export async function expectRefusal(command, message) {
  const error = await loadScheme(`exec:${command}`)
    .then((scheme) => codesOf(scheme, ROWS, 3).finally(scheme.close))
    .catch((thrown) => thrown);
  expect(error).toMatchObject({ name: "InputError", message: expect.stringMatching(message) });
  expect(error.message).not.toMatch(/\p{Cc}/u);
}
