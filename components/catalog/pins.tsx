import { RefreshCw } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useTenant } from "@/components/api/tenant";
import { useApi } from "@/components/api/use-api";
import { useChange } from "@/components/forms/use-apply";
import { Button } from "@/components/ui/button";
import { Card, CardHeader } from "@/components/ui/card";
import { plural } from "@/components/ui/format";
import { FormError, Notice } from "@/components/ui/notice";
import { QueryState } from "@/components/ui/query-state";
import { RelativeTime } from "@/components/ui/relative-time";
import { VisibleText } from "@/components/ui/visible-text";
import type { AppView } from "@/lib/catalog/apps";
import type { Listing, PinsView } from "@/lib/catalog/server-tools/show-pins";
import { AcceptTools, type Seen } from "./accept-tools";
import { ToolChanges } from "./tool-changes";

const MOST_NAMED = 3;

function some(names: readonly string[]): string {
  const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : "";
  return names.slice(0, MOST_NAMED).join(", ") + more;
}

/** Which Connections were listed, and when the one of them that was listed first was. */
function ListedBy({ connections }: Pick<PinsView, "connections">): ReactNode {
  const [oldest] = connections.flatMap(({ listed_at }) => listed_at ?? []).sort();
  return (
    <>
      {some(connections.map(({ name }) => name))}
      {oldest && (
        <>
          , <RelativeTime time={oldest} />
        </>
      )}
    </>
  );
}

function Standing({ connections }: Pick<PinsView, "connections">): ReactNode {
  if (connections.length === 0) return "No Connection is enabled, so there is no server to compare with the pins.";
  const [same, differing, unknown] = ["as_pinned", "differs", "unknown"].map((wanted) =>
    connections.filter(({ state }) => state === wanted),
  );
  return (
    <>
      {same?.[0] && (
        <>
          The tools were as pinned on <ListedBy connections={same} />.{" "}
        </>
      )}
      {differing?.[0] && (
        <>
          The tools differed from the pins on <ListedBy connections={differing} />.{" "}
        </>
      )}
      {unknown?.[0] && `The tools of ${some(unknown.map(({ name }) => name))} have not been compared with these pins.`}
    </>
  );
}

function ListingCard({ listing, onAccept }: { listing: Listing; onAccept?: () => void }): ReactNode {
  const paused = listing.changes.filter((change) => change.paused).length;
  return (
    <Card>
      <CardHeader
        title={`The tools of ${some(listing.connections)} have changed`}
        description={
          paused > 0
            ? `${plural(paused, "tool is", "tools are")} paused until an owner accepts the change.`
            : "Nothing is paused. Agents see the tools as they were pinned."
        }
        actions={
          onAccept && (
            <Button variant={paused > 0 ? "primary" : "secondary"} onClick={onAccept}>
              Review and accept
            </Button>
          )
        }
      />
      <ToolChanges changes={listing.changes} />
    </Card>
  );
}

/** How an MCP server's tools stand to the pins of the App's Contract. */
export function Pins({ app }: { app: AppView }): ReactNode {
  const { api, can } = useTenant();
  const query = useApi(api("GET /apps/{key}/pins", { key: app.key }));
  const compare = useChange(() => api("POST /apps/{key}/pins/compare", { key: app.key }).send({}));
  const [seen, setSeen] = useState<Seen>();
  const mayChange = can("config.apply");
  return (
    <section aria-label="Pins" className="flex flex-col gap-3">
      <QueryState query={query} loading={null}>
        {(pins) => (
          <>
            <div className="flex flex-wrap items-center justify-between gap-2">
              <p role="status" className="wrap-anywhere min-w-0 flex-1 basis-64 text-muted">
                <Standing connections={pins.connections} />
              </p>
              {mayChange && pins.connections.length > 0 && (
                <Button size="sm" busy={compare.isPending} onClick={() => compare.mutate()}>
                  <RefreshCw />
                  Compare now
                </Button>
              )}
            </div>
            <FormError error={compare.error} />
            {pins.connections
              .filter(({ error }) => error)
              .slice(0, MOST_NAMED)
              .map(({ name, error }) => (
                <Notice key={name} tone="warning" title={`The last try to list the tools of ${name} failed`}>
                  <VisibleText text={error ?? ""} />
                </Notice>
              ))}
            {pins.listings.map((listing) => (
              <ListingCard
                key={listing.connections[0]}
                listing={listing}
                onAccept={mayChange ? () => setSeen({ pins, listing }) : undefined}
              />
            ))}
          </>
        )}
      </QueryState>
      {seen && <AcceptTools app={app} {...seen} onClose={() => setSeen(undefined)} />}
    </section>
  );
}
