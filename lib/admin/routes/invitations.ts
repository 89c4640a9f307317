import { z } from "zod";
import { acceptInvitation, invite, previewInvitation } from "@/lib/access/invitations";
import { passwordSchema } from "@/lib/access/password";
import { firstTokenSchema, wantsTokenSchema } from "@/lib/access/personal-tokens";
import { route, TENANT } from "@/lib/http/route";
import { linkMailSchema, showLinkMail } from "@/lib/notify/link-mail";
import { linkMailer } from "@/lib/notify/queue";
import { emailSchema } from "@/lib/platform/schemas";

export const invitationRoutes = [
  route({
    method: "POST",
    path: `${TENANT}/invitations`,
    summary: "Make the link by which a member signs in for the first time, and mail it where mail is set up",
    permission: "members.manage",
    input: z.strictObject({ email: emailSchema }),
    output: z.object({
      invitation_token: z.string(),
      url: z.string(),
      mailed: z.boolean().describe("Whether a mail was queued. GET link-mail says what became of it."),
    }),
    handle: (context, { email }) => invite(context, email, linkMailer(context, "invitation")),
  }),
  route({
    method: "GET",
    path: `${TENANT}/link-mail`,
    summary: "What became of the newest invitation or reset link that was queued for an address",
    permission: "members.manage",
    input: z.strictObject({ email: emailSchema }),
    output: linkMailSchema,
    handle: ({ db }, { email }) => showLinkMail(db, email),
  }),
  route({
    method: "POST",
    path: "/api/v1/invitations/preview",
    summary: "See whom and where an invitation is for",
    permission: "public",
    input: z.strictObject({ invitation_token: z.string() }),
    output: z.object({
      email: z.string(),
      tenant: z.object({ slug: z.string(), name: z.string() }),
      has_account: z.boolean(),
    }),
    handle: (context, input) => previewInvitation(context, input.invitation_token),
  }),
  route({
    method: "POST",
    path: "/api/v1/invitations/accept",
    summary: "Accept an invitation, and get a personal token for its tenant",
    permission: "public",
    input: z.strictObject({ invitation_token: z.string(), password: passwordSchema, issue_token: wantsTokenSchema }),
    output: firstTokenSchema,
    async handle(context, { invitation_token: token, password, issue_token: wantsToken }, { request }) {
      const { address, id: requestId } = request;
      return { token: await acceptInvitation(context, { token, password, address, requestId, wantsToken }) };
    },
  }),
] as const;
