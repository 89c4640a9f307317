import type { Tone } from "@/components/ui/badge";
import { humanize } from "@/components/ui/format";
import type { AttentionStep, Concern } from "@/lib/plans/views/attention";

export const CONCERNS: Record<Concern, { label: string; tone: Tone; meaning: string }> = {
  unknown: { label: "Unknown", tone: "danger", meaning: "It may or may not have been applied." },
  stale: { label: "Stale", tone: "warning", meaning: "Its record had changed, so it was not applied." },
  mismatched: {
    label: "Mismatched",
    tone: "accent",
    meaning: "It was applied, but its record differs from what the diff showed.",
  },
};

export function keyOf({ plan_id, index }: AttentionStep): string {
  return `${plan_id}.${index}`;
}

/** The Step as its routes name it. */
export function paramsOf({ plan_id, index }: AttentionStep): { id: string; index: number } {
  return { id: plan_id, index };
}

/** "Update note “Budget”". */
export function titleOf({ operation, resource_title, target_label, id }: AttentionStep): string {
  const [resource, key = ""] = operation.split(".");
  const what = resource === "tool" ? humanize(key) : `${humanize(key)} ${resource_title.toLowerCase()}`;
  if (target_label) return `${what} “${target_label}”`;
  return id === null ? what : `${what} #${id}`;
}
