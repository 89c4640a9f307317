import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { usePages } from "@/components/api/use-pages";
import { CallFacts } from "@/components/audit/call-facts";
import { Muted, NameLink, When } from "@/components/listing/cells";
import { ListCard, WIDE } from "@/components/listing/list-card";
import { Badge } from "@/components/ui/badge";
import { EmptyState } from "@/components/ui/empty-state";
import { humanize } from "@/components/ui/format";
import { Td, Tr } from "@/components/ui/table";
import { visible } from "@/components/ui/visible-text";
import type { EventView } from "@/lib/audit/event-view";

function CallRow({ event }: { event: EventView }): ReactNode {
  const { at, operation, record_id, connection, outcome, plan_id, data } = event;
  return (
    <Tr>
      <Td className="wrap-anywhere">
        <span className="mr-2 font-mono text-xs">{operation ?? String(data.tool)}</span>
        {record_id && <Muted>{visible(record_id)}</Muted>}
        <CallFacts event={event} className="text-muted text-xs" />
      </Td>
      <Td className={WIDE}>{connection}</Td>
      <Td>
        {plan_id && outcome === "ok" ? (
          <NameLink to={`/plans/${plan_id}`}>Open the Plan</NameLink>
        ) : (
          <Badge tone={outcome === "ok" ? "success" : "danger"}>
            {outcome === "ok" ? "Answered" : humanize(outcome ?? "")}
          </Badge>
        )}
      </Td>
      <Td className={`${WIDE} whitespace-nowrap text-muted tabular-nums`}>{String(data.ms)} ms</Td>
      <Td>
        <When time={at} />
      </Td>
    </Tr>
  );
}

export function RunCalls({ id }: { id: string }): ReactNode {
  const list = usePages(useTenant().api("GET /audit", { run_id: id, type: "call" }), "events");
  return (
    <ListCard
      label="Calls"
      columns={["Call", "~Connection", "Outcome", "~Took", "When"]}
      list={list}
      empty={
        <EmptyState title="No calls">It has made none, or they are older than the audit log keeps them.</EmptyState>
      }
    >
      {(event) => <CallRow key={event.id} event={event} />}
    </ListCard>
  );
}
