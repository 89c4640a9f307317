import type { Target } from "@/lib/contract/catalog";
import { checkFields, pickFields, visibleRecord } from "@/lib/contract/records/record";
import type { JsonObject } from "@/lib/platform/json";
import { AppReader } from "./app-reader";
import type { CallContext } from "./context";
import { type BoundOperation, resolveOperation } from "./resolve";
import { type Address, noSuchRecord, targetOf } from "./target";

export type DetailArguments = Address & { resource: string; fields?: string[] };

/** A read's result, with the records as the App gave them and where it has them. */
export interface Read<Result> {
  readonly result: Result;
  readonly bound: BoundOperation;
  readonly reader: AppReader;
  readonly target: Target;
  readonly records: readonly JsonObject[];
}

export async function readRecord(context: CallContext, args: DetailArguments): Promise<Read<JsonObject>> {
  context.subject.recordId = args.id;
  const bound = resolveOperation(context, args.resource, "detail");
  const { binding, resource } = bound;
  const target = targetOf(context.caller, bound, args);
  if (args.fields) checkFields(resource, args.fields, "detail");

  const reader = new AppReader(context, binding, context.caller);
  const found = await reader.readWithParents(resource, target);
  if (!found) throw noSuchRecord(resource);
  const record = visibleRecord(resource, found.raw);
  const result = args.fields?.length ? pickFields(resource, record, args.fields) : record;
  return { result, bound, reader, target, records: [found.raw] };
}
