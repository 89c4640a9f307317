import { z } from "zod";
import type { MemberContext } from "@/lib/access/member";
import { recordEvent } from "@/lib/audit/record-event";
import { type Connection, contextFor, endpointFor } from "@/lib/bindings/connection";
import type { TemplateValues } from "@/lib/bindings/template";
import { trialRead } from "@/lib/calls/trial-read";
import { TOOL_KEY } from "@/lib/contract/catalog";
import { loadContract } from "@/lib/contract/compile/compile";
import type { Contract } from "@/lib/contract/schema/contract";
import { toolReader } from "@/lib/importer/mcp/tool-reader";
import { CredentialTrial } from "@/lib/importer/openapi/trial/credential-trial";
import { httpReader } from "@/lib/importer/openapi/trial/http-reader";
import { type Result, type Trial, tryContract } from "@/lib/importer/trial/trial";
import { Problem } from "@/lib/platform/errors";
import { text } from "@/lib/platform/schemas";
import type { Services } from "@/lib/services";
import { originOf } from "@/lib/upstream/address";
import { sealSecret } from "@/lib/upstream/sealed-secret";
import type { Secret } from "@/lib/upstream/secret";
import { draftSchema, openDraft } from "./draft-connection";
import { contractJsonSchema } from "./revisions";
import { validContract } from "./valid-contract";

/** An App and a Connection to it, neither of which exists yet. */
export const newAppSchema = draftSchema.extend({ contract_json: contractJsonSchema });

export const trialRequestSchema = newAppSchema.extend({
  ids: z
    .record(text(200), text(2_000))
    .optional()
    .describe("For an MCP server's Resources that have no list: the id of a record to read, by the Resource's key."),
});

/** Below the minute after which proxies and clients give up. */
const LONGEST_TRIAL_MS = 45_000;

type Context = Services & MemberContext;
type Setup = {
  contract: Contract;
  connection: Connection;
  values: TemplateValues;
  /** An HTTP App is also tried with other forms of it. */
  secret: Secret | null;
  ids?: Record<string, string>;
};

async function tryRoutes(
  { config, keyring, upstream }: Context,
  setup: Setup,
  throwIfLate: () => void,
): Promise<Trial> {
  const { contract, connection, values, secret } = setup;
  const owner = { id: connection.id, baseUrl: connection.settings.base_url };
  const reader = new CredentialTrial(secret, async (each, request) => {
    throwIfLate();
    const sealedSecret = each && sealSecret(keyring, owner, each);
    const endpoint = endpointFor({ ...connection, sealedSecret }, values, config.limits.answer_default_ms);
    return upstream.read(endpoint, request);
  });
  const read = httpReader((request) => reader.read(request));
  return { results: await tryContract(contract, contextFor(connection, values), read), credential: reader.corrected };
}

async function tryTools({ config, connectors }: Context, setup: Setup, throwIfLate: () => void): Promise<Trial> {
  const { contract, connection, values, ids } = setup;
  const endpoint = endpointFor(connection, values, config.limits.answer_default_ms);
  const connector = connectors.open(endpoint, loadContract(contract));
  const reader = toolReader(() => {
    throwIfLate();
    return connector;
  });
  const results = await tryContract(contract, contextFor(connection, values), reader, ids);
  if (results.some(({ outcome }) => outcome !== "skipped")) return { results, credential: null };
  // With no record to read, the list of tools is what can show that the server answers.
  const listed = await connectors.readServer(endpoint).then(
    (): Partial<Result> => ({ message: "The server listed its tools. None was called." }),
    (error): Partial<Result> => {
      if (!(error instanceof Problem)) throw error;
      return { outcome: "failed", message: error.message };
    },
  );
  const result: Result = {
    resource: TOOL_KEY,
    outcome: "read",
    message: null,
    records: [],
    corrections: [],
    ...listed,
  };
  return { results: [...results, result], credential: null };
}

/** It sends only what the Contract calls a list or a detail. */
export async function tryConnection(context: Context, setup: Setup): Promise<Trial> {
  const { db, actor } = context;
  const { contract, connection, values } = setup;
  const deadline = performance.now() + LONGEST_TRIAL_MS;
  function throwIfLate(): void {
    if (performance.now() <= deadline) return;
    throw new Problem("app_timeout", "The test ran out of time before it came to this. Test fewer Resources at once.");
  }
  let { results, credential } = await (contract.protocol === "mcp" ? tryTools : tryRoutes)(context, setup, throwIfLate);
  if (contract.who_am_i) {
    // An App that ignores the person's name answers every read above, and would then be refused every real call.
    const { problem } = await trialRead(context, { connection, app: loadContract(contract) }, values);
    if (problem?.code === "forbidden")
      results = results.map((each) => ({ ...each, outcome: "failed", message: problem.message, records: [] }));
  }
  const outcome = results.some((each) => each.outcome === "failed") ? "failed" : "ok";
  const data = { app: contract.key, origin: originOf(connection.settings.base_url) };
  await db.transaction(async (tx) => recordEvent(tx, { type: "connection.tested", actor, outcome, data }));
  return { results, credential };
}

/** Reads real records with a credential that is not stored. */
export function tryApp(
  context: Context,
  { contract_json, ids, ...draft }: z.output<typeof trialRequestSchema>,
): Promise<Trial> {
  const contract = validContract(contract_json, context.config.limits.document_nesting);
  const opened = openDraft(context, contract.protocol ?? "http", contract.key, draft);
  return tryConnection(context, { contract, ...opened, secret: draft.secret, ids });
}
