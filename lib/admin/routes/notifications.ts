import { z } from "zod";
import { loadSection, versionSchema } from "@/lib/apply/versions";
import { noInput, route, TENANT } from "@/lib/http/route";
import { listNotices, noticeQuerySchema, noticeViewSchema, queueTest, retryNotice } from "@/lib/notify/history";
import { subscriptionsSchema } from "@/lib/notify/subscription";

export const notificationRoutes = [
  route({
    method: "GET",
    path: `${TENANT}/notifications`,
    summary: "Who is told of what, without secrets",
    permission: "config.apply",
    input: noInput,
    output: z.object({
      notifications: subscriptionsSchema,
      version: versionSchema,
      mail: z.boolean().describe("Whether mail is set up."),
    }),
    handle: async ({ db, config }) => ({ ...(await loadSection.notifications(db)), mail: config.smtpUrl !== null }),
  }),
  route({
    method: "POST",
    path: `${TENANT}/notifications/{index}/test`,
    summary: "Queue a test notice for one entry of notifications",
    permission: "config.apply",
    input: noInput,
    output: z.object({}),
    async handle(context, _, { params }) {
      await queueTest(context, Number(params.index));
      return {};
    },
  }),
  route({
    method: "GET",
    path: `${TENANT}/notices`,
    summary: "List the mails and webhook calls of the last 30 days, newest first, with their results",
    permission: "config.apply",
    input: noticeQuerySchema,
    output: z.object({ notices: z.array(noticeViewSchema), next_cursor: z.string().nullable() }),
    handle: listNotices,
  }),
  route({
    method: "POST",
    path: `${TENANT}/notices/{id}/retry`,
    summary: "Send a failed notice again",
    permission: "config.apply",
    input: noInput,
    output: z.object({ notice: noticeViewSchema }),
    handle: async (context, _, { params }) => ({ notice: await retryNotice(context, params.id) }),
  }),
] as const;
