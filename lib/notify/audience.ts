import { type Member, servesCustomer, servesWorkOf } from "@/lib/access/member";
import { holds } from "@/lib/access/permissions";
import { loadRun } from "@/lib/bindings/run";
import { loadSteps, type Plan, WITH_CALLER } from "@/lib/plans/plan";
import { planFactsOf } from "@/lib/plans/rules/match-rules";
import { assess, barToVoting, loadApprovers } from "@/lib/plans/rules/requirements";
import { loadRules } from "@/lib/plans/rules/rule";
import { mayDecide } from "@/lib/plans/visibility";
import type { TenantScope } from "@/lib/platform/database/database";
import type { Tables } from "@/lib/platform/database/tenant";
import type { Item } from "./notice";

/** An item, with its Plan as it is now. */
export type Topic = { item: Item; plan: Plan | undefined };

export async function topicsOf(db: Tables, items: readonly Item[]): Promise<Topic[]> {
  const ids = items.flatMap((item) => item.plan_id ?? []);
  const plans = await db.plan.findMany({ where: { id: { in: ids } }, include: WITH_CALLER });
  const byId = new Map(plans.map((plan) => [plan.id, plan]));
  return items.map((item) => ({ item, plan: byId.get(item.plan_id ?? "") }));
}

/** A Plan whose time is up may not have been marked as expired yet. */
export function isAwaiting(plan: Plan | undefined): boolean {
  return plan?.approval === "awaiting" && plan.expiresAt > new Date();
}

/** Whether a notice would call people to a review that is over. */
export function isOutdated({ item, plan }: Topic): boolean {
  return item.event === "plan.awaiting" && !isAwaiting(plan);
}

/** Asked when a mail is made, and again each time that it is tried: rights change, and Plans get decided. */
export function concerns(member: Member, topic: Topic): boolean {
  const { item, plan } = topic;
  if (isOutdated(topic)) return false;
  if (!(plan ? servesWorkOf(member, plan) : servesCustomer(member, item.customer ?? null))) return false;
  if (item.audience === "approvers") return plan ? mayDecide(member, plan) : holds(member, "approvals.decide");
  if (item.audience === "owner" && !item.principal) return holds(member, "config.apply");
  return plan ? member.id === plan.principalId : member.email === item.principal;
}

/** For a waiting Plan, "approvers" are only those whose vote its rules would still count. */
export async function recipientsOf(scope: TenantScope, members: readonly Member[], topic: Topic): Promise<Member[]> {
  const { item, plan } = topic;
  const concerned = members.filter((member) => concerns(member, topic));
  if (!plan || item.event !== "plan.awaiting" || item.audience !== "approvers") return concerned;
  return votersOf(scope, concerned, plan);
}

/** Those of `members` whose vote on a Plan would count now. */
export async function votersOf(scope: TenantScope, members: readonly Member[], plan: Plan): Promise<Member[]> {
  if (!isAwaiting(plan) || members.length === 0) return [];
  const steps = await loadSteps(scope.db, plan.id);
  const facts = planFactsOf(plan, await loadRun(scope, plan.runId), steps);
  const assessment = assess(facts, await loadRules(scope.db), steps);
  const voted = new Set((await loadApprovers(scope.db, plan)).map(({ id }) => id));
  return members.filter((member) => !voted.has(member.id) && !barToVoting(member, facts, assessment));
}
