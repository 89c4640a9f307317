import type { Dialect } from "@/lib/contract/catalog";

type Pagination = Dialect["pagination"];

/** The query parameter that names a page, in the styles that have one. */
export function tokenParam(pagination: Pagination): string | null {
  switch (pagination.style) {
    case "page":
      return pagination.page_param ?? "page";
    case "offset":
      return pagination.offset_param ?? "offset";
    case "cursor":
    case "last_id":
      return pagination.cursor_param ?? "cursor";
    case "link":
    case "next_url":
    case "none":
      return null;
  }
}

/** The query parameters that paging sets. */
export function pagingParams(pagination: Pagination): string[] {
  return [tokenParam(pagination), pagination.size_param].filter((name) => typeof name === "string");
}
