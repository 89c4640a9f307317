import { z } from "zod";
import type { MemberContext } from "@/lib/access/member";
import { unique } from "@/lib/contract/values";
import { type Plan, WITH_CALLER } from "@/lib/plans/plan";
import { loadRuleTargets } from "@/lib/plans/rules/targets";
import { plansClosedTo, readablePlans, visiblePlans } from "@/lib/plans/visibility";
import { Approval, PlanStatus, type Prisma } from "@/lib/platform/database/rows";
import { idPageQuery, pageOf, text } from "@/lib/platform/schemas";
import { phraseOf } from "./title";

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

const MOST_WORDS = 8;
/** A title joins its parts with these. */
const FILLERS = /[“”…]|, [\d,]+ records\b|\band [\d,]+ more steps?\b/gi;

/** Values are searched only in Plans where they would be shown: a match would give them away. */
async function matching(
  context: MemberContext,
  search: string,
  ids: Prisma.StringFilter,
): Promise<Prisma.PlanWhereInput> {
  const [closed, readable] = [await plansClosedTo(context), await readablePlans(context)];
  const operations = await loadRuleTargets(context);
  const inSteps = (...OR: Prisma.StepWhereInput[]): Prisma.PlanWhereInput => ({ steps: { some: { planId: ids, OR } } });
  const like = (text: string) => ({ contains: text.replace(/[\\%_]/g, "\\$&"), mode: "insensitive" }) as const;

  function holding(word: string): Prisma.PlanWhereInput {
    const has = (text: string): boolean => text.toLowerCase().includes(word.toLowerCase());
    const titled = operations.filter(({ resource, operation }) => has(phraseOf({ key: operation.key, resource })));
    const fields = unique(operations.map(({ resource }) => resource)).flatMap((resource) => [
      ...resource.fields.values(),
    ]);
    const named = unique(fields.filter(({ name, label }) => has(name) || has(label ?? "")).map(({ name }) => name));
    const inDiff = named.slice(0, MOST_WORDS).map((name) => ({ content: like(`"field":${JSON.stringify(name)}`) }));
    return {
      OR: [
        { agent: { name: like(word) } },
        { principal: { email: like(word) } },
        inSteps(
          { operation: like(word) },
          { operation: { in: unique(titled.map(({ operation }) => operation.name)) } },
        ),
        { NOT: closed, ...inSteps({ recordId: word }) },
        { ...readable, OR: [{ reason: like(word) }, inSteps({ targetLabel: like(word) }, ...inDiff)] },
      ],
    };
  }

  const words = search.replace(FILLERS, " ").split(/\s+/).filter(Boolean).slice(0, MOST_WORDS);
  return {
    id: ids,
    OR: [holding(search), ...(words.join() === search || words.length === 0 ? [] : [{ AND: words.map(holding) }])],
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
