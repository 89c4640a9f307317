import type { CallContext } from "@/lib/calls/context";
import { type BoundOperation, resolveOperation } from "@/lib/calls/resolve";
import { targetOf } from "@/lib/calls/target";
import { resolveAction, validInput } from "@/lib/calls/validate";
import type { Resource, Target } from "@/lib/contract/catalog";
import { idPointerOf } from "@/lib/contract/records/target";
import { canonicalText } from "@/lib/contract/values";
import type { BatchItem, StepRef, Where } from "@/lib/plans/item";
import { findRefs, isStepRef, placeholderFor, refIssues } from "@/lib/plans/step-refs";
import { type Issue, invalidInput, pointer, under } from "@/lib/platform/errors";
import type { JsonObject } from "@/lib/platform/json";

/** An item that has passed every check that needs no App. */
export interface CheckedItem extends BoundOperation {
  /** With a placeholder for each value that an earlier Step will give. */
  readonly target: Target;
  readonly id: string | StepRef | null;
  /** Set where it stands for many records, which are yet to be picked. */
  readonly picks: { ids: string[] } | { where: Where } | null;
  readonly parent: Record<string, string | StepRef>;
  readonly input: JsonObject;
  readonly reason: string | null;
  readonly after: number[];
  /** The Steps whose results it uses. */
  readonly uses: number[];
}

function ownerOfParam(resource: Resource | null, name: string): Resource | null {
  if (!resource || resource.idParams.includes(name)) return resource;
  return ownerOfParam(resource.parent, name);
}

/**
 * A reference in an address must lead to the very record that an earlier Step creates. Any looser rule would let an
 * agent aim a Step at a record that the reviewer never saw.
 */
function addressRefFault(
  item: CheckedItem,
  earlier: readonly (CheckedItem | null)[],
  ref: StepRef,
  param: string | null,
): string | null {
  const source = earlier[ref.$step];
  // That item has faults of its own, which are reported there.
  if (!source) return null;
  const owner = param === null ? item.resource : ownerOfParam(item.resource.parent, param);
  if (!owner || source.operation.kind !== "create" || source.binding !== item.binding || source.resource !== owner) {
    return `Here "$step" may name only an item that creates this ${owner?.key ?? "record"}. Item ${ref.$step} does not.`;
  }
  const sameParent = owner.parentParams.every(
    (name) => canonicalText(source.parent[name] ?? null) === canonicalText(item.parent[name] ?? null),
  );
  if (!sameParent) return `Item ${ref.$step} creates its ${owner.key} under another parent. Give the same "parent".`;
  const isWhole = (name: string): boolean => {
    const value = item.parent[name];
    return isStepRef(value) && value.$step === ref.$step;
  };
  if (param !== null && !owner.idParams.every(isWhole))
    return `All of ${owner.idParams.join(", ")} must come from item ${ref.$step}.`;
  const parts = owner.idFields.filter(({ name }) => param === null || name === param);
  const expected = idPointerOf(owner, parts);
  return ref.path === expected ? null : `"path" must be "${expected}", which is what identifies a ${owner.key}.`;
}

function addressIssues(item: CheckedItem, earlier: readonly (CheckedItem | null)[]): Issue[] {
  const places: [param: string | null, value: unknown][] = [[null, item.id], ...Object.entries(item.parent)];
  return places.flatMap(([param, value]) => {
    const message = isStepRef(value) ? addressRefFault(item, earlier, value, param) : null;
    return message ? [{ path: param === null ? "/id" : pointer("parent", param), message }] : [];
  });
}

function pickIssues({ id, ids, where, parent = {} }: BatchItem, { operation }: BoundOperation): Issue[] {
  const fault = (message: string): Issue[] => [{ path: where ? "/where" : "/ids", message }];
  if (!ids && !where) return [];
  if (id !== undefined || (ids && where)) return fault('Give only one of "id", "ids" and "where".');
  if (!operation.takesId) return fault(`${operation.name} takes no id. Leave this out.`);
  return Object.values(parent).some(isStepRef) ? fault("A parent that this Plan creates has no records yet.") : [];
}

/** Resolves, authorizes and validates the item that follows `earlier`. Null there stands for an item with faults. */
export function checkItem(
  context: CallContext,
  item: BatchItem,
  earlier: readonly (CheckedItem | null)[],
): CheckedItem {
  const index = earlier.length;
  const bound = item.operation
    ? resolveOperation(context, item.resource, item.operation)
    : resolveAction(context, item.resource, item.action ?? "", "write");
  const { id = null, parent = {}, input = {}, after = [], ids, where } = item;
  const picks = ids ? { ids } : where ? { where } : null;

  const inInput = findRefs(input);
  const refs = [...findRefs({ id, parent }), ...inInput.map(({ path, ref }) => ({ path: `/input${path}`, ref }))];
  const late = after.flatMap((other, at) =>
    other < index ? [] : [{ path: `/${at}`, message: "Must be the index of an earlier item." }],
  );
  const issues = [...refIssues(refs, index), ...under("/after", late), ...pickIssues(item, bound)];
  for (const { path, ref } of refs) {
    const message = `Item ${ref.$step} stands for many records, so it has no one result. Use "after" to wait for it.`;
    if (earlier[ref.$step]?.picks) issues.push({ path, message });
  }
  if (isStepRef(input))
    issues.push({ path: "/input", message: 'Give the fields. "$step" can stand only for a value among them.' });
  if (issues.length > 0) throw invalidInput(issues);

  const spell = (value: string | StepRef, parts = 1): string =>
    isStepRef(value) ? Array(parts).fill(placeholderFor(value)).join("/") : value;
  const valid = validInput(
    bound,
    input,
    inInput.map(({ path }) => path),
  );
  const aimed = picks ? { ...bound, operation: { ...bound.operation, takesId: false } } : bound;
  const target = targetOf(context.caller, aimed, {
    id: id === null ? undefined : spell(id, bound.resource.idParams.length),
    parent: Object.fromEntries(Object.entries(parent).map(([name, value]) => [name, spell(value)])),
  });
  const checked = {
    ...bound,
    target,
    id,
    picks,
    parent: { ...target.parent, ...parent },
    input: valid,
    reason: item.reason ?? null,
    after,
    uses: refs.map(({ ref }) => ref.$step),
  };
  const misaimed = addressIssues(checked, earlier);
  if (misaimed.length > 0) throw invalidInput(misaimed);
  return checked;
}
