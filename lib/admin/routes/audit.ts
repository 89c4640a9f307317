import { z } from "zod";
import { eventFiltersSchema, eventQuerySchema } from "@/lib/audit/event-filters";
import { eventViewSchema } from "@/lib/audit/event-view";
import { EXPORT_FORMATS, exportEvents } from "@/lib/audit/export-events";
import { listEvents } from "@/lib/audit/list-events";
import { appOverview, appOverviewSchema, periodSchema, planOverview, planOverviewSchema } from "@/lib/audit/overview";
import { recordEvent } from "@/lib/audit/record-event";
import { route, TENANT } from "@/lib/http/route";
import { auditReaderOf } from "@/lib/plans/visibility";

export const auditRoutes = [
  route({
    method: "GET",
    path: `${TENANT}/audit`,
    summary: "List audit events, newest first. Follow next_cursor until it is null, even after an empty page",
    permission: "audit.read",
    input: eventQuerySchema,
    output: z.object({ events: z.array(eventViewSchema), next_cursor: z.string().nullable() }),
    async handle(context, query) {
      await context.callLog.flush();
      return listEvents(context.db, auditReaderOf(context), query);
    },
  }),
  route({
    method: "GET",
    path: `${TENANT}/audit/export`,
    summary: "Download every audit event that matches, as JSON Lines or CSV",
    permission: "audit.read",
    input: eventFiltersSchema.extend({ format: z.enum(["jsonl", "csv"]).default("jsonl") }),
    output: "reply",
    async handle(context, { format, ...filters }) {
      const { db, tenant, actor, callLog } = context;
      await callLog.flush();
      await db.transaction(async (tx) => recordEvent(tx, { type: "audit.exported", actor, data: { format, filters } }));
      const file = `${tenant.slug}-audit-${new Date().toISOString().slice(0, 10)}.${format}`;
      const headers = {
        "content-type": EXPORT_FORMATS[format].contentType,
        "content-disposition": `attachment; filename="${file}"`,
      };
      return { status: 200, headers, body: exportEvents(db, auditReaderOf(context), filters, format) };
    },
  }),
  route({
    method: "GET",
    path: `${TENANT}/overview/plans`,
    summary: "Count the Plans that ended, by outcome, and the time that decisions took",
    permission: "plans.read",
    input: periodSchema,
    output: planOverviewSchema,
    handle: ({ db, member }, period) => planOverview(db, member.customers, period),
  }),
  route({
    method: "GET",
    path: `${TENANT}/overview/apps`,
    summary: "Count agents' calls and the Steps that ended, by App and outcome",
    permission: "audit.read",
    input: periodSchema,
    output: appOverviewSchema,
    async handle({ db, member, callLog }, period) {
      await callLog.flush();
      return appOverview(db, member.customers, period);
    },
  }),
] as const;
