"use client";

import type { ReactNode } from "react";
import { shortHash } from "@/components/agents/manifest-words";
import { useTenant } from "@/components/api/tenant";
import { useApi } from "@/components/api/use-api";
import { Muted, NameLink, When } from "@/components/listing/cells";
import { ListCard, WIDE } from "@/components/listing/list-card";
import { Section } from "@/components/listing/section";
import { Badge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Notice } from "@/components/ui/notice";
import { Page, PageHeader } from "@/components/ui/page-header";
import { QueryState } from "@/components/ui/query-state";
import { useNow } from "@/components/ui/relative-time";
import { Td, Tr } from "@/components/ui/table";
import type { RunDetail } from "@/lib/admin/views/runs";
import { RunCalls } from "./run-calls";

function RunHeader({ run }: { run: RunDetail }): ReactNode {
  const { base } = useTenant();
  const isExpired = Date.parse(run.expires_at) <= useNow();
  return (
    <PageHeader
      back={{ href: `${base}/runs`, label: "Runs" }}
      title={`${run.agent} for ${run.principal}`}
      badge={run.ended || isExpired ? <Badge>Ended</Badge> : <Badge tone="success">Open</Badge>}
      description={
        <>
          {run.customer && `Customer ${run.customer} · `}
          <NameLink to={`/agents/${run.agent}?tab=deployments`}>Deployment {run.deployment}</NameLink> · Began{" "}
          <When time={run.created_at} /> · {isExpired ? "Expired" : "Expires"} <When time={run.expires_at} />
        </>
      }
      actions={<ButtonLink href={`${base}/audit?run=${run.id}`}>Audit log</ButtonLink>}
    />
  );
}

function PinRow({ pin }: { pin: RunDetail["pins"][number] }): ReactNode {
  const { assignment } = pin;
  return (
    <Tr>
      <Td className="font-mono text-xs">{pin.binding}</Td>
      <Td>
        <NameLink to={`/connections/${pin.connection}`}>{pin.connection}</NameLink>{" "}
        <Muted>revision {pin.connection_revision}</Muted>
        {pin.stopped && <p className="text-warning text-xs">{pin.stopped}</p>}
      </Td>
      <Td>
        <NameLink to={`/apps/${pin.app}`}>{pin.app}</NameLink>{" "}
        <span className="font-mono text-muted text-xs">{shortHash(pin.contract)}</span>
      </Td>
      <Td className={WIDE}>
        {assignment && `${assignment.key} for ${assignment.owner || "the tenant"} `}
        <Muted>{assignment ? `revision ${assignment.revision}` : "None: the binding is fixed"}</Muted>
      </Td>
    </Tr>
  );
}

export function RunPage({ id }: { id: string }): ReactNode {
  const query = useApi(useTenant().api("GET /runs/{id}", { id }));
  return (
    <Page>
      <QueryState query={query}>
        {({ run }) => (
          <>
            <RunHeader run={run} />
            {run.ended && <Notice tone="warning">{run.ended}</Notice>}
            <Section
              title="Bindings"
              description="The Connection and Contract that each binding had when the Run began."
            >
              <ListCard
                label="Bindings"
                columns={["Binding", "Connection", "Contract", "~Assignment"]}
                list={{ ...query, data: run.pins }}
                empty={<EmptyState title="No bindings">The agent had none when this Run began.</EmptyState>}
              >
                {(pin) => <PinRow key={pin.binding} pin={pin} />}
              </ListCard>
            </Section>
            <Section title="Calls">
              <RunCalls id={run.id} />
            </Section>
          </>
        )}
      </QueryState>
    </Page>
  );
}
