import type { MemberContext } from "@/lib/access/member";
import { loadRun, type Run } from "@/lib/bindings/run";
import type { Change } from "@/lib/contract/catalog";
import { canonicalText, unique } from "@/lib/contract/values";
import { loadSteps, type Plan, WITH_CALLER } from "@/lib/plans/plan";
import { isVisible, type Viewer, viewerOf } from "@/lib/plans/visibility";
import type { StepRow } from "@/lib/platform/database/rows";
import { type Json, own } from "@/lib/platform/json";
import type { Amendment, NamesByField, Review, StepView } from "./schemas";
import { byField, stepNamesOf } from "./step-names";
import { stepViewOf } from "./view";

/** `target` is equal for Steps that do the same kind of thing to the same record. */
type Shown = { view: StepView; names: NamesByField; target: string; whole: string };

function show(viewer: Viewer, run: Run, steps: readonly StepRow[]): Shown[] {
  return steps.map((step) => {
    const view = stepViewOf(viewer, run, step);
    const target = canonicalText([step.connectionId, step.operation, view.parent, view.id]);
    const names = stepNamesOf(viewer, run, step, view, (index) => steps[index]).fields;
    return { view, names, target, whole: target + canonicalText(view.input) };
  });
}

/** Pairs each new Step with an old one: first those that are the same, and then in order those with the same target. */
function pair(before: readonly Shown[], after: readonly Shown[]): Map<Shown, Shown> {
  const pairs = new Map<Shown, Shown>();
  for (const key of ["whole", "target"] as const) {
    const taken = new Set(pairs.values());
    const free = new Map<string, Shown[]>();
    for (const old of before) if (!taken.has(old)) free.set(old[key], [...(free.get(old[key]) ?? []), old]);
    for (const step of after) {
      const old = pairs.has(step) ? undefined : free.get(step[key])?.shift();
      if (old) pairs.set(step, old);
    }
  }
  return pairs;
}

function inputChanges(old: StepView, step: StepView): Change[] {
  const [was, is] = [old.input ?? {}, step.input ?? {}];
  const spell = (value: Json | undefined): string => (value === undefined ? "" : canonicalText(value));
  return unique([...Object.keys(is), ...Object.keys(was)])
    .map((field) => ({ field, before: own(was, field), after: own(is, field) }))
    .filter(({ before, after }) => spell(before) !== spell(after));
}

function namesOf(...steps: Shown[]): NamesByField {
  const byId = steps.flatMap(({ names }) => Object.entries(names));
  return byField(byId.flatMap(([field, names]) => Object.entries(names).map(([id, name]) => [field, id, name])));
}

function amendment(kind: Amendment["kind"], step: Shown, old?: Shown): Amendment {
  const { index, resource, operation, id, target_label } = step.view;
  return {
    kind,
    index,
    resource,
    operation,
    id,
    target_label,
    changes: old ? inputChanges(old.view, step.view) : [],
    names: old ? namesOf(old, step) : {},
    was_edited: old?.view.edited ?? false,
  };
}

/** Against the old Plan as it last stood, so that a reviewer sees which of their own edits and omissions are gone. */
function compare(before: readonly Shown[], after: readonly Shown[]): Amendment[] {
  const pairs = pair(before, after);
  const kept = new Set(pairs.values());
  const isIn = ({ view }: Shown): boolean => view.status !== "excluded";
  return [
    ...after.flatMap((step) => {
      const old = pairs.get(step);
      if (!old) return [amendment("added", step)];
      if (!isIn(old) && isIn(step)) return [amendment("put_back", step, old)];
      return old.whole === step.whole ? [] : [amendment("changed", step, old)];
    }),
    ...before.filter((old) => !kept.has(old) && isIn(old)).map((old) => amendment("dropped", old)),
  ];
}

/** How a Plan stands to the one that it replaces, or that has replaced it. */
export async function replacementViewOf(
  context: MemberContext,
  plan: Plan,
  run: Run,
  steps: readonly StepRow[],
): Promise<Pick<Review, "replaces" | "may_see_replacement">> {
  const { db, member } = context;
  const linked = await db.plan.findMany({
    where: { OR: [{ replacedById: plan.id }, { id: plan.replacedById ?? "" }] },
    include: WITH_CALLER,
    orderBy: { id: "desc" },
  });
  const may_see_replacement = linked.some((each) => each.id === plan.replacedById && isVisible(member, each));
  const old = linked.find((each) => each.replacedById === plan.id && isVisible(member, each));
  if (!old) return { may_see_replacement, replaces: null };
  const [viewer, oldViewer] = [viewerOf(member, plan), viewerOf(member, old)];
  const erased = plan.erasedAt !== null || old.erasedAt !== null;
  const amendments =
    !erased && viewer.seesAll && oldViewer.seesAll
      ? compare(
          show(oldViewer, await loadRun(context, old.runId), await loadSteps(db, old.id)),
          show(viewer, run, steps),
        )
      : null;
  return { may_see_replacement, replaces: { plan_id: old.id, on_error: old.onError, amendments, erased } };
}
