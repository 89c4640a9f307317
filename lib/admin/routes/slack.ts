import { z } from "zod";
import { loadSection, versionSchema } from "@/lib/apply/versions";
import { noInput, route, TENANT } from "@/lib/http/route";
import { issueCode, unlinkMember } from "@/lib/notify/slack/links";
import { receive } from "@/lib/notify/slack/receive";
import { ownLinkOf, ownLinkSchema, setupOf, setupSchema } from "@/lib/notify/slack/views";
import { checkToken } from "@/lib/notify/slack/workspace";
import { Problem } from "@/lib/platform/errors";
import { timeSchema } from "@/lib/platform/schemas";

/** A press comes with its whole message, encoded twice. */
const REQUEST_BYTES = 256 * 1024;

export const slackRoutes = [
  route({
    method: "GET",
    path: `${TENANT}/slack`,
    summary: "The Slack app's manifest and state, and the members who are linked",
    permission: "members.manage",
    input: noInput,
    output: setupSchema.extend({
      values: z.boolean().nullable().describe("Null where Slack is not set up."),
      version: versionSchema,
    }),
    handle: async (context) => ({ ...(await loadSection.slack(context.db)), ...(await setupOf(context)) }),
  }),
  route({
    method: "POST",
    path: `${TENANT}/slack/check`,
    summary: "Ask Slack whether it accepts the bot token, and for which workspace",
    permission: "members.manage",
    input: noInput,
    output: setupSchema.pick({ workspace: true, fault: true }),
    async handle(context) {
      const app = await context.db.slackApp.findFirst();
      if (!app)
        throw new Problem("unavailable", "Slack is not set up. Enter the app's token and signing secret first.");
      await checkToken(context, context.db, app);
      return setupOf(context);
    },
  }),
  route({
    method: "GET",
    path: `${TENANT}/slack/link`,
    summary: "Your own link to a Slack account",
    permission: "member",
    input: noInput,
    output: ownLinkSchema,
    handle: ownLinkOf,
  }),
  route({
    method: "POST",
    path: `${TENANT}/slack/link`,
    summary: "Get the command that links your Slack account. It needs a sign-in, and takes no token",
    permission: "member",
    input: noInput,
    output: z.object({ command: z.string(), expires_at: timeSchema }),
    handle: (context, _, { request }) => issueCode(context, request.headers.authorization === undefined),
  }),
  route({
    method: "DELETE",
    path: `${TENANT}/slack/link`,
    summary: "Unlink your Slack account",
    permission: "member",
    input: noInput,
    output: "nothing",
    handle: ({ db, actor, member }) => db.transaction((tx) => unlinkMember(tx, actor, member.id)),
  }),
  route({
    method: "POST",
    path: "/api/slack/{slug}",
    summary: "Take a command or the press of a button, as a form that Slack has signed",
    permission: "public",
    input: noInput,
    readsOwnBody: true,
    output: "reply",
    async handle(services, _, { params, request }) {
      const { "x-slack-request-timestamp": timestamp = "", "x-slack-signature": signature = "" } = request.headers;
      const signed = { timestamp: String(timestamp), signature: String(signature) };
      await receive(services, {
        id: request.id,
        slug: params.slug,
        body: await request.bytes(REQUEST_BYTES),
        ...signed,
      });
      return { status: 200, headers: {}, body: "" };
    },
  }),
] as const;
