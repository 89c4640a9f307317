import { spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { expect, onTestFinished, test } from "vitest";

/** From the top, as the architecture page lists them. */
const LAYERS = [...readFileSync("docs/architecture.md", "utf8").matchAll(/^\| `lib\/([\w-]+)` /gm)].map(
  ([, name]) => name,
);
const STANDALONE = ["kit", "sdk"];

/** Writes files with the given text under the project's lint rules, and gives those that break `rule`. */
function refusedBy(rule: string, files: Record<string, string>) {
  const folder = mkdtempSync(join(tmpdir(), "countersign-layers-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  copyFileSync("biome.json", join(folder, "biome.json"));
  for (const [file, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), text);
  }
  const flags = ["--vcs-enabled=false", "--reporter=github", "--max-diagnostics=none"];
  const biome = resolve("node_modules/@biomejs/biome/bin/biome");
  const { stdout } = spawnSync(process.execPath, [biome, "lint", ...flags, "lib"], { cwd: folder, encoding: "utf8" });
  return [...stdout.matchAll(new RegExp(`${rule},file=[^,]*?(lib/[^,]+)`, "g"))].map(([, file]) => file).sort();
}

const importing = (path: string) => `export { thing } from "@/lib/${path}";\n`;

test("the architecture page lists every part", () => {
  expect(new Set([...LAYERS, ...STANDALONE, "services.ts"])).toEqual(new Set(readdirSync("lib")));
});

test("the linter lets a part import only those below it", () => {
  const files = {};
  const upward = [];
  for (const from of [...LAYERS, ...STANDALONE]) {
    for (const to of LAYERS.filter((layer) => layer !== from)) {
      const file = `lib/${from}/${to}.ts`;
      files[file] = importing(`${to}/thing`);
      if (STANDALONE.includes(from) || LAYERS.indexOf(to) < LAYERS.indexOf(from)) upward.push(file);
    }
  }
  expect(refusedBy("noRestrictedImports", files)).toEqual(upward.sort());
});

test("the executor, the Plans and the calls may import a connector's interface, and nothing of a protocol", () => {
  const from = (paths: string[]) =>
    Object.fromEntries(
      ["executor", "plans", "plans/propose", "calls"].flatMap((part) =>
        paths.map((path) => [`lib/${part}/${path.replaceAll("/", "-")}.ts`, importing(path)]),
      ),
    );
  const closed = from(["connectors/http/request", "connectors/mcp/client", "upstream/messages", "upstream/upstream"]);
  const open = from(["connectors/connector", "connectors/protocols"]);
  expect(refusedBy("noRestrictedImports", { ...open, ...closed })).toEqual(Object.keys(closed).sort());
});

test("the linter refuses a circle of imports, also where only types go round", () => {
  const circle = {
    "lib/plans/a.ts": 'import type { B } from "./b";\nexport type A = B[];\n',
    "lib/plans/b.ts": 'import type { A } from "./a";\nexport type B = A[];\n',
  };
  expect(refusedBy("noImportCycles", circle)).toEqual(Object.keys(circle));
});
