import type { DeclaredResource } from "@/lib/contract/schema";
import type { Found } from "./found";
import { parsePath, shapeOf } from "./route-path";

// A Resource is known from one import to the next by its first route, because a person may change its key.

export function anchorOf({ operations }: DeclaredResource): string | undefined {
  const path = parsePath((operations?.list ?? operations?.detail)?.path ?? "");
  return path ? shapeOf(path.segments) : undefined;
}

export function anchorOfFound({ routes }: Found): string {
  return shapeOf((routes.list ?? routes.detail)?.path.segments ?? []);
}
