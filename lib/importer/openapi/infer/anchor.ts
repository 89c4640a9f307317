import type { DeclaredResource } from "@/lib/contract/schema/contract";
import { parsePath, type RoutePath, shapeOf } from "@/lib/importer/openapi/document/route-path";
import type { Found } from "./found";

// A Resource is known from one import to the next by its first route, because a person may change its key.

type Route = { method?: string; path: RoutePath | null };

/** A list by POST comes and goes as a person confirms it, and the list within a parent has its parent's route. */
function anchor(list?: Route, detail?: Route, update?: Route): string | undefined {
  const isWithinParent =
    !detail && update?.path && update.path.segments.length === (list?.path?.segments.length ?? 0) + 2;
  const own =
    list?.method === "POST" ? (detail?.method === "POST" ? undefined : detail) : isWithinParent ? update : list;
  const path = (own ?? list ?? detail)?.path;
  return path ? shapeOf(path.segments) : undefined;
}

export function anchorOf({ operations: { list, detail, update } = {} }: DeclaredResource): string | undefined {
  return anchor(
    ...[list, detail, update].map((call) => (call?.path ? { ...call, path: parsePath(call.path) } : undefined)),
  );
}

export function anchorOfFound({ routes: { list, detail, update } }: Found): string {
  return anchor(list, detail, update) ?? "/";
}
