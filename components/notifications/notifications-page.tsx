"use client";

import { Bell, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { useApi } from "@/components/api/use-api";
import { useDialogs } from "@/components/listing/use-dialogs";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Notice } from "@/components/ui/notice";
import { Page, PageHeader } from "@/components/ui/page-header";
import { QueryState } from "@/components/ui/query-state";
import { NoticeList } from "./notice-list";
import { SubscriptionDialog } from "./subscription-dialog";
import { SubscriptionRow } from "./subscription-row";

export function NotificationsPage(): ReactNode {
  const query = useApi(useTenant().api("GET /notifications"));
  const [dialog, open] = useDialogs();
  const all = query.data;
  const add = all && (
    <Button variant="primary" onClick={() => open((onClose) => <SubscriptionDialog opened={all} onClose={onClose} />)}>
      <Plus />
      Add notification
    </Button>
  );
  return (
    <Page>
      <PageHeader
        title="Notifications"
        description="Who is notified of which events. A notice links to the console. Opening the link never approves or rejects a Plan."
        actions={add}
      />
      {query.data?.mail === false && (
        <Notice title="This server sends no mail">
          The operator can set SMTP_URL. Until then, webhooks work, and invitations are links to copy.
        </Notice>
      )}
      <Card>
        <QueryState query={query}>
          {(read) =>
            read.notifications.length === 0 ? (
              <EmptyState icon={Bell} title="Nobody is notified of waiting Plans">
                Add a mail to approvers, a Slack channel or a webhook.
              </EmptyState>
            ) : (
              <ul aria-label="Notifications" className="divide-y">
                {read.notifications.map((subscription, index) => (
                  <SubscriptionRow
                    // biome-ignore lint/suspicious/noArrayIndexKey: an entry has no name but its place
                    key={index}
                    all={read}
                    subscription={subscription}
                    index={index}
                    open={open}
                  />
                ))}
              </ul>
            )
          }
        </QueryState>
      </Card>
      {all && <NoticeList />}
      {dialog}
    </Page>
  );
}
