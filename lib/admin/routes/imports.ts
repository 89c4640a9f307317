import { z } from "zod";
import { configChangeSchema } from "@/lib/apply/applying";
import { connectApp, connectSchema } from "@/lib/catalog/connect-app";
import { impactOf, impactSchema } from "@/lib/catalog/impact";
import { importDocument, importRequestSchema } from "@/lib/catalog/import-document";
import { importAnswerSchema } from "@/lib/catalog/import-job";
import { readyMadeApps, readyMadeAppsSchema } from "@/lib/catalog/ready-made-apps";
import { contractJsonSchema } from "@/lib/catalog/revisions";
import { newAppSchema, tryApp } from "@/lib/catalog/try-app";
import { route, TENANT } from "@/lib/http/route";
import { trialSchema } from "@/lib/importer/openapi/trial/trial";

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
    ...common,
    path: `${TENANT}/contracts/test`,
    summary: "Read real records by a Contract that is not saved yet, and offer corrections to it. Changes nothing",
    input: newAppSchema,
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
    ...common,
    path: `${TENANT}/connect`,
    summary: "Make an App, its Connection, a role and a Policy, and bind an agent to it. Also needs members.manage",
    input: connectSchema,
    output: z.object({ changes: z.array(configChangeSchema) }),
    handle: async (context, input) => ({ changes: await connectApp(context, input) }),
  }),
] as const;
