import { loadMembers, type Member, type MemberContext } from "@/lib/access/member";
import { holdsAll } from "@/lib/access/permissions";
import { loadRun, type Run } from "@/lib/bindings/run";
import { isStandard } from "@/lib/calls/resolve";
import { describePayload } from "@/lib/connectors/protocols";
import { dropHidden } from "@/lib/contract/hidden";
import { translator } from "@/lib/contract/records/describe";
import { mayCancel } from "@/lib/plans/lifecycle/cancel";
import { loadSteps, type Plan } from "@/lib/plans/plan";
import { mayDecide, planFactsOf } from "@/lib/plans/rules/match-rules";
import {
  type Assessment,
  areMet,
  assess,
  barToVoting,
  countsToward,
  loadApprovers,
  votesFor,
} from "@/lib/plans/rules/requirements";
import { loadRules } from "@/lib/plans/rules/rule";
import { resourceOfStep } from "@/lib/plans/step";
import { stored } from "@/lib/plans/stored-step";
import type { StepRow } from "@/lib/platform/database/rows";
import type { Tables } from "@/lib/platform/database/tenant";
import { stringifyJson } from "@/lib/platform/json";
import { iso } from "@/lib/platform/time";
import { stampOf } from "./progress";
import { queuedPlanOf } from "./queue";
import type { Review, ReviewStep } from "./schemas";
import { recordUrlOf, stepNamesOf } from "./step-names";
import { decisionsOf, stepViewOf } from "./view";

const UNTOLD: Assessment = { matches: new Map(), matched: [], requirements: [] };

function reviewStepOf(
  member: Member,
  run: Run,
  step: StepRow,
  steps: readonly StepRow[],
  { matches }: Assessment,
): ReviewStep {
  const content = stored.content(step);
  const view = stepViewOf(member, run, step, content);
  // The body is stored as it is sent, so a field that has been hidden since cannot be cut out of it.
  const { hidden } = resourceOfStep(run, step).resource;
  const isWhole =
    !view.values_hidden && stringifyJson(dropHidden(hidden, content.written)) === stringifyJson(content.written);
  return {
    ...view,
    kind: step.kind,
    names: stepNamesOf(member, run, step, view, (index) => steps[index]),
    record_url: recordUrlOf(run, step, view),
    depends_on: step.dependsOn,
    rule: matches.get(step.index)?.rule?.name ?? null,
    request: isWhole ? describePayload(content.protocol, content.request) : null,
    settled_by: step.settledBy,
    ended_at: iso(step.endedAt),
  };
}

function operationsOf(run: Run, steps: readonly StepRow[], locale: string | undefined): Review["operations"] {
  const distinct = new Map(steps.map((step) => [`${step.binding} ${step.operation}`, step]));
  const entries = [...distinct.values()].map((step) => {
    const { name, binding, resource, key } = resourceOfStep(run, step);
    const found = isStandard(key) ? resource.operations[key] : resource.actions.get(key);
    const operation = found?.supported ? found : null;
    const translate = translator(binding.app, locale);
    const labels = [...resource.fields.values()]
      .map((field) => [field.name, translate(field.declared.label_key, field.label)])
      .filter(([, label]) => label);
    const shared: Review["operations"][string] = {
      app: binding.app.name,
      connection: binding.connection.name,
      resource_title: translate(resource.titleKey, resource.title) ?? resource.key,
      description: operation?.description ?? "",
      effect: operation?.effect ?? null,
      labels: Object.fromEntries(labels),
      input_schema: operation?.inputSchema ?? null,
    };
    return [`${name} ${step.operation}`, shared];
  });
  return Object.fromEntries(entries);
}

async function historyOf(db: Tables, { id, revision }: Plan): Promise<Pick<Review, "follow_ups" | "revisions">> {
  const orderBy = { id: "asc" } as const;
  const edits =
    revision > 1 ? await db.auditEvent.findMany({ where: { planId: id, type: "plan.revised" }, orderBy }) : [];
  const select = { id: true, origin: true, approval: true, status: true };
  return {
    follow_ups: await db.plan.findMany({ where: { sourcePlanId: id }, select, orderBy }),
    revisions: edits.map(({ actor, at }) => ({ by: actor, at: iso(at) })),
  };
}

/** A Plan for a member who may see it, with labels in `locale` where its Contracts have them. */
export async function reviewOf(context: MemberContext, plan: Plan, locale?: string): Promise<Review> {
  const { db, member } = context;
  // Taken first: a change during the reads below then shows as a new stamp, and is fetched.
  const stamp = await stampOf(context, plan);
  const run = await loadRun(context, plan.runId);
  const steps = await loadSteps(db, plan.id);
  const facts = planFactsOf(plan, run, steps);
  const assessment = assess(facts, await loadRules(db), steps);
  const approvers = await loadApprovers(db, plan);
  const isWaiting = approvers.some(({ id }) => id === member.id) && !areMet(assessment, approvers, facts);
  const bar =
    barToVoting(member, facts, assessment) ??
    (isWaiting ? "You have approved this Plan. It waits for someone else." : null);
  const isAwaiting = plan.approval === "awaiting";
  // Someone who has never accepted an invitation cannot sign in to vote.
  const undecided = { accountId: { not: null }, id: { notIn: approvers.map(({ id }) => id) } };
  const candidates = isAwaiting ? await loadMembers(db, undecided) : [];
  // Which rule matches tells of the values to whoever can write its condition.
  const told = holdsAll(member, facts.readPermissions) ? assessment : UNTOLD;
  return {
    ...queuedPlanOf(
      context,
      plan,
      run,
      steps,
      steps[0],
      approvers.map(({ email }) => email),
    ),
    stamp,
    run_id: plan.runId,
    source_plan_id: plan.sourcePlanId,
    ...(await historyOf(db, plan)),
    decisions: await decisionsOf(db, member, plan),
    steps: steps.map((step) => reviewStepOf(member, run, step, steps, told)),
    operations: operationsOf(run, steps, locale),
    rejecting_rule: (isAwaiting && told.matched.find((rule) => rule.outcome === "reject")?.name) || null,
    requirements: told.requirements.map((requirement) => ({
      rule: requirement.rule?.name ?? null,
      doubted: [...assessment.matches.values()].some(
        ({ rule, doubted }) => rule !== null && rule === requirement.rule && doubted.includes(rule),
      ),
      approvals: requirement.approvals,
      received: votesFor(requirement, approvers, facts),
      roles: requirement.rule?.approvers?.roles ?? null,
      exclude_principal: requirement.rule?.exclude_principal ?? false,
      deciders: candidates.filter((other) => countsToward(requirement, other, facts)).map(({ email }) => email),
    })),
    viewer: {
      may_vote: isAwaiting && bar === null,
      why_not: isAwaiting ? bar : null,
      may_cancel: plan.endedAt === null && plan.approval !== "cancelled" && mayCancel(member, facts),
      may_follow_up: mayDecide(member, facts),
    },
  };
}
