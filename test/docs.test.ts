import { existsSync, readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";

const at = (path) => new URL(`../${path}`, import.meta.url);
const text = (url) => readFileSync(url, "utf8");
const pages = [
  "README.md",
  "CHANGELOG.md",
  ...readdirSync(at("docs"))
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];
const anchorsOf = (url) =>
  [...text(url).matchAll(/^#+ (.*)/gm)].map(
    ([, title]) =>
      `#${title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-")}`,
  );

test.each(["my-scheme.ts", "my_scheme.py"])(
  "the README shows examples/%s, which the tests run, in under 20 lines",
  (name) => {
    const example = text(at(`examples/${name}`));
    expect(text(at("README.md"))).toContain(example);
    expect(example.split("\n").length).toBeLessThan(20);
  },
);

test("every link in the manual leads somewhere", () => {
  const links = pages.flatMap((page) =>
    [...text(at(page)).matchAll(/\]\((?!https?:)([^)\s]+)\)/g)].map(([, target]) => new URL(target, at(page))),
  );
  expect(links.length).toBeGreaterThan(50);
  expect(
    links.filter((url) => !existsSync(url) || (url.hash && !anchorsOf(url).includes(url.hash))).map(String),
  ).toEqual([]);
});
