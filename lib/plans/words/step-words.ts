import type { Change } from "@/lib/contract/catalog";
import type { Review, ReviewStep, StepView } from "@/lib/plans/views/schemas";
import { own } from "@/lib/platform/json";
import { humanize, visible } from "@/lib/platform/words";

export type Line = Change & { note?: string };

export type OperationView = Review["operations"][string];

/** As much of a Step as its words need. The card in a chat has no more. */
export type NamedStep = StepView & Pick<ReviewStep, "kind" | "names">;

export function operationOf<Operation>(operations: Record<string, Operation>, step: StepView): Operation | undefined {
  return own(operations, `${step.resource} ${step.operation}`);
}

/** "Update note", "Issue: set labels". */
export function operationName(step: NamedStep, operation: Pick<OperationView, "resource_title"> | undefined): string {
  const [resource = "", key = ""] = step.operation.split(".");
  const title = operation?.resource_title ?? humanize(resource);
  return step.kind === "action" ? `${title}: ${humanize(key).toLowerCase()}` : `${humanize(key)} ${title}`;
}

export function recordName(step: NamedStep): string {
  if (step.target_label) return step.target_label;
  if (step.id !== null) return `#${step.id}`;
  return step.kind === "create" ? "New record" : `Step ${step.index + 1}`;
}

/** Where a Step's record is: "Gitea (main)", "owner acme", "repo website". */
export function placeOf(
  operations: Record<string, Pick<OperationView, "app" | "connection">>,
  step: NamedStep,
): string[] {
  const operation = operationOf(operations, step);
  const parents = Object.entries(step.parent).map(([param, id]) => {
    const name = own(step.names.parents, param);
    if (typeof id !== "string") return name ? `the new ${param} “${visible(name)}”` : `a new ${param}`;
    // As with a Step's own record, the id stays beside the name: two parents may have one name.
    return name && name !== id ? `${param} “${visible(name)}” #${visible(id)}` : `${param} ${visible(id)}`;
  });
  return operation ? [`${operation.app} (${operation.connection})`, ...parents] : parents;
}

/** What all the places have in common, and so need not be said of each Step. */
export function commonPlaceOf({ operations, steps }: Review): string[] {
  const [first = [], ...others] = steps.map((step) => placeOf(operations, step));
  return first.filter((part) => others.every((place) => place.includes(part)));
}

/** All that a Step writes: its changes, and whatever else its input sends. */
export function linesOf(step: NamedStep): Line[] {
  if (step.values_erased) return [];
  const changes = step.changes.map((change): Line => {
    if (change.option) return { ...change, note: "option of the call" };
    if (step.kind === "create") return { ...change, before: undefined };
    return change.before === undefined ? { ...change, note: "before unknown" } : change;
  });
  const others = Object.entries(step.input ?? {}).filter(
    ([field]) => !changes.some((change) => change.field === field),
  );
  return [...changes, ...others.map(([field, after]) => ({ field, after }))];
}
