import { z } from "zod";
import { forgotPassword, resetForMember } from "@/lib/access/issue-reset";
import { newPasswordSchema, passwordSchema } from "@/lib/access/password";
import { changePassword, previewReset, resetPassword } from "@/lib/access/set-password";
import { route, TENANT } from "@/lib/http/route";
import { linkMailer } from "@/lib/notify/queue";
import { emailSchema } from "@/lib/platform/schemas";

const done = z.object({});

export const passwordRoutes = [
  route({
    method: "POST",
    path: "/api/v1/me/password",
    summary: "Change your own password, which signs your browsers out",
    permission: "person",
    input: z.strictObject({ current_password: passwordSchema, password: newPasswordSchema }),
    output: done,
    async handle(context, { current_password, password }, { request: { address, id: requestId } }) {
      await changePassword(context, context.person, current_password, { password, address, requestId });
      return {};
    },
  }),
  route({
    method: "POST",
    path: `${TENANT}/password-resets`,
    summary: "Mail a member a link that resets their password or, where there is no mail, get it to pass on",
    permission: "members.manage",
    input: z.strictObject({ email: emailSchema }),
    output: z.object({
      url: z.string().nullable().describe("Null where it goes by mail."),
      mailed: z.boolean().describe("Whether a mail was queued. GET link-mail says what became of it."),
    }),
    handle: (context, { email }) => resetForMember(context, email, linkMailer(context, "password_reset")),
  }),
  route({
    method: "POST",
    path: "/api/v1/password-resets",
    summary: "Have a link that resets your password mailed to you",
    permission: "public",
    input: z.strictObject({ email: emailSchema }),
    output: done,
    async handle(context, { email }, { request: { address, id: requestId } }) {
      await forgotPassword(context, { email, address, requestId }, linkMailer(context, "password_reset"));
      return {};
    },
  }),
  route({
    method: "POST",
    path: "/api/v1/password-resets/preview",
    summary: "See whose password a link resets",
    permission: "public",
    input: z.strictObject({ reset_token: z.string() }),
    output: z.object({ email: z.string() }),
    handle: (context, { reset_token }) => previewReset(context, reset_token),
  }),
  route({
    method: "POST",
    path: "/api/v1/password-resets/accept",
    summary: "Set a new password, which ends the account's browser sessions and personal tokens",
    permission: "public",
    input: z.strictObject({ reset_token: z.string(), password: newPasswordSchema }),
    output: done,
    async handle(context, { reset_token, password }, { request: { address, id: requestId } }) {
      await resetPassword(context, reset_token, { password, address, requestId });
      return {};
    },
  }),
] as const;
