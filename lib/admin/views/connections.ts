import { z } from "zod";
import { loadDeployed } from "@/lib/apply/deployed";
import { stateOf, versionSchema } from "@/lib/apply/versions";
import { type Settings, settingsSchema } from "@/lib/bindings/connection";
import {
  type ConnectionState,
  type HealthContext,
  healthOfConnections,
  loadConnectionStates,
} from "@/lib/bindings/connection-health";
import { crnOf } from "@/lib/bindings/crn";
import { type Trouble, troublesSchema } from "@/lib/bindings/trouble";
import { Problem } from "@/lib/platform/errors";
import { parseJson } from "@/lib/platform/json";
import { nameSchema, pageOf, timeSchema } from "@/lib/platform/schemas";
import { iso } from "@/lib/platform/time";
import { containing, names, searchQuery } from "./listing";

export const connectionQuerySchema = z.strictObject({
  app: nameSchema.optional(),
  customer: nameSchema.optional(),
  usable_by: nameSchema.optional().describe("A customer's key. Leaves out what is tied to any other."),
  ...searchQuery,
});

export const connectionViewSchema = z.object({
  name: z.string(),
  crn: z.string(),
  app: z.string(),
  customer: z.string().nullable(),
  base_url: z.string(),
  secret_type: z.string().nullable().describe("Null where it has no secret. The secret itself is never given."),
  secret_set_at: timeSchema.nullable(),
  needs_authorization: z.boolean(),
  disabled: z.boolean(),
  version: versionSchema,
  troubles: troublesSchema,
});
export type ConnectionView = z.output<typeof connectionViewSchema>;

export const connectionDetailSchema = connectionViewSchema.extend({
  settings: settingsSchema,
  revisions: z
    .array(z.object({ number: z.int(), settings: settingsSchema, created_by: z.string(), created_at: timeSchema }))
    .describe("The newest 20, newest first."),
  agents: names.describe("The agents that have a fixed binding to it."),
  assignments: z.int().describe("How many Assignments use it."),
});
export type ConnectionDetail = z.output<typeof connectionDetailSchema>;

function viewOf(slug: string, { row }: ConnectionState, troubles: Trouble[]): ConnectionView {
  const state = stateOf.connection(row);
  return {
    ...state,
    name: row.name,
    crn: crnOf(slug, row.name),
    app: row.app.key,
    base_url: state.settings.base_url,
    needs_authorization: row.needsAuthorization,
    troubles,
  };
}

export async function listConnections(
  context: HealthContext,
  { app, customer, usable_by, search, limit, cursor }: z.output<typeof connectionQuerySchema>,
): Promise<{ connections: ConnectionView[]; next_cursor: string | null }> {
  const where = {
    removedAt: null,
    name: { gt: cursor },
    app: app ? { key: app } : undefined,
    customer: customer ? { key: customer } : undefined,
    AND: usable_by ? { OR: [{ customerId: null }, { customer: { key: usable_by } }] } : undefined,
    OR: search ? [{ name: containing(search) }, { customer: { name: containing(search) } }] : undefined,
  };
  const found = await loadConnectionStates(context.db, where, limit + 1);
  const { rows, next_cursor } = pageOf(found, limit, ({ row }) => row.name);
  const healthOf = await healthOfConnections(context, rows);
  return { connections: rows.map((state) => viewOf(context.tenant.slug, state, healthOf(state))), next_cursor };
}

export async function showConnection(context: HealthContext, name: string): Promise<ConnectionDetail> {
  const { db, tenant } = context;
  const [state] = await loadConnectionStates(db, { name, removedAt: null });
  if (!state) throw new Problem("not_found", "There is no Connection of this name. It may have been removed.");
  const { row, settings } = state;
  const view = viewOf(tenant.slug, state, (await healthOfConnections(context, [state]))(state));
  const revisions = await db.connectionRevision.findMany({
    where: { connectionId: row.id },
    orderBy: { number: "desc" },
    take: 20,
  });
  const bound = (await loadDeployed(db)).filter(({ manifest }) =>
    Object.values(manifest.bindings).some(({ crn }) => crn === view.crn),
  );
  return {
    ...view,
    settings,
    revisions: revisions.map(({ number, settings, createdBy, createdAt }) => ({
      number,
      settings: parseJson(settings) as Settings,
      created_by: createdBy,
      created_at: iso(createdAt),
    })),
    agents: bound.map((agent) => agent.name),
    assignments: await db.assignment.count({ where: { connectionId: row.id, current: true, revokedAt: null } }),
  };
}
