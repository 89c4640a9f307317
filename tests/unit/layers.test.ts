import { spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { expect, onTestFinished, test } from "vitest";

/** From the top, as the architecture page lists them. */
const LAYERS = [...readFileSync("docs/architecture.md", "utf8").matchAll(/^\| `lib\/([\w-]+)` /gm)].map(
  ([, name]) => name,
);
const STANDALONE = ["kit", "sdk"];

test("the architecture page lists every part", () => {
  expect(new Set([...LAYERS, ...STANDALONE, "services.ts"])).toEqual(new Set(readdirSync("lib")));
});

test("the linter lets a part import only those below it", () => {
  const folder = mkdtempSync(join(tmpdir(), "countersign-layers-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  copyFileSync("biome.json", join(folder, "biome.json"));
  const upward = [];
  for (const from of [...LAYERS, ...STANDALONE]) {
    mkdirSync(join(folder, "lib", from), { recursive: true });
    for (const to of LAYERS.filter((layer) => layer !== from)) {
      const file = `lib/${from}/${to}.ts`;
      writeFileSync(join(folder, file), `export { thing } from "@/lib/${to}/thing";\n`);
      if (STANDALONE.includes(from) || LAYERS.indexOf(to) < LAYERS.indexOf(from)) upward.push(file);
    }
  }

  const flags = ["--vcs-enabled=false", "--reporter=github", "--max-diagnostics=none"];
  const biome = resolve("node_modules/@biomejs/biome/bin/biome");
  const { stdout } = spawnSync(process.execPath, [biome, "lint", ...flags, "lib"], { cwd: folder, encoding: "utf8" });

  const refused = [...stdout.matchAll(/noRestrictedImports,file=[^,]*?(lib\/[\w-]+\/[\w-]+\.ts)/g)].map(
    ([, file]) => file,
  );
  expect(refused.sort()).toEqual(upward.sort());
});
