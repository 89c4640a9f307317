import LinkHeader from "http-link-header";
import type { Dialect } from "@/lib/contract/catalog";
import { pagingParams, tokenParam } from "@/lib/contract/compile/paging-params";
import { isBodyParam } from "@/lib/contract/template";
import { filterKeys, textOf, valueAt, valueOfField } from "@/lib/contract/values";
import { Problem } from "@/lib/platform/errors";
import { type Json, type JsonObject, own, parseJson, stringifyJson } from "@/lib/platform/json";
import type { AppAnswer, AppRequest } from "@/lib/upstream/messages";
import { jsonBody, withValues } from "./encode";

type Pagination = Dialect["pagination"];

/**
 * What asks for one of the App's pages: its number, offset or cursor, or its path and query. Null for the first.
 * One that goes in a body is JSON, so that it keeps its type.
 */
export type PageToken = string | null;

export interface FetchedPage {
  readonly token: PageToken;
  readonly request: AppRequest;
  readonly answer: AppAnswer;
  readonly records: readonly JsonObject[];
}

function firstToken({ style, first_page = 1 }: Pagination): PageToken {
  if (style === "page") return String(first_page);
  return style === "offset" ? "0" : null;
}

/** `list` is the request for the list, without paging. */
export function pageRequest(pagination: Pagination, list: AppRequest, token: PageToken, size: number): AppRequest {
  const param = tokenParam(pagination);
  const value = token ?? firstToken(pagination);
  const isInBody = (name: string): boolean => isBodyParam(list.method, name);
  const values: JsonObject = {
    ...(param !== null && value !== null && { [param]: isInBody(param) ? parseJson(value) : value }),
    ...(pagination.size_param && { [pagination.size_param]: size }),
  };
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

/** A cursor or an id as a token. */
export function tokenOf(pagination: Pagination, { method }: AppRequest, value: Json | undefined): PageToken {
  if (!isBodyParam(method, tokenParam(pagination) ?? "")) return textOf(value);
  return value === undefined || value === null || value === "" || value === false ? null : stringifyJson(value);
}

function appError(fault: string, key: string): Problem {
  return new Problem("app_error", `${fault} Ask an administrator to check ${key}.`);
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
  throw appError(
    "The App's next page is on another origin or outside the Connection's base URL, so it was not followed.",
    "base_url, and the address that the App gives for itself",
  );
}

function linkedUrl({ headers }: AppAnswer): string | undefined {
  try {
    return LinkHeader.parse(own(headers, "link") ?? "").rel("next")[0]?.uri;
  } catch {
    throw appError("The App's Link header cannot be read.", "http.pagination in the Contract");
  }
}

/** The token of the page after this one, or null where the answer shows that there is none. */
export function nextToken(pagination: Pagination, page: FetchedPage, baseUrl: string): PageToken {
  const { request, answer, records } = page;
  const textAt = (at: string | undefined) => (at === undefined ? null : textOf(valueAt(answer.body, at)) || null);
  if (textAt(pagination.has_more_at) === "false") return null;
  const last = records.at(-1);
  const current = Number(page.token ?? firstToken(pagination));
  // A short page does not end a list: an App may cap the size in silence.
  switch (pagination.style) {
    case "page":
      return last ? String(current + 1) : null;
    case "offset":
      return last ? String(current + records.length) : null;
    case "cursor":
      return tokenOf(pagination, request, valueAt(answer.body, pagination.cursor_at ?? "")) || null;
    case "last_id": {
      const id = last ? tokenOf(pagination, request, valueOfField(last, pagination.id_field ?? "id")) : null;
      if (last && id === null) throw appError("The last record has no id.", "http.pagination.id_field in the Contract");
      return id;
    }
    case "link":
    case "next_url": {
      const url = pagination.style === "link" ? linkedUrl(answer) : textAt(pagination.next_at);
      return url ? tokenOfUrl(url, page, baseUrl) : null;
    }
    case "none":
      return null;
  }
}
