import { z } from "zod";
import type { MemberContext } from "@/lib/access/member";
import { matchesAny } from "@/lib/access/pattern";
import { policyVerdict, type Statement } from "@/lib/access/policy";
import { loadApp } from "@/lib/bindings/contracts";
import { crnOf } from "@/lib/bindings/crn";
import type { Manifest } from "@/lib/bindings/manifest";
import { changedOperations, operationChangeSchema } from "@/lib/contract/compile/changed-operations";
import { loadContract } from "@/lib/contract/compile/compile";
import { unique } from "@/lib/contract/values";
import { loadRules } from "@/lib/plans/rules/rule";
import { visiblePlans } from "@/lib/plans/visibility";
import type { Prisma } from "@/lib/platform/database/rows";
import { agentsUsing } from "./apps";
import { validContract } from "./valid-contract";

const MOST_PLANS = 50;
const operations = z.array(z.string()).describe("Those that it uses and that are gone or changed.");
const userSchema = z.object({ name: z.string(), operations });

export const impactSchema = z.object({
  operations: z.array(operationChangeSchema),
  agents: z.array(userSchema).describe("Those whose Policies allow such an operation."),
  rules: z.array(userSchema),
  plan_count: z.int().describe("How many Plans have such a Step that is still to be sent."),
  plans: z
    .array(z.object({ id: z.string(), agent: z.string(), operations }))
    .describe("The oldest of those that you may see."),
});
export type Impact = z.output<typeof impactSchema>;

const isAffected = (user: { operations: string[] }): boolean => user.operations.length > 0;

async function waitingPlans(
  context: MemberContext,
  appId: string,
  names: string[],
): Promise<Pick<Impact, "plans" | "plan_count">> {
  const step: Prisma.StepWhereInput = { status: "pending", operation: { in: names }, connection: { appId } };
  const where: Prisma.PlanWhereInput = { status: { in: ["pending", "running"] }, steps: { some: step } };
  const rows = await context.db.plan.findMany({
    where: { AND: [where, await visiblePlans(context)] },
    select: { id: true, agent: { select: { name: true } }, steps: { where: step, select: { operation: true } } },
    orderBy: { id: "asc" },
    take: MOST_PLANS,
  });
  return {
    plan_count: await context.db.plan.count({ where }),
    plans: rows.map(({ id, agent, steps }) => ({
      id,
      agent: agent.name,
      operations: unique(steps.map((each) => each.operation)),
    })),
  };
}

/** What a Contract would change for those who use its App. It changes nothing. */
export async function impactOf(context: MemberContext, contractJson: string): Promise<Impact> {
  const { db, tenant, config } = context;
  const contract = validContract(contractJson, config.limits.document_nesting);
  const row = await db.app.findFirst({ where: { key: contract.key, removedAt: null } });
  if (!row) return { operations: [], agents: [], rules: [], plan_count: 0, plans: [] };
  const changes = changedOperations(await loadApp(db, row), loadContract(contract));
  const names = changes.filter(({ change }) => change !== "added").map(({ name }) => name);
  const connections = await db.connection.findMany({
    where: { appId: row.id, removedAt: null },
    select: { name: true },
  });
  const crns = connections.map(({ name }) => crnOf(tenant.slug, name));
  const policies = await db.policy.findMany();

  const agents = (await agentsUsing(db, row.key)).map(({ name, manifest }) => {
    const { policies: held, bindings } = manifest as Manifest;
    const statements = policies.flatMap((policy) =>
      held.includes(policy.name) ? (policy.statements as Statement[]) : [],
    );
    const reached = crns.filter((crn) =>
      Object.values(bindings).some((each) => (each.crn ? each.crn === crn : each.app === row.key)),
    );
    return {
      name,
      operations: names.filter((each) => reached.some((crn) => policyVerdict(statements, crn, each) === "allowed")),
    };
  });
  const rules = (await loadRules(db))
    .filter((rule) => crns.some((crn) => matchesAny(rule.connections ?? ["*"], crn)))
    .map((rule) => ({
      name: rule.name,
      operations: names.filter((each) => !/\.(list|detail)$/.test(each) && matchesAny(rule.operations ?? ["*"], each)),
    }));
  return {
    operations: changes,
    agents: agents.filter(isAffected),
    rules: rules.filter(isAffected),
    ...(await waitingPlans(context, row.id, names)),
  };
}
