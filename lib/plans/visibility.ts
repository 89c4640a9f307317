import type { MemberContext } from "@/lib/access/member";
import { holds, lacking } from "@/lib/access/permissions";
import type { Prisma } from "@/lib/platform/database/rows";
import { findPlan, type Plan } from "./plan";

/** The Plans whose values a member may see. */
export async function readablePlans(context: MemberContext): Promise<Prisma.PlanWhereInput> {
  // A query cannot match patterns, so the member's are tried on every read permission that a Contract has ever named.
  const all = await context.cached("read permissions", async () => {
    const revisions = await context.db.appRevision.findMany({ select: { readPermissions: true } });
    return [...new Set(revisions.flatMap((revision) => revision.readPermissions))];
  });
  return { NOT: { readPermissions: { hasSome: lacking(context.member, all) } } };
}

/** A Plan is visible to its principal, to those who may decide it, and to holders of `plans.read`. */
export async function visiblePlans(context: MemberContext): Promise<Prisma.PlanWhereInput> {
  const { member } = context;
  const withinLimit = member.customers.length > 0 ? { customer: { key: { in: [...member.customers] } } } : {};
  if (holds(member, "plans.read")) return withinLimit;
  const decidable = holds(member, "approvals.decide") ? [await readablePlans(context)] : [];
  return { ...withinLimit, OR: [{ principalId: member.id }, ...decidable] };
}

export async function findVisiblePlan(context: MemberContext, id: string): Promise<Plan> {
  return findPlan(context.db, { AND: [await visiblePlans(context), { id }] });
}
