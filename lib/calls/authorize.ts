import { holds, holdsAll, lacking } from "@/lib/access/permissions";
import { policyVerdict } from "@/lib/access/policy";
import type { Caller } from "@/lib/bindings/caller";
import type { Binding } from "@/lib/bindings/run";
import { type Operation, type Resource, TOOL_KEY } from "@/lib/contract/catalog";
import { Problem } from "@/lib/platform/errors";
import type { Subject } from "./subject";

/** One of the conditions that a call must meet. `detail` says who must do what if it does not. */
export interface Check {
  readonly name: "agent_permission" | "readable" | "operation_permission" | "policy";
  readonly ok: boolean;
  readonly detail: string;
}

/** The permissions for reading a Resource, which is reached only through its ancestors. */
export function readPermissionsOf(resource: Resource): string[] {
  return [...resource.readPermissions, ...(resource.parent ? readPermissionsOf(resource.parent) : [])];
}

/** A Resource that fails this does not exist for the caller. */
export function isReadable(caller: Caller, binding: Binding, resource: Resource): boolean {
  const inPolicy = ({ name }: { name: string }): boolean =>
    policyVerdict(caller.statements, binding.crn, name) === "allowed";
  const actions = [...resource.actions.values()];
  // Tools have no read permission, so they exist for those who may call one.
  if (resource.key === TOOL_KEY)
    return actions.some((tool) => inPolicy(tool) && holdsAll(caller.principal, tool.permissions));
  return (
    holdsAll(caller.principal, resource.readPermissions) &&
    [...Object.values(resource.operations), ...actions].some(inPolicy) &&
    (resource.parent === null || isReadable(caller, binding, resource.parent))
  );
}

function permissionCheck(name: Check["name"], { principal }: Caller, permissions: readonly string[]): Check {
  const missing = lacking(principal, permissions);
  if (missing.length === 0) return { name, ok: true, detail: `${principal.email} holds ${permissions.join(", ")}.` };
  const detail = `${principal.email} lacks the permission ${missing.join(", ")}. An owner must give them a role that holds it.`;
  return { name, ok: false, detail };
}

function readableCheck(caller: Caller, binding: Binding, resource: Resource): Check {
  const held = permissionCheck("readable", caller, readPermissionsOf(resource));
  if (!held.ok) return held;
  const ok = isReadable(caller, binding, resource);
  const fault = `No operation of ${resource.key}, or of one of its ancestors, is open to this caller. An owner must allow one.`;
  return { name: "readable", ok, detail: ok ? `${caller.principal.email} may read ${resource.key}.` : fault };
}

function policyCheck({ agent, statements }: Caller, { crn }: Binding, { name }: Operation): Check {
  const verdict = policyVerdict(statements, crn, name);
  const detail = {
    allowed: `A Policy of agent "${agent.name}" allows ${name} on ${crn}.`,
    denied: `A Policy of agent "${agent.name}" denies ${name} on ${crn}. Only an owner can change that.`,
    unmentioned: `No Policy of agent "${agent.name}" allows ${name} on ${crn}. An owner must add one that does.`,
  }[verdict];
  return { name: "policy", ok: verdict === "allowed", detail };
}

/** Every condition of a call but the App's own consent. Calls, Steps and explanations all come from this list. */
export function checksFor(caller: Caller, binding: Binding, resource: Resource, operation: Operation): Check[] {
  return [
    permissionCheck("agent_permission", caller, [
      operation.effect === "read-only" ? "agent.data.read" : "agent.data.write",
    ]),
    readableCheck(caller, binding, resource),
    permissionCheck("operation_permission", caller, operation.permissions),
    policyCheck(caller, binding, operation),
  ];
}

export function isAllowed(caller: Caller, binding: Binding, resource: Resource, operation: Operation): boolean {
  return checksFor(caller, binding, resource, operation).every((check) => check.ok);
}

/** `subject` learns which check refused. */
export function authorize(
  caller: Caller,
  binding: Binding,
  resource: Resource,
  operation: Operation,
  subject: Subject = {},
): void {
  const failed = checksFor(caller, binding, resource, operation).find((check) => !check.ok);
  if (!failed) return;
  subject.check = failed.name;
  throw new Problem("forbidden", failed.detail);
}

/** Without either permission, an agent may not even look at the catalog. */
export function requireDataAccess(caller: Caller): void {
  if (holds(caller.principal, "agent.data.write")) return;
  const { ok, detail } = permissionCheck("agent_permission", caller, ["agent.data.read"]);
  if (!ok) throw new Problem("forbidden", detail);
}
