import type { Dialect } from "@/lib/contract/catalog";
import { tokenParam } from "@/lib/contract/compile/paging-params";
import { textOf, valueAt, valueOfField } from "@/lib/contract/values";
import { Problem } from "@/lib/platform/errors";
import { type Json, type JsonObject, parseJson, stringifyJson } from "@/lib/platform/json";

/** What asks for one of the App's pages: its number, offset, cursor or address. Null for the first. */
export type PageToken = string | null;

export type Paging = Dialect["pagination"] & {
  /** Whether a token goes back within JSON. It is then kept as JSON, so that it keeps its type. */
  readonly isTyped: boolean;
  /** Where the Contract declares it, for messages. */
  readonly key: string;
};

function firstToken({ style, first_page = 1 }: Paging): PageToken {
  if (style === "page") return String(first_page);
  return style === "offset" ? "0" : null;
}

/** The parameters that ask for a page. */
export function pagingValues(paging: Paging, token: PageToken, size: number): JsonObject {
  const param = tokenParam(paging);
  const value = token ?? firstToken(paging);
  return {
    ...(param !== null && value !== null && { [param]: paging.isTyped ? parseJson(value) : value }),
    ...(paging.size_param && { [paging.size_param]: size }),
  };
}

function tokenOf({ isTyped }: Paging, value: Json | undefined): PageToken {
  if (!isTyped) return textOf(value);
  return value === undefined || value === null || value === "" || value === false ? null : stringifyJson(value);
}

/** In the style `last_id`: the token of the page that follows a record. */
export function tokenAfter(paging: Paging, record: JsonObject): PageToken {
  return tokenOf(paging, valueOfField(record, paging.id_field ?? "id"));
}

export function pagingError(fault: string, key: string): Problem {
  return new Problem("app_error", `${fault} Ask an administrator to check ${key}.`);
}

export interface PageAnswer {
  readonly body: Json;
  readonly records: readonly JsonObject[];
  /** The token of the page that the answer links to, in the styles that follow links. */
  linked?(): PageToken;
}

/** The token of the page after the one that `token` asked for, or null where the answer shows that there is none. */
export function followingToken(paging: Paging, token: PageToken, page: PageAnswer): PageToken {
  const { body, records } = page;
  if (paging.has_more_at !== undefined && textOf(valueAt(body, paging.has_more_at)) === "false") return null;
  const last = records.at(-1);
  const current = Number(token ?? firstToken(paging));
  // A short page does not end a list: an App may cap the size in silence.
  switch (paging.style) {
    case "page":
      return last ? String(current + 1) : null;
    case "offset":
      return last ? String(current + records.length) : null;
    case "cursor":
      return tokenOf(paging, valueAt(body, paging.cursor_at ?? "")) || null;
    case "last_id": {
      const id = last ? tokenAfter(paging, last) : null;
      if (last && id === null)
        throw pagingError("The last record has no id.", `${paging.key}.id_field in the Contract`);
      return id;
    }
    case "link":
    case "next_url":
      return page.linked?.() ?? null;
    case "none":
      return null;
  }
}
