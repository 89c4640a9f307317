import { useEffect } from "react";
import type { Pages } from "./use-pages";

/** A search looks through a bounded stretch a page. This goes on until it has `wanted` items, and is true meanwhile. */
export function useSearchOn(pages: Pages<unknown>, wanted: number): boolean {
  const isShort = pages.hasMore && !pages.outdated && !pages.error && (pages.data?.length ?? 0) < wanted;
  useEffect(() => {
    if (isShort && !pages.loadingMore) pages.loadMore();
  });
  return isShort;
}
