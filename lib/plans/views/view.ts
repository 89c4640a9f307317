import type { Member } from "@/lib/access/member";
import { holdsAll } from "@/lib/access/permissions";
import type { Run } from "@/lib/bindings/run";
import { type Change, type Mismatch, type Resource, TOOL_KEY } from "@/lib/contract/catalog";
import { dropHidden, isHidden } from "@/lib/contract/hidden";
import { NAMING_MEMBERS } from "@/lib/contract/records/merged-list";
import { collect, isDigest } from "@/lib/contract/values";
import type { Counts } from "@/lib/plans/lifecycle/transitions";
import { mayKnowNames } from "@/lib/plans/names/kept-names";
import type { Plan } from "@/lib/plans/plan";
import { resourceOfStep } from "@/lib/plans/step";
import { type StepContent, stored } from "@/lib/plans/stored-step";
import { PRIVATE_PLAN, type Viewer, viewerOf } from "@/lib/plans/visibility";
import type { StepRow } from "@/lib/platform/database/rows";
import type { Tables } from "@/lib/platform/database/tenant";
import { isObject, type Json, type JsonObject, own, stringifyJson } from "@/lib/platform/json";
import { iso } from "@/lib/platform/time";
import { adviceFor } from "./advice";
import type { DecisionView, PlanSummary, StepView } from "./schemas";

const ERASED =
  " Its reason and comments have been erased, and so have the values of each Step with values_erased. Read the records for those.";

export function summaryOf(publicUrl: string, slug: string, member: Member, plan: Plan, counts: Counts): PlanSummary {
  return {
    id: plan.id,
    hash: plan.hash,
    status: plan.status,
    approval: plan.approval,
    agent: plan.agent.name,
    principal: plan.principal.email,
    customer: plan.customer?.key ?? null,
    reason: viewerOf(member, plan).seesAll ? plan.reason : null,
    on_error: plan.onError,
    review_url: `${publicUrl}/t/${slug}/plans/${plan.id}`,
    created_at: iso(plan.createdAt),
    expires_at: iso(plan.expiresAt),
    ended_at: iso(plan.endedAt),
    erased_at: iso(plan.erasedAt) ?? undefined,
    replaced_by: plan.replacedById ?? undefined,
    next: adviceFor(plan, counts) + (plan.erasedAt ? ERASED : ""),
    counts,
  };
}

export function countsOf(steps: readonly { status: StepRow["status"]; _count?: number }[]): Counts {
  const counts: Counts = {};
  for (const { status, _count = 1 } of steps) counts[status] = (counts[status] ?? 0) + _count;
  return counts;
}

/** The decisions that stand. An edit cleared any earlier ones, which remain in the audit log. */
export async function decisionsOf(db: Tables, member: Member, plan: Plan): Promise<DecisionView[]> {
  const rows = await db.decision.findMany({
    where: { planId: plan.id, revision: plan.revision },
    include: { member: true },
    orderBy: { id: "asc" },
  });
  const { seesAll } = viewerOf(member, plan);
  return rows.map(({ verdict, comment, member: voter, rule, createdAt }) => ({
    verdict,
    comment: seesAll ? comment : null,
    by: voter.email,
    rule: rule || null,
    at: iso(createdAt),
  }));
}

const SIDES = ["before", "after", "expected", "actual"];
/** A list with each member from which the name of an item may have been taken. */
const NAMED_ITEMS = [collect(NAMING_MEMBERS, () => "")];

/** A field may have been hidden since it was stored. */
export function stillVisible<Line extends Change | Mismatch>(resource: Resource, lines: readonly Line[]): Line[] {
  const shown = (field: string, value: Json): Json | undefined =>
    own(dropHidden(resource.dropped, { [field]: value }), field);
  return lines
    .filter(({ field }) => shown(field, null) !== undefined)
    .map((line) => {
      const values: JsonObject = line;
      const sides = collect(SIDES, (side) =>
        Object.hasOwn(values, side) ? shown(line.field, values[side] ?? null) : undefined,
      );
      const { item_names, ...rest } = line;
      const mayName =
        item_names && stringifyJson(shown(line.field, NAMED_ITEMS) ?? null) === stringifyJson(NAMED_ITEMS);
      return { ...(mayName ? line : (rest as Line)), ...sides };
    });
}

export function labelOf(
  viewer: Viewer,
  run: Run,
  step: Pick<StepRow, "binding" | "operation" | "targetLabel">,
): string | null {
  const bound = resourceOfStep(run, step);
  return viewer.sees(bound) && mayKnowNames(viewer.member, bound.resource) ? step.targetLabel : null;
}

const NOT_KEPT =
  'The result was too large to keep whole, so "$digest" stands for some of it. Read the record for those values.';

export function stepViewOf(
  viewer: Viewer,
  run: Run,
  step: StepRow,
  content: StepContent = stored.content(step),
): StepView {
  const bound = resourceOfStep(run, step);
  const { name, resource, key } = bound;
  const error = stored.error(step);
  const { index, operation, status, edited } = step;
  const target = viewer.isShutOut ? { id: null, parent: {} } : { id: step.recordId, parent: content.parent };
  const outline = {
    index,
    resource: name,
    operation,
    ...target,
    status,
    edited,
    values_erased: step.erasedAt ? (true as const) : undefined,
  };
  if (!viewer.sees(bound)) {
    const withheld = {
      target_label: null,
      reason: null,
      input: null,
      changes: [],
      result: null,
      mismatches: [],
      comment: null,
    };
    const detail = viewer.isShutOut ? PRIVATE_PLAN : "The details are shown only with the Resource's read permission.";
    return { ...outline, ...withheld, error: error && { code: error.code, detail }, values_hidden: true };
  }
  // A tool has no read permission, so its own guards what it gave back.
  const guards = resource.key === TOOL_KEY ? (resource.actions.get(key)?.permissions ?? []) : [];
  const drift = stored.drift(step);
  const result = holdsAll(viewer.member, guards) ? dropHidden(resource.dropped, stored.result(step)) : null;
  const isCut = isObject(result) && [result, ...Object.values(result)].some(isDigest);
  return {
    ...outline,
    target_label: labelOf(viewer, run, step),
    reason: step.reason,
    input: step.erasedAt ? null : dropHidden(resource.hidden, content.input),
    changes: stillVisible(resource, content.changes),
    omitted: content.omitted?.filter((name) => !isHidden(resource.dropped, name)),
    result,
    result_cut: isCut ? NOT_KEPT : undefined,
    error,
    mismatches: stillVisible(resource, stored.mismatches(step) ?? []),
    drift: drift ? stillVisible(resource, drift) : undefined,
    comment: step.comment,
  };
}
