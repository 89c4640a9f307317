import { z } from "zod";
import { changeTenant } from "@/lib/access/change-tenant";
import type { MemberContext } from "@/lib/access/member";
import { applyWithin, validConfiguration } from "@/lib/apply/apply";
import type { ConfigChange } from "@/lib/apply/applying";
import { settingsSchema } from "@/lib/bindings/connection";
import { loadApp } from "@/lib/bindings/contracts";
import { type FoundConnection, findConnection } from "@/lib/bindings/find-connection";
import { applicantFor } from "@/lib/connect-links/oauth-client";
import { discoverOAuth } from "@/lib/connectors/protocols";
import type { Contract } from "@/lib/contract/schema/contract";
import { key as keySchema } from "@/lib/contract/schema/parts";
import type { Trial } from "@/lib/importer/trial/trial";
import { humanize } from "@/lib/importer/words";
import type { Tables } from "@/lib/platform/database/tenant";
import { invalidInput, Problem, under } from "@/lib/platform/errors";
import { checkInput } from "@/lib/platform/parse-input";
import type { Services } from "@/lib/services";
import { stdioNameOf } from "@/lib/upstream/address";
import { type Secret, secretFormSchema, secretSchema } from "@/lib/upstream/secret";
import { awaitsTools, findApp } from "./apps";
import { connectSchema, grantWithin, takenNames } from "./connect-app";
import { trialRequestSchema, tryConnection } from "./try-app";
import { validContract } from "./valid-contract";

// A server that asks for OAuth lists its tools only once its Connection is stored and authorized. So its App is first
// saved with no tools, and the rest of the wizard follows through that Connection.

export const beginSchema = settingsSchema.extend({
  key: keySchema,
  secret: z
    .union([secretSchema, secretFormSchema], "Must be a secret. One for OAuth may leave out token_url and client_id.")
    .nullable()
    .describe("For OAuth with no token_url, the server is asked for its provider."),
});
type Beginning = z.output<typeof beginSchema>;

export const setupTrialSchema = trialRequestSchema.pick({ contract_json: true, ids: true });
export const finishSchema = connectSchema.pick({ contract_json: true, writable: true, withheld: true, agent: true });

async function requireFree(db: Tables, key: string): Promise<void> {
  const taken = await takenNames(db, key);
  if (taken.length > 0) throw invalidInput(taken.map((issue) => ({ ...issue, path: "/key" })));
}

async function secretFor(context: Services & MemberContext, { base_url, secret }: Beginning): Promise<Secret | null> {
  const { upstream, config, tenant } = context;
  if (secret?.type === "oauth2" && secret.token_url === undefined && stdioNameOf(base_url) === null)
    return discoverOAuth(upstream.transport, base_url, applicantFor(config, tenant.slug, secret));
  const checked = checkInput(secretSchema.nullable(), secret);
  if (checked.ok) return checked.value;
  throw invalidInput(under("/secret", checked.issues));
}

export async function beginSetup(context: Services & MemberContext, input: Beginning): Promise<ConfigChange[]> {
  const { key, ...draft } = input;
  // Discovery may register a client with the server's provider, which a taken key would waste.
  await requireFree(context.db, key);
  const connection = { ...draft, secret: await secretFor(context, input), name: key, app: key };
  const entry: Contract = { contract: 1, key, name: humanize(key), protocol: "mcp" };
  return changeTenant(context.db, async (tx) => {
    await requireFree(tx, key);
    const { connections = [] } = validConfiguration({ connections: [connection] });
    return applyWithin(tx, context, {
      apps: [{ path: "/key", removed: false, entry }],
      connections: connections.map((each) => ({ ...each, path: "" })),
    });
  });
}

async function waitingConnection(db: Tables, { member }: MemberContext, key: string): Promise<FoundConnection> {
  const row = await findApp(db, key);
  if (await awaitsTools(db, row, await loadApp(db, row))) return findConnection(db, member, key);
  throw new Problem("already_exists", `The App "${key}" is not waiting for its tools to be chosen. See its page.`);
}

function contractFor({ config }: MemberContext, key: string, json: string): Contract {
  const contract = validContract(json, config.limits.document_nesting);
  if (contract.key === key && contract.protocol === "mcp") return contract;
  throw invalidInput([{ path: "/contract_json", message: `Must be of an MCP server, with the key "${key}".` }]);
}

export async function trySetup(
  context: Services & MemberContext,
  key: string,
  { contract_json, ids }: z.output<typeof setupTrialSchema>,
): Promise<Trial> {
  const { row, settings } = await waitingConnection(context.db, context, key);
  const contract = contractFor(context, key, contract_json);
  const connection = { id: row.id, tenantId: row.tenantId, name: row.name, settings, sealedSecret: row.secret };
  const values = { principal: context.member, customer: null };
  return tryConnection(context, { contract, connection, values, ids, secret: null });
}

export function finishSetup(
  context: MemberContext,
  key: string,
  { contract_json, ...access }: z.output<typeof finishSchema>,
): Promise<ConfigChange[]> {
  return changeTenant(context.db, async (tx) => {
    await waitingConnection(tx, context, key);
    return grantWithin(tx, context, contractFor(context, key, contract_json), access, null);
  });
}
