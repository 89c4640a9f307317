import { z } from "zod";

export const NOTICE_EVENTS = [
  "plan.awaiting",
  "plan.approved",
  "plan.ended",
  "step.unknown",
  "budget.exceeded",
  "connection.needs_authorization",
  "connection.tools_paused",
] as const;
export type NoticeEvent = (typeof NOTICE_EVENTS)[number];

const webhookSchema = z.strictObject({
  url: z
    .url({ protocol: /^https?$/, error: "Must be an address such as https://example.com/hook.", abort: true })
    .max(2_000)
    .refine((url) => !new URL(url).username && !new URL(url).password, "Must hold no user name or password.")
    .refine((url) => !/\p{Cc}/u.test(url), "Must hold no control character."),
  format: z.enum(["standard", "slack"]).default("standard"),
  secret: z
    .string()
    .regex(
      /^(whsec_)?([A-Za-z0-9+/]{4}){8,40}([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$/,
      'Must be "whsec_" and 24 bytes or more in base64. `echo whsec_$(openssl rand -base64 32)` makes one.',
    )
    .optional()
    .describe("Signs each call. Left out: the stored one is kept."),
});

export const subscriptionSchema = z
  .strictObject({
    events: z.array(z.enum(NOTICE_EVENTS)).min(1, "Name at least one event."),
    email: z.enum(["approvers", "principal"]).optional(),
    webhook: webhookSchema.optional(),
  })
  .refine(({ email, webhook }) => email || webhook, 'Give "email" or "webhook".');
export type Subscription = z.output<typeof subscriptionSchema>;

export const subscriptionsSchema = z.array(subscriptionSchema).max(50, "Must have at most 50 entries.");
