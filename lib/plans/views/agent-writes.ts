import { z } from "zod";
import { UNDOING } from "@/lib/plans/follow-up/intents";
import { WITH_CALLER } from "@/lib/plans/plan";
import type { ReviewerContext } from "@/lib/plans/review/as-caller";
import { visiblePlans } from "@/lib/plans/visibility";
import type { Prisma } from "@/lib/platform/database/rows";
import { idPageQuery, pageOf } from "@/lib/platform/schemas";
import { queuedPlansOf } from "./queue";
import { queuedPlanSchema } from "./schemas";
import { undoStateOf, undoStateSchema } from "./undo-state";

export const agentWritesQuerySchema = z.strictObject({
  since: z.iso.datetime({ offset: true }).optional().describe("Left out: all that it ever wrote."),
  ...idPageQuery,
});

const writtenPlanSchema = queuedPlanSchema.extend({
  approved_by_rules: z.array(z.string()),
  undo: queuedPlanSchema.nullable().describe("Its newest Undo, unless that was rejected, cancelled or left to expire."),
  ...undoStateSchema.shape,
});
export type WrittenPlan = z.output<typeof writtenPlanSchema>;

export const agentWritesSchema = z.object({
  plans: z.array(writtenPlanSchema),
  total: z.object({ plans: z.int(), steps: z.int() }).describe("Of all pages: the Steps that wrote, or may have."),
  next_cursor: z.string().nullable(),
});

const MAY_HAVE_WRITTEN = { status: { in: ["succeeded", "unknown", "running"] } } satisfies Prisma.StepWhereInput;

/** The Plans of an agent that wrote since some time, newest first, each with how far it is undone. It asks no App. */
export async function listAgentWrites(
  context: ReviewerContext,
  agentId: string,
  { since, limit, cursor }: z.output<typeof agentWritesQuerySchema>,
): Promise<z.output<typeof agentWritesSchema>> {
  const { db } = context;
  const visible = await visiblePlans(context);
  const isRecent = since ? { OR: [{ endedAt: null }, { endedAt: { gte: since } }] } : {};
  const where = {
    agentId,
    origin: { not: "undo" },
    steps: { some: { ...MAY_HAVE_WRITTEN, ...isRecent }, none: UNDOING },
    AND: [visible, isRecent],
  } satisfies Prisma.PlanWhereInput;
  const newest = { include: WITH_CALLER, orderBy: { id: "desc" } } as const;
  const found = await db.plan.findMany({ where: { ...where, id: { lt: cursor } }, ...newest, take: limit + 1 });
  const { rows, next_cursor } = pageOf(found, limit, ({ id }) => id);
  const ids = { in: rows.map(({ id }) => id) };
  const undos = await db.plan.findMany({
    where: { AND: [visible], sourcePlanId: ids, origin: "undo", approval: { in: ["awaiting", "approved"] } },
    distinct: "sourcePlanId",
    ...newest,
  });
  const byRule = await db.decision.findMany({ where: { planId: ids, verdict: "approve", rule: { not: "" } } });
  const queued = new Map((await queuedPlansOf(context, [...rows, ...undos])).map((plan) => [plan.id, plan]));

  const plans: WrittenPlan[] = [];
  for (const plan of rows) {
    const undo = undos.find(({ sourcePlanId }) => sourcePlanId === plan.id);
    const summary = queued.get(plan.id);
    if (!summary) continue;
    plans.push({
      ...summary,
      approved_by_rules: byRule.filter(({ planId }) => planId === plan.id).map(({ rule }) => rule),
      undo: queued.get(undo?.id ?? "") ?? null,
      ...(await undoStateOf(context, plan, undo)),
    });
  }
  const total = {
    plans: await db.plan.count({ where }),
    steps: await db.step.count({ where: { ...MAY_HAVE_WRITTEN, plan: where } }),
  };
  return { plans, total, next_cursor };
}
