import type { UseQueryResult } from "@tanstack/react-query";
import type { TenantAnswer } from "@/components/api/routes";
import { useTenant } from "@/components/api/tenant";
import { useApi } from "@/components/api/use-api";

export function useRoles(): UseQueryResult<TenantAnswer<"GET /roles">> {
  return useApi(useTenant().api("GET /roles"));
}
