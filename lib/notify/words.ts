import type { TenantScope } from "@/lib/platform/database/database";
import type { Platform } from "@/lib/platform/platform";
import type { Topic } from "./audience";

/** What a notice is put into words with. */
export type Telling = Platform & TenantScope;

const MOST_NAMED = 3;

/** Text from people and Apps stays on its line, so that it cannot pass for a part of the notice. */
export function oneLine(text: string, longest: number): string {
  const letters = [...text.replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, " ").trim()];
  return letters.length > longest ? `${letters.slice(0, longest - 1).join("")}…` : letters.join("");
}

/** The page to go to. Opening it never decides anything. */
export function linkTo({ config, tenant }: Telling, { item, plan }: Topic): string {
  const base = `${config.publicUrl}/t/${tenant.slug}`;
  if (plan) return `${base}/plans/${plan.id}`;
  if (item.rule) return `${base}/rules`;
  if (item.app) return `${base}/apps/${item.app}`;
  return item.connection ? `${base}/connections/${item.connection}` : `${base}/notifications`;
}

export function headline({ item, plan }: Topic): string {
  if (item.event === "connection.needs_authorization")
    return `The Connection ${item.connection} must be authorized again`;
  if (item.event === "budget.exceeded") return `The rule ${item.rule} has too little budget left for a Plan`;
  if (item.tools?.length === 1) return `A tool of the Connection ${item.connection} was paused`;
  if (item.tools) return `${item.tools.length} tools of the Connection ${item.connection} were paused`;
  if (!plan) return "This is a test notice";
  const whose = `${plan.agent.name} for ${plan.principal.email}`;
  if (item.event === "plan.awaiting") return `A Plan by ${whose} awaits review`;
  if (item.event === "plan.approved") return `A Plan by ${whose} was approved`;
  if (item.event === "step.unknown") return `A Step by ${whose} may or may not have been applied`;
  if (plan.approval === "expired") return `A Plan by ${whose} expired`;
  if (plan.approval !== "approved") return `A Plan by ${whose} was ${plan.approval}`;
  return `A Plan by ${whose} ${plan.status === "partial" ? "completed in part" : plan.status}`;
}

function firstFew(names: readonly string[]): string {
  const more = names.length > MOST_NAMED ? `, and ${names.length - MOST_NAMED} more` : "";
  return names.slice(0, MOST_NAMED).join(", ") + more;
}

/** Such as "note.update × 47, note.delete". It holds no value of any record. */
export async function outline({ db }: Telling, { item, plan }: Topic): Promise<string> {
  if (item.rule)
    return "Each Plan that its budget does not cover needs a person. You are told once in the budget's time.";
  if (item.tools) {
    const names = firstFew(item.tools.map((name) => oneLine(name, 60)));
    return `Its server changed or removed ${names}. No paused tool is called until an owner accepts the change.`;
  }
  if (!plan) return item.connection ? "Its App refused the credential, so calls through it fail." : "It arrived.";
  const groups = await db.step.groupBy({
    by: ["operation"],
    where: { planId: plan.id, index: item.step, status: { not: "excluded" } },
    _count: true,
    orderBy: { operation: "asc" },
  });
  return firstFew(groups.map(({ operation, _count }) => (_count > 1 ? `${operation} × ${_count}` : operation)));
}
