import { z } from "zod";
import type { MemberContext } from "@/lib/access/member";
import { type Plan, WITH_CALLER } from "@/lib/plans/plan";
import { plansClosedTo, readablePlans, visiblePlans } from "@/lib/plans/visibility";
import { Approval, PlanStatus, type Prisma } from "@/lib/platform/database/rows";
import { idPageQuery, pageOf, text } from "@/lib/platform/schemas";

/** The most Plans that one page of a search looks through. It may then be empty, and still have a cursor. */
const MOST_SEARCHED = 2000;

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
  ...idPageQuery,
});

/** Values are searched only in Plans where they would be shown: a match would give them away. */
async function matching(
  context: MemberContext,
  search: string,
  ids: Prisma.StringFilter,
): Promise<Prisma.PlanWhereInput> {
  const contains = { contains: search.replace(/[\\%_]/g, "\\$&"), mode: "insensitive" } as const;
  const inSteps = (...OR: Prisma.StepWhereInput[]): Prisma.PlanWhereInput => ({ steps: { some: { planId: ids, OR } } });
  return {
    id: ids,
    OR: [
      { agent: { name: contains } },
      { principal: { email: contains } },
      inSteps({ operation: contains }),
      { NOT: await plansClosedTo(context), ...inSteps({ recordId: search }) },
      { ...(await readablePlans(context)), OR: [{ reason: contains }, inSteps({ targetLabel: contains })] },
    ],
  };
}

export type QueueQuery = z.output<typeof queueQuerySchema>;

/** By id and not by a join, so that the Plans come from an index in their order. */
async function filterOf({ db }: MemberContext, query: QueueQuery): Promise<Prisma.PlanWhereInput> {
  const { agent, principal, customer } = query;
  // A name may have been removed and added again.
  const idsOf = (rows: { id: string }[]): { in: string[] } => ({ in: rows.map(({ id }) => id) });
  return {
    id: { lt: query.cursor },
    approval: query.approval && { in: query.approval },
    status: query.status && { in: query.status },
    runId: query.run_id,
    agentId: agent ? idsOf(await db.agent.findMany({ where: { name: agent } })) : undefined,
    principalId: principal ? idsOf(await db.member.findMany({ where: { email: principal.toLowerCase() } })) : undefined,
    customerId: customer ? idsOf(await db.customer.findMany({ where: { key: customer } })) : undefined,
  };
}

export async function findPage(
  context: MemberContext,
  query: QueueQuery,
): Promise<{ rows: Plan[]; next_cursor: string | null }> {
  const { db } = context;
  const { search, limit } = query;
  const orderBy = { id: "desc" } as const;
  const AND = [await visiblePlans(context), await filterOf(context, query)];
  let edge: string | undefined;
  if (z.uuid().safeParse(search).success && (await db.plan.count({ where: { AND, id: search } })))
    AND.push({ id: search });
  else if (search) {
    edge = (await db.plan.findFirst({ where: { AND }, select: { id: true }, orderBy, skip: MOST_SEARCHED - 1 }))?.id;
    AND.push(await matching(context, search, { gte: edge, lt: query.cursor }));
  }
  const found = await db.plan.findMany({ where: { AND }, include: WITH_CALLER, orderBy, take: limit + 1 });
  const { rows, next_cursor } = pageOf(found, limit, (plan) => plan.id);
  return { rows, next_cursor: next_cursor ?? edge ?? null };
}
