import { z } from "zod";
import { loadApp } from "@/lib/bindings/contracts";
import { boundDescriptionSchema, describeUnder } from "@/lib/calls/describe-resource";
import { rank } from "@/lib/calls/rank";
import type { App, Operation } from "@/lib/contract/catalog";
import { supportedOperations } from "@/lib/contract/compile/build-app";
import { EFFECTS } from "@/lib/contract/schema/effects";
import { adviseChoices, quote } from "@/lib/platform/choices";
import type { Tables } from "@/lib/platform/database/tenant";
import { Problem } from "@/lib/platform/errors";
import { jsonObjectSchema, pageQuery, text } from "@/lib/platform/schemas";

export const catalogQuerySchema = z.strictObject({
  search: text(500).default("").describe("Ranks by name, then title, then description."),
  app: text(200).optional().describe("Only this App's."),
  limit: pageQuery.limit,
  cursor: z
    .string()
    .regex(/^\d{1,9}$/, "Give next_cursor unchanged.")
    .default("0"),
});

export const catalogEntrySchema = z.object({
  app: z.string(),
  app_name: z.string(),
  key: z.string(),
  title: z.string(),
  description: z.string(),
  parent: z.string().nullable(),
  operations: z.array(z.string()).describe("The standard operations that it supports."),
  actions: z.array(z.string()),
});
export type CatalogEntry = z.output<typeof catalogEntrySchema>;

export const operationViewSchema = z.object({
  name: z.string(),
  key: z.string(),
  description: z.string(),
  method: z.string().describe("Empty where the App is an MCP server, as is the path."),
  path: z.string(),
  tool: z.string().nullable().describe("The MCP server's tool that it calls."),
  arguments: jsonObjectSchema.nullable().describe("Those of the tool that the Contract gives."),
  permissions: z.array(z.string()).readonly(),
  effect: z.enum(EFFECTS),
  input_schema: jsonObjectSchema.nullable(),
  sets: jsonObjectSchema.nullable(),
});
export type OperationView = z.output<typeof operationViewSchema>;

export const resourceViewSchema = z.object({
  app: z.object({ key: z.string(), name: z.string(), locales: z.array(z.string()) }),
  operations: z.array(operationViewSchema).describe("Those that are supported, and the actions."),
  children: z.array(z.string()).describe("The Resources nested under it."),
  describe: boundDescriptionSchema.describe(
    "The answer of data_describe to a caller who may call everything, through a binding named after the App.",
  ),
});
export type ResourceView = z.output<typeof resourceViewSchema>;

export function operationView(operation: Operation): OperationView {
  const { name, key, description, method, path, tool, permissions, effect, inputSchema, sets } = operation;
  const call = { method: tool ? "" : method, path, tool, arguments: tool ? operation.addressFields : null };
  return { name, key, description, ...call, permissions, effect, input_schema: inputSchema, sets };
}

/** Every Resource of the tenant, whoever may read its records. */
export async function searchCatalog(
  db: Tables,
  query: z.output<typeof catalogQuerySchema>,
): Promise<{ resources: CatalogEntry[]; next_cursor: string | null }> {
  const rows = await db.app.findMany({ where: { key: query.app, removedAt: null }, orderBy: { key: "asc" } });
  const entries = (await Promise.all(rows.map((row) => loadApp(db, row)))).flatMap((app) =>
    [...app.resources.values()].map((resource) => ({ name: `${app.key}.${resource.key}`, app, resource })),
  );
  const found = rank(entries, query.search);
  const end = Number(query.cursor) + query.limit;
  const resources = found.slice(Number(query.cursor), end).map(({ entry: { app, resource } }) => ({
    app: app.key,
    app_name: app.name,
    key: resource.key,
    title: resource.title,
    description: resource.description,
    parent: resource.parent?.key ?? null,
    operations: Object.values(resource.operations).flatMap((each) => (each.supported ? [each.key] : [])),
    actions: [...resource.actions.keys()],
  }));
  return { resources, next_cursor: end < found.length ? String(end) : null };
}

export function showResource(app: App, key: string, locale: string | undefined): ResourceView {
  const resource = app.resources.get(key);
  if (!resource) {
    const why = app.leftOut.find((each) => each.key === key)?.reason ?? adviseChoices(key, [...app.resources.keys()]);
    throw new Problem("not_found", `${app.name} has no Resource ${quote(key)} in the catalog. ${why}`);
  }
  return {
    app: { key: app.key, name: app.name, locales: Object.keys(app.translations) },
    operations: supportedOperations(resource).map(operationView),
    children: [...app.resources.values()].filter(({ parent }) => parent === resource).map((child) => child.key),
    describe: describeUnder(app.key, app, resource, {
      locale,
      fixedParams: [],
      allowed: () => true,
      isVisible: () => true,
    }),
  };
}
