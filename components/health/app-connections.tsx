import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { useApi } from "@/components/api/use-api";
import { ConnectionStatus } from "@/components/connections/connection-status";
import { Muted, NameLink } from "@/components/listing/cells";

/** An App's first few Connections, each with its health. */
export function AppConnections({ app }: { app: string }): ReactNode {
  const { data, error } = useApi(useTenant().api("GET /connections", { app, limit: 5 }));
  if (!data) return <Muted>{error?.message ?? "…"}</Muted>;
  if (data.connections.length === 0) return <Muted>None, so no agent can reach it.</Muted>;
  return (
    <span className="inline-flex flex-wrap gap-x-4 gap-y-1">
      {data.connections.map((connection) => (
        <span key={connection.name} className="inline-flex flex-wrap items-center gap-x-1.5">
          <NameLink to={`/connections/${connection.name}`}>{connection.name}</NameLink>
          <ConnectionStatus connection={connection} />
        </span>
      ))}
      {data.next_cursor && <NameLink to={`/connections?app=${app}`}>All of them</NameLink>}
    </span>
  );
}
