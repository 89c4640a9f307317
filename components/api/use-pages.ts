import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { api, type QueryParameters, withQuery } from "./client";

export type Pages<Item> = {
  data: Item[] | undefined;
  error: Error | null;
  refetch: () => unknown;
  /** `data` is still that of the previous parameters. */
  outdated: boolean;
  hasMore: boolean;
  loadingMore: boolean;
  loadMore: () => void;
};

type Options = { refetchInterval?: number; enabled?: boolean };

/** A list that is paged by cursor, for QueryState and LoadMore. `field` names the answer's array, such as "plans". */
export function usePages<Item>(
  path: string,
  field: string,
  parameters: QueryParameters = {},
  options: Options = {},
): Pages<Item> {
  type Answer = Record<string, Item[]> & { next_cursor: string | null };
  const query = useInfiniteQuery({
    queryKey: [path, "pages", parameters],
    queryFn: ({ pageParam }) => api<Answer>("GET", withQuery(path, { ...parameters, cursor: pageParam })),
    initialPageParam: "",
    getNextPageParam: (page) => page.next_cursor,
    placeholderData: keepPreviousData,
    ...options,
  });
  const data = useMemo(() => query.data?.pages.flatMap((page) => page[field] ?? []), [query.data, field]);
  return {
    data,
    error: query.error,
    refetch: query.refetch,
    outdated: query.isPlaceholderData,
    hasMore: query.hasNextPage,
    loadingMore: query.isFetchingNextPage,
    loadMore: () => void query.fetchNextPage(),
  };
}
