import { type Member, servesWorkOf } from "@/lib/access/member";
import { holds } from "@/lib/access/permissions";
import type { Run } from "@/lib/bindings/run";
import { isDigest } from "@/lib/contract/values";
import type { Plan } from "@/lib/plans/plan";
import { lackingToSee } from "@/lib/plans/read-permissions";
import { findRefs } from "@/lib/plans/step-refs";
import { stored } from "@/lib/plans/stored-step";
import type { StepRow } from "@/lib/platform/database/rows";
import type { JsonObject } from "@/lib/platform/json";
import { type Condition, conditionOf, type Reads, type Variables } from "./condition";
import { covers, type Rule } from "./rule";

/** The facts of a Plan as a whole that rules and votes depend on. */
export interface PlanFacts {
  readonly plan: Plan;
  readonly run: Run;
  /** CEL's `plan`. */
  readonly totals: JsonObject;
}

export interface RuleMatch {
  /** The first rule that matches the Step, if any does. */
  readonly rule: Rule | null;
  /** The fields of the record that it took to find out. */
  readonly reads: Reads;
  /** The rules on the way whose condition gave neither true nor false. */
  readonly doubted: readonly Rule[];
  /** Those of them that read a value of which the Step keeps only a digest. */
  readonly unread: readonly Rule[];
  /** The private rules that match it. An approving one counts even where doubt or a lapse keeps it from approving. */
  readonly privateUnder: readonly Rule[];
}

type Outline = Pick<StepRow, "binding" | "operation" | "kind" | "status">;

export function planFactsOf(plan: Plan, run: Run, steps: readonly Outline[]): PlanFacts {
  const included = steps.filter((step) => step.status !== "excluded");
  const count = (kind: StepRow["kind"]): number => included.filter((step) => step.kind === kind).length;
  return {
    plan,
    run,
    totals: {
      steps: included.length,
      creates: count("create"),
      updates: count("update"),
      deletes: count("delete"),
      actions: count("action"),
      on_error: plan.onError,
    },
  };
}

/** Whether a member could approve a Plan that takes these permissions to see, customers aside. */
export function mayApprove(member: Member | undefined, toSee: readonly string[]): member is Member {
  return member !== undefined && holds(member, "approvals.decide") && lackingToSee(member, toSee).length === 0;
}

/** A standing approval is its author's vote, and lapses with their right to cast it. */
function hasLapsed({ outcome, author }: Rule, plan: Plan): boolean {
  return outcome === "approve" && !(mayApprove(author, plan.readPermissions) && servesWorkOf(author, plan));
}

function overlaps(reads: Reads, unknown: Reads): boolean {
  if (reads === true) return unknown === true || unknown.length > 0;
  return reads.some((field) => unknown === true || unknown.includes(field));
}

function variablesFor({ plan, totals }: PlanFacts, input: JsonObject, record: JsonObject | null): Variables {
  const { principal, customer, agent } = plan;
  return {
    input,
    record,
    principal: { email: principal.email, roles: principal.roles, attributes: principal.attributes as JsonObject },
    customer: customer && { key: customer.key, name: customer.name, attributes: customer.attributes as JsonObject },
    agent: { name: agent.name },
    plan: totals,
  };
}

/** `has(record.body)` needs no value. */
function readsDigest({ uses }: Condition, record: JsonObject | null): boolean {
  const digested = Object.entries(record ?? {}).flatMap(([name, value]) => (isDigest(value) ? name : []));
  return uses.some(
    ({ variable, field, tested }) =>
      variable === "record" && !tested && overlaps(field === null ? true : [field], digested),
  );
}

/** Whether a later rule may settle a Step without a person, whatever the conditions that could not be read would give. */
function isCertain({ outcome }: Rule, unread: readonly Rule[]): boolean {
  return outcome === "review" || unread.every((earlier) => outcome === "reject" && earlier.outcome === "reject");
}

/** A standing approval that has lapsed for every Plan. */
export function isVoid({ outcome, author }: Rule): boolean {
  return outcome === "approve" && !mayApprove(author, []);
}

export function matchRules(
  facts: PlanFacts,
  rules: readonly Rule[],
  step: Pick<StepRow, "binding" | "operation" | "content" | "record">,
): RuleMatch {
  const crn = facts.run.bindings.get(step.binding)?.crn ?? "";
  let reads: Reads = [];
  const doubted: Rule[] = [];
  const privateUnder: Rule[] = [];
  const unread: Rule[] = [];
  function test(rule: Rule, when: string): boolean | null {
    const condition = conditionOf(when);
    const { input, unsettled } = stored.content(step);
    const awaited = Object.entries(input).flatMap(([field, value]) => (findRefs(value).length > 0 ? [field] : []));
    const isKnown = !overlaps(condition.reads.input, awaited) && !overlaps(condition.reads.record, unsettled);
    reads = reads === true || condition.reads.record === true ? true : [...reads, ...condition.reads.record];
    if (!isKnown) return null;
    const record = stored.record(step);
    if (!readsDigest(condition, record)) return condition.test(variablesFor(facts, input, record));
    if (!hasLapsed(rule, facts.plan)) unread.push(rule);
    return null;
  }

  for (const rule of rules) {
    if (!covers(rule, crn, step.operation)) continue;
    const lapsed = hasLapsed(rule, facts.plan);
    if (lapsed && !rule.private) continue;
    const result = rule.when === undefined || test(rule, rule.when);
    if (result === null) doubted.push(rule);
    if (rule.private && result !== false) privateUnder.push(rule);
    // Doubt never approves: an approving rule is skipped, and any other counts as matched. But size alone rejects nothing.
    const inDoubt = rule.outcome === "review" || (rule.outcome === "reject" && !unread.includes(rule));
    if (lapsed || !(result ?? inDoubt)) continue;
    return { rule: isCertain(rule, unread) ? rule : null, reads, doubted, unread, privateUnder };
  }
  return { rule: null, reads, doubted, unread, privateUnder };
}
