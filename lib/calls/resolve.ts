import { type Binding, problemOf } from "@/lib/bindings/run";
import { type Operation, type Resource, STANDARD_OPERATIONS, type StandardOperation } from "@/lib/contract/catalog";
import { supportedOperations } from "@/lib/contract/compile/build-app";
import { adviseChoices, quote } from "@/lib/platform/choices";
import { Problem } from "@/lib/platform/errors";
import { extend } from "@/lib/platform/extend";
import { authorize, isReadable, requireDataAccess } from "./authorize";
import type { CallContext } from "./context";
import { enforceToolLimits } from "./tool-limits";

/** A Resource as an agent names it: `<binding>.<resource>`. */
export interface BoundResource {
  readonly name: string;
  readonly binding: Binding;
  readonly resource: Resource;
}

export interface BoundOperation extends BoundResource {
  readonly operation: Operation;
}

export function readableResources({ caller }: CallContext, binding: Binding): BoundResource[] {
  return [...binding.app.resources.values()]
    .filter((resource) => isReadable(caller, binding, resource))
    .map((resource) => ({ name: `${binding.name}.${resource.key}`, binding, resource }));
}

/** The bindings that can be called now. */
export function openBindings({ caller, run }: CallContext): Binding[] {
  requireDataAccess(caller);
  return [...run.bindings.values()].filter((binding) => binding.stop === null);
}

export function resolveResource(context: CallContext, name: string): BoundResource {
  requireDataAccess(context.caller);
  const dot = name.indexOf(".");
  const binding = dot < 0 ? undefined : context.run.bindings.get(name.slice(0, dot));
  const resource = binding?.app.resources.get(name.slice(dot + 1));
  if (!binding || !resource || !isReadable(context.caller, binding, resource)) {
    const names = openBindings(context).flatMap((each) => readableResources(context, each).map((found) => found.name));
    const advice = `${adviseChoices(name, names)} data_catalog lists what this token may read.`;
    throw new Problem("not_found", `There is no Resource ${quote(name)}. ${advice}`);
  }
  context.subject.connection = binding.connection.name;
  if (binding.stop) throw problemOf(binding.stop);
  return { name, binding, resource };
}

export function isStandard(key: string): key is StandardOperation {
  return STANDARD_OPERATIONS.some((standard) => standard === key);
}

export function operationOf(resource: Resource, key: string): Operation {
  const operation = isStandard(key) ? resource.operations[key] : resource.actions.get(key);
  if (operation?.supported) return operation;
  if (operation) {
    const others = supportedOperations(resource).map((each) => each.key);
    const instead = others.length > 0 ? ` It has: ${others.join(", ")}.` : "";
    const detail = `The App does not offer ${operation.name}.${instead} For its author: ${operation.reason}`;
    throw new Problem("unsupported_operation", detail);
  }
  const message = `${resource.key} has no action ${quote(key)}. ${adviseChoices(key, [...resource.actions.keys()])}`;
  throw new Problem("unsupported_operation", message, { issues: [{ path: "/action", message }] });
}

/** Finds an operation in the Run's pinned catalog, and refuses it unless the caller may call it. */
export function resolveOperation(context: CallContext, resourceName: string, key: string): BoundOperation {
  const bound = resolveResource(context, resourceName);
  const operation = operationOf(bound.resource, key);
  context.subject.operation = operation.name;
  enforceToolLimits(context, bound.binding, operation);
  authorize(context.caller, bound.binding, bound.resource, operation);
  return extend(bound, { operation });
}
