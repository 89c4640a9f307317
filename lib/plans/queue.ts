import { z } from "zod";
import type { MemberContext } from "@/lib/access/member";
import { loadRun, type Run } from "@/lib/bindings/run";
import { Approval, PlanStatus, type Prisma, type StepRow } from "@/lib/platform/database/rows";
import { pageOf, pageQuery, text } from "@/lib/platform/schemas";
import { type Plan, WITH_CALLER } from "./plan";
import { resourceOfStep } from "./step";
import { countsOf, labelOf, summaryOf } from "./view";
import type { QueuedPlan } from "./view-schemas";
import { readablePlans, visiblePlans } from "./visibility";

function listOf<Item extends z.ZodType<string, string>>(item: Item): z.ZodType<z.output<Item>[], string> {
  return z
    .string()
    .transform((list) => list.split(","))
    .pipe(z.array(item)) as z.ZodType<z.output<Item>[], string>;
}

export const queueQuerySchema = z.strictObject({
  approval: listOf(z.enum(Approval)).optional(),
  status: listOf(z.enum(PlanStatus)).optional(),
  agent: text(100).optional(),
  principal: text(300).optional(),
  customer: text(100).optional(),
  run_id: text(100).optional(),
  search: text(200).trim().optional(),
  ...pageQuery,
});

/** Steps that a person should look at: unknown, stale, or written differently from what was approved. */
export const STEP_NEEDS_ATTENTION: Prisma.StepWhereInput = {
  settledBy: null,
  OR: [{ status: { in: ["unknown", "stale"] } }, { status: "succeeded", mismatches: { not: "[]" } }],
};

/** Steps that are alike, and how many there are of them. */
type Group = Pick<StepRow, "binding" | "operation" | "kind" | "status"> & { _count?: number };

function titleOf(run: Run, groups: readonly Group[], label: string | null): string {
  const count = groups.reduce((sum, group) => sum + (group._count ?? 1), 0);
  const [first] = groups;
  if (!first) return "No Steps";
  const names = [...new Set(groups.map((group) => resourceOfStep(run, group).resource.title))];
  if (groups.some((group) => group.operation !== first.operation)) return `${count} Steps on ${names.join(", ")}`;
  const { key, resource } = resourceOfStep(run, first);
  const verb = key.replaceAll(/[_-]/g, " ").replace(/^./, (letter) => letter.toUpperCase());
  const what = resource.key === "tool" ? verb : `${verb} ${resource.title.toLowerCase()}`;
  if (count > 1) return `${what}, ${count} records`;
  return label ? `${what} “${label}”` : what;
}

export function queuedPlanOf(
  { config, tenant, member }: MemberContext,
  plan: Plan,
  run: Run,
  groups: readonly Group[],
  first: Pick<StepRow, "binding" | "operation" | "targetLabel"> | undefined,
): QueuedPlan {
  const totals = { create: 0, update: 0, delete: 0, action: 0 };
  for (const { kind, status, _count = 1 } of groups) if (status !== "excluded") totals[kind] += _count;
  const label = first ? labelOf(member, run, first) : null;
  return {
    ...summaryOf(config.publicUrl, tenant.slug, member, plan, countsOf(groups)),
    title: titleOf(run, groups, label),
    apps: [...new Set(groups.map((group) => resourceOfStep(run, group).binding.app.name))],
    totals,
    origin: plan.origin,
  };
}

/** Values are searched only in Plans where they would be shown: a match would give them away. */
async function matching(context: MemberContext, search: string): Promise<Prisma.PlanWhereInput> {
  const contains = { contains: search.replace(/[\\%_]/g, "\\$&"), mode: "insensitive" } as const;
  const inValues = [{ reason: contains }, { steps: { some: { targetLabel: contains } } }];
  return {
    OR: [
      { id: search },
      { agent: { name: contains } },
      { principal: { email: contains } },
      { steps: { some: { operation: contains } } },
      { ...(await readablePlans(context)), OR: inValues },
    ],
  };
}

export async function listQueue(
  context: MemberContext,
  query: z.output<typeof queueQuerySchema>,
): Promise<{ plans: QueuedPlan[]; next_cursor: string | null }> {
  const { db } = context;
  const filter: Prisma.PlanWhereInput = {
    id: { lt: query.cursor },
    approval: query.approval && { in: query.approval },
    status: query.status && { in: query.status },
    runId: query.run_id,
    agent: query.agent ? { name: query.agent } : undefined,
    principal: query.principal ? { email: query.principal } : undefined,
    customer: query.customer ? { key: query.customer } : undefined,
  };
  const found = await db.plan.findMany({
    where: { AND: [await visiblePlans(context), filter, query.search ? await matching(context, query.search) : {}] },
    include: WITH_CALLER,
    orderBy: { id: "desc" },
    take: query.limit + 1,
  });
  const { rows, next_cursor } = pageOf(found, query.limit, (plan) => plan.id);
  const planId = { in: rows.map((plan) => plan.id) };
  const groups = await db.step.groupBy({
    by: ["planId", "binding", "operation", "kind", "status"],
    where: { planId },
    _count: true,
  });
  const select = { planId: true, binding: true, operation: true, targetLabel: true };
  const firsts = await db.step.findMany({ where: { planId, index: 0 }, select });
  const plans: QueuedPlan[] = [];
  for (const plan of rows) {
    const own = (row: { planId: string }): boolean => row.planId === plan.id;
    plans.push(queuedPlanOf(context, plan, await loadRun(context, plan.runId), groups.filter(own), firsts.find(own)));
  }
  return { plans, next_cursor };
}

export async function countQueue(
  context: MemberContext,
): Promise<{ awaiting: number; running: number; attention: number }> {
  const { db } = context;
  const visible = await visiblePlans(context);
  return {
    awaiting: await db.plan.count({ where: { ...visible, approval: "awaiting" } }),
    running: await db.plan.count({ where: { ...visible, dueAt: { not: null } } }),
    attention: await db.step.count({ where: { ...STEP_NEEDS_ATTENTION, plan: visible } }),
  };
}
