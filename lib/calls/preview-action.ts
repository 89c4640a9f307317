import type { Json, JsonObject } from "@/lib/platform/json";
import { AppReader } from "./app-reader";
import type { CallContext } from "./context";
import { type Address, targetOf } from "./target";
import { resolveAction, validInput } from "./validate";

/** Runs a read-only action, or a read-only tool of the App. */
export async function previewAction(
  context: CallContext,
  args: Address & { resource: string; action: string; input?: JsonObject },
): Promise<Json> {
  context.subject.recordId = args.id;
  const bound = resolveAction(context, args.resource, args.action, "read");
  const { binding, resource, operation } = bound;
  const target = targetOf(context.caller, bound, args);
  const input = validInput(bound, args.input ?? {});

  const reader = new AppReader(context, binding, context.caller);
  // Only the record itself shows whether it belongs to the parent that was named.
  const mustMatch = operation.takesId && resource.parentMatch.length > 0;
  await (mustMatch ? reader.readWithParents(resource, target) : reader.readParents(resource, target));
  return reader.connector.readAction({ resource, operation, target }, input);
}
