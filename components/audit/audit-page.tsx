"use client";

import { Download, RotateCw, SearchX } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useTenant } from "@/components/api/tenant";
import { usePages } from "@/components/api/use-pages";
import { useSearchOn } from "@/components/api/use-search-on";
import { useUrlFilters } from "@/components/api/use-url-filters";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { cn } from "@/components/ui/cn";
import { DropdownMenu, MenuItem, MenuLabel } from "@/components/ui/dropdown-menu";
import { EmptyState } from "@/components/ui/empty-state";
import { keysOf } from "@/components/ui/keys-of";
import { LoadMore } from "@/components/ui/load-more";
import { Page, PageHeader } from "@/components/ui/page-header";
import { QueryState } from "@/components/ui/query-state";
import { AuditFilters } from "./audit-filters";
import { EventRow } from "./event-row";
import { NO_FILTERS, queryOf } from "./filters";
import { VerifyChain } from "./verify-chain";

const FORMATS = { csv: "CSV", jsonl: "JSON Lines" };
const A_SCREENFUL = 20;

export function AuditPage(): ReactNode {
  const { api } = useTenant();
  const [filters, change] = useUrlFilters(NO_FILTERS);
  // The filters' controls start afresh with it, since a date that is half typed is theirs alone.
  const [clearings, setClearings] = useState(0);
  const query = queryOf(filters);
  const pages = usePages(api("GET /audit", query), "events");
  const searching = useSearchOn(pages, A_SCREENFUL);

  function clear(): void {
    change(NO_FILTERS);
    setClearings(clearings + 1);
  }

  return (
    <Page>
      <PageHeader
        title="Audit log"
        description="Who did what, newest first. Events name records and never hold their values."
        actions={
          <>
            <Button onClick={() => pages.refetch()}>
              <RotateCw />
              Refresh
            </Button>
            <VerifyChain />
            <DropdownMenu
              trigger={
                <Button>
                  <Download />
                  Export
                </Button>
              }
            >
              <MenuLabel>Every event that matches the filters</MenuLabel>
              {keysOf(FORMATS).map((format) => (
                <MenuItem key={format} asChild>
                  <a download href={api("GET /audit/export", { ...query, format }).url}>
                    {FORMATS[format]}
                  </a>
                </MenuItem>
              ))}
            </DropdownMenu>
          </>
        }
      />
      <AuditFilters key={clearings} filters={filters} onChange={change} />
      <QueryState query={pages}>
        {(events) => (
          <Card className={cn(pages.outdated && "opacity-70")}>
            <ul aria-label="Events" className="divide-y">
              {events.map((event) => (
                <EventRow key={event.id} event={event} onFilter={change} />
              ))}
            </ul>
            {events.length === 0 && !searching && (
              <EmptyState
                icon={SearchX}
                title="No event matches"
                action={<Button onClick={clear}>Clear filters</Button>}
              >
                A filter must match exactly. Agents' calls are kept for a shorter time than other events.
              </EmptyState>
            )}
            {searching ? (
              <p role="status" className="p-3 text-center text-muted">
                Looking through older events…
              </p>
            ) : (
              <LoadMore pages={pages} />
            )}
          </Card>
        )}
      </QueryState>
    </Page>
  );
}
