import type { Position } from "@/lib/connectors/connector";
import { checkFields, listedRecord, pickFields } from "@/lib/contract/records/record";
import type { JsonObject } from "@/lib/platform/json";
import type { CallContext } from "./context";
import { cursorsFor } from "./cursor";
import { pageSize, roomFor } from "./page-size";
import type { Read } from "./read-record";
import { endedEarly, RecordList, type Selection } from "./record-list";

export interface QueryArguments extends Selection {
  sort?: string;
  fields?: string[];
  limit?: number;
  cursor?: string;
}

export type RecordPage = { records: JsonObject[]; next_cursor: string | null; total?: number; incomplete?: string };

export async function queryRecords(context: CallContext, args: QueryArguments): Promise<Read<RecordPage>> {
  const list = new RecordList(context, args);
  const { binding, resource, operation } = list.bound;
  const limit = pageSize(context.config.limits, args.limit);
  if (args.fields) checkFields(resource, args.fields, "list");
  const cursors = cursorsFor<Position>(context, [
    context.run.pins[binding.name],
    operation.name,
    list.target,
    list.identity,
  ]);
  const position = args.cursor === undefined ? null : cursors.open(args.cursor);

  const show = (raw: JsonObject): JsonObject => {
    const record = listedRecord(resource, raw);
    return args.fields?.length ? pickFields(resource, record, args.fields) : record;
  };
  const hasRoom = roomFor(context.resultBytes);
  const { records, next, total, missing } = await list.readPage({
    limit,
    position,
    fits: Number.isFinite(context.resultBytes) ? (raw) => hasRoom(show(raw)) : undefined,
  });
  context.subject.list = list.describeRead(records.length, records);
  const result = {
    records: records.map(show),
    next_cursor: next && cursors.seal(next),
    total,
    incomplete: total && missing ? endedEarly(total, missing) : undefined,
  };
  return { result, bound: list.bound, reader: list.reader, target: list.target, records };
}
