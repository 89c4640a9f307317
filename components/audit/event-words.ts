import type { Tone } from "@/components/ui/badge";
import { humanize } from "@/components/ui/format";
import type { EventView } from "@/lib/audit/event-view";
import { own } from "@/lib/platform/json";

const TYPE_NAMES: Readonly<Record<string, string>> = {
  call: "Call",
  "plan.proposed": "Plan proposed",
  "plan.revised": "Plan revised",
  "plan.decided": "Vote cast",
  "plan.approved": "Plan approved",
  "plan.ended": "Plan ended",
  "plan.erased": "Plan's values erased",
  "step.marked": "Step sent",
  "step.ended": "Step ended",
  "step.settled": "Step settled",
  "step.taken_up": "Step taken up by a later Plan",
  "step.returned": "Step needs attention again",
  "budget.exceeded": "Budget exceeded",
  "erasure.requested": "Erasure requested",
  "config.changed": "Configuration changed",
  "token.issued": "Token issued",
  "token.reused": "Sign-in ended: an old token was used again",
  "token.revoked": "Token revoked",
  "member.signed_in": "Member signed in",
  "slack.linked": "Slack account linked",
  "slack.unlinked": "Slack account unlinked",
};

export const COMMON_TYPES: readonly string[] = Object.keys(TYPE_NAMES);

export function typeName(type: string): string {
  return own(TYPE_NAMES, type) ?? humanize(type.replace(".", " "));
}

/** What tells an event from others of its type. */
export function particularsOf({ type, operation, record_id, connection, data }: EventView): string {
  if (type === "config.changed") return data.kind === data.name ? String(data.kind) : `${data.kind} ${data.name}`;
  const names = data.operations ?? data.tools;
  const what = operation ?? data.resource ?? data.email ?? (Array.isArray(names) && names.join(", "));
  const where = [record_id && `#${record_id}`, connection && `in ${connection}`, data.via === "slack" && "from Slack"];
  return [data.tool, what, ...where, data.author && `by a rule of ${data.author}`].filter(Boolean).join(" ");
}

const TONES: Readonly<Record<string, Tone>> = {
  ...Object.fromEntries(["approve", "succeeded", "completed", "applied"].map((outcome) => [outcome, "success"])),
  ...Object.fromEntries(["stale", "unknown", "partial"].map((outcome) => [outcome, "warning"])),
  reject: "danger",
  failed: "danger",
};

/** The badge of an event that has an outcome. */
export function lookOf({ type, data }: EventView, outcome: string): { label: string; tone: Tone } {
  // A Plan that was rejected, cancelled or expired has the status "failed" too, though none of its Steps did.
  if (type === "plan.ended" && outcome === "failed" && !data.failed && !data.stale)
    return { label: "Nothing written", tone: "neutral" };
  const tone = own(TONES, outcome) ?? (type === "call" && outcome !== "ok" ? "danger" : "neutral");
  return { label: outcome === "ok" ? "OK" : humanize(outcome), tone };
}
