import { readFileSync } from "node:fs";
import { expect, test } from "vitest";

const read = (path: string) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");
const page = read("docs/promises.md");

function testsIn(text: string) {
  return [...text.matchAll(/^- `(.+?)`: (.*)$/gm)].map(([, file, titles]) => ({
    file,
    titles: titles.match(/".+?"/g),
  }));
}

test("each of the thirteen promises names its tests and its limits", () => {
  const promises = page.split(/^## /m).filter((section) => /^\d/.test(section));
  expect(promises.filter((text) => testsIn(text).length > 0 && text.includes("**Limits.**"))).toHaveLength(13);
});

test.for(testsIn(page))("$file has the tests that the page names", ({ file, titles }) => {
  expect(titles?.filter((title) => !read(file).includes(`(${title},`))).toEqual([]);
});
