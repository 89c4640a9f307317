import { type ReactNode, useState } from "react";
import { useTenant } from "@/components/api/tenant";
import { faultsUnder } from "@/components/forms/faults";
import { FormDialog } from "@/components/forms/form-dialog";
import { applyDocument, useChange } from "@/components/forms/use-apply";
import { useDraft } from "@/components/forms/use-draft";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code-block";
import { Checkbox, Field, Input, Select } from "@/components/ui/field";
import { NOTICE_EVENTS, type NoticeEvent, type Subscription } from "@/lib/notify/subscription";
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

/** An `index` past the end adds an entry. */
type Props = { all: readonly Subscription[]; index: number; onClose: () => void };

export function SubscriptionDialog({ all, index, onClose }: Props): ReactNode {
  const tenant = useTenant();
  const old = all[index];
  const { draft, change, bind } = useDraft({
    to: String(old?.webhook?.format ?? old?.email ?? "approvers"),
    url: old?.webhook?.url ?? "",
    events: old?.events ?? (["plan.awaiting"] as NoticeEvent[]),
    replacesSecret: false,
  });
  const { to, events } = draft;
  const url = draft.url.trim();
  const [secret] = useState(newSecret);
  const isWebhook = to === "slack" || to === "standard";
  const isKnown = all.some(({ webhook }) => webhook?.url === url && webhook.format === to);
  const setsSecret = to === "standard" && (draft.replacesSecret || !isKnown);
  const save = useChange(() => {
    const webhook = { url, format: to, secret: setsSecret ? secret : undefined };
    const entry = isWebhook ? { events, webhook, email: old?.webhook && old.email } : { events, email: to };
    return applyDocument(tenant.api, { notifications: (all as object[]).toSpliced(index, 1, entry) });
  }, "Saved");
  const faultAt = faultsUnder(save.error, `/notifications/${index}`);
  const toggle = (event: NoticeEvent): void =>
    change({ events: NOTICE_EVENTS.filter((each) => events.includes(each) !== (each === event)) });

  return (
    <FormDialog
      title={old ? "Edit notification" : "Add notification"}
      action="Save"
      change={save}
      onSubmit={() => save.mutate(undefined, { onSuccess: onClose })}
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
