"use client";

import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { useApi } from "@/components/api/use-api";
import { useUrlFilters } from "@/components/api/use-url-filters";
import { Select } from "@/components/ui/field";
import { Page, PageHeader } from "@/components/ui/page-header";
import { QueryState } from "@/components/ui/query-state";
import { AppCharts } from "./app-charts";
import { PERIODS, queryOf } from "./period";
import { PlanCharts } from "./plan-charts";

const refetchInterval = 30_000;

export function OverviewPage(): ReactNode {
  const { api, can } = useTenant();
  const [filters, change] = useUrlFilters({ period: "7d" });
  const period = PERIODS.find(({ key }) => key === filters.period) ?? PERIODS[1];
  // Someone who may see neither half is told why by the first.
  const [withPlans, withApps] = [can("plans.read") || !can("audit.read"), can("audit.read")];
  const plans = useApi(api("GET /overview/plans", queryOf(period)), {
    enabled: withPlans,
    refetchInterval,
  });
  const apps = useApi(api("GET /overview/apps", queryOf(period)), {
    enabled: withApps,
    refetchInterval,
  });
  return (
    <Page>
      <PageHeader
        title="Overview"
        description="What agents asked for, and what came of it."
        actions={
          <Select aria-label="Period" value={period.key} onChange={(event) => change({ period: event.target.value })}>
            {PERIODS.map(({ key, label }) => (
              <option key={key} value={key}>
                {label}
              </option>
            ))}
          </Select>
        }
      />
      {withPlans && (
        <QueryState query={plans}>{(overview) => <PlanCharts overview={overview} period={period} />}</QueryState>
      )}
      {withApps && (
        <QueryState query={apps}>{(overview) => <AppCharts overview={overview} period={period} />}</QueryState>
      )}
    </Page>
  );
}
