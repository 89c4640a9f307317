import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { startNotes } from "@/examples/notes/server";
import { isSetUp } from "@/lib/access/tenants";
import { CommandError } from "@/lib/cli/exit";
import type { RunningServer } from "@/lib/cli/server";
import { DEMO } from "./configuration";
import { seed } from "./seed";

/** Kept in the data folder, so that a second start finds its App where the Connection points. */
type Kept = { notesPort: number; notesToken: string; agentToken?: string };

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
  if (kept && !kept.agentToken)
    throw new CommandError(`The demo's first start was cut short. Delete ${dataDir} and start again.`);

  const records = join(dataDir, "demo-notes.bin");
  mkdirSync(dataDir, { recursive: true });
  if (!kept) rmSync(records, { force: true });
  const notesToken = kept?.notesToken ?? randomBytes(24).toString("base64url");
  const notes = await startNotes({ port: kept?.notesPort, token: notesToken, seed: true, file: records }).catch(
    (error) => {
      if (error.code !== "EADDRINUSE") throw error;
      throw new CommandError(
        `The demo's App needs port ${kept?.notesPort}, which is in use. Free it, or give --demo an empty --data-dir.`,
      );
    },
  );
  const keep = (agentToken?: string): void =>
    writeFileSync(file, JSON.stringify({ notesPort: Number(new URL(notes.url).port), notesToken, agentToken }), {
      mode: 0o600,
    });
  keep(kept?.agentToken);
  const agentToken = kept?.agentToken ?? (await seed(server, notes, notesToken));
  keep(agentToken);
  return { greeting: greetingFor(publicUrl, agentToken), close: notes.close };
}
