import { z } from "zod";
import type { MemberContext } from "@/lib/access/member";
import { recordEvent } from "@/lib/audit/record-event";
import { endpointFor } from "@/lib/bindings/connection";
import { CredentialRefused } from "@/lib/connectors/connector";
import { type Server, serverSchema } from "@/lib/contract/schema/mcp";
import { key, name } from "@/lib/contract/schema/parts";
import { parseWithin } from "@/lib/http/read-json";
import { pairingSchema } from "@/lib/importer/mcp/pairing";
import { invalidInput, Problem, under } from "@/lib/platform/errors";
import { type Json, stringifyJson } from "@/lib/platform/json";
import { checkInput } from "@/lib/platform/parse-input";
import type { Services } from "@/lib/services";
import { originOf } from "@/lib/upstream/address";
import { type Draft, openDraft } from "./draft-connection";
import type { ImportAnswer } from "./import-job";
import { runImport } from "./run-import";

export const serverJsonSchema = z
  .string()
  .describe("An MCP server's name and tools as JSON text, which keeps large integers exact.");

export const serverImportSchema = z.strictObject({
  server_json: serverJsonSchema,
  key: key.optional().describe("The new App's key. Default: one made from the server's name."),
  into: key.optional().describe("An App to bring up to date, whose edits are kept."),
  read_only: z
    .array(name)
    .optional()
    .describe('The tools that you confirm only read. Default: those whose hints say so, and with "into" none.'),
  left_out: z.array(name).optional().describe("Tools that no agent is offered."),
  resources: z.array(pairingSchema).optional().describe("Default: those that the tools' names suggest."),
});

export async function listTools(context: Services & MemberContext, draft: Draft): Promise<{ server_json: string }> {
  const { config, connectors, db, actor } = context;
  const { connection, values } = openDraft(context, "mcp", originOf(draft.base_url), draft);
  const endpoint = endpointFor(connection, values, config.limits.answer_default_ms);
  let outcome = "failed";
  try {
    const server = await connectors.readServer(endpoint);
    outcome = "ok";
    return { server_json: stringifyJson(server as unknown as Json) };
  } catch (error) {
    if (!(error instanceof CredentialRefused)) throw error;
    const fault = draft.secret
      ? "The server refused the credential. Check it"
      : "The server asks for a credential. Give one";
    throw new Problem("app_rejected", `${fault}, or choose OAuth in the console if people sign in to the server.`);
  } finally {
    const data = { origin: originOf(draft.base_url) };
    await db.transaction(async (tx) => recordEvent(tx, { type: "connection.tested", actor, outcome, data }));
  }
}

function validServer(json: string, nesting: number): Server {
  try {
    const checked = checkInput(serverSchema, parseWithin(json, nesting));
    if (checked.ok) return checked.value;
    throw invalidInput(under("/server_json", checked.issues));
  } catch (error) {
    throw error instanceof SyntaxError ? invalidInput([{ path: "/server_json", message: "Must be JSON." }]) : error;
  }
}

/** It takes the tools as a person saw them and does not ask the server again, so what was reviewed is what is pinned. */
export function importServer(
  context: Services & MemberContext,
  input: z.output<typeof serverImportSchema>,
): Promise<ImportAnswer> {
  const server = validServer(input.server_json, context.config.limits.document_nesting);
  const { key, read_only: readOnly, left_out: leftOut, resources: pairings } = input;
  return runImport(context, input.into, (into) => ({ server, options: { key, into, readOnly, leftOut, pairings } }));
}
