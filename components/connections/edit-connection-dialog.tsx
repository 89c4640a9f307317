import type { ReactNode } from "react";
import { faultsUnder } from "@/components/forms/faults";
import { FormDialog } from "@/components/forms/form-dialog";
import { useDraft } from "@/components/forms/use-draft";
import { useAppOutlines } from "@/components/forms/use-suggestions";
import { Notice } from "@/components/ui/notice";
import type { ConnectionDetail } from "@/lib/admin/views/connections";
import { originOf } from "@/lib/upstream/address";
import { kindOf, NEW_CREDENTIAL, secretOf } from "./credential";
import { CredentialFields } from "./credential-fields";
import { isStdio } from "./server-address";
import { draftOf, settingsOf } from "./settings-draft";
import { FurtherSettings, NeededSettings, TiedCustomer } from "./settings-fields";
import { useAmendConnection } from "./use-amend-connection";

export function EditConnectionDialog({
  connection,
  onClose,
}: {
  connection: ConnectionDetail;
  onClose: () => void;
}): ReactNode {
  const app = useAppOutlines()?.find(({ key }) => key === connection.app);
  const { draft, change, bind } = useDraft({
    customer: connection.customer ?? "",
    credential: { ...NEW_CREDENTIAL, kind: kindOf(connection.secret_type) },
  });
  const settings = useDraft(draftOf(connection.settings));
  const save = useAmendConnection(connection.name, `Saved ${connection.name}.`);
  const faultAt = faultsUnder(save.error, "/connections/0");
  const address = settings.draft.base_url.trim();
  const moves = URL.canParse(address) && originOf(address) !== originOf(connection.base_url);

  function submit(): void {
    const changes = { ...settingsOf(settings.draft, connection.settings), customer: draft.customer.trim() || null };
    save.mutate({ ...changes, secret: moves ? secretOf(draft.credential) : undefined }, { onSuccess: onClose });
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
            {[address, connection.base_url].some(isStdio)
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
