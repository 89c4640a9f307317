import { Hash, Mail, Webhook } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useTenant } from "@/components/api/tenant";
import { FormDialog } from "@/components/forms/form-dialog";
import { applyDocument, useChange } from "@/components/forms/use-apply";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { toast } from "@/components/ui/toast";
import type { Subscription } from "@/lib/notify/subscription";
import { eventName, titleOf } from "./words";

const ICONS = { email: Mail, standard: Webhook, slack: Hash };

type Props = { all: readonly Subscription[]; subscription: Subscription; index: number; onEdit: () => void };

export function SubscriptionRow({ all, subscription, index, onEdit }: Props): ReactNode {
  const tenant = useTenant();
  const [removing, setRemoving] = useState(false);
  const test = useChange(() => tenant.api("POST /notifications/{index}/test", { index }).send({}), "A test is queued");
  const remove = useChange(() => applyDocument(tenant.api, { notifications: all.toSpliced(index, 1) }), "Removed");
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
        <Button size="sm" onClick={onEdit}>
          Edit
        </Button>
        <Button size="sm" variant="ghost" onClick={() => setRemoving(true)}>
          Remove
        </Button>
      </div>
      {removing && (
        <FormDialog
          title="Remove this notification?"
          description={webhook ? "Its address and signing secret are forgotten." : titleOf(subscription)}
          action="Remove"
          danger
          change={remove}
          onSubmit={() => remove.mutate(undefined, { onSuccess: () => setRemoving(false) })}
          onClose={() => setRemoving(false)}
        />
      )}
    </li>
  );
}
