import { type UseQueryOptions, type UseQueryResult, useQuery, useQueryClient } from "@tanstack/react-query";
import type { Readable } from "./routes";

type Options<Answer> = Omit<UseQueryOptions<Answer>, "queryKey" | "queryFn">;

/** A GET. Its URL is its key in the cache. */
export function useApi<Answer>(
  endpoint: Readable<Answer>,
  options: Options<NoInfer<Answer>> = {},
): UseQueryResult<Answer> {
  return useQuery({ queryKey: [endpoint.url], queryFn: () => endpoint.send(), ...options });
}

/** Gives a function that fetches again everything whose path starts with `prefix`. */
export function useRefresh(): (prefix: string) => Promise<void> {
  const client = useQueryClient();
  return (prefix) => client.invalidateQueries({ predicate: ({ queryKey }) => String(queryKey[0]).startsWith(prefix) });
}
