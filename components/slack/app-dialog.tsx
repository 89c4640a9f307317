import type { ReactNode } from "react";
import type { TenantAnswer } from "@/components/api/routes";
import { useTenant } from "@/components/api/tenant";
import { useApi } from "@/components/api/use-api";
import { faultsUnder } from "@/components/forms/faults";
import { FormDialog } from "@/components/forms/form-dialog";
import { useEditing, useSave } from "@/components/forms/use-save";
import { CodeBlock } from "@/components/ui/code-block";
import { Checkbox, Field, Input } from "@/components/ui/field";
import { plural } from "@/components/ui/format";
import { Notice } from "@/components/ui/notice";

export type Setup = TenantAnswer<"GET /slack">;

type Props = { opened: Setup; onClose: () => void };

export function AppDialog({ opened, onSaved, onClose }: Props & { onSaved: () => void }): ReactNode {
  const { draft, change, bind, read, save } = useEditing(
    "slack",
    opened,
    ({ values }) => ({ values: values ?? true, bot_token: "", signing_secret: "" }),
    () => "Saved",
  );
  const isNew = read.values === null;
  const faultAt = faultsUnder(save.error, "/slack");
  const secret = { type: "password", autoComplete: "new-password", required: isNew };
  const keeps = isNew ? "" : " Leave it empty to keep the stored one.";

  function submit(): void {
    const { values, bot_token, signing_secret } = draft;
    const section = { values, bot_token: bot_token || undefined, signing_secret: signing_secret || undefined };
    save.mutate(section, {
      onSuccess() {
        onSaved();
        onClose();
      },
    });
  }

  return (
    <FormDialog
      title={isNew ? "Set up Slack" : "Edit the Slack app"}
      action="Save"
      wide
      change={save}
      onSubmit={submit}
      onClose={onClose}
    >
      {!read.public_url.startsWith("https:") && (
        <Notice tone="warning" title={`Slack cannot call ${read.public_url}`}>
          Linking and buttons need a public HTTPS address. The operator sets it in COUNTERSIGN_URL.
        </Notice>
      )}
      <details open={isNew}>
        <summary className="w-fit font-medium">The app's manifest</summary>
        <p className="my-2">
          In{" "}
          <a href="https://api.slack.com/apps" target="_blank" rel="noreferrer" className="link">
            Slack's list of your apps
          </a>
          , create an app from this manifest, and install it in your workspace.
        </p>
        <CodeBlock
          code={JSON.stringify(read.manifest, null, 2)}
          copyLabel="Copy the manifest"
          className="[&>pre]:max-h-40"
        />
      </details>
      <Field
        label="Bot token"
        hint={`Under OAuth & Permissions.${keeps}${isNew ? "" : " One for another workspace unlinks everyone."}`}
        error={faultAt("bot_token")}
      >
        <Input {...secret} {...bind("bot_token")} />
      </Field>
      {!isNew && draft.bot_token !== "" && <DueMessages risk="If this token is for another workspace" />}
      <Field label="Signing secret" hint={`Under Basic Information.${keeps}`} error={faultAt("signing_secret")}>
        <Input {...secret} {...bind("signing_secret")} />
      </Field>
      <div>
        <Checkbox
          label="Show records' values in direct messages"
          checked={draft.values}
          onChange={({ target }) => change({ values: target.checked })}
        />
        <p className="text-muted text-xs">Without them, a message has no diff and no buttons.</p>
      </div>
    </FormDialog>
  );
}

/** It follows the count while it is shown, so that an owner can wait for the last update. */
function DueMessages({ risk }: { risk: string }): ReactNode {
  const { data } = useApi(useTenant().api("GET /slack"), { refetchInterval: 2_000, staleTime: 0 });
  if (!data?.messages_due) return null;
  return (
    <Notice tone="warning" role="status" title={`${plural(data.messages_due, "message")} still to be updated`}>
      {risk}, values may stay in Slack for good. This warning goes once all are up to date.
    </Notice>
  );
}

export function RemovalDialog({ opened, onClose }: Props): ReactNode {
  const { save } = useSave("slack", opened, "Removed");
  return (
    <FormDialog
      title="Remove the Slack app?"
      description="Everyone is unlinked. Messages stay in Slack as they are, and their buttons stop working. To take the values out of them, turn values off first."
      action="Remove"
      danger
      change={save}
      onSubmit={() => save.mutate({ removed: true }, { onSuccess: onClose })}
      onClose={onClose}
    >
      <DueMessages risk="If you remove the app now" />
    </FormDialog>
  );
}
