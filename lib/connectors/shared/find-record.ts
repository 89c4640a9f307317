import type { Call, List, Page, RawRecord } from "@/lib/connectors/connector";
import type { Operation, Resource } from "@/lib/contract/catalog";
import { foldCase, recordId } from "@/lib/contract/records/target";
import { valueAt, valueOfField } from "@/lib/contract/values";
import { Problem } from "@/lib/platform/errors";
import type { JsonObject } from "@/lib/platform/json";

const SEARCHED_PAGE_SIZE = 100;
const MOST_PAGES_SEARCHED = 20;

export function hasWantedId({ resource, target }: Call, raw: JsonObject): boolean {
  const fold = (id: string | null): string => foldCase(resource, resource.idParams[0] ?? "", id ?? "");
  return fold(recordId(resource, raw)) === fold(target.id);
}

/** An App may ignore an id outside its path, as it may any filter, and answer with its first record. */
export function requireSameId(call: Call, raw: JsonObject): void {
  const { resource, operation } = call;
  if (hasWantedId(call, raw)) return;
  const cure = `Give the id exactly as data_query does. If you did, an owner must check ${operation.name} in the Contract.`;
  throw new Problem("app_error", `The App answered with a ${resource.key} of another id. ${cure}`);
}

/** A record is absent only if the whole list has been seen. */
export async function findInList(call: Call, list: List): Promise<RawRecord | null> {
  const { resource, target } = call;
  let position: Page["next"] = null;
  for (let pages = 0; pages < MOST_PAGES_SEARCHED; pages++) {
    const page: Page = await list.readPage({ target, limit: SEARCHED_PAGE_SIZE, position });
    const raw = page.records.find((record) => hasWantedId(call, record));
    if (raw) return { raw, version: null };
    if (page.next === null && !page.missing) return null;
    if (page.next === null) break;
    position = page.next;
  }
  const fault = `This ${resource.key} is not in the part of its list that could be read.`;
  throw new Problem("app_error", `${fault} An owner must check its paging in the Contract, or give it a detail route.`);
}

export function carriesMarker(
  resource: Resource,
  { markerField }: Operation,
  record: JsonObject,
  marker: string,
): boolean {
  if (!markerField) return false;
  const at = resource.fields.get(markerField)?.declared.read_at;
  return (at === undefined ? valueOfField(record, markerField) : valueAt(record, at)) === marker;
}
