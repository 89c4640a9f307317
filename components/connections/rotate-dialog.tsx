import { type ReactNode, useState } from "react";
import { faultsUnder } from "@/components/forms/faults";
import { FormDialog } from "@/components/forms/form-dialog";
import { useSave } from "@/components/forms/use-save";
import { Button } from "@/components/ui/button";
import { Checkbox } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import type { ConnectionDetail } from "@/lib/admin/views/connections";
import { CallerFields, callerOf, useTestCaller } from "./caller-fields";
import { TestResult, useConnectionTest } from "./connection-test";
import { type CredentialDraft, changesOf, kindOf, secretOf } from "./credential";
import { CredentialFields } from "./credential-fields";
import { entryOf } from "./use-amend-connection";

/** A person's consent is for these, and outlives a change of any other part. */
const GRANT_PARTS = ["token_url", "client_id", "scope"];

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
  const [afresh, setAfresh] = useState(false);
  // A bearer token is all of its credential, so it replaces even one that can no longer be read.
  const canKeep = credential.kind === read.secret_type && credential.kind !== "bearer";
  const keeps = canKeep && !afresh;
  const changes = changesOf(credential);
  const isEmpty = keeps && Object.keys(changes).length === 0;
  const given = keeps ? { secret_changes: changes } : { secret: secretOf(credential) ?? undefined };
  const at = keeps ? "/secret_changes" : "/secret";
  const faultAt = save.error ? faultsUnder(save.error, `/connections/0${at}`) : faultsUnder(test.error, at);
  const endsConsent = read.secret_type === "oauth2" && (!keeps || GRANT_PARTS.some((key) => key in changes));
  const [hint, setHint] = useState<Error | null>(null);

  function submit(): void {
    setHint(isEmpty ? new Error("Enter the part that has changed.") : null);
    if (!isEmpty)
      save.mutate({ ...entryOf(read), ...(keeps ? given : { secret: secretOf(credential) }) }, { onSuccess: onClose });
  }

  return (
    <FormDialog
      title={`New credential for ${connection.name}`}
      description="The next call uses it, also in Runs that have begun. Revoke the old one in the App afterwards."
      action="Replace credential"
      change={{ isPending: save.isPending, error: (isEmpty ? hint : null) ?? save.error ?? test.error }}
      onSubmit={submit}
      onClose={onClose}
    >
      <CredentialFields
        value={credential}
        keeps={keeps}
        faultAt={faultAt}
        onChange={(changed) => {
          setCredential(changed);
          test.reset();
        }}
      />
      {canKeep && (
        <Checkbox
          label="Keep the stored parts that I leave empty"
          checked={!afresh}
          onChange={({ target }) => setAfresh(!target.checked)}
        />
      )}
      {endsConsent && (
        <Notice tone="warning">
          If a person authorized this Connection, another token address, client or scope ends their consent. They must
          then authorize it again.
        </Notice>
      )}
      {credential.kind !== "none" && credential.kind !== "oauth2" && (
        <div className="flex flex-col gap-4 border-t pt-4">
          <CallerFields connection={connection} caller={caller} error={test.error} />
          <Button
            className="self-start"
            busy={test.isPending}
            onClick={() => test.mutate({ ...given, ...callerOf(caller) })}
          >
            Try it first
          </Button>
        </div>
      )}
      <TestResult test={test.data} />
    </FormDialog>
  );
}
