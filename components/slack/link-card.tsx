import { useQueryClient } from "@tanstack/react-query";
import { type ReactNode, useEffect, useState } from "react";
import type { TenantAnswer } from "@/components/api/routes";
import { useTenant } from "@/components/api/tenant";
import { useApi } from "@/components/api/use-api";
import { useChange } from "@/components/forms/use-apply";
import { Button } from "@/components/ui/button";
import { Card, CardBody, CardHeader } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code-block";
import { FormError, Notice } from "@/components/ui/notice";
import { QueryState } from "@/components/ui/query-state";
import { RelativeTime, useNow } from "@/components/ui/relative-time";
import { VisibleText } from "@/components/ui/visible-text";

type Own = TenantAnswer<"GET /slack/link">;

const SENDS: Record<NonNullable<Own["sends"]>, string> = {
  diffs: "A message has Approve and Reject where it shows the whole diff, and nothing in it is odd or stale.",
  outlines: "An owner has turned values off, so a message only outlines its Plan and links to it.",
  links: "This tenant requires single sign-on, so a message holds only a link.",
};

function Linked({ link, workspace }: Pick<Own, "workspace"> & { link: NonNullable<Own["link"]> }): ReactNode {
  const { api } = useTenant();
  const unlink = useChange(() => api("DELETE /slack/link").send(), "Unlinked");
  return (
    <>
      <div className="flex flex-wrap items-center justify-between gap-2">
        <p className="wrap-anywhere min-w-0">
          Linked to{" "}
          <span className="font-medium">
            <VisibleText text={link.name} />
          </span>
          {workspace && <VisibleText text={` in ${workspace}`} />}{" "}
          <RelativeTime time={link.linked_at} className="text-muted" />
        </p>
        <Button busy={unlink.isPending} onClick={() => unlink.mutate()}>
          Unlink
        </Button>
      </div>
      {link.fault && (
        <Notice tone="warning" title="The last message could not be sent, and is tried again">
          {link.fault}
        </Notice>
      )}
      <FormError error={unlink.error} />
    </>
  );
}

function Unlinked({ workspace, onAsked }: Pick<Own, "workspace"> & { onAsked: () => void }): ReactNode {
  const { api } = useTenant();
  const now = useNow();
  const ask = useChange(() => api("POST /slack/link").send({}));
  const code = ask.data && Date.parse(ask.data.expires_at) > now ? ask.data : null;
  if (code) {
    return (
      <>
        <p className="wrap-anywhere">
          In <VisibleText text={workspace ?? "Slack"} />, open the direct message to yourself, and send this command.
        </p>
        <CodeBlock code={code.command} copyLabel="Copy the command" />
        <p className="text-muted">
          It works once, for ten minutes. Give it to nobody: whoever sends it can vote as you.
        </p>
      </>
    );
  }
  return (
    <>
      <div className="flex flex-wrap items-center justify-between gap-2">
        <p>{ask.data ? "The command has expired." : "No Slack account is linked to you."}</p>
        <Button variant="primary" busy={ask.isPending} onClick={() => ask.mutate(undefined, { onSuccess: onAsked })}>
          Link my account
        </Button>
      </div>
      <FormError error={ask.error} />
    </>
  );
}

export function LinkCard(): ReactNode {
  const { api } = useTenant();
  const client = useQueryClient();
  const [hasAsked, setAsked] = useState(false);
  // The link is made in Slack, so the page has to look for it.
  const query = useApi(api("GET /slack/link"), {
    refetchInterval: ({ state }) => (hasAsked && !state.data?.link ? 1_500 : 15_000),
  });
  const isNewlyLinked = hasAsked && Boolean(query.data?.link);
  const linkedMembers = api("GET /slack").url;
  useEffect(() => {
    if (isNewlyLinked) void client.invalidateQueries({ queryKey: [linkedMembers] });
  }, [isNewlyLinked, client, linkedMembers]);
  const sends = query.data?.sends;
  return (
    <Card role="region" aria-label="Your account">
      <CardHeader title="Your account" description={sends && SENDS[sends]} />
      <QueryState query={query}>
        {({ link, workspace }) => (
          <CardBody className="flex flex-col gap-3">
            {!sends && <p className="text-muted">You can link your account once an owner has set up the Slack app.</p>}
            {sends && link && <Linked link={link} workspace={workspace} />}
            {sends && !link && <Unlinked workspace={workspace} onAsked={() => setAsked(true)} />}
          </CardBody>
        )}
      </QueryState>
    </Card>
  );
}
