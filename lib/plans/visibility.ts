import { type Member, type MemberContext, requirePermission, servesWorkOf, workServedBy } from "@/lib/access/member";
import { holds } from "@/lib/access/permissions";
import type { AuditReader } from "@/lib/audit/list-events";
import type { BoundResource } from "@/lib/calls/resolve";
import type { Prisma } from "@/lib/platform/database/rows";
import { entriesOf, isInGroup, PRINCIPAL, parseGroup } from "./approver-group";
import { findPlan, type Plan } from "./plan";
import { anyPermissionOf, describePermissions, lackingToSee, permissionsToSee } from "./read-permissions";

// Who may see what of a Plan is decided here alone, from what its row holds: first for one Plan, then as a query.

/** A member who looks at one Plan. Whatever shows a value takes this in place of the member. */
export interface Viewer {
  readonly member: Member;
  /** The Plan is private to others, who alone learn its values and which records it touches. */
  readonly isShutOut: boolean;
  /** Free text about a Plan may quote any of its records, so it is shown only with all of them. */
  readonly seesAll: boolean;
  /** Whether they see the values of the Plan's Steps on this Resource. */
  sees(bound: Pick<BoundResource, "binding" | "resource">): boolean;
}

export function viewerOf(member: Member, plan: Plan): Viewer {
  const isShutOut =
    member.id !== plan.principalId && !plan.privateTo.every((group) => isInGroup(member, plan, parseGroup(group)));
  const holdsEach = (permissions: readonly string[]): boolean =>
    !isShutOut && lackingToSee(member, permissions).length === 0;
  return {
    member,
    isShutOut,
    seesAll: holdsEach(plan.readPermissions),
    sees: (bound) => holdsEach(permissionsToSee(bound)),
  };
}

export const PRIVATE_PLAN = "This Plan is private to its principal and to the approvers of its rule.";

/** A Plan is visible to its principal, to holders of `plans.read`, and to those whom its rules let decide it. */
export function isVisible(member: Member, plan: Plan): boolean {
  if (!servesWorkOf(member, plan)) return false;
  if (member.id === plan.principalId || holds(member, "plans.read")) return true;
  return isInGroup(member, plan, plan.deciders) && viewerOf(member, plan).seesAll;
}

/** Why a member may not act on a Plan: vote, edit, cancel, settle or follow it up. Its rules may ask more of a voter. */
export function barToDeciding(member: Member, plan: Plan): string | null {
  const { isShutOut, seesAll } = viewerOf(member, plan);
  if (isShutOut) return `${PRIVATE_PLAN} Only they can decide it.`;
  const isOwnToDecide = member.id === plan.principalId && plan.deciders.includes(PRINCIPAL);
  if (seesAll && isVisible(member, plan) && (isOwnToDecide || holds(member, "approvals.decide"))) return null;
  const needed = describePermissions([...(isOwnToDecide ? [] : ["approvals.decide"]), ...plan.readPermissions]);
  return `Deciding this Plan needs ${needed}. Ask an owner for a role that holds them.`;
}

export function mayDecide(member: Member, plan: Plan): boolean {
  return barToDeciding(member, plan) === null;
}

/** An index holds just these rows. */
const PRIVATE_GROUPS = `SELECT DISTINCT unnest("privateTo") AS "group"
  FROM (SELECT DISTINCT "privateTo" FROM "Plan" WHERE "tenantId" = $1 AND "privateTo" <> '{}') AS private`;

/** The Plans that are private to others. */
export async function plansClosedTo({ db, member }: MemberContext): Promise<Prisma.PlanWhereInput> {
  const entries = entriesOf(member);
  const groups = (await db.unsafeSql<{ group: string }>(PRIVATE_GROUPS, db.tenantId)).map(({ group }) => group);
  const foreign = groups.filter((group) => !parseGroup(group).some((entry) => entries.includes(entry)));
  return { principalId: { not: member.id }, privateTo: { hasSome: foreign } };
}

export function auditReaderOf(context: MemberContext): AuditReader {
  return {
    customers: context.member.customers,
    callSeconds: context.config.limits.read_audit_seconds,
    async closedAmong(planIds) {
      if (planIds.length === 0) return [];
      const where = { ...(await plansClosedTo(context)), id: { in: planIds } };
      return (await context.db.plan.findMany({ where, select: { id: true } })).map(({ id }) => id);
    },
  };
}

async function plansWithAllValues(context: MemberContext): Promise<Prisma.PlanWhereInput> {
  // A query cannot match patterns, so the member's are tried on everything that a Plan has ever needed.
  const all = await context.cached("read permissions", async () => {
    const select = { readPermissions: true, app: { select: { key: true } } };
    const revisions = await context.db.appRevision.findMany({ select });
    return [
      ...new Set(revisions.flatMap(({ app, readPermissions }) => [anyPermissionOf(app.key), ...readPermissions])),
    ];
  });
  return { NOT: [{ readPermissions: { hasSome: lackingToSee(context.member, all) } }, await plansClosedTo(context)] };
}

/** The Plans for which `isVisible` holds. */
export async function visiblePlans(context: MemberContext): Promise<Prisma.PlanWhereInput> {
  const { member } = context;
  const withinLimit = workServedBy(member);
  if (holds(member, "plans.read")) return withinLimit;
  const entries = entriesOf(member);
  const decidable =
    entries.length > 0 ? [{ deciders: { hasSome: entries }, ...(await plansWithAllValues(context)) }] : [];
  return { ...withinLimit, OR: [{ principalId: member.id }, ...decidable] };
}

/** The visible Plans whose values the member sees, all of them. */
export async function readablePlans(context: MemberContext): Promise<Prisma.PlanWhereInput> {
  return { AND: [await visiblePlans(context), await plansWithAllValues(context)] };
}

export async function findVisiblePlan(context: MemberContext, id: string): Promise<Plan> {
  return findPlan(context.db, { AND: [await visiblePlans(context), { id }] });
}

/** Acting on anyone else's Plan needs `approvals.decide`. A rule may let a principal act on their own without it. */
export async function findPlanToDecide(context: MemberContext, id: string): Promise<Plan> {
  const { db, member } = context;
  const isOwn = async (): Promise<boolean> => (await db.plan.count({ where: { id, principalId: member.id } })) > 0;
  if (!holds(member, "approvals.decide") && !(await isOwn())) requirePermission(member, "approvals.decide");
  return findVisiblePlan(context, id);
}
