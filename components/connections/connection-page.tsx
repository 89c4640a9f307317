"use client";

import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { useApi } from "@/components/api/use-api";
import { TroubleNotices } from "@/components/health/health";
import { AgentLinks, Muted, NameLink } from "@/components/listing/cells";
import { LineChanges } from "@/components/listing/line-changes";
import { ListCard } from "@/components/listing/list-card";
import { RevisionRow } from "@/components/listing/revision-row";
import { Section } from "@/components/listing/section";
import { useDialogs } from "@/components/listing/use-dialogs";
import { Card, CardBody, CardHeader } from "@/components/ui/card";
import { CopyButton } from "@/components/ui/copy-button";
import { Fact, Facts } from "@/components/ui/facts";
import { plural } from "@/components/ui/format";
import { Page, PageHeader } from "@/components/ui/page-header";
import { QueryState } from "@/components/ui/query-state";
import { visible } from "@/components/ui/visible-text";
import type { ConnectionDetail } from "@/lib/admin/views/connections";
import { ConnectionActions } from "./connection-actions";
import { ConnectionStatus } from "./connection-status";
import { CredentialCard } from "./credential-card";
import { settingsInWords } from "./settings-draft";

function SettingsCard({ connection }: { connection: ConnectionDetail }): ReactNode {
  const { app, customer, agents, assignments } = connection;
  return (
    <Card>
      <CardHeader title="Settings" />
      <CardBody>
        <Facts className="grid-cols-[fit-content(40%)_minmax(0,1fr)] [&_dt]:wrap-anywhere">
          <Fact name="App">
            <NameLink to={`/apps/${app}`}>{app}</NameLink>
          </Fact>
          {Object.entries(settingsInWords(connection.settings)).map(([label, value]) => (
            <Fact key={label} name={label}>
              {visible(value)}
            </Fact>
          ))}
          <Fact name="Customer">{customer ?? <Muted>Any</Muted>}</Fact>
          <Fact name="Bound by">
            <AgentLinks names={agents} />
          </Fact>
          {assignments > 0 && (
            <Fact name="Assigned">
              <NameLink to={customer ? `/bindings?scope=customer&search=${customer}` : "/bindings"}>
                {plural(assignments, "Assignment")}
              </NameLink>
            </Fact>
          )}
        </Facts>
      </CardBody>
    </Card>
  );
}

export function ConnectionPage({ name }: { name: string }): ReactNode {
  const { api, base } = useTenant();
  const query = useApi(api("GET /connections/{name}", { name }));
  const [dialog, open] = useDialogs();
  return (
    <Page>
      <QueryState query={query}>
        {({ connection }) => (
          <>
            <PageHeader
              back={{ href: `${base}/connections`, label: "Connections" }}
              title={connection.name}
              badge={<ConnectionStatus connection={connection} />}
              description={
                <span className="wrap-anywhere flex items-center gap-1 font-mono text-xs">
                  {connection.crn}
                  <CopyButton text={connection.crn} label="Copy the CRN" />
                </span>
              }
              actions={<ConnectionActions connection={connection} open={open} />}
            />
            {/* The badge and the credential's card say these. */}
            <TroubleNotices
              troubles={connection.troubles.filter(
                ({ code }) => code !== "connection_disabled" && code !== "needs_authorization",
              )}
            />
            <div className="grid items-start gap-4 lg:grid-cols-[3fr_2fr]">
              <SettingsCard connection={connection} />
              <CredentialCard connection={connection} open={open} />
            </div>
            <Section title="Revisions" description="A Run keeps the revision with which it began.">
              <ListCard
                label="Revisions"
                columns={["Revision", "What changed", "Made"]}
                list={{ ...query, data: connection.revisions }}
              >
                {(revision) => {
                  const before = connection.revisions.find(({ number }) => number === revision.number - 1);
                  return (
                    <RevisionRow key={revision.number} number={revision.number} made={revision}>
                      <LineChanges
                        before={before ? settingsInWords(before.settings) : {}}
                        after={settingsInWords(revision.settings)}
                      />
                    </RevisionRow>
                  );
                }}
              </ListCard>
            </Section>
          </>
        )}
      </QueryState>
      {dialog}
    </Page>
  );
}
