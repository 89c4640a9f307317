import { Hash, Mail, Webhook } from "lucide-react";
import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { FormDialog } from "@/components/forms/form-dialog";
import { useChange } from "@/components/forms/use-apply";
import { useSave } from "@/components/forms/use-save";
import type { OpenDialog } from "@/components/listing/use-dialogs";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { toast } from "@/components/ui/toast";
import type { Subscription } from "@/lib/notify/subscription";
import { placeOf, type Subscriptions } from "./place";
import { SubscriptionDialog } from "./subscription-dialog";
import { eventName, titleOf } from "./words";

const ICONS = { email: Mail, standard: Webhook, slack: Hash };

type RemovalProps = { opened: Subscriptions; entry: Subscription; onClose: () => void };

function RemovalDialog({ opened, entry, onClose }: RemovalProps): ReactNode {
  const { read, save } = useSave("notifications", opened, "Removed", {
    hasEntry: (newer) => placeOf(entry, opened, newer) >= 0,
  });
  return (
    <FormDialog
      title="Remove this notification?"
      description={entry.webhook ? "Its address and signing secret are forgotten." : titleOf(entry)}
      action="Remove"
      danger
      change={save}
      onSubmit={() =>
        save.mutate(read.notifications.toSpliced(placeOf(entry, opened, read), 1), { onSuccess: onClose })
      }
      onClose={onClose}
    />
  );
}

type Props = { all: Subscriptions; subscription: Subscription; index: number; open: OpenDialog };

export function SubscriptionRow({ all, subscription, index, open }: Props): ReactNode {
  const tenant = useTenant();
  const test = useChange(() => tenant.api("POST /notifications/{index}/test", { index }).send({}), "A test is queued");
  const { events, webhook } = subscription;
  const Icon = ICONS[webhook?.format ?? "email"];
  return (
    <li className="flex flex-wrap items-center gap-x-3 gap-y-2 px-4 py-3">
      <Icon className="size-4 shrink-0 text-muted" />
      <div className="min-w-0 flex-1 basis-56">
        <p className="font-medium">{titleOf(subscription)}</p>
        {webhook && <p className="wrap-anywhere font-mono text-muted text-xs">{webhook.url}</p>}
      </div>
      <div className="flex flex-wrap gap-1">
        {[...new Set(events)].map((event) => (
          <Badge key={event}>{eventName(event)}</Badge>
        ))}
      </div>
      <div className="ml-auto flex gap-1">
        <Button
          size="sm"
          busy={test.isPending}
          onClick={() => test.mutate(undefined, { onError: ({ message }) => toast.error(message) })}
        >
          Send a test
        </Button>
        <Button
          size="sm"
          onClick={() => open((onClose) => <SubscriptionDialog opened={all} entry={subscription} onClose={onClose} />)}
        >
          Edit
        </Button>
        <Button
          size="sm"
          variant="ghost"
          onClick={() => open((onClose) => <RemovalDialog opened={all} entry={subscription} onClose={onClose} />)}
        >
          Remove
        </Button>
      </div>
    </li>
  );
}
