import { z } from "zod";
import { eventQuerySchema, eventViewSchema, listEvents } from "@/lib/audit/list-events";
import { type Route, route, TENANT } from "@/lib/http/route";

export const auditRoutes: Route[] = [
  route({
    method: "GET",
    path: `${TENANT}/audit`,
    summary: "List audit events, newest first",
    permission: "audit.read",
    input: eventQuerySchema,
    output: z.object({ events: z.array(eventViewSchema), next_cursor: z.string().nullable() }),
    async handle({ db, member, callLog }, query) {
      await callLog.flush();
      return listEvents(db, member.customers, query);
    },
  }),
];
