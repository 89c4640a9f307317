import LinkHeader from "http-link-header";
import {
  followingToken,
  type PageToken,
  type Paging,
  pagingError,
  pagingValues,
} from "@/lib/connectors/shared/page-styles";
import type { Dialect } from "@/lib/contract/catalog";
import { pagingParams, tokenParam } from "@/lib/contract/compile/paging-params";
import { isBodyParam } from "@/lib/contract/template";
import { filterKeys, textOf, valueAt } from "@/lib/contract/values";
import { type JsonObject, own, parseJson } from "@/lib/platform/json";
import type { AppAnswer, AppRequest } from "@/lib/upstream/messages";
import { jsonBody, withValues } from "./encode";

type Pagination = Dialect["pagination"];

export interface FetchedPage {
  readonly token: PageToken;
  readonly request: AppRequest;
  readonly answer: AppAnswer;
  readonly records: readonly JsonObject[];
}

export function pagingOf(pagination: Pagination, { method }: AppRequest): Paging {
  return { ...pagination, key: "http.pagination", isTyped: isBodyParam(method, tokenParam(pagination) ?? "") };
}

/** `list` is the request for the list, without paging. */
export function pageRequest(pagination: Pagination, list: AppRequest, token: PageToken, size: number): AppRequest {
  const param = tokenParam(pagination);
  const isInBody = (name: string): boolean => isBodyParam(list.method, name);
  const values = pagingValues(pagingOf(pagination, list), token, size);
  const body =
    list.body && jsonBody(withValues(parseJson(list.body.text), filterKeys(values, isInBody)), list.body.contentType);
  if (param === null && token !== null) {
    const [path = "", ...search] = token.split("?");
    return { ...list, path, query: [...new URLSearchParams(search.join("?"))], body };
  }
  const taken = pagingParams(pagination);
  const query = list.query.filter(([name]) => !taken.includes(name));
  for (const [name, each] of Object.entries(values)) if (!isInBody(name)) query.push([name, String(each)]);
  return { ...list, query, body };
}

/** The result is relative to the base URL, so that no answer can send the Connection's credential elsewhere. */
function tokenOfUrl(next: string, { request }: FetchedPage, baseUrl: string): string {
  const base = new URL(baseUrl);
  const basePath = base.pathname.replace(/\/$/, "");
  const current = base.origin + basePath + request.path;
  const url = URL.canParse(next, current) ? new URL(next, current) : null;
  // Only the list's own route is known to change nothing when it is sent a POST.
  const isSafe = request.method === "GET" || url?.pathname === basePath + request.path;
  if (isSafe && url?.origin === base.origin && url.pathname.startsWith(`${basePath}/`)) {
    return url.pathname.slice(basePath.length) + url.search;
  }
  // Behind a proxy, an App gives the same list under its public address.
  if (url?.pathname.endsWith(request.path) && url.search) return request.path + url.search;
  throw pagingError(
    "The App's next page is on another origin or outside the Connection's base URL, so it was not followed.",
    "base_url, and the address that the App gives for itself",
  );
}

function linkedUrl({ headers }: AppAnswer): string | undefined {
  try {
    return LinkHeader.parse(own(headers, "link") ?? "").rel("next")[0]?.uri;
  } catch {
    throw pagingError("The App's Link header cannot be read.", "http.pagination in the Contract");
  }
}

/** The token of the page whose address the answer gives. */
export function linkedToken({ style, next_at }: Pagination, page: FetchedPage, baseUrl: string): PageToken {
  const { answer } = page;
  const url = style === "link" ? linkedUrl(answer) : next_at !== undefined && textOf(valueAt(answer.body, next_at));
  return url ? tokenOfUrl(url, page, baseUrl) : null;
}

/** The token of the page after this one, or null where the answer shows that there is none. */
export function nextToken(pagination: Pagination, page: FetchedPage, baseUrl: string): PageToken {
  const { token, request, answer, records } = page;
  const linked = (): PageToken => linkedToken(pagination, page, baseUrl);
  return followingToken(pagingOf(pagination, request), token, { body: answer.body, records, linked });
}
