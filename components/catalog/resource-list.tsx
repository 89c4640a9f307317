import { SearchX } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { usePages } from "@/components/api/use-pages";
import { useUrlFilters } from "@/components/api/use-url-filters";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { plural } from "@/components/ui/format";
import { LoadMore } from "@/components/ui/load-more";
import { QueryState } from "@/components/ui/query-state";
import { SearchInput } from "@/components/ui/search-input";
import type { CatalogEntry } from "@/lib/catalog/resources";
import { Code } from "./marks";

function Row({ entry }: { entry: CatalogEntry }): ReactNode {
  const { app, key, title, description, parent, operations, actions } = entry;
  return (
    <Link
      href={`${useTenant().base}/apps/${app}/${key}`}
      className="flex flex-col gap-x-6 gap-y-1.5 px-4 py-2.5 hover:bg-subtle focus-visible:-outline-offset-2 md:flex-row md:items-center"
    >
      <span className="min-w-0 flex-1">
        <span className="flex flex-wrap items-baseline gap-x-2">
          <span className="wrap-anywhere font-medium">{title}</span>
          <Code className="text-muted">{`${app}.${key}`}</Code>
          {parent && <span className="text-muted text-xs">under {parent}</span>}
        </span>
        <span className="wrap-anywhere line-clamp-1 text-muted">{description}</span>
      </span>
      <span className="flex flex-wrap gap-1">
        {operations.map((operation) => (
          <Badge key={operation}>{operation}</Badge>
        ))}
        {actions.length > 0 && (
          <Badge tone="accent">{plural(actions.length, key === "tool" ? "tool" : "action")}</Badge>
        )}
      </span>
    </Link>
  );
}

/** The Resources of one App, or of all, with search. */
export function ResourceList({ app }: { app?: string }): ReactNode {
  const [{ search }, change] = useUrlFilters({ search: "" });
  const pages = usePages(useTenant().api("GET /catalog", { search, app }), "resources");
  return (
    <div className="flex flex-col gap-3">
      <SearchInput
        label="Search Resources"
        className="sm:w-80"
        value={search}
        onChange={(text) => change({ search: text })}
      />
      <Card>
        <QueryState query={pages}>
          {(entries) =>
            entries.length === 0 ? (
              <EmptyState icon={SearchX} title={search ? "No Resource matches" : "No Resource is available to agents"}>
                {search ? "Try other words." : "A Resource needs a model and permissions in its Contract."}
              </EmptyState>
            ) : (
              <ul aria-label="Resources" className="divide-y">
                {entries.map((entry) => (
                  <li key={`${entry.app}.${entry.key}`}>
                    <Row entry={entry} />
                  </li>
                ))}
              </ul>
            )
          }
        </QueryState>
        <LoadMore pages={pages} />
      </Card>
    </div>
  );
}
