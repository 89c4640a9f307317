import { z } from "zod";
import type { MemberContext } from "@/lib/access/member";
import { loadRun } from "@/lib/bindings/run";
import { translator } from "@/lib/contract/records/describe";
import { WITH_CALLER } from "@/lib/plans/plan";
import { resourceOfStep } from "@/lib/plans/step";
import { findRefs } from "@/lib/plans/step-refs";
import { mayDecide, viewerOf, visiblePlans } from "@/lib/plans/visibility";
import { type Prisma, StepKind } from "@/lib/platform/database/rows";
import { pageOf, pageQuery, timeSchema } from "@/lib/platform/schemas";
import { iso } from "@/lib/platform/time";
import { stepNamesSchema, stepViewSchema } from "./schemas";
import { recordUrlOf, stepNamesOf } from "./step-names";
import { stepViewOf } from "./view";

const concernSchema = z.enum(["unknown", "stale", "mismatched"]);
export type Concern = z.output<typeof concernSchema>;

export const attentionQuerySchema = z.strictObject({
  concern: concernSchema.optional(),
  limit: pageQuery.limit,
  cursor: z
    .string()
    .regex(/^[\w-]{36}\.\d{1,9}$/, "Must be the next_cursor of an earlier page.")
    .optional(),
});

export const attentionStepSchema = stepViewSchema.extend({
  concern: concernSchema,
  plan_id: z.string(),
  kind: z.enum(StepKind),
  agent: z.string(),
  principal: z.string(),
  app: z.string(),
  resource_title: z.string(),
  labels: z.record(z.string(), z.string()).describe("Of the Resource's fields."),
  names: stepNamesSchema,
  record_url: z.string().nullable(),
  ended_at: timeSchema.nullable(),
  private: z.boolean(),
  may_act: z.boolean().describe("Whether the reader may check, settle, dismiss and propose it again."),
});
export type AttentionStep = z.output<typeof attentionStepSchema>;

const WITH_PLAN = { plan: { include: WITH_CALLER } } as const;

async function viewOf(
  context: MemberContext,
  step: Prisma.StepGetPayload<{ include: typeof WITH_PLAN }>,
): Promise<AttentionStep> {
  const { member } = context;
  const { plan, status } = step;
  const run = await loadRun(context, plan.runId);
  const { binding, resource } = resourceOfStep(run, step);
  const translate = translator(binding.app, undefined);
  const labels = [...resource.fields.values()].map(({ name, label, declared }) => [
    name,
    translate(declared.label_key, label),
  ]);
  const viewer = viewerOf(member, plan);
  const view = stepViewOf(viewer, run, step);
  const used = findRefs([view.parent, view.input]).map(({ ref }) => ref.$step);
  const sources =
    used.length > 0 ? await context.db.step.findMany({ where: { planId: plan.id, index: { in: used } } }) : [];
  return {
    ...view,
    concern: status === "unknown" || status === "stale" ? status : "mismatched",
    plan_id: plan.id,
    kind: step.kind,
    agent: plan.agent.name,
    principal: plan.principal.email,
    app: binding.app.name,
    resource_title: translate(resource.titleKey, resource.title) ?? resource.key,
    labels: Object.fromEntries(labels.filter(([, label]) => label)),
    names: stepNamesOf(viewer, run, step, view, (index) => sources.find((source) => source.index === index)),
    record_url: recordUrlOf(run, step, view),
    ended_at: iso(step.endedAt),
    may_act: mayDecide(member, plan),
    private: plan.privateTo.length > 0,
  };
}

/** The Steps that a person should look at, those of the newest Plan first. */
export async function listAttention(
  context: MemberContext,
  { concern, limit, cursor }: z.output<typeof attentionQuerySchema>,
): Promise<{ steps: AttentionStep[]; next_cursor: string | null }> {
  const [planId, index] = cursor?.split(".") ?? [];
  const found = await context.db.step.findMany({
    where: {
      attention: true,
      status: concern === "mismatched" ? "succeeded" : concern,
      plan: await visiblePlans(context),
      OR: planId ? [{ planId: { lt: planId } }, { planId, index: { gt: Number(index) } }] : undefined,
    },
    include: WITH_PLAN,
    orderBy: [{ planId: "desc" }, { index: "asc" }],
    take: limit + 1,
  });
  const { rows, next_cursor } = pageOf(found, limit, (step) => `${step.planId}.${step.index}`);
  const steps: AttentionStep[] = [];
  for (const row of rows) steps.push(await viewOf(context, row));
  return { steps, next_cursor };
}
