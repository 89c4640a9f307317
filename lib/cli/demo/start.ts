import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { startNotes } from "@/examples/notes/server";
import { isSetUp } from "@/lib/access/tenants";
import { apiClient } from "@/lib/cli/api-client";
import { CommandError } from "@/lib/cli/exit";
import type { RunningServer } from "@/lib/cli/server";
import { DEMO, demoConfiguration } from "./configuration";
import { playScenes } from "./scenes";

/** Kept in the data folder, so that a second start finds its App where the Connection points. */
type Kept = { notesPort: number; notesToken: string; agentToken: string };

/** Sets the tenant up through the API, as an operator would, and gives the assistant's token. */
async function seed({ url, services }: RunningServer, notes: { url: string; token: string }): Promise<string> {
  const { tenant, password } = DEMO;
  const anyone = apiClient(url);
  const setup = { setup_token: services.config.setupToken, email: DEMO.owner, password, tenant, tenant_name: "Acme" };
  const owner = apiClient(url, (await anyone<{ token: string }>("POST", "/setup", setup)).token);
  const base = `/tenants/${tenant}`;
  await owner("POST", `${base}/apply`, demoConfiguration(notes));
  for (const email of [DEMO.approver, DEMO.writer]) {
    const { invitation_token } = await owner<{ invitation_token: string }>("POST", `${base}/invitations`, { email });
    await anyone("POST", "/invitations/accept", { invitation_token, password });
  }
  const tokenFor = async (agent: string, principal: string): Promise<string> =>
    (await owner<{ token: string }>("POST", `${base}/agents/${agent}/tokens`, { principal })).token;
  const assistantToken = await tokenFor("assistant", DEMO.writer);
  await playScenes({
    assistant: apiClient(url, assistantToken),
    librarian: apiClient(url, await tokenFor("librarian", DEMO.editor)),
    approve: ({ id, hash }) => owner("POST", `${base}/plans/${id}/decision`, { verdict: "approve", hash }),
    editInApp: (id, changes) =>
      fetch(`${notes.url}/api/le_main/notes/${id}`, {
        method: "PATCH",
        headers: { authorization: `Bearer ${notes.token}`, "content-type": "application/json" },
        body: JSON.stringify(changes),
      }),
  });
  return assistantToken;
}

function greetingFor(publicUrl: string, agentToken: string): string {
  const server = { type: "http", url: `${publicUrl}/api/mcp`, headers: { Authorization: `Bearer ${agentToken}` } };
  return `
The Countersign demo is ready at ${publicUrl}

Sign in with the password ${DEMO.password} as
  ${DEMO.owner.padEnd(22)} owns the tenant
  ${DEMO.approver.padEnd(22)} reviews Plans
  ${DEMO.writer.padEnd(22)} is the person for whom the assistant acts

To be that assistant, give an MCP client this configuration:
${JSON.stringify({ mcpServers: { countersign: server } }, null, 2)}
`;
}

export async function startDemo(server: RunningServer): Promise<{ greeting: string; close(): Promise<void> }> {
  const { dataDir, publicUrl } = server.services.config;
  const file = join(dataDir, "demo.json");
  const isUsed = await isSetUp(server.services);
  const kept: Kept | null = isUsed && existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : null;
  if (isUsed && !kept) {
    throw new CommandError(
      "This database is already in use, and the demo's password is public. Give --demo an empty --data-dir.",
    );
  }
  const token = kept?.notesToken ?? randomBytes(24).toString("base64url");
  const notes = await startNotes({ port: kept?.notesPort, token, seed: true });
  const agentToken = kept?.agentToken ?? (await seed(server, { url: notes.url, token }));
  mkdirSync(dataDir, { recursive: true });
  writeFileSync(file, JSON.stringify({ notesPort: Number(new URL(notes.url).port), notesToken: token, agentToken }), {
    mode: 0o600,
  });
  return { greeting: greetingFor(publicUrl, agentToken), close: notes.close };
}
