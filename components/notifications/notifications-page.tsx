"use client";

import { Bell, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useTenant } from "@/components/api/tenant";
import { useApi } from "@/components/api/use-api";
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
  const [editing, setEditing] = useState<number | null>(null);
  const all = query.data?.notifications;
  const add = all && (
    <Button variant="primary" onClick={() => setEditing(all.length)}>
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
          {({ notifications }) =>
            notifications.length === 0 ? (
              <EmptyState icon={Bell} title="Nobody is notified of waiting Plans">
                Add a mail to approvers, a Slack channel or a webhook.
              </EmptyState>
            ) : (
              <ul aria-label="Notifications" className="divide-y">
                {notifications.map((subscription, index) => (
                  <SubscriptionRow
                    // biome-ignore lint/suspicious/noArrayIndexKey: an entry has no name but its place
                    key={index}
                    all={notifications}
                    subscription={subscription}
                    index={index}
                    onEdit={() => setEditing(index)}
                  />
                ))}
              </ul>
            )
          }
        </QueryState>
      </Card>
      {all && <NoticeList />}
      {all && editing !== null && <SubscriptionDialog all={all} index={editing} onClose={() => setEditing(null)} />}
    </Page>
  );
}
