import { type ReactNode, useState } from "react";
import { faultsUnder } from "@/components/forms/faults";
import { FormDialog } from "@/components/forms/form-dialog";
import { useSave } from "@/components/forms/use-save";
import { Button } from "@/components/ui/button";
import type { ConnectionDetail } from "@/lib/admin/views/connections";
import { CallerFields, callerOf, useTestCaller } from "./caller-fields";
import { TestResult, useConnectionTest } from "./connection-test";
import { type CredentialDraft, kindOf, secretOf } from "./credential";
import { CredentialFields } from "./credential-fields";
import { entryOf } from "./use-amend-connection";

export function RotateDialog({
  connection,
  onClose,
}: {
  connection: ConnectionDetail;
  onClose: () => void;
}): ReactNode {
  const [credential, setCredential] = useState<CredentialDraft>({
    kind: kindOf(connection.secret_type ?? "bearer"),
    parts: {},
  });
  const { read, save } = useSave("connections", connection, "Replaced the credential.");
  const test = useConnectionTest(connection.name);
  const caller = useTestCaller();
  const secret = secretOf(credential);
  const faultAt = save.error ? faultsUnder(save.error, "/connections/0/secret") : faultsUnder(test.error, "/secret");
  return (
    <FormDialog
      title={`New credential for ${connection.name}`}
      description="The next call uses it, also in Runs that have begun. Revoke the old one in the App afterwards."
      action="Replace credential"
      change={{ isPending: save.isPending, error: save.error ?? test.error }}
      onSubmit={() => save.mutate({ ...entryOf(read), secret }, { onSuccess: onClose })}
      onClose={onClose}
    >
      <CredentialFields
        value={credential}
        faultAt={faultAt}
        onChange={(changed) => {
          setCredential(changed);
          test.reset();
        }}
      />
      {secret && credential.kind !== "oauth2" && (
        <div className="flex flex-col gap-4 border-t pt-4">
          <CallerFields connection={connection} caller={caller} error={test.error} />
          <Button
            className="self-start"
            busy={test.isPending}
            onClick={() => test.mutate({ secret, ...callerOf(caller) })}
          >
            Try it first
          </Button>
        </div>
      )}
      <TestResult test={test.data} />
    </FormDialog>
  );
}
