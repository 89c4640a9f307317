import { type Binding, problemOf } from "@/lib/bindings/run";
import { type Operation, type Resource, STANDARD_OPERATIONS, type StandardOperation } from "@/lib/contract/catalog";
import { supportedOperations } from "@/lib/contract/compile/build-app";
import { adviseChoices, quote } from "@/lib/platform/choices";
import { Problem } from "@/lib/platform/errors";
import { extend } from "@/lib/platform/extend";
import { authorize, isReadable, requireDataAccess } from "./authorize";
import type { CallContext } from "./context";
import { asFullName, checking } from "./subject";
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
export function openBindings({ caller, run, subject }: CallContext): Binding[] {
  checking(subject, "agent_permission", () => requireDataAccess(caller));
  return [...run.bindings.values()].filter((binding) => binding.stop === null);
}

export function resolveResource(context: CallContext, name: string): BoundResource {
  const { caller, subject } = context;
  subject.resource = asFullName(name);
  checking(subject, "agent_permission", () => requireDataAccess(caller));
  const dot = name.indexOf(".");
  const binding = dot < 0 ? undefined : context.run.bindings.get(name.slice(0, dot));
  const resource = binding?.app.resources.get(name.slice(dot + 1));
  subject.connection = binding?.connection.name;
  if (!binding || !resource || !isReadable(caller, binding, resource)) {
    // The log tells the two apart, and the agent cannot.
    subject.check = resource ? "readable" : "resource";
    const names = openBindings(context).flatMap((each) => readableResources(context, each).map((found) => found.name));
    const advice = `${adviseChoices(name, names)} data_catalog lists what this token may read.`;
    throw new Problem("not_found", `There is no Resource ${quote(name)}. ${advice}`);
  }
  if (!binding.stop) return { name, binding, resource };
  subject.check = "connection";
  throw problemOf(binding.stop);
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
  const { caller, subject } = context;
  subject.operation = asFullName(`${resourceName.slice(resourceName.indexOf(".") + 1)}.${key}`);
  const bound = resolveResource(context, resourceName);
  const operation = operationOf(bound.resource, key);
  checking(subject, "tool", () => enforceToolLimits(context, bound.binding, operation));
  authorize(caller, bound.binding, bound.resource, operation, subject);
  return extend(bound, { operation });
}
