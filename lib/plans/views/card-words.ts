import { loadRun, type Run } from "@/lib/bindings/run";
import { isAllowed } from "@/lib/calls/authorize";
import type { AgentContext } from "@/lib/calls/context";
import { filterKeys } from "@/lib/contract/values";
import { ancestorsIn, type Reference, referencesIn, valuesOf } from "@/lib/plans/names/references";
import type { Plan } from "@/lib/plans/plan";
import { resourceOfStep } from "@/lib/plans/step";
import { viewerOf } from "@/lib/plans/visibility";
import { tellApart } from "@/lib/plans/words/names";
import type { StepRow } from "@/lib/platform/database/rows";
import { operationsOf } from "./review";
import type { Review, StepNames, StepView } from "./schemas";
import { stepNamesOf } from "./step-names";
import { stepViewOf } from "./view";

type OperationWords = Pick<Review["operations"][string], "app" | "connection" | "resource_title" | "labels">;

/** What the card in a chat adds to a Plan as its agent sees it. */
export type CardWords = {
  /** By "<resource> <operation>". */
  operations: Record<string, OperationWords>;
  /** By Step index. */
  names: Record<number, StepNames>;
};

/** A principal may know more than their agent. A chat is told only the names that the agent could read for itself. */
function knownToAgent({ caller }: AgentContext, run: Run, step: StepRow, view: StepView, names: StepNames): StepNames {
  const bound = resourceOfStep(run, step);
  const isClosed = ({ resource }: Reference): boolean =>
    ![resource.operations.detail, resource.operations.list].some(
      (read) => read.supported && isAllowed(caller, bound.binding, resource, read),
    );
  const without = <Value>(byHolder: Record<string, Value>, references: Reference[]): Record<string, Value> => {
    const closed = new Set(references.filter(isClosed).map(({ holder }) => holder));
    return filterKeys(byHolder, (holder) => !closed.has(holder));
  };
  return {
    ...names,
    fields: without(names.fields, referencesIn(bound, valuesOf(view))),
    parents: without(names.parents, ancestorsIn(bound.resource, view.parent)),
  };
}

/** The labels and names for some Steps of the caller's own Plan, from the database alone. */
export async function cardWordsOf(context: AgentContext, plan: Plan, indexes: number[]): Promise<CardWords> {
  const run = await loadRun(context, plan.runId);
  const viewer = viewerOf(context.caller.principal, plan);
  const rows = await context.db.step.findMany({ where: { planId: plan.id, index: { in: indexes } } });
  const shown = rows.map((step) => ({ step, view: stepViewOf(viewer, run, step) }));
  const stepAt = (index: number): StepRow | undefined => rows.find((step) => step.index === index);
  const fields = new Set(shown.flatMap(({ view }) => valuesOf(view).map(([field]) => field)));

  const operations = Object.entries(operationsOf(run, rows, undefined)).map(
    ([key, { app, connection, resource_title, labels }]) => [
      key,
      { app, connection, resource_title, labels: filterKeys(labels, (field) => fields.has(field)) },
    ],
  );
  const known = shown.map(({ step, view }) =>
    knownToAgent(context, run, step, view, stepNamesOf(viewer, run, step, view, stepAt)),
  );
  const distinct = tellApart(known.map((each) => each.fields));
  const names = rows.map(({ index }, at) => [index, { ...known[at], fields: distinct[at] }]);
  return { operations: Object.fromEntries(operations), names: Object.fromEntries(names) };
}
