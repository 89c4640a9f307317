import type { UseQueryResult } from "@tanstack/react-query";
import type { AnswerOf } from "@/lib/admin/route-types";
import { serverApi } from "./routes";
import { useApi } from "./use-api";

export type Me = AnswerOf<"GET /api/v1/me">;
export type Membership = Me["tenants"][number];

export const ME = serverApi("GET /api/v1/me");

export function useMe(): UseQueryResult<Me> {
  return useApi(ME, { staleTime: 10_000 });
}
