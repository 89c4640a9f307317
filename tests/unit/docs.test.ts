import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, normalize } from "node:path";
import { expect, test } from "vitest";
import { TOOLS } from "@/lib/gateway/call-tool";
import { ERROR_STATUS } from "@/lib/platform/errors";

const read = (file: string) => readFileSync(file, "utf8");
const markdownIn = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".md"))
    .map((name) => join(folder, name));

function linksOf(page: string) {
  return [...read(page).matchAll(/\]\((?!\w+:)([^)#]*)#?([^)]*)\)/g)].map(([, path, anchor]) => ({
    file: path ? normalize(join(dirname(page), path)) : page,
    anchor,
  }));
}

function anchorsOf(page: string) {
  return [...read(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

test("every link in the docs leads to a file, and to a heading that it has", () => {
  const broken = ["README.md", ...markdownIn("docs"), ...markdownIn("examples")].flatMap((page) =>
    linksOf(page)
      .filter(({ file, anchor }) => !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor)))
      .map(({ file, anchor }) => `${page} → ${file}#${anchor}`),
  );
  expect(broken).toEqual([]);
});

test("the README leads to every page", () => {
  expect(linksOf("README.md").map(({ file }) => file)).toEqual(expect.arrayContaining(markdownIn("docs")));
});

test("the tool reference gives each tool's arguments as they are", () => {
  const rows = [...read("docs/reference/tools.md").matchAll(/^\| `((?:data|plan|app)_\w+)` +\| `(.*?)`/gm)];
  const documented = rows.map(([, name, args]) => [name, args.replaceAll("?", "").split(" ").sort()]);
  const real = TOOLS.map(({ name, inputSchema }) => [name, Object.keys(inputSchema.properties).sort()]);
  expect(Object.fromEntries(documented)).toEqual(Object.fromEntries(real));
});

test("the API's page gives each error's status as it is", () => {
  const rows = [...read("docs/reference/api.md").matchAll(/^\| (\d{3}) +\| `(\w+)`/gm)];
  expect(Object.fromEntries(rows.map(([, status, code]) => [code, Number(status)]))).toEqual(ERROR_STATUS);
});
