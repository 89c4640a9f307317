import { execFile } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "@playwright/test";
import { DEMO } from "@/lib/cli/demo/configuration";
import { serve } from "@/tests/support/command";

const ROOT = resolve(import.meta.dirname, "../..");

// Without what `npm run` adds, so that each command behaves as it would in a user's shell.
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(npm_|INIT_CWD)/.test(name)));

async function run(cwd: string, program: string, ...args: string[]): Promise<string> {
  const { stdout } = await promisify(execFile)(program, args, { cwd, env, maxBuffer: 2 ** 26 }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return stdout;
}

const SOURCES = {
  async "an npm pack tarball"(folder: string) {
    await run(ROOT, "npm", "pack", "--pack-destination", folder);
    return join(folder, readdirSync(folder).find((name) => name.endsWith(".tgz")) ?? "");
  },
  // What is committed, and nothing else.
  "a git address": async () => `git+${pathToFileURL(ROOT)}`,
};

for (const [source, locate] of Object.entries(SOURCES)) {
  test(`installed from ${source}, the demo runs the main job for an agent written with the typed SDK`, async ({
    page,
  }) => {
    const folder = mkdtempSync(join(tmpdir(), "countersign-installed-"));
    writeFileSync(join(folder, "package.json"), JSON.stringify({ private: true, type: "module" }));
    await run(folder, "npm", "install", "--no-audit", "--no-fund", "--prefer-offline", await locate(folder));
    const command = join(folder, "node_modules/.bin/countersign");
    expect(await run(folder, command, "--version")).toMatch(/^\d+\.\d+\.\d+\n$/);

    expect(readdirSync(join(folder, "node_modules/countersign/dist"))).toContain("plan-card.html");

    cpSync(join(import.meta.dirname, "agent.mts"), join(folder, "agent.mts"));
    const types = ["--types", "node", "--typeRoots", join(ROOT, "node_modules/@types")];
    await run(folder, join(ROOT, "node_modules/.bin/tsc"), "--strict", "--module", "nodenext", ...types, "agent.mts");

    const server = await serve({ dataDir: join(folder, "data"), env: {} }, { flags: ["--demo"], command, cwd: folder });
    try {
      await expect.poll(server.output).toContain("Bearer");
      const agent = run(folder, process.execPath, "agent.mjs", server.url, /Bearer ([^"]+)/.exec(server.output())[1]);
      await page.goto(server.url);
      await page.getByLabel("Email").fill(DEMO.approver);
      await page.getByLabel("Password").fill(DEMO.password);
      await page.getByRole("button", { name: "Sign in", exact: true }).click();
      await page.getByRole("link", { name: /Written from outside/ }).click();
      await page.getByRole("button", { name: /^Approve/ }).click();
      expect(JSON.parse(await agent)).toEqual({ title: "Written from outside", found: 1, kit: "function" });
    } finally {
      await server.stop();
      rmSync(folder, { recursive: true, force: true });
    }
  });
}
