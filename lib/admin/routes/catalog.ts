import { z } from "zod";
import { configChangeSchema } from "@/lib/apply/applying";
import { loadApp } from "@/lib/bindings/contracts";
import { appSummarySchema, appViewSchema, findApp, listApps, showApp } from "@/lib/catalog/apps";
import { deployAgents, deploymentSchema, newRevisionSchema, saveRevision, setDisabled } from "@/lib/catalog/change-app";
import { checkContract, contractCheckSchema, contractSourceSchema } from "@/lib/catalog/check-contract";
import { FILE_SCHEMAS } from "@/lib/catalog/file-schemas";
import { impactOfDeploying, impactSchema } from "@/lib/catalog/impact";
import { playgroundSchema, showPlayground } from "@/lib/catalog/playground";
import {
  catalogEntrySchema,
  catalogQuerySchema,
  resourceViewSchema,
  searchCatalog,
  showResource,
} from "@/lib/catalog/resources";
import { listRevisions, revisionSchema, revisionViewSchema, showRevision } from "@/lib/catalog/revisions";
import { compareNow } from "@/lib/catalog/server-tools/check-pins";
import { pinsViewSchema, showPins } from "@/lib/catalog/server-tools/show-pins";
import { noInput, route, TENANT } from "@/lib/http/route";
import { jsonObjectSchema, pageQuery, text } from "@/lib/platform/schemas";

const next_cursor = z.string().nullable();
const changesSchema = z.object({ changes: z.array(configChangeSchema) });

const schemaRoutes = (Object.keys(FILE_SCHEMAS) as (keyof typeof FILE_SCHEMAS)[]).map((name) => {
  const build = FILE_SCHEMAS[name];
  let schema: ReturnType<typeof build> | undefined;
  return route({
    method: "GET",
    path: `/api/v1/schemas/${name}`,
    summary: `The JSON Schema of a ${name.replace(".json", "")} file, for editors`,
    permission: "public",
    input: noInput,
    output: jsonObjectSchema,
    handle: () => (schema ??= build()),
  });
});

export const catalogRoutes = [
  ...schemaRoutes,
  route({
    method: "GET",
    path: `${TENANT}/catalog`,
    summary: "Search the Resources of all Apps",
    permission: "catalog.read",
    input: catalogQuerySchema,
    output: z.object({ resources: z.array(catalogEntrySchema), next_cursor }),
    handle: ({ db }, query) => searchCatalog(db, query),
  }),
  route({
    method: "GET",
    path: `${TENANT}/apps`,
    summary: "List Apps",
    permission: "catalog.read",
    input: z.strictObject(pageQuery),
    output: z.object({ apps: z.array(appSummarySchema), next_cursor }),
    handle: ({ db }, query) => listApps(db, query),
  }),
  route({
    method: "GET",
    path: `${TENANT}/apps/{key}`,
    summary: "Read an App: its tools, guides, left-out Resources and the agents that use it",
    permission: "catalog.read",
    input: noInput,
    output: z.object({ app: appViewSchema }),
    handle: async (context, _, { params }) => ({ app: await showApp(context, params.key) }),
  }),
  route({
    method: "GET",
    path: `${TENANT}/apps/{key}/resources/{resource}`,
    summary: "Read a Resource: its routes and permissions, and what data_describe says of it",
    permission: "catalog.read",
    input: z.strictObject({ locale: text(100).optional() }),
    output: resourceViewSchema,
    handle: async ({ db }, { locale }, { params }) =>
      showResource(await loadApp(db, await findApp(db, params.key)), params.resource, locale),
  }),
  route({
    method: "GET",
    path: `${TENANT}/apps/{key}/revisions`,
    summary: "List an App's revisions, newest first",
    permission: "catalog.read",
    input: z.strictObject(pageQuery),
    output: z.object({ revisions: z.array(revisionSchema), next_cursor }),
    handle: async ({ db }, query, { params }) => listRevisions(db, await findApp(db, params.key), query),
  }),
  route({
    method: "GET",
    path: `${TENANT}/apps/{key}/revisions/{hash}`,
    summary: "Read a revision's Contract, and how it differs from another",
    permission: "catalog.read",
    input: z.strictObject({ against: text(100).optional() }),
    output: revisionViewSchema,
    handle: async ({ db }, { against }, { params }) =>
      showRevision(db, await findApp(db, params.key), params.hash, against),
  }),
  route({
    method: "GET",
    path: `${TENANT}/apps/{key}/pins`,
    summary: "How the tools that an App's MCP servers last listed differ from its pins",
    permission: "catalog.read",
    input: noInput,
    output: pinsViewSchema,
    handle: (context, _, { params }) => showPins(context, params.key),
  }),
  route({
    method: "POST",
    path: `${TENANT}/apps/{key}/pins/compare`,
    summary: "List the tools of an App's MCP servers now, and compare them with its pins",
    permission: "config.apply",
    input: noInput,
    output: pinsViewSchema,
    async handle(context, _, { params }) {
      await compareNow(context, params.key);
      return showPins(context, params.key);
    },
  }),
  route({
    method: "POST",
    path: `${TENANT}/contracts/check`,
    summary: "Check a Contract, given as text or by its URL, and compare it with the revision in use. Changes nothing",
    permission: "config.apply",
    input: contractSourceSchema,
    output: contractCheckSchema,
    handle: checkContract,
  }),
  route({
    method: "POST",
    path: `${TENANT}/apps`,
    summary: "Save a checked Contract as a new App, or as an App's new revision",
    permission: "config.apply",
    takesDocument: true,
    input: newRevisionSchema,
    output: changesSchema,
    handle: async (context, input) => ({ changes: await saveRevision(context, input) }),
  }),
  route({
    method: "POST",
    path: `${TENANT}/apps/{key}/state`,
    summary: "Disable an App, which pauses all calls to it, or enable it",
    permission: "config.apply",
    input: z.strictObject({ disabled: z.boolean() }),
    output: changesSchema,
    handle: async (context, { disabled }, { params }) => ({
      changes: await setDisabled(context, params.key, disabled),
    }),
  }),
  route({
    method: "POST",
    path: `${TENANT}/apps/{key}/deploy`,
    summary: "Move agents to the revision of an App that is in use. Their other pins stay",
    permission: "config.apply",
    input: deploymentSchema,
    output: changesSchema,
    handle: async (context, input, { params }) => ({ changes: await deployAgents(context, params.key, input) }),
  }),
  route({
    method: "GET",
    path: `${TENANT}/apps/{key}/impact`,
    summary: "What moving each agent from its pin to the revision in use would change for it",
    permission: "config.apply",
    input: noInput,
    output: impactSchema,
    handle: (context, _, { params }) => impactOfDeploying(context, params.key),
  }),
  route({
    method: "GET",
    path: `${TENANT}/playground`,
    summary: "The tools, and the agents, principals and customers that you may try them as",
    permission: "catalog.read",
    input: noInput,
    output: playgroundSchema,
    handle: showPlayground,
  }),
] as const;
