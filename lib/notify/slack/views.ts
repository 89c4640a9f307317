import { z } from "zod";
import type { MemberContext } from "@/lib/access/member";
import type { Prisma } from "@/lib/platform/database/rows";
import { jsonObjectSchema, timeSchema } from "@/lib/platform/schemas";
import { iso } from "@/lib/platform/time";
import { manifestOf } from "./app";
import { countDueMessages } from "./changes";

const linkSchema = z.object({
  slack_user: z.string(),
  name: z.string().describe("In Slack, when the link was made."),
  linked_at: timeSchema,
  fault: z.string().nullable().describe("Why the last message could not be sent. It is tried again."),
});

function linkOf({ id, name, linkedAt, fault }: Prisma.SlackUserGetPayload<object>): z.output<typeof linkSchema> {
  return { slack_user: id, name, linked_at: iso(linkedAt), fault };
}

export const ownLinkSchema = z.object({
  sends: z
    .enum(["diffs", "outlines", "links"])
    .nullable()
    .describe("The most that a message holds. Null where Slack is not set up."),
  workspace: z.string().nullable(),
  link: linkSchema.nullable(),
});
export type OwnLink = z.output<typeof ownLinkSchema>;

export async function ownLinkOf({ db, tenant, member }: MemberContext): Promise<OwnLink> {
  const app = await db.slackApp.findFirst();
  const user = await db.slackUser.findFirst({ where: { memberId: member.id } });
  return {
    sends: app && (tenant.requireSingleSignOn ? "links" : app.showsValues ? "diffs" : "outlines"),
    workspace: (app?.isChecked && app.teamName) || null,
    link: user && linkOf(user),
  };
}

export const setupSchema = z.object({
  manifest: jsonObjectSchema.describe("What Slack makes the app from."),
  public_url: z.string(),
  workspace: z.string().nullable().describe("Null until Slack has accepted the token."),
  fault: z.string().nullable().describe("Why the last check of the token failed."),
  links: z.array(linkSchema.extend({ email: z.string() })),
  messages_due: z.int().describe("Sent messages that wait for an update. Until then they may hold values."),
});

export async function setupOf({ db, config, tenant }: MemberContext): Promise<z.output<typeof setupSchema>> {
  const app = await db.slackApp.findFirst();
  const members = await db.member.findMany({
    where: { removedAt: null, slackUser: { isNot: null } },
    include: { slackUser: true },
    orderBy: { email: "asc" },
  });
  return {
    manifest: manifestOf(config.publicUrl, tenant),
    public_url: config.publicUrl,
    workspace: app?.isChecked ? app.teamName || app.teamId : null,
    fault: app?.fault ?? null,
    links: members.flatMap(({ email, slackUser }) => (slackUser ? { email, ...linkOf(slackUser) } : [])),
    messages_due: await countDueMessages(db),
  };
}
