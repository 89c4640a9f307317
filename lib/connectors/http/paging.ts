import type { Page, PageRequest } from "@/lib/connectors/connector";
import type { Dialect, Operation, Resource, Target } from "@/lib/contract/catalog";
import { lackedParams } from "@/lib/contract/compile/build-operation";
import type { ListArguments } from "@/lib/contract/records/list-arguments";
import { belongsToParent } from "@/lib/contract/records/record";
import { recordId } from "@/lib/contract/records/target";
import { canonicalText, filterKeys, textOf, valueAt, valueOfField } from "@/lib/contract/values";
import { Problem } from "@/lib/platform/errors";
import { sha256 } from "@/lib/platform/hash";
import { type JsonObject, own } from "@/lib/platform/json";
import type { AppAnswer, AppRequest } from "@/lib/upstream/messages";
import { unwrapRecords } from "./answer";
import { buildPath } from "./encode";
import { type FetchedPage, nextToken, type PageToken, pageRequest, tokenOf } from "./page-styles";
import { listRequest } from "./request";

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

export interface PageOptions extends PageRequest {
  readonly args: ListArguments;
  readonly position: Position | null;
  readonly baseUrl: string;
  /** Resolves only with a 2xx answer. */
  fetch(request: AppRequest): Promise<AppAnswer>;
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

export function totalOf({ total_at, total_header }: Dialect, { body, headers }: AppAnswer): number | undefined {
  const inBody = total_at === undefined ? null : textOf(valueAt(body, total_at));
  const text = inBody ?? own(headers, total_header?.toLowerCase() ?? "") ?? "";
  return /^\d{1,15}$/.test(text) ? Number(text) : undefined;
}

/** The total from a route of its own. The records are worth having without it, so a failure only leaves it out. */
async function countOf(list: Operation, request: AppRequest, { fetch }: PageOptions): Promise<number | undefined> {
  try {
    return totalOf({ total_at: "", ...list.http }, await fetch(request));
  } catch (error) {
    if (error instanceof Problem) return undefined;
    throw error;
  }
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

async function fetchPage(
  list: Operation,
  base: AppRequest,
  at: Position,
  options: PageOptions,
): Promise<FetchedPage | null> {
  const { pagination, records_at } = list.http;
  const request = pageRequest(pagination, base, at.token, at.size);
  let answer: AppAnswer;
  try {
    answer = await options.fetch(request);
  } catch (error) {
    // Some frameworks answer 404 for the page after the last.
    const isPastEnd = pagination.style === "page" && at.token !== null && at.skip === 0;
    if (isPastEnd && (error as Partial<Problem> | null)?.code === "not_found") return null;
    throw error;
  }
  const records = unwrapRecords(list, records_at, answer);
  // Some Apps start a page at the id that they were given, not after it.
  const isEcho = (record: JsonObject): boolean =>
    pagination.style === "last_id" &&
    at.token !== null &&
    tokenOf(pagination, request, valueOfField(record, pagination.id_field ?? "id")) === at.token;
  return { token: at.token, request, answer, records: records.filter((record, index) => index > 0 || !isEcho(record)) };
}

function stuck(list: Operation): Problem {
  const fault = `The App gave the same page of ${list.name} twice, although it has more records.`;
  return new Problem("app_error", `${fault} Ask the App's author to check http.pagination in the Contract.`);
}

/** Reads up to `limit` raw records from a position, and on until it knows whether any follow. */
export async function readPage(resource: Resource, target: Target, options: PageOptions): Promise<Page> {
  const { list } = resource.operations;
  if (!list.supported) throw new Problem("unsupported_operation", `${list.name} is not supported. ${list.reason}`);
  const base = listRequest(resource, list, target, options.args);
  const records: JsonObject[] = [];
  let at = options.position ?? firstPosition(list.http, options.limit);
  let total: number | undefined;
  // Where the gateway sorts out other parents' records, the App's total counts those too.
  let isTotalOurs = lackedParams(resource, list).length === 0;
  /** `given` is how many records the App has given, from the first page on. */
  const finish = async (next: Position | null, given = at.passed): Promise<Page> => {
    if (isTotalOurs && list.countPath !== null)
      total ??= await countOf(list, { ...base, path: buildPath(resource, list.countPath, target) }, options);
    if (!isTotalOurs || total === undefined) return { records, next };
    return { records, next, total, ...(next === null && given < total && { missing: total - given }) };
  };

  for (let requests = 0; requests < MOST_REQUESTS; requests++) {
    const page = await fetchPage(list, base, at, options);
    if (!page) return finish(null);
    const count = page.records.length;
    total = totalOf(list.http, page.answer) ?? total;
    const digest = digestOf(resource, page.records);
    if (count > 0 && at.seen.includes(digest)) {
      if (total !== undefined && total > at.passed && at.passed === count && count <= at.size) throw stuck(list);
      return finish(null);
    }

    for (const [index, record] of page.records.entries()) {
      if (index < at.skip) continue;
      if (!belongsToParent(resource, record, target)) isTotalOurs = false;
      else if (records.length < options.limit && (options.fits?.(record) ?? true)) records.push(record);
      else return finish({ ...at, skip: index });
    }

    const passed = at.passed + count;
    const token = nextToken(list.http.pagination, page, options.baseUrl);
    // A total may be capped or mean something else, so after a full page the next is read all the same.
    const isCounted = ["page", "offset", "last_id"].includes(list.http.pagination.style);
    if (token === null || token === at.token || (isCounted && passed === total && count !== at.size))
      return finish(null, passed);
    at = { ...at, token, skip: 0, passed, seen: count > 0 ? [at.seen[0] ?? digest, digest] : at.seen };
  }
  return finish(at);
}
