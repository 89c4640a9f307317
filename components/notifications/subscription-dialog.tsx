import { type ReactNode, useState } from "react";
import { faultsUnder } from "@/components/forms/faults";
import { FormDialog } from "@/components/forms/form-dialog";
import { useEditing } from "@/components/forms/use-save";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code-block";
import { Checkbox, Field, Input, Select } from "@/components/ui/field";
import { NOTICE_EVENTS, type NoticeEvent, type Subscription } from "@/lib/notify/subscription";
import { placeOf, type Subscriptions } from "./place";
import { eventName } from "./words";

const HINTS: Record<string, string> = {
  approvers: "Each member who can decide the Plan. A burst of Plans makes one mail.",
  principal: "The member for whom the agent acts.",
  slack: "Through an incoming webhook. It names no record.",
  standard: "JSON, signed by the Standard Webhooks scheme. It holds no value of any record.",
};

function newSecret(): string {
  return `whsec_${btoa(String.fromCharCode(...crypto.getRandomValues(new Uint8Array(32))))}`;
}

/** With no `entry`, it adds one. */
type Props = { opened: Subscriptions; entry?: Subscription; onClose: () => void };

function draftOf(entry: Subscription | undefined) {
  return {
    to: String(entry?.webhook?.format ?? entry?.email ?? "approvers"),
    url: entry?.webhook?.url ?? "",
    events: entry?.events ?? (["plan.awaiting"] as NoticeEvent[]),
    replacesSecret: false,
  };
}

export function SubscriptionDialog({ opened, entry, onClose }: Props): ReactNode {
  const { draft, change, bind, read, save } = useEditing(
    "notifications",
    opened,
    (read) => draftOf(read.notifications[placeOf(entry, opened, read)]),
    () => "Saved",
    { hasEntry: (newer) => placeOf(entry, opened, newer) >= 0 },
  );
  const all = read.notifications;
  const index = placeOf(entry, opened, read);
  const old = all[index];
  const { to, events } = draft;
  const url = draft.url.trim();
  const [secret] = useState(newSecret);
  const isWebhook = to === "slack" || to === "standard";
  const isKnown = all.some(({ webhook }) => webhook?.url === url && webhook.format === to);
  const setsSecret = to === "standard" && (draft.replacesSecret || !isKnown);
  const faultAt = faultsUnder(save.error, `/notifications/${index}`);
  const toggle = (event: NoticeEvent): void =>
    change({ events: NOTICE_EVENTS.filter((each) => events.includes(each) !== (each === event)) });

  function submit(): void {
    const webhook = { url, format: to, secret: setsSecret ? secret : undefined };
    const edited = isWebhook ? { events, webhook, email: old?.webhook && old.email } : { events, email: to };
    save.mutate((all as object[]).toSpliced(index, 1, edited), { onSuccess: onClose });
  }

  return (
    <FormDialog
      title={entry ? "Edit notification" : "Add notification"}
      action="Save"
      change={save}
      onSubmit={submit}
      onClose={onClose}
    >
      <Field label="Send" hint={HINTS[to]}>
        <Select {...bind("to")}>
          <option value="approvers">Mail to approvers</option>
          <option value="principal">Mail to the principal</option>
          <option value="slack">A message to Slack</option>
          <option value="standard">A webhook</option>
        </Select>
      </Field>
      {isWebhook && (
        <Field label="Address" error={faultAt("webhook/url")}>
          <Input type="url" placeholder="https://" autoComplete="off" required {...bind("url")} />
        </Field>
      )}
      {setsSecret && (
        <div className="flex flex-col gap-1.5">
          <p className="font-medium">Signing secret</p>
          <CodeBlock code={secret} copyLabel="Copy the signing secret" />
          <p className="text-muted text-xs">Give it to the receiver now. It is not shown again.</p>
        </div>
      )}
      {to === "standard" && !setsSecret && (
        <Button size="sm" className="self-start" onClick={() => change({ replacesSecret: true })}>
          Replace the signing secret
        </Button>
      )}
      <fieldset className="flex flex-col">
        <legend className="mb-1 font-medium">When</legend>
        {NOTICE_EVENTS.map((event) => (
          <Checkbox
            key={event}
            label={eventName(event)}
            checked={events.includes(event)}
            onChange={() => toggle(event)}
          />
        ))}
      </fieldset>
    </FormDialog>
  );
}
