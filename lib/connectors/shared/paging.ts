import type { Call, Page, PageRequest } from "@/lib/connectors/connector";
import type { Dialect, Operation, Resource } from "@/lib/contract/catalog";
import { lackedParams } from "@/lib/contract/compile/build-operation";
import { belongsToParent } from "@/lib/contract/records/record";
import { recordId } from "@/lib/contract/records/target";
import { canonicalText, filterKeys, textOf, valueAt } from "@/lib/contract/values";
import { Problem } from "@/lib/platform/errors";
import { sha256 } from "@/lib/platform/hash";
import { type Json, type JsonObject, own } from "@/lib/platform/json";
import { followingToken, type PageAnswer, type PageToken, type Paging, tokenAfter } from "./page-styles";

/** A place in a list. A caller's pages need not line up with the App's, so it can lie within one of those. */
export type Position = {
  token: PageToken;
  /** How many records of that page have been dealt with. */
  skip: number;
  /** The page size to ask for. It never changes, since page numbers depend on it. */
  size: number;
  /** How many records the pages before this one held. */
  passed: number;
  /** Digests of the first page and the previous one. An App that ignores paging, or is past its end, repeats one. */
  seen: string[];
};

/** One list of an App, page by page. */
export interface PageSource {
  readonly paging: Paging;
  /** Null for a page past the end. */
  fetch(at: Position): Promise<(PageAnswer & { total: number | undefined }) | null>;
  /** Asks for the total apart, where the pages do not give it. */
  count?(): Promise<number | undefined>;
}

/** After this many, a call answers with what it has and a position, even if that is less than was asked. */
export const MOST_REQUESTS = 25;
const DEFAULT_MAX_SIZE = 100;
const SMALLEST_SIZE = 25;

function firstPosition({ pagination }: Dialect, limit: number): Position {
  // One more than the limit shows whether the list goes on, without a second request.
  const size = Math.min(Math.max(limit, SMALLEST_SIZE) + 1, pagination.max_size ?? DEFAULT_MAX_SIZE);
  return { token: null, skip: 0, size, passed: 0, seen: [] };
}

/** The total that a body gives, or else the one in `otherwise`. */
export function totalIn({ total_at }: Dialect, body: Json, otherwise = ""): number | undefined {
  const text = (total_at === undefined ? null : textOf(valueAt(body, total_at))) ?? otherwise;
  return /^\d{1,15}$/.test(text) ? Number(text) : undefined;
}

function digestOf(resource: Resource, records: readonly JsonObject[]): string {
  const identities = records.map(
    (record) =>
      recordId(resource, record) ??
      own(record, "id") ??
      filterKeys(record, (name) => !resource.fields.get(name)?.declared.volatile),
  );
  return sha256(canonicalText(identities)).slice(0, 16);
}

/** Some Apps start a page at the id that they were given, not after it. */
function withoutEcho(paging: Paging, token: PageToken, records: readonly JsonObject[]): readonly JsonObject[] {
  const [first] = records;
  const isEcho = first && paging.style === "last_id" && token !== null && tokenAfter(paging, first) === token;
  return isEcho ? records.slice(1) : records;
}

function stuck(list: Operation, { key }: Paging): Problem {
  const fault = `The App gave the same page of ${list.name} twice, although it has more records.`;
  return new Problem("app_error", `${fault} Ask the App's author to check ${key} in the Contract.`);
}

/** Reads up to `limit` raw records from a position, and on until it knows whether any follow. */
export async function readFrom(
  source: PageSource,
  { resource, operation: list, target }: Call,
  options: PageRequest,
): Promise<Page> {
  const { paging } = source;
  const records: JsonObject[] = [];
  let at = (options.position as Position | null) ?? firstPosition(list.http, options.limit);
  let total: number | undefined;
  // Where the gateway sorts out other parents' records, the App's total counts those too.
  let isTotalOurs = lackedParams(resource, list).length === 0;
  /** `given` is how many records the App has given, from the first page on. */
  const finish = async (next: Position | null, given = at.passed): Promise<Page> => {
    const isMidScan = options.isScan && options.position !== null && next !== null;
    if (isTotalOurs && !isMidScan) total ??= await source.count?.();
    if (!isTotalOurs || total === undefined) return { records, next };
    return { records, next, total, ...(next === null && given < total && { missing: total - given }) };
  };

  for (let requests = 0; requests < (options.isScan ? 1 : MOST_REQUESTS); requests++) {
    const fetched = await source.fetch(at);
    if (!fetched) return finish(null);
    const page = { ...fetched, records: withoutEcho(paging, at.token, fetched.records) };
    const count = page.records.length;
    total = page.total ?? total;
    const digest = digestOf(resource, page.records);
    if (count > 0 && at.seen.includes(digest)) {
      if (total !== undefined && total > at.passed && at.passed === count && count <= at.size)
        throw stuck(list, paging);
      return finish(null);
    }

    for (const [index, record] of page.records.entries()) {
      if (index < at.skip) continue;
      if (!belongsToParent(resource, record, target)) isTotalOurs = false;
      else if (records.length < options.limit && (options.fits?.(record) ?? true)) records.push(record);
      else return finish({ ...at, skip: index });
    }

    const passed = at.passed + count;
    const token = followingToken(paging, at.token, page);
    // A total may be capped or mean something else, so after a full page the next is read all the same.
    const isCounted = ["page", "offset", "last_id"].includes(paging.style);
    if (token === null || token === at.token || (isCounted && passed === total && count !== at.size))
      return finish(null, passed);
    at = { ...at, token, skip: 0, passed, seen: count > 0 ? [at.seen[0] ?? digest, digest] : at.seen };
  }
  return finish(at);
}
