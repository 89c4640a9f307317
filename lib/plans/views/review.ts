import type { MemberContext } from "@/lib/access/member";
import { loadRun, type Run } from "@/lib/bindings/run";
import { isStandard } from "@/lib/calls/resolve";
import { describePayload } from "@/lib/connectors/protocols";
import { findHidden } from "@/lib/contract/hidden";
import { translator } from "@/lib/contract/records/describe";
import { mayCancel } from "@/lib/plans/lifecycle/cancel";
import { loadSteps, loadStepsWithoutResults, type Plan } from "@/lib/plans/plan";
import { needToEdit, whyUnmet } from "@/lib/plans/review/as-caller";
import { noSuchStep } from "@/lib/plans/review/settle";
import { planFactsOf } from "@/lib/plans/rules/match-rules";
import { loadApprovers } from "@/lib/plans/rules/requirements";
import { resourceOfStep } from "@/lib/plans/step";
import { loadStepsAt } from "@/lib/plans/step-revisions";
import { type StepContent, stored } from "@/lib/plans/stored-step";
import { mayDecide, type Viewer, viewerOf } from "@/lib/plans/visibility";
import type { StepRow } from "@/lib/platform/database/rows";
import type { Tables } from "@/lib/platform/database/tenant";
import { iso } from "@/lib/platform/time";
import { replacementViewOf } from "./amendments";
import { batchOf } from "./batch";
import { followUpViewOf } from "./follow-up";
import { stampOf } from "./progress";
import { queuedPlanOf } from "./queue";
import type { Review, ReviewStep, StepPayload, StepView } from "./schemas";
import { recordUrlOf, stepNamesOf } from "./step-names";
import { headOf } from "./title";
import { decisionsOf, stepViewOf } from "./view";
import { votingOf } from "./voting";

function requestOf(run: Run, step: StepRow, content: StepContent, view: StepView): ReviewStep["request"] {
  // The body is stored as it is sent, so a field that has been hidden since cannot be cut out of it.
  const { hidden } = resourceOfStep(run, step).resource;
  const isWhole = !view.values_hidden && !view.values_erased && findHidden(hidden, content.written).length === 0;
  return isWhole ? describePayload(content.protocol, content.request) : null;
}

function reviewStepOf(
  viewer: Viewer,
  run: Run,
  step: StepRow,
  steps: readonly StepRow[],
  brief: boolean,
): Omit<ReviewStep, "odd" | "proposed" | "rule"> {
  const content = stored.content(step);
  const view = stepViewOf(viewer, run, step, content);
  return {
    ...view,
    kind: step.kind,
    names: stepNamesOf(viewer, run, step, view, (index) => steps[index]),
    record_url: recordUrlOf(run, step, view),
    depends_on: step.dependsOn,
    request: brief ? null : requestOf(run, step, content, view),
    settled_by: step.settledBy,
    ended_at: iso(step.endedAt),
  };
}

export function operationsOf(run: Run, steps: readonly StepRow[], locale: string | undefined): Review["operations"] {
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
export async function reviewOf(
  context: MemberContext,
  plan: Plan,
  { locale, brief = false }: { locale?: string; brief?: boolean } = {},
): Promise<Review> {
  const { db, member } = context;
  // Taken first: a change during the reads below then shows as a new stamp, and is fetched.
  const stamp = await stampOf(context, plan);
  const run = await loadRun(context, plan.runId);
  const steps = await (brief ? loadStepsWithoutResults : loadSteps)(db, plan.id);
  const viewer = viewerOf(member, plan);
  const approvers = await loadApprovers(db, plan);
  const { ruleOfStep, ballot, ...rules } = await votingOf(db, viewer, planFactsOf(plan, run, steps), steps, approvers);
  const views = steps.map((step) => reviewStepOf(viewer, run, step, steps, brief));
  const { lines, odd } = await batchOf(context, plan, run, steps, { views, locale });
  const originals = steps.some(({ edited }) => edited) ? await loadStepsAt(db, plan.id, 1) : [];
  const proposedOf = ({ index, edited, values_erased }: StepView): ReviewStep["proposed"] => {
    const original = edited && !values_erased && originals[index];
    // Version 0.1.0 did not keep what an edit replaced.
    if (!original || original.edited) return undefined;
    const { input, changes } = stepViewOf(viewer, run, original);
    return { input, changes };
  };
  const approvedBy = approvers.map(({ email }) => email);
  return {
    ...queuedPlanOf(context, plan, run, steps, headOf(steps), approvedBy),
    stamp,
    run_id: plan.runId,
    source_plan_id: plan.sourcePlanId,
    ...(await historyOf(db, plan)),
    ...(await replacementViewOf(context, plan, run, steps)),
    ...(await followUpViewOf(context, plan, run)),
    decisions: await decisionsOf(db, member, plan),
    steps: views.map((view) => ({
      ...view,
      rule: ruleOfStep.get(view.index) ?? null,
      odd: odd.get(view.index) ?? null,
      proposed: proposedOf(view),
    })),
    batch: lines,
    operations: operationsOf(run, steps, locale),
    ...rules,
    viewer: {
      ...ballot,
      shut_out: viewer.isShutOut,
      may_cancel: plan.endedAt === null && plan.approval !== "cancelled" && mayCancel(member, plan),
      may_follow_up: mayDecide(member, plan),
      why_not_edit: plan.approval === "awaiting" ? await whyUnmet(context, plan, needToEdit(plan)) : null,
    },
  };
}

/** What a brief Plan leaves out of one of its Steps. */
export async function stepPayloadOf(context: MemberContext, plan: Plan, index: number): Promise<StepPayload> {
  const step = await context.db.step.findFirst({ where: { planId: plan.id, index } });
  if (!step) throw noSuchStep();
  const run = await loadRun(context, plan.runId);
  const content = stored.content(step);
  const view = stepViewOf(viewerOf(context.member, plan), run, step, content);
  return { ...view, request: requestOf(run, step, content, view) };
}
