import type { UseQueryResult } from "@tanstack/react-query";
import { useApi } from "./use-api";

export type Membership = {
  slug: string;
  name: string;
  roles: string[];
  permissions: string[];
  customers: string[];
};
export type Me = { email: string; operator: boolean; tenants: Membership[] };

export const ME_PATH = "/api/v1/me";

export function useMe(): UseQueryResult<Me> {
  return useApi<Me>(ME_PATH, { staleTime: 10_000 });
}
