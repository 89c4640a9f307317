import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { faultsUnder } from "@/components/forms/faults";
import { FormDialog } from "@/components/forms/form-dialog";
import { useDraft } from "@/components/forms/use-draft";
import { useSave } from "@/components/forms/use-save";
import { useAppOutlines } from "@/components/forms/use-suggestions";
import { Field, Input, Select } from "@/components/ui/field";
import { visible } from "@/components/ui/visible-text";
import { NEW_CREDENTIAL, secretOf } from "./credential";
import { CredentialFields } from "./credential-fields";
import { draftOf, settingsOf } from "./settings-draft";
import { FurtherSettings, NeededSettings, TiedCustomer } from "./settings-fields";

export function NewConnectionDialog({ onClose }: { onClose: () => void }): ReactNode {
  const { base } = useTenant();
  const router = useRouter();
  const apps = useAppOutlines() ?? [];
  const { draft, change, bind } = useDraft({ name: "", app: "", customer: "", credential: NEW_CREDENTIAL });
  const settings = useDraft(draftOf());
  const name = draft.name.trim();
  const app = apps.find(({ key }) => key === draft.app) ?? apps[0];
  const { save } = useSave("connections", undefined, `Added ${name}.`);
  const faultAt = faultsUnder(save.error, "/connections/0");

  function submit(): void {
    const entry = { name, app: app?.key, customer: draft.customer.trim() || null, secret: secretOf(draft.credential) };
    save.mutate(
      { ...entry, ...settingsOf(settings.draft) },
      { onSuccess: () => router.push(`${base}/connections/${name}`) },
    );
  }

  return (
    <FormDialog title="New Connection" action="Add Connection" change={save} onSubmit={submit} onClose={onClose}>
      <Field label="Name" hint="It never changes, and is never used again." error={faultAt("name")}>
        <Input required placeholder="notes-main" {...bind("name")} />
      </Field>
      <Field label="App" error={faultAt("app")}>
        <Select
          required
          value={app?.key ?? ""}
          onChange={({ target }) => {
            change({ app: target.value });
            settings.change({ context: [] });
          }}
        >
          {apps.map(({ key, name: label }) => (
            <option key={key} value={key}>
              {visible(label)}
            </option>
          ))}
        </Select>
      </Field>
      <NeededSettings app={app} settings={settings} faultAt={faultAt} />
      <CredentialFields
        value={draft.credential}
        onChange={(credential) => change({ credential })}
        faultAt={(key) => faultAt(`secret/${key}`)}
      />
      <TiedCustomer error={faultAt("customer")} {...bind("customer")} />
      <details open={save.isError || undefined}>
        <summary className="font-medium text-muted hover:text-ink">Headers and limits</summary>
        <div className="flex flex-col gap-4 pt-4">
          <FurtherSettings app={app} settings={settings} faultAt={faultAt} />
        </div>
      </details>
    </FormDialog>
  );
}
