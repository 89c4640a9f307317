import { useTenant } from "@/components/api/tenant";
import { useApi } from "@/components/api/use-api";

/** Whether the tenant is closed to passwords. For those who manage members. */
export function useRequiresSingleSignOn(): boolean {
  return useApi(useTenant().api("GET /single-sign-on")).data?.requirement.required ?? false;
}
