import type { Subscription } from "@/lib/notify/subscription";

const EVENTS: Record<string, string> = {
  "plan.awaiting": "Plan awaits review",
  "plan.approved": "Plan approved",
  "plan.ended": "Plan ended",
  "step.unknown": "Step unknown",
  "budget.exceeded": "Budget exceeded",
  "connection.needs_authorization": "Connection needs authorization",
  "connection.tools_paused": "MCP tool paused",
  invitation: "Invitation",
  password_reset: "Password reset",
  test: "Test",
};

export function eventName(event: string): string {
  return EVENTS[event] ?? event;
}

export const CHANNELS = { email: "Mail", standard: "Webhook", slack: "Slack" };

export function titleOf({ email, webhook }: Subscription): string {
  const mail = email && `Mail to ${email === "approvers" ? "approvers" : "the principal"}`;
  return [mail, webhook && CHANNELS[webhook.format]].filter(Boolean).join(" and ");
}
