import { useTenant } from "@/components/api/tenant";
import { useApi } from "@/components/api/use-api";
import { lackingToOpen, NAVIGATION } from "./navigation";
import type { NavigationItem, PlanCounts } from "./navigation-item";

/** The pages that this member may open. */
export function useNavigation(): NavigationItem[] {
  const { can } = useTenant();
  return NAVIGATION.filter(({ path }) => !lackingToOpen(path, can));
}

export function usePlanCounts(): PlanCounts | undefined {
  return useApi(useTenant().api("GET /plans/counts"), { refetchInterval: 5000 }).data;
}
