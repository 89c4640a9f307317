import { z } from "zod";
import { recordEvent } from "@/lib/audit/record-event";
import { aboutPlan, type LockedPlan, updatePlan } from "@/lib/plans/plan";
import { column, encode } from "@/lib/plans/stored-step";
import type { Tables, Tx } from "@/lib/platform/database/tenant";
import { hashOf } from "@/lib/platform/hash";
import { secondsAfter } from "@/lib/platform/time";
import type { Assessment } from "./requirements";
import type { Budget, RuleDefinition } from "./rule";

export const overBudgetSchema = z.object({
  rule: z.string(),
  steps: z.int().describe("The budget, with per_seconds."),
  per_seconds: z.int(),
  spent: z.int().describe("How many Steps the rule had approved in that time."),
  needed: z.int().describe("How many of this Plan's Steps it matched."),
});
export type OverBudget = z.output<typeof overBudgetSchema>;

export const overBudgetOf = column("overBudget", overBudgetSchema);

/** What a Plan would take from one rule's budget. */
export type Charge = { rule: string; budget: Budget; steps: number };

export function chargesOf({ matched, matches }: Assessment): Charge[] {
  return matched.flatMap((rule) => {
    const steps = [...matches.values()].filter((match) => match.rule === rule).length;
    return rule.budget ? [{ rule: rule.name, budget: rule.budget, steps }] : [];
  });
}

/** The window slides, so that no moment gives a second budget on top of the first. */
function inWindow(rule: string, { per_seconds }: Budget, now: Date): { rule: string; at: { gt: Date } } {
  return { rule, at: { gt: secondsAfter(now, -per_seconds) } };
}

export async function spentOf(db: Tables, rule: string, budget: Budget, now: Date): Promise<number> {
  const { _sum } = await db.budgetEntry.aggregate({ where: inWindow(rule, budget, now), _sum: { steps: true } });
  return _sum.steps ?? 0;
}

/** Once in the budget's time, however many Plans follow. */
async function tellOwner({ tx, plan }: LockedPlan, { rule, budget }: Charge, now: Date): Promise<void> {
  if ((await tx.budgetEntry.count({ where: { ...inWindow(rule, budget, now), kind: "exceeded" } })) > 0) return;
  await tx.budgetEntry.create({ data: { rule, kind: "exceeded", steps: 0, at: now } });
  recordEvent(tx, { ...aboutPlan(plan, { kind: "rule", name: rule }), type: "budget.exceeded", data: budget });
}

/** Pays for a Plan from the budgets of all its rules. If one falls short, none pays, and the Plan is `overBudget`. */
export async function spendBudgets(locked: LockedPlan, assessment: Assessment): Promise<LockedPlan> {
  const { tx } = locked;
  const charges = chargesOf(assessment);
  if (charges.length === 0) return locked;
  await tx.lock("budgets");
  const now = await tx.now();
  let over: OverBudget | undefined;
  for (const charge of charges) {
    const { rule, budget, steps } = charge;
    const spent = await spentOf(tx, rule, budget, now);
    if (spent + steps <= budget.steps) continue;
    over ??= { rule, ...budget, spent, needed: steps };
    await tellOwner(locked, charge, now);
  }
  if (over) return updatePlan(locked, { overBudget: encode(over) });
  await tx.budgetEntry.createMany({
    data: charges.map(({ rule, steps }) => ({ rule, kind: "spent", steps, at: now })),
  });
  return locked;
}

/** Spending goes by a rule's name. A new name for the same writes, in place of the old, takes that spending along. */
export async function followRenames(
  tx: Tx,
  old: readonly RuleDefinition[],
  rules: readonly RuleDefinition[],
): Promise<void> {
  const onlyIn = (list: readonly RuleDefinition[], other: readonly RuleDefinition[]): RuleDefinition[] =>
    list.filter(({ name, budget }) => budget && !other.some((rule) => rule.name === name));
  const scopeOf = ({ connections, operations, when }: RuleDefinition): string =>
    hashOf([connections ?? null, operations ?? null, when ?? null]);
  const added = onlyIn(rules, old);
  for (const gone of onlyIn(old, rules)) {
    const renamed = added.find((rule) => scopeOf(rule) === scopeOf(gone));
    if (renamed) await tx.budgetEntry.updateMany({ where: { rule: gone.name }, data: { rule: renamed.name } });
  }
}
