import type { Page, PageRequest } from "@/lib/connectors/connector";
import { type PageSource, type Position, readFrom, totalIn } from "@/lib/connectors/shared/paging";
import type { Dialect, Operation, Resource, Target } from "@/lib/contract/catalog";
import type { ListArguments } from "@/lib/contract/records/list-arguments";
import { Problem } from "@/lib/platform/errors";
import { own } from "@/lib/platform/json";
import type { AppAnswer, AppRequest } from "@/lib/upstream/messages";
import { unwrapRecords } from "./answer";
import { buildPath } from "./encode";
import { linkedToken, pageRequest, pagingOf } from "./page-styles";
import { listRequest } from "./request";

export interface PageOptions extends PageRequest {
  readonly args: ListArguments;
  readonly baseUrl: string;
  /** Resolves only with a 2xx answer. */
  fetch(request: AppRequest): Promise<AppAnswer>;
}

export function totalOf(http: Dialect, { body, headers }: AppAnswer): number | undefined {
  return totalIn(http, body, own(headers, http.total_header?.toLowerCase() ?? ""));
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

async function fetchPage(
  list: Operation,
  base: AppRequest,
  at: Position,
  options: PageOptions,
): ReturnType<PageSource["fetch"]> {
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
  const linked = () => linkedToken(pagination, { token: at.token, request, answer, records }, options.baseUrl);
  return { body: answer.body, records, total: totalOf(list.http, answer), linked };
}

export async function readPage(resource: Resource, target: Target, options: PageOptions): Promise<Page> {
  const { list } = resource.operations;
  if (!list.supported) throw new Problem("unsupported_operation", `${list.name} is not supported. ${list.reason}`);
  const base = listRequest(resource, list, target, options.args);
  const { countPath } = list;
  const source: PageSource = {
    paging: pagingOf(list.http.pagination, base),
    fetch: (at) => fetchPage(list, base, at, options),
    count: async () =>
      countPath === null
        ? undefined
        : countOf(list, { ...base, path: buildPath(resource, countPath, target) }, options),
  };
  return readFrom(source, { resource, operation: list, target }, options);
}
