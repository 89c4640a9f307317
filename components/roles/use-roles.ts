import type { UseQueryResult } from "@tanstack/react-query";
import { useTenant } from "@/components/api/tenant";
import { useApi } from "@/components/api/use-api";
import type { RoleView } from "@/lib/admin/views/members";

export function useRoles(): UseQueryResult<{ roles: RoleView[] }> {
  return useApi(`${useTenant().api}/roles`);
}
