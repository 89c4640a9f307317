import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { test as base, expect } from "@playwright/test";
import { type ServerProcess, serve } from "@/tests/support/command";
import { type Gitea, startGitea } from "@/tests/support/gitea";
import { connectNotes, type Notes } from "@/tests/support/notes";
import { type Slack, startSlack } from "@/tests/support/slack";
import { quickestStorage } from "@/tests/support/storage";
import { setUp, Tenant } from "@/tests/support/tenant";

/** `files` is the folder that its stdio server "files" serves. */
type Gateway = ServerProcess & { operatorToken: string; files: string; slack: Slack };

function offerFiles(folder: string) {
  const [files, COUNTERSIGN_MCP_SERVERS] = [join(folder, "files"), join(folder, "servers.json")];
  const args = [resolve("node_modules/@modelcontextprotocol/server-filesystem/dist/index.js"), files];
  mkdirSync(files);
  const mcpServers = { files: { command: process.execPath, args, tenants: ["*"] } };
  writeFileSync(COUNTERSIGN_MCP_SERVERS, JSON.stringify({ mcpServers }));
  return { files, env: { COUNTERSIGN_MCP_SERVERS } };
}

/** Tests share the built server and a Gitea, and each has a tenant and a notes App of its own. */
export const test = base.extend<{ tenant: Tenant; notes: Notes }, { gateway: Gateway; gitea: Gitea }>({
  gateway: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const storage = await quickestStorage();
      const folder = mkdtempSync(join(tmpdir(), "countersign-stdio-"));
      const { files, env } = offerFiles(folder);
      const slack = await startSlack();
      const server = await serve(storage, { env: { ...env, COUNTERSIGN_SLACK_API_URL: slack.apiUrl } });
      await use({ ...server, files, slack, operatorToken: await setUp(server.url) });
      await server.stop();
      slack.close();
      storage.remove();
      rmSync(folder, { recursive: true });
    },
    { scope: "worker", timeout: 120_000 },
  ],
  gitea: [
    // biome-ignore lint/correctness/noEmptyPattern: as above
    async ({}, use) => {
      const gitea = await startGitea();
      await use(gitea);
      await gitea.stop();
    },
    { scope: "worker", timeout: 120_000 },
  ],
  baseURL: ({ gateway }, use) => use(gateway.url),
  tenant: async ({ gateway }, use) => use(await Tenant.create(gateway.url, gateway.operatorToken)),
  async notes({ tenant }, use) {
    const notes = await connectNotes(tenant);
    await use(notes);
    await notes.close();
  },
  // No page may throw, or break the content security policy.
  async page({ page }, use) {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
    // A breach that the page catches is not written to the console.
    await page.addInitScript(() =>
      addEventListener("securitypolicyviolation", ({ blockedURI }) =>
        console.error(`Content Security Policy: ${blockedURI}`),
      ),
    );
    await use(page);
    expect(faults).toEqual([]);
  },
});

export { expect };
