import type { UseQueryResult } from "@tanstack/react-query";
import type { TenantAnswer } from "@/components/api/routes";
import { useTenant } from "@/components/api/tenant";
import { useApi } from "@/components/api/use-api";
import { beyondRights } from "@/lib/access/member";

export function useRoles(): UseQueryResult<TenantAnswer<"GET /roles">> {
  return useApi(useTenant().api("GET /roles"));
}

/** Gives a function that tells whether these roles and customers are within the member's own, as a change demands. */
export function useIsWithinRights(): (roles: readonly string[], customers?: readonly string[]) => boolean {
  const tenant = useTenant();
  const known = useRoles().data?.roles;
  return (roles, customers = tenant.customers) => {
    const permissions = roles.flatMap((name) => known?.find((role) => role.name === name)?.permissions ?? "*");
    return beyondRights(tenant, { permissions, customers }) === null;
  };
}
