import { z } from "zod";
import { configChangeSchema } from "@/lib/apply/applying";
import { connectApp, connectSchema, takenNames } from "@/lib/catalog/connect-app";
import { draftSchema } from "@/lib/catalog/draft-connection";
import { impactOf, impactSchema } from "@/lib/catalog/impact";
import { importDocument, importRequestSchema } from "@/lib/catalog/import-document";
import { importAnswerSchema } from "@/lib/catalog/import-job";
import { importServer, listTools, serverImportSchema, serverJsonSchema } from "@/lib/catalog/import-server";
import { readyMadeApps, readyMadeAppsSchema } from "@/lib/catalog/ready-made-apps";
import { contractJsonSchema } from "@/lib/catalog/revisions";
import {
  beginSchema,
  beginSetup,
  finishSchema,
  finishSetup,
  setupTrialSchema,
  trySetup,
} from "@/lib/catalog/server-setup";
import { trialRequestSchema, tryApp } from "@/lib/catalog/try-app";
import { key } from "@/lib/contract/schema/parts";
import { route, TENANT } from "@/lib/http/route";
import { trialSchema } from "@/lib/importer/trial/trial";

const changesSchema = z.object({ changes: z.array(configChangeSchema) });
const common = { method: "POST", permission: "config.apply", takesDocument: true } as const;

export const importRoutes = [
  route({
    method: "GET",
    path: `${TENANT}/ready-made-apps`,
    permission: "config.apply",
    summary: "The Apps whose Contracts come with Countersign, with what their Connections need",
    input: z.strictObject({}),
    output: readyMadeAppsSchema,
    handle: readyMadeApps,
  }),
  route({
    ...common,
    path: `${TENANT}/contracts/import`,
    summary: "Turn an OpenAPI document, given as text or by its URL, into a Contract and a report. Changes nothing",
    input: importRequestSchema,
    output: importAnswerSchema,
    handle: importDocument,
  }),
  route({
    method: "GET",
    path: `${TENANT}/stdio-servers`,
    permission: "config.apply",
    summary: "The names of the operator's stdio servers that this tenant may use",
    input: z.strictObject({}),
    output: z.object({ servers: z.array(z.string()) }),
    handle: async ({ connectors, tenant }) => ({ servers: await connectors.stdioServersFor(tenant.id) }),
  }),
  route({
    method: "POST",
    path: `${TENANT}/contracts/list-tools`,
    permission: "config.apply",
    summary: "List an MCP server's tools through a Connection that is not saved yet. Calls none, and changes nothing",
    input: draftSchema,
    output: z.object({ server_json: serverJsonSchema }),
    handle: listTools,
  }),
  route({
    ...common,
    path: `${TENANT}/contracts/import-mcp`,
    summary: "Turn an MCP server's tools into a Contract and a report. Changes nothing",
    input: serverImportSchema,
    output: importAnswerSchema,
    handle: importServer,
  }),
  route({
    ...common,
    path: `${TENANT}/contracts/test`,
    summary: "Read real records by a Contract that is not saved yet, and offer corrections to it. Changes nothing",
    input: trialRequestSchema,
    output: trialSchema,
    handle: tryApp,
  }),
  route({
    ...common,
    path: `${TENANT}/contracts/impact`,
    summary: "The operations that a new revision would change, and the agents, rules and waiting Plans that use them",
    input: z.strictObject({ contract_json: contractJsonSchema }),
    output: impactSchema,
    handle: (context, { contract_json }) => impactOf(context, contract_json),
  }),
  route({
    method: "GET",
    path: `${TENANT}/connect/key`,
    permission: "config.apply",
    summary: "Say whether a new App can be connected under a key",
    input: z.strictObject({ key }),
    output: z.object({ taken: z.string().nullable().describe("Why it cannot. Null if it can.") }),
    handle: async ({ db }, query) => ({ taken: (await takenNames(db, query.key))[0]?.message ?? null }),
  }),
  route({
    ...common,
    path: `${TENANT}/connect`,
    summary: "Make an App, its Connection, a role and a Policy, and bind an agent to it. Also needs members.manage",
    input: connectSchema,
    output: changesSchema,
    handle: async (context, input) => ({ changes: await connectApp(context, input) }),
  }),
  route({
    method: "POST",
    path: `${TENANT}/setups`,
    permission: "config.apply",
    summary:
      "Save an MCP server as an App with no tools, and its Connection, so that a person can authorize that first",
    input: beginSchema,
    output: changesSchema,
    handle: async (context, input) => ({ changes: await beginSetup(context, input) }),
  }),
  route({
    ...common,
    path: `${TENANT}/apps/{key}/setup/test`,
    summary: "Read real records through the Connection of an App that has no tools yet. Changes nothing",
    input: setupTrialSchema,
    output: trialSchema,
    handle: (context, input, { params }) => trySetup(context, params.key, input),
  }),
  route({
    ...common,
    path: `${TENANT}/apps/{key}/setup/finish`,
    summary: "Give an App that has no tools yet its Contract, a role, a Policy and an agent. Also needs members.manage",
    input: finishSchema,
    output: changesSchema,
    handle: async (context, input, { params }) => ({ changes: await finishSetup(context, params.key, input) }),
  }),
] as const;
