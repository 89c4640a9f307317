import { type UseQueryOptions, type UseQueryResult, useQuery, useQueryClient } from "@tanstack/react-query";
import { api } from "./client";

type Options<Answer> = Omit<UseQueryOptions<Answer>, "queryKey" | "queryFn">;

/** A GET. Its path is its key in the cache. */
export function useApi<Answer>(path: string, options: Options<Answer> = {}): UseQueryResult<Answer> {
  return useQuery({ queryKey: [path], queryFn: () => api<Answer>("GET", path), ...options });
}

/** Gives a function that fetches again everything whose path starts with `prefix`. */
export function useRefresh(): (prefix: string) => Promise<void> {
  const client = useQueryClient();
  return (prefix) => client.invalidateQueries({ predicate: ({ queryKey }) => String(queryKey[0]).startsWith(prefix) });
}
