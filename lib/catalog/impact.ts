import { z } from "zod";
import { loadRoles, type MemberContext, type Roles } from "@/lib/access/member";
import { matchesAny } from "@/lib/access/pattern";
import { holds, holdsAll, lacking } from "@/lib/access/permissions";
import { policyVerdict, type Statement } from "@/lib/access/policy";
import type { Deployed } from "@/lib/apply/deployed";
import { loadApp } from "@/lib/bindings/contracts";
import type { App } from "@/lib/contract/catalog";
import {
  changedOperations,
  type OperationChange,
  operationChangeSchema,
} from "@/lib/contract/compile/changed-operations";
import { loadContract } from "@/lib/contract/compile/compile";
import { unique } from "@/lib/contract/values";
import { loadRules } from "@/lib/plans/rules/rule";
import { visiblePlans } from "@/lib/plans/visibility";
import type { AppRow, Prisma } from "@/lib/platform/database/rows";
import { hashOf } from "@/lib/platform/hash";
import { agentsUsing, findApp } from "./apps";
import { crnsOfApp, grantOfferSchema, offerGrants, operationsByName } from "./grant-operations";
import { validContract } from "./valid-contract";

const MOST_PLANS = 50;
const operations = z.array(z.string()).describe("Those that it uses and that are gone or changed.");
const userSchema = z.object({ name: z.string(), operations });

export const impactSchema = z.object({
  revision: z.string().nullable().describe("The revision in use. Null for a new App."),
  operations: z.array(operationChangeSchema).describe("Against the revision in use, or one that an agent pins."),
  agents: z.array(userSchema).describe("Those whose Policies allow such an operation."),
  pins: z
    .array(
      z.object({
        agent: z.string(),
        held_back: z.boolean().describe("It pins an earlier revision than the one in use."),
        operations: z.array(operationChangeSchema).describe("Those that its Policies allow, against its own pin."),
      }),
    )
    .describe("Each agent that uses the App, and pins another revision than this."),
  roles: z
    .array(userSchema.extend({ lacks: z.array(z.string()) }))
    .describe(
      "Those that lose operations for want of a new or renamed permission, whether or not agents are deployed.",
    ),
  grantable: grantOfferSchema,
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

/** A member may hold the rest through another role, so one that held a permission which is replaced counts too. */
function lockedOut(roles: Roles, before: App, after: App): Impact["roles"] {
  const present = operationsByName(after);
  return [...roles]
    .map(([name, permissions]) => {
      const role = { permissions };
      const losses = [...operationsByName(before).values()].flatMap(({ name: operation, permissions: old }) => {
        const needed = present.get(operation)?.permissions ?? [];
        const lacks = lacking(role, needed).filter((each) => !old.includes(each));
        const couldCall = holdsAll(role, old.length > 0 ? old : ["agent.data.read"]);
        const heldReplaced = old.some((each) => !needed.includes(each) && holds(role, each));
        return lacks.length > 0 && (couldCall || heldReplaced) ? { operation, lacks } : [];
      });
      const lacks = unique(losses.flatMap((loss) => loss.lacks));
      return { name, operations: losses.map(({ operation }) => operation), lacks };
    })
    .filter(isAffected);
}

type Policies = readonly { name: string; statements: unknown }[];

function mayCall({ manifest }: Deployed, policies: Policies, key: string, crns: string[]): (name: string) => boolean {
  const held = policies.filter(({ name }) => manifest.policies.includes(name));
  const statements = held.flatMap((policy) => policy.statements as Statement[]);
  const bindings = Object.values(manifest.bindings);
  const reached = crns.filter((crn) => bindings.some((each) => (each.crn ? each.crn === crn : each.app === key)));
  return (name) => reached.some((crn) => policyVerdict(statements, crn, name) === "allowed");
}

function namesOf(changes: readonly OperationChange[], which: "added" | "gone or changed"): string[] {
  return changes.filter(({ change }) => (change === "added") === (which === "added")).map(({ name }) => name);
}

/** Each operation once, in the order of `changes`. That it is gone or changed for anyone counts before that it is new. */
function worstOf(changes: readonly OperationChange[]): OperationChange[] {
  const byName = new Map<string, OperationChange>();
  for (const each of changes) {
    const known = byName.get(each.name);
    if (!known || known.change === "added") byName.set(each.name, each);
    else byName.set(each.name, { ...known, aspects: unique([...known.aspects, ...each.aspects]) });
  }
  return [...byName.values()];
}

async function impactOn(context: MemberContext, row: AppRow, revision: string, after: App): Promise<Impact> {
  const { db, tenant } = context;
  const crns = await crnsOfApp(db, tenant.slug, row.key);
  const inUse = await loadApp(db, row);
  const policies = await db.policy.findMany();
  const users = (await agentsUsing(db, row.key)).filter((agent) => agent.revision !== revision);
  const since = new Map<string, OperationChange[]>();
  for (const pinned of unique([row.revision, ...users.map((agent) => agent.revision)]))
    since.set(pinned, changedOperations(await loadApp(db, row, pinned), after));

  const pins = users.map((agent) => {
    const isAllowed = mayCall(agent, policies, row.key, crns);
    const operations = since.get(agent.revision)?.filter(({ name }) => isAllowed(name)) ?? [];
    return { agent: agent.name, held_back: agent.revision !== row.revision, operations };
  });
  const changes = [...since.values()].flat();
  const operations = worstOf(changes);
  const names = namesOf(operations, "gone or changed");
  const rules = (await loadRules(db))
    .filter((rule) => crns.some((crn) => matchesAny(rule.connections ?? ["*"], crn)))
    .map((rule) => ({
      name: rule.name,
      operations: names.filter((each) => !/\.(list|detail)$/.test(each) && matchesAny(rule.operations ?? ["*"], each)),
    }));
  return {
    revision: row.revision,
    operations,
    agents: pins
      .map(({ agent, operations: own }) => ({ name: agent, operations: namesOf(own, "gone or changed") }))
      .filter(isAffected),
    pins,
    roles: lockedOut(await loadRoles(db), inUse, after),
    grantable: await offerGrants(context, crns, inUse, after, namesOf(changes, "added")),
    rules: rules.filter(isAffected),
    ...(await waitingPlans(context, row.id, names)),
  };
}

/** What a Contract would change for those who use its App. It changes nothing. */
export async function impactOf(context: MemberContext, contractJson: string): Promise<Impact> {
  const contract = validContract(contractJson, context.config.limits.document_nesting);
  const row = await context.db.app.findFirst({ where: { key: contract.key, removedAt: null } });
  if (row) return impactOn(context, row, hashOf(contract), loadContract(contract));
  const grantable = { resources: [], policies: [], roles: [] };
  return {
    revision: null,
    operations: [],
    agents: [],
    pins: [],
    roles: [],
    grantable,
    rules: [],
    plan_count: 0,
    plans: [],
  };
}

/** The same for the revision in use, which only the agents that are held back would notice. */
export async function impactOfDeploying(context: MemberContext, key: string): Promise<Impact> {
  const row = await findApp(context.db, key);
  return impactOn(context, row, row.revision, await loadApp(context.db, row));
}
