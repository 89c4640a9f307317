import { z } from "zod";
import { tenantHealth, tenantHealthSchema } from "@/lib/admin/health/tenant-health";
import { appOutlineSchema, listAppOutlines } from "@/lib/admin/views/app-outlines";
import {
  connectionDetailSchema,
  connectionQuerySchema,
  connectionViewSchema,
  listConnections,
  showConnection,
} from "@/lib/admin/views/connections";
import { nextCursor } from "@/lib/admin/views/listing";
import { noInput, route, TENANT } from "@/lib/http/route";

export const connectionRoutes = [
  route({
    method: "GET",
    path: `${TENANT}/connections`,
    summary: "List Connections by name, without their secrets",
    permission: "config.apply",
    input: connectionQuerySchema,
    output: z.object({ connections: z.array(connectionViewSchema), next_cursor: nextCursor }),
    handle: listConnections,
  }),
  route({
    method: "GET",
    path: `${TENANT}/connections/{name}`,
    summary: "Show a Connection with its settings, its revisions and what uses it",
    permission: "config.apply",
    input: noInput,
    output: z.object({ connection: connectionDetailSchema }),
    handle: async (context, _, { params }) => ({ connection: await showConnection(context, params.name) }),
  }),
  route({
    method: "GET",
    path: `${TENANT}/app-outlines`,
    summary: "List what a configuration can name in each App: its context, parent parameters and operations",
    permission: "config.apply",
    input: noInput,
    output: z.object({ apps: z.array(appOutlineSchema) }),
    handle: async ({ db }) => ({ apps: await listAppOutlines(db) }),
  }),
  route({
    method: "GET",
    path: `${TENANT}/overview/health`,
    summary: "List what is known to be wrong with the configuration, each with the page that holds its cure",
    permission: "config.apply",
    input: noInput,
    output: tenantHealthSchema,
    handle: tenantHealth,
  }),
] as const;
