import type { Position } from "@/lib/connectors/connector";
import { requireFiltered } from "@/lib/contract/records/filter-check";
import { checkFields, listedRecord, pickFields } from "@/lib/contract/records/record";
import { recordId } from "@/lib/contract/records/target";
import type { JsonObject } from "@/lib/platform/json";
import { AppReader } from "./app-reader";
import type { CallContext } from "./context";
import { cursorsFor } from "./cursor";
import { pageSize, roomFor } from "./page-size";
import { resolveOperation } from "./resolve";
import { type Address, isWithinConnection, targetOf } from "./target";

export interface QueryArguments extends Pick<Address, "parent"> {
  resource: string;
  filter?: JsonObject;
  sort?: string;
  search?: string;
  fields?: string[];
  limit?: number;
  cursor?: string;
}

export type RecordPage = { records: JsonObject[]; next_cursor: string | null; total?: number; incomplete?: string };

function incompleteNotice(total: number, missing: number): string {
  const fault = `The App counts ${total} records, but its list ended after ${total - missing}.`;
  return `${fault} Do not take these for all of them. Narrow the query, or ask an owner to check the paging in the Contract.`;
}

export async function queryRecords(context: CallContext, args: QueryArguments): Promise<RecordPage> {
  const bound = resolveOperation(context, args.resource, "list");
  const { binding, resource, operation } = bound;
  const target = targetOf(context.caller, bound, args);
  const reader = new AppReader(context, binding, context.caller);
  const list = reader.connector.list({ resource, operation }, args);
  const limit = pageSize(context.config.limits, args.limit);
  if (args.fields) checkFields(resource, args.fields, "list");
  const cursors = cursorsFor<Position>(context, [
    context.run.pins[binding.name],
    operation.name,
    target,
    list.identity,
  ]);
  const position = args.cursor === undefined ? null : cursors.open(args.cursor);

  const show = (raw: JsonObject): JsonObject => {
    const record = listedRecord(resource, raw);
    return args.fields?.length ? pickFields(resource, record, args.fields) : record;
  };
  const hasRoom = roomFor(context.resultBytes);
  await reader.readParents(resource, target);
  const { records, next, total, missing } = await list.readPage({
    target: await reader.locate(resource, target),
    limit,
    position,
    fits: Number.isFinite(context.resultBytes) ? (raw) => hasRoom(show(raw)) : undefined,
  });
  const within = records.filter((raw) =>
    isWithinConnection(binding, resource, { ...target, id: recordId(resource, raw) }),
  );
  requireFiltered(resource, args.filter ?? {}, within);
  const isTotalOurs = within.length === records.length;
  return {
    records: within.map(show),
    next_cursor: next && cursors.seal(next),
    total: isTotalOurs ? total : undefined,
    incomplete: isTotalOurs && total && missing ? incompleteNotice(total, missing) : undefined,
  };
}
