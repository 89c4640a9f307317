import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import type { Readable } from "./routes";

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

type Page<Field extends string> = Record<Field, readonly unknown[]> & { next_cursor: string | null };

type Options = { refetchInterval?: number; enabled?: boolean };

/** A list that is paged by cursor, for QueryState and LoadMore. `field` names the answer's array, such as "plans". */
export function usePages<Field extends string, Answer extends Page<Field>>(
  list: Readable<Answer>,
  field: Field,
  options: Options = {},
): Pages<Answer[Field][number]> {
  const query = useInfiniteQuery({
    queryKey: [list.path, "pages", list.query],
    queryFn: ({ pageParam }) => list.page(pageParam).send(),
    initialPageParam: "",
    getNextPageParam: (page) => page.next_cursor,
    placeholderData: keepPreviousData,
    ...options,
  });
  const data = useMemo(() => query.data?.pages.flatMap((page) => page[field]), [query.data, field]);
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
