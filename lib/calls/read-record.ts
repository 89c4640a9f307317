import { checkFields, pickFields, visibleRecord } from "@/lib/contract/records/record";
import type { JsonObject } from "@/lib/platform/json";
import { AppReader } from "./app-reader";
import type { CallContext } from "./context";
import { resolveOperation } from "./resolve";
import { type Address, noSuchRecord, targetOf } from "./target";

export async function readRecord(
  context: CallContext,
  args: Address & { resource: string; fields?: string[] },
): Promise<JsonObject> {
  context.subject.recordId = args.id;
  const bound = resolveOperation(context, args.resource, "detail");
  const { binding, resource } = bound;
  const target = targetOf(context.caller, bound, args);
  if (args.fields) checkFields(resource, args.fields, "detail");

  const found = await new AppReader(context, binding, context.caller).readWithParents(resource, target);
  if (!found) throw noSuchRecord(resource);
  const record = visibleRecord(resource, found.raw);
  return args.fields?.length ? pickFields(resource, record, args.fields) : record;
}
