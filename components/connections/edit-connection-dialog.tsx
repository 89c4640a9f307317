import type { ReactNode } from "react";
import { faultsUnder } from "@/components/forms/faults";
import { FormDialog } from "@/components/forms/form-dialog";
import { drafting } from "@/components/forms/use-draft";
import { useEditing } from "@/components/forms/use-save";
import { useAppOutlines } from "@/components/forms/use-suggestions";
import { Notice } from "@/components/ui/notice";
import type { ConnectionDetail } from "@/lib/admin/views/connections";
import { originOf } from "@/lib/upstream/address";
import { kindOf, NEW_CREDENTIAL, secretOf } from "./credential";
import { CredentialFields } from "./credential-fields";
import { isStdio } from "./server-address";
import { draftOf, settingsOf } from "./settings-draft";
import { FurtherSettings, NeededSettings, TiedCustomer } from "./settings-fields";
import { entryOf } from "./use-amend-connection";

export function EditConnectionDialog({
  connection,
  onClose,
}: {
  connection: ConnectionDetail;
  onClose: () => void;
}): ReactNode {
  const app = useAppOutlines()?.find(({ key }) => key === connection.app);
  const { draft, change, bind, read, save } = useEditing(
    "connections",
    connection,
    (read) => ({
      customer: read.customer ?? "",
      credential: { ...NEW_CREDENTIAL, kind: kindOf(read.secret_type) },
      settings: draftOf(read.settings),
    }),
    () => `Saved ${connection.name}.`,
  );
  const settings = drafting(draft.settings, (changed) => change({ settings: changed }));
  const faultAt = faultsUnder(save.error, "/connections/0");
  const address = settings.draft.base_url.trim();
  const moves = URL.canParse(address) && originOf(address) !== originOf(read.settings.base_url);

  function submit(): void {
    const changes = { ...settingsOf(settings.draft, read.settings), customer: draft.customer.trim() || null };
    save.mutate(
      { ...entryOf(read), ...changes, secret: moves ? secretOf(draft.credential) : undefined },
      { onSuccess: onClose },
    );
  }

  return (
    <FormDialog
      title={`Edit ${connection.name}`}
      description="Runs that have begun keep the settings that they began with."
      action="Save"
      change={save}
      onSubmit={submit}
      onClose={onClose}
    >
      <NeededSettings app={app} settings={settings} faultAt={faultAt} />
      {moves && (
        <>
          <Notice tone="warning">
            {[address, read.settings.base_url].some(isStdio)
              ? "This is another server."
              : "This address has another host, port or scheme."}{" "}
            Enter the credential again. Runs that use the old address will end.
          </Notice>
          <CredentialFields
            value={draft.credential}
            onChange={(credential) => change({ credential })}
            faultAt={(key) => faultAt(`secret/${key}`)}
          />
        </>
      )}
      <TiedCustomer error={faultAt("customer")} {...bind("customer")} />
      <FurtherSettings app={app} settings={settings} faultAt={faultAt} />
    </FormDialog>
  );
}
