import { checkOperationInput } from "@/lib/contract/records/input";
import { invalidInput, Problem, under } from "@/lib/platform/errors";
import type { JsonObject } from "@/lib/platform/json";
import type { CallContext } from "./context";
import { type BoundOperation, isStandard, resolveOperation } from "./resolve";

/** `deferred` points to values that earlier Steps will give. */
export function validInput(
  { resource, operation }: Pick<BoundOperation, "resource" | "operation">,
  input: JsonObject,
  deferred: readonly string[] = [],
): JsonObject {
  const checked = checkOperationInput(resource, operation, input, deferred);
  if (!checked.ok) throw invalidInput(under("/input", checked.issues));
  return checked.value;
}

function wrongTool(message: string): Problem {
  return new Problem("unsupported_operation", message, { issues: [{ path: "/action", message }] });
}

/** A read-only action runs at once, and any other waits in a Plan. Neither can be had the other way. */
export function resolveAction(
  context: CallContext,
  resource: string,
  action: string,
  as: "read" | "write",
): BoundOperation {
  // "note.submit" is how catalogs and Plans spell the action "submit".
  const prefix = `${resource.slice(resource.indexOf(".") + 1)}.`;
  const key = action.startsWith(prefix) ? action.slice(prefix.length) : action;
  if (isStandard(key)) throw wrongTool(`"${key}" is no action. Use data_query, data_detail or data_mutate.`);
  const bound = resolveOperation(context, resource, key);
  const { name, effect } = bound.operation;
  if (as === "read" && effect !== "read-only") throw wrongTool(`${name} changes data. Propose it with data_action.`);
  if (as === "write" && effect === "read-only") throw wrongTool(`${name} only reads. Call it with data_preview.`);
  return bound;
}
