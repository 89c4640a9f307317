import { z } from "zod";
import type { Member } from "@/lib/access/member";
import type { AuditEvent } from "@/lib/audit/event";
import { loadRun, type Run } from "@/lib/bindings/run";
import { unique } from "@/lib/contract/values";
import { encodeGroup, groupOf } from "@/lib/plans/approver-group";
import { type LockedPlan, loadSteps, lockPlan, updatePlan } from "@/lib/plans/plan";
import { column, encode } from "@/lib/plans/stored-step";
import type { Database } from "@/lib/platform/database/database";
import type { Prisma } from "@/lib/platform/database/rows";
import type { Tx } from "@/lib/platform/database/tenant";
import { type PlanFacts, planFactsOf } from "./match-rules";
import { type Assessment, assess, loadApprovers, ONE_APPROVAL, votesFor } from "./requirements";
import { loadRules } from "./rule";

// A Plan's row keeps what the rules make of it. Queries can then tell who may see it, and history outlives the rules.

export const appliedRequirementSchema = z.object({
  rule: z.string().nullable(),
  doubted: z.boolean().describe("For some Step the rule counts as matched because its condition gave no answer."),
  approvals: z.number(),
  received: z.number(),
  roles: z.array(z.string()).nullable(),
  principal: z.boolean().describe("The member for whom the agent acts may approve."),
  exclude_principal: z.boolean(),
});

const appliedRulesSchema = z.object({
  rules: z.array(z.object({ name: z.string(), steps: z.array(z.int()) })),
  requirements: z.array(appliedRequirementSchema),
  unread: z.array(z.string()).optional(),
});
export type AppliedRules = z.output<typeof appliedRulesSchema>;

/** Null for a Plan that was decided under version 0.1.0. */
export const storedRulesOf = column("appliedRules", appliedRulesSchema);

export type Standing = { facts: PlanFacts; assessment: Assessment; approvers: readonly Member[] };

export function appliedRulesOf({ facts, assessment, approvers }: Standing): AppliedRules {
  const matches = [...assessment.matches];
  return {
    unread: unique(matches.flatMap(([, match]) => match.unread.map(({ name }) => name))),
    rules: assessment.matched.map((rule) => ({
      name: rule.name,
      steps: matches.flatMap(([index, match]) => (match.rule === rule ? [index] : [])),
    })),
    requirements: assessment.requirements.map((requirement) => {
      const { rule, approvals } = requirement;
      return {
        rule: rule?.name ?? null,
        doubted: matches.some(
          ([, match]) =>
            rule !== null && match.rule === rule && match.doubted.includes(rule) && !match.unread.includes(rule),
        ),
        approvals,
        received: votesFor(requirement, approvers, facts),
        roles: rule?.approvers?.roles ?? null,
        principal: rule?.approvers?.principal ?? false,
        exclude_principal: rule?.exclude_principal ?? false,
      };
    }),
  };
}

/** Who decides follows the rules while the Plan is in review. Privacy is only ever added. */
export function storeAppliedRules(locked: LockedPlan, standing: Standing): Promise<LockedPlan> {
  const { requirements, privateUnder } = standing.assessment;
  const voting = requirements.length > 0 ? requirements : [ONE_APPROVAL];
  const privateGroups = privateUnder.map((rule) => groupOf(rule.approvers));
  return updatePlan(locked, {
    appliedRules: encode(appliedRulesOf(standing)),
    deciders: unique(voting.flatMap(({ rule }) => groupOf(rule?.approvers))),
    privateTo: unique([...locked.plan.privateTo, ...privateGroups.map(encodeGroup)]),
  });
}

/** A proposal holds this, so that a change of the rules either comes before it or finds its Plan. */
export function holdRules(tx: Tx): Promise<void> {
  return tx.lock("rules", "shared");
}

/** Waits for the proposals that are being stored, and holds back others until the commit. */
export function awaitProposals(tx: Tx): Promise<void> {
  return tx.lock("rules");
}

/** It decides nothing: a Plan that has waited for a person goes on only when one votes. */
async function reassess(tx: Tx, where: Prisma.PlanWhereInput): Promise<void> {
  await awaitProposals(tx);
  const tenant = await tx.unsafeShared.tenant.findUniqueOrThrow({ where: { id: tx.tenantId } });
  const rules = await loadRules(tx);
  const runs = new Map<string, Run>();
  for (const { id } of await tx.plan.findMany({ where: { ...where, approval: "awaiting" }, select: { id: true } })) {
    const locked = await lockPlan(tx, id);
    const { plan } = locked;
    if (plan.approval !== "awaiting") continue;
    const run = runs.get(plan.runId) ?? (await loadRun({ tenant, db: tx, cached: (_, load) => load() }, plan.runId));
    runs.set(run.id, run);
    const steps = await loadSteps(tx, id);
    const facts = planFactsOf(plan, run, steps);
    const approvers = await loadApprovers(tx, plan);
    await storeAppliedRules(locked, { facts, assessment: assess(facts, rules, steps), approvers });
  }
}

/** Conditions read members and customers, and an approving rule depends on its author's rights. */
const READ_BY_RULES = ["member", "role", "customer", "app"];

/** Follows the audit log, so that no change of configuration can leave the Plans in review behind. */
export async function reassessOpenPlans(tx: Tx, events: readonly AuditEvent[]): Promise<void> {
  const changes = events.filter(({ type }) => type === "config.changed");
  const isOfRules = changes.some(({ data }) => data?.kind === "rules");
  const isOfInputs = changes.some(
    ({ data, outcome }) => READ_BY_RULES.includes(`${data?.kind}`) && outcome !== "created",
  );
  if (isOfRules || (isOfInputs && (await tx.rule.count()) > 0)) await reassess(tx, {});
}

/** For the Plans that version 0.1.0 left in review. */
export async function assessUpgradedPlans(database: Database): Promise<void> {
  const sql = `SELECT DISTINCT "tenantId" FROM "Plan" WHERE "approval" = 'awaiting' AND "appliedRules" IS NULL`;
  for (const { tenantId } of await database.unsafeSql<{ tenantId: string }>(sql))
    await database.forTenant(tenantId).transaction((tx) => reassess(tx, { appliedRules: null }));
}
