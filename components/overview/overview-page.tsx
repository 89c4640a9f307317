"use client";

import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { useApi } from "@/components/api/use-api";
import { useUrlFilters } from "@/components/api/use-url-filters";
import { ToMend } from "@/components/health/to-mend";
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
  const [withPlans, withApps] = [can("plans.read"), can("audit.read")];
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
          (withPlans || withApps) && (
            <Select aria-label="Period" value={period.key} onChange={(event) => change({ period: event.target.value })}>
              {PERIODS.map(({ key, label }) => (
                <option key={key} value={key}>
                  {label}
                </option>
              ))}
            </Select>
          )
        }
      />
      {can("config.apply") && <ToMend />}
      {withPlans && (
        <QueryState query={plans}>{(overview) => <PlanCharts overview={overview} period={period} />}</QueryState>
      )}
      {withApps && (
        <QueryState query={apps}>{(overview) => <AppCharts overview={overview} period={period} />}</QueryState>
      )}
    </Page>
  );
}
