"use client";

import { SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { usePages } from "@/components/api/use-pages";
import { useSearchOn } from "@/components/api/use-search-on";
import { useUrlFilters } from "@/components/api/use-url-filters";
import { usePlanCounts } from "@/components/shell/use-navigation";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Page, PageHeader } from "@/components/ui/page-header";
import { QueryState } from "@/components/ui/query-state";
import { SkeletonRows } from "@/components/ui/skeleton";
import { Tab, TabList, TabPanel, Tabs } from "@/components/ui/tabs";
import { own } from "@/lib/platform/json";
import { QueueFilters } from "./queue-filters";
import { QueueList } from "./queue-list";
import { NO_FILTERS, OUTCOMES, VIEWS, viewOf } from "./views";

export function QueuePage(): ReactNode {
  const tenant = useTenant();
  const counts = usePlanCounts();
  const [{ view: viewKey, ...filters }, change] = useUrlFilters({ view: "awaiting", ...NO_FILTERS });
  const view = viewOf(viewKey);
  const { outcome, ...narrowing } = filters;
  const query = { ...view.query, ...own(OUTCOMES, outcome), ...narrowing };
  // A search of past Plans may have taken many pages, and a refresh would fetch them all.
  const refetchInterval = filters.search && view.key !== "awaiting" ? undefined : 3000;
  const pages = usePages(tenant.api("GET /plans", query), "plans", { refetchInterval });
  const searching = useSearchOn(pages, 1);

  const empty = Object.values(filters).some(Boolean) ? (
    <EmptyState
      icon={SearchX}
      title="No Plan matches"
      action={<Button onClick={() => change(NO_FILTERS)}>Clear filters</Button>}
    >
      Try other words, or look under another tab.
    </EmptyState>
  ) : (
    <EmptyState title={view.empty[0]}>{view.empty[1]}</EmptyState>
  );

  return (
    <Page>
      <PageHeader title="Queue" description="Writes that agents propose. Nothing is sent until it is approved." />
      <Tabs value={view.key} onValueChange={(key) => change({ view: key, outcome: "" })}>
        <TabList aria-label="Plans">
          {VIEWS.map((each) => (
            <Tab key={each.key} value={each.key} count={"count" in each ? counts?.[each.count] : undefined}>
              {each.label}
            </Tab>
          ))}
        </TabList>
        <TabPanel value={view.key} className="flex flex-col gap-3">
          <QueueFilters
            filters={filters}
            plans={pages.data ?? []}
            withOutcome={view.key === "ended"}
            onChange={change}
          />
          <QueryState query={pages}>
            {(plans) =>
              plans.length === 0 ? (
                <Card>{searching ? <SkeletonRows /> : empty}</Card>
              ) : (
                <QueueList key={JSON.stringify(query)} plans={plans} pages={pages} />
              )
            }
          </QueryState>
        </TabPanel>
      </Tabs>
    </Page>
  );
}
