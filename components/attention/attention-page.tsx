"use client";

import { CircleCheck } from "lucide-react";
import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { usePages } from "@/components/api/use-pages";
import { useUrlFilters } from "@/components/api/use-url-filters";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { KeyHints } from "@/components/ui/key-hints";
import { keysOf } from "@/components/ui/keys-of";
import { LoadMore } from "@/components/ui/load-more";
import { Page, PageHeader } from "@/components/ui/page-header";
import { QueryState } from "@/components/ui/query-state";
import { Tab, TabList, TabPanel, Tabs } from "@/components/ui/tabs";
import { useKeys } from "@/components/ui/use-keys";
import { AttentionRow } from "./attention-row";
import { CONCERNS, keyOf } from "./concerns";
import { Corrections } from "./corrections";

export function AttentionPage(): ReactNode {
  const { api } = useTenant();
  const [filters, change] = useUrlFilters({ concern: "all", step: "" });
  const concern = keysOf(CONCERNS).find((key) => key === filters.concern);
  const pages = usePages(api("GET /attention", { concern }), "steps", { refetchInterval: 5000 });

  const keys = pages.data?.map(keyOf) ?? [];
  const move = (by: 1 | -1) => (): void => change({ step: keys[keys.indexOf(filters.step) + by] ?? filters.step });
  useKeys({ j: move(1), k: move(-1), Escape: () => change({ step: "" }) });

  return (
    <Page>
      <PageHeader
        title="Needs attention"
        description="Steps that did not go as approved. None is sent again without a new approval."
      />
      <Corrections />
      <Tabs value={concern ?? "all"} onValueChange={(key) => change({ concern: key, step: "" })}>
        <TabList aria-label="Steps">
          <Tab value="all">All</Tab>
          {Object.entries(CONCERNS).map(([key, { label }]) => (
            <Tab key={key} value={key}>
              {label}
            </Tab>
          ))}
        </TabList>
        <TabPanel value={concern ?? "all"} className="flex flex-col gap-3">
          <QueryState query={pages}>
            {(steps) => (
              <Card>
                {steps.length === 0 && (
                  <EmptyState icon={CircleCheck} title={concern ? `No Step is ${concern}` : "Nothing needs attention"}>
                    A Step appears here when its outcome is unknown, its record changed before it was sent, or the App
                    kept other values.
                  </EmptyState>
                )}
                <ul aria-label="Steps" className="divide-y empty:hidden">
                  {steps.map((step) => (
                    <AttentionRow
                      key={keyOf(step)}
                      step={step}
                      open={keyOf(step) === filters.step}
                      onToggle={(open) => change({ step: open ? keyOf(step) : "" })}
                    />
                  ))}
                </ul>
                <LoadMore pages={pages} />
              </Card>
            )}
          </QueryState>
          {keys.length > 0 && <KeyHints hints={{ "j k": "move and open", esc: "close" }} />}
        </TabPanel>
      </Tabs>
    </Page>
  );
}
