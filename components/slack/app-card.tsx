import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { useApi } from "@/components/api/use-api";
import { useChange } from "@/components/forms/use-apply";
import { useDialogs } from "@/components/listing/use-dialogs";
import { Button } from "@/components/ui/button";
import { Card, CardBody, CardHeader } from "@/components/ui/card";
import { FormError, Notice } from "@/components/ui/notice";
import { QueryState } from "@/components/ui/query-state";
import { RelativeTime } from "@/components/ui/relative-time";
import { VisibleText } from "@/components/ui/visible-text";
import { holds } from "@/lib/access/permissions";
import { AppDialog, RemovalDialog, type Setup } from "./app-dialog";

function Standing({ setup: { workspace, fault, values } }: { setup: Setup }): ReactNode {
  const token = workspace ? `Slack accepted the token, for ${workspace}.` : "The token has not been checked yet.";
  return (
    <>
      {fault && (
        <Notice tone="warning" title="The last check of the token failed">
          {fault}
        </Notice>
      )}
      <p className="wrap-anywhere">
        {!fault && <VisibleText text={token} />} Values are turned {values ? "on" : "off"}.
      </p>
    </>
  );
}

function Links({ links }: Pick<Setup, "links">): ReactNode {
  return (
    <ul aria-label="Linked members" className="divide-y border-t">
      {links.length === 0 && (
        <li className="px-4 py-3 text-muted">Nobody is linked. Each member links their own account on this page.</li>
      )}
      {links.map(({ email, name, linked_at, fault }) => (
        <li key={email} className="wrap-anywhere px-4 py-2.5">
          <p className="font-medium">{email}</p>
          <p className="text-muted text-xs">
            Linked to <VisibleText text={name} /> <RelativeTime time={linked_at} />
          </p>
          {fault && <p className="text-warning">The last message could not be sent, and is tried again. {fault}</p>}
        </li>
      ))}
    </ul>
  );
}

export function AppCard(): ReactNode {
  const tenant = useTenant();
  const query = useApi(tenant.api("GET /slack"), { refetchInterval: 5_000 });
  const check = useChange(() => tenant.api("POST /slack/check").send({}));
  const [dialog, open] = useDialogs();
  const opened = query.data;
  const isOwner = holds(tenant, "*");
  const isSetUp = opened?.values !== null;
  const actions = opened && (
    <>
      {isSetUp && (
        <Button size="sm" busy={check.isPending} onClick={() => check.mutate()}>
          Check token
        </Button>
      )}
      {isOwner && (
        <Button
          size="sm"
          variant={isSetUp ? undefined : "primary"}
          onClick={() => open((onClose) => <AppDialog opened={opened} onSaved={check.mutate} onClose={onClose} />)}
        >
          {isSetUp ? "Edit" : "Set up Slack"}
        </Button>
      )}
      {isOwner && isSetUp && (
        <Button
          size="sm"
          variant="ghost"
          onClick={() => open((onClose) => <RemovalDialog opened={opened} onClose={onClose} />)}
        >
          Remove
        </Button>
      )}
    </>
  );
  return (
    <Card role="region" aria-label="The Slack app">
      <CardHeader title="The Slack app" description="Only an owner can change it." actions={actions} />
      <QueryState query={query}>
        {(setup) =>
          isSetUp ? (
            <>
              <CardBody className="flex flex-col gap-3">
                <Standing setup={setup} />
                <FormError error={check.error} />
              </CardBody>
              <Links links={setup.links} />
            </>
          ) : (
            <CardBody className="text-muted">
              None is set up. You create one in Slack from a manifest, and enter its two secrets here.
            </CardBody>
          )
        }
      </QueryState>
      {dialog}
    </Card>
  );
}
