import type { LucideIcon } from "lucide-react";
import type { TenantAnswer } from "@/components/api/routes";
import type { Permission } from "@/lib/access/permissions";

export const SECTIONS = ["Review", "Connect", "Govern"] as const;

export type PlanCounts = TenantAnswer<"GET /plans/counts">;

export type NavigationItem = {
  section: (typeof SECTIONS)[number];
  label: string;
  /** Under the tenant's base path. */
  path: string;
  /** Other paths whose pages belong to it. */
  covers?: readonly string[];
  icon: LucideIcon;
  /** Listed for members who hold it, or any one of several. */
  permission?: Permission | readonly Permission[];
  count?: keyof PlanCounts;
};
