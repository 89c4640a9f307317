import { z } from "zod";
import { acceptInvitation, invite, previewInvitation } from "@/lib/access/invitations";
import { passwordSchema } from "@/lib/access/password";
import { route, TENANT } from "@/lib/http/route";
import { linkMailer } from "@/lib/notify/queue";
import { emailSchema } from "@/lib/platform/schemas";

export const invitationRoutes = [
  route({
    method: "POST",
    path: `${TENANT}/invitations`,
    summary: "Make the link by which a member signs in for the first time, and mail it where mail is set up",
    permission: "members.manage",
    input: z.strictObject({ email: emailSchema }),
    output: z.object({ invitation_token: z.string(), url: z.string(), mailed: z.boolean() }),
    handle: (context, { email }) => invite(context, email, linkMailer(context, "invitation")),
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
    input: z.strictObject({ invitation_token: z.string(), password: passwordSchema }),
    output: z.object({ token: z.string() }),
    async handle(context, { invitation_token: token, password }, { request }) {
      return {
        token: await acceptInvitation(context, { token, password, address: request.address, requestId: request.id }),
      };
    },
  }),
] as const;
