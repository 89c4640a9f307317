import { z } from "zod";
import type { MemberContext } from "@/lib/access/member";
import { holds } from "@/lib/access/permissions";
import { type Deployed, loadDeployed } from "@/lib/apply/deployed";
import { stateOf, versionSchema } from "@/lib/apply/versions";
import { loadApp } from "@/lib/bindings/contracts";
import { type App, PROTOCOLS, TOOL_KEY } from "@/lib/contract/catalog";
import { quote } from "@/lib/platform/choices";
import type { AppRow } from "@/lib/platform/database/rows";
import type { Tables } from "@/lib/platform/database/tenant";
import { Problem } from "@/lib/platform/errors";
import { own } from "@/lib/platform/json";
import { pageOf } from "@/lib/platform/schemas";
import { operationView, operationViewSchema } from "./resources";

export const appSummarySchema = z.object({
  key: z.string(),
  name: z.string(),
  description: z.string(),
  protocol: z.enum(PROTOCOLS),
  revision: z.string().describe("The hash of the revision in use."),
  disabled: z.boolean(),
  version: versionSchema,
  resource_count: z.int(),
  left_out: z.array(z.object({ key: z.string(), reason: z.string() })).readonly(),
});
export type AppSummary = z.output<typeof appSummarySchema>;

export const appViewSchema = appSummarySchema.extend({
  source_url: z.string().nullable().describe("Where it serves its Contract. Given only with config.apply."),
  awaits_tools: z.boolean().describe("It is an MCP server that the wizard saved before its tools could be listed."),
  tools: z.array(operationViewSchema),
  guides: z
    .array(
      z.object({
        key: z.string(),
        title: z.string(),
        summary: z.string(),
        steps: z.array(z.object({ text: z.string(), work_action: z.string().optional() })).readonly(),
      }),
    )
    .readonly(),
  agents: z
    .array(z.object({ name: z.string(), revision: z.string() }))
    .describe("Each with the revision that it pins."),
});
export type AppView = z.output<typeof appViewSchema>;

export async function findApp(db: Tables, key: string): Promise<AppRow> {
  const row = await db.app.findFirst({ where: { key, removedAt: null } });
  if (row) return row;
  throw new Problem("not_found", `There is no App ${quote(key)}. The catalog lists those that there are.`);
}

/** The agents whose present Deployment uses an App, each with the revision that it pins. */
export async function agentsUsing(db: Tables, key: string): Promise<(Deployed & { revision: string })[]> {
  return (await loadDeployed(db)).flatMap((agent) => {
    const revision = own(agent.contracts, key);
    return revision === undefined ? [] : { ...agent, revision };
  });
}

export async function awaitsTools(db: Tables, { id, key }: AppRow, { protocol, pins }: App): Promise<boolean> {
  if (protocol !== "mcp" || pins.size > 0) return false;
  return (await db.connection.count({ where: { name: key, appId: id, removedAt: null } })) > 0;
}

function summaryOf(row: AppRow, app: App): AppSummary {
  const { name, description, protocol, resources, leftOut } = app;
  const count = resources.size - (resources.has(TOOL_KEY) ? 1 : 0);
  return { key: row.key, name, description, protocol, ...stateOf.app(row), resource_count: count, left_out: leftOut };
}

export async function listApps(
  db: Tables,
  { limit, cursor }: { limit: number; cursor?: string },
): Promise<{ apps: AppSummary[]; next_cursor: string | null }> {
  const where = { removedAt: null, key: { gt: cursor } };
  const found = await db.app.findMany({ where, orderBy: { key: "asc" }, take: limit + 1 });
  const { rows, next_cursor } = pageOf(found, limit, (row) => row.key);
  return { apps: await Promise.all(rows.map(async (row) => summaryOf(row, await loadApp(db, row)))), next_cursor };
}

export async function showApp({ db, member }: MemberContext, key: string): Promise<AppView> {
  const row = await findApp(db, key);
  const app = await loadApp(db, row);
  return {
    ...summaryOf(row, app),
    // Its query may hold a key.
    source_url: holds(member, "config.apply") ? row.sourceUrl : null,
    awaits_tools: await awaitsTools(db, row, app),
    tools: [...(app.resources.get(TOOL_KEY)?.actions.values() ?? [])].map(operationView),
    guides: app.guides,
    agents: await agentsUsing(db, key),
  };
}
