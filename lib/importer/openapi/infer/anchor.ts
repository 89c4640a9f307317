import type { DeclaredResource } from "@/lib/contract/schema/contract";
import { parsePath, shapeOf } from "@/lib/importer/openapi/document/route-path";
import type { Found } from "./found";

// A Resource is known from one import to the next by its first route, because a person may change its key.

export function anchorOf({ operations }: DeclaredResource): string | undefined {
  const path = parsePath((operations?.list ?? operations?.detail)?.path ?? "");
  return path ? shapeOf(path.segments) : undefined;
}

export function anchorOfFound({ routes }: Found): string {
  return shapeOf((routes.list ?? routes.detail)?.path.segments ?? []);
}
