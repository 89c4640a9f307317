import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { issueAt } from "@/components/api/client";
import { useTenant } from "@/components/api/tenant";
import { CredentialFields } from "@/components/connections/credential-fields";
import { isStdio, ServerAddress } from "@/components/connections/server-address";
import { FaultSummary, faultsUnder } from "@/components/forms/faults";
import { fromPairs, PairsField, toPairs } from "@/components/forms/pairs-field";
import { useChange } from "@/components/forms/use-apply";
import { drafting } from "@/components/forms/use-draft";
import { Button } from "@/components/ui/button";
import { Card, CardBody } from "@/components/ui/card";
import { Checkbox, Field, Input } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import type { ConfigChange } from "@/lib/apply/applying";
import type { Contract } from "@/lib/contract/schema/contract";
import { applyCorrections, type Correction, mergingPuts } from "@/lib/importer/correction";
import { type Json, own, stringifyJson } from "@/lib/platform/json";
import { attributeNames, type ConnectionDraft, connectionOf, secretLike } from "./connection-draft";
import type { Imported } from "./imported";
import { TrialResults } from "./trial-results";

type Props = {
  imported: Imported;
  /** With only the chosen Resources. */
  contract: Contract;
  /** The key of an App that is saved already, with its Connection. */
  saved: string | undefined;
  writable: readonly string[];
  draft: ConnectionDraft;
  onChange: (draft: ConnectionDraft) => void;
  onBack: () => void;
  onConnected: (changes: ConfigChange[], isTested: boolean) => void;
};

export function ConnectionStep({
  imported,
  contract,
  saved,
  writable,
  draft,
  onChange,
  onBack,
  onConnected,
}: Props): ReactNode {
  const tenant = useTenant();
  const { change, bind } = drafting(draft, onChange);
  const [declined, setDeclined] = useState<Correction[]>([]);
  const connection = connectionOf(draft, imported);
  const puts = imported.readyMade ? [] : mergingPuts(contract).filter(({ resource }) => writable.includes(resource));
  const isServer = contract.protocol === "mcp";
  const unlisted = (contract.resources ?? []).filter(
    ({ operations }) => isServer && operations?.detail && !operations.list,
  );
  const request = { ...connection, ids: fromPairs(toPairs(draft.ids).filter(({ value }) => value.trim())) };
  const test = useMutation({
    async mutationFn(tested: typeof request) {
      const contract_json = stringifyJson(contract as Json);
      if (saved)
        return tenant.api("POST /apps/{key}/setup/test", { key: saved }).send({ contract_json, ids: tested.ids });
      const answer = await tenant.api("POST /contracts/test").send({ ...tested, contract_json });
      // Corrections are for an import's guesses, and a ready-made Contract has none.
      if (!imported.readyMade) return answer;
      return { ...answer, results: answer.results.map((each) => ({ ...each, corrections: [] })) };
    },
  });
  // Results say nothing about an address or a credential that has been edited since.
  const trial = JSON.stringify(test.variables) === JSON.stringify(request) ? test.data : undefined;
  const hasPassed = trial?.results.some(({ outcome }) => outcome === "read" || outcome === "empty") ?? false;
  const connect = useChange(async () => {
    const corrections = trial?.results.flatMap((each) => each.corrections).filter((each) => !declined.includes(each));
    const edited = applyCorrections(contract, [...(corrections ?? []), ...(draft.putMerges ? puts : [])]);
    const secret = trial?.credential ? secretLike(trial.credential, draft) : connection.secret;
    const contract_json = stringifyJson(edited as Json);
    const access = { contract_json, writable: [...writable], agent: draft.agent.trim() };
    const { changes } = await (saved
      ? tenant.api("POST /apps/{key}/setup/finish", { key: saved }).send(access)
      : tenant.api("POST /connect").send({ ...connection, ...access, secret, withheld: imported.readyMade?.withheld }));
    onConnected(changes, hasPassed);
  });
  const error = connect.submittedAt > test.submittedAt ? connect.error : test.error;

  return (
    <Form onSubmit={() => test.isPending || test.mutate(request)}>
      <Card>
        <CardBody className="flex flex-col gap-4">
          {!saved && (
            <>
              {isServer ? (
                <ServerAddress
                  value={draft.address}
                  onChange={(address) => change({ address })}
                  error={issueAt(error, "/base_url")}
                />
              ) : (
                <Field
                  label="Address of the API"
                  hint={connection.base_url !== draft.address && `Requests go to ${connection.base_url}.`}
                  error={issueAt(error, "/base_url")}
                >
                  <Input
                    required
                    inputMode="url"
                    spellCheck={false}
                    placeholder="https://app.example.com"
                    {...bind("address")}
                  />
                </Field>
              )}
              <div className="grid gap-4 sm:grid-cols-2">
                <CredentialFields
                  value={draft.credential}
                  onChange={(credential) => change({ credential })}
                  faultAt={faultsUnder(error, "/secret")}
                />
              </div>
            </>
          )}
          {attributeNames(draft).map((name) => (
            <Field
              key={name}
              label={`Your ${name} in ${contract.name}`}
              hint={`${contract.name} is told whom each call is for, so the credential must be one that may act for others, usually an administrator's.`}
              error={issueAt(error, `/attributes/${name}`)}
            >
              <Input
                required={imported.readyMade !== undefined}
                spellCheck={false}
                autoCapitalize="none"
                className="max-w-sm"
                value={own(draft.attributes, name) ?? ""}
                onChange={({ target }) => change({ attributes: { ...draft.attributes, [name]: target.value } })}
              />
            </Field>
          ))}
          <Field
            label="Agent"
            hint="A new one, or one that gains this App."
            error={issueAt(error, "/agent")}
            className="max-w-sm"
          >
            <Input required spellCheck={false} {...bind("agent")} />
          </Field>
          {unlisted.map(({ key }) => (
            <Field
              key={key}
              label={`Id of one ${key}`}
              hint="Optional. It has no list, so the test needs an id to read one."
              error={issueAt(error, `/ids/${key}`)}
              className="max-w-sm"
            >
              <Input
                spellCheck={false}
                autoCapitalize="none"
                value={own(draft.ids, key) ?? ""}
                onChange={({ target }) => change({ ids: { ...draft.ids, [key]: target.value } })}
              />
            </Field>
          ))}
          {!saved && (!isStdio(draft.address) || draft.headers.length > 0) && (
            <PairsField
              label="Headers"
              noun="header"
              error={issueAt(error, "/headers")}
              pairs={draft.headers}
              onChange={(headers) => change({ headers })}
            />
          )}
          {!saved && (
            <PairsField
              label={isServer ? "Fixed parameters" : "Fixed path parameters"}
              noun="parameter"
              hint="Such as an account's id. The agent then cannot choose another."
              error={issueAt(error, "/context")}
              pairs={draft.context}
              onChange={(context) => change({ context })}
            />
          )}
          {puts.length > 0 && (
            <div>
              <Checkbox
                label="This App's PUT changes only the fields that it is sent"
                checked={draft.putMerges}
                onChange={({ target }) => change({ putMerges: target.checked })}
              />
              <p className="pl-6 text-muted text-xs">
                Unless you are sure, leave this off. An update then sends every writable field, so that none is cleared.
              </p>
            </div>
          )}
        </CardBody>
      </Card>
      <div aria-live="polite" className="empty:hidden">
        {trial && <TrialResults trial={trial} declined={declined} onChange={setDeclined} />}
      </div>
      <FaultSummary error={error} />
      <div className="flex flex-wrap justify-end gap-2">
        <Button className="mr-auto" onClick={onBack}>
          Back
        </Button>
        <Button type="submit" variant={hasPassed ? "secondary" : "primary"} busy={test.isPending}>
          {trial ? "Test again" : "Test"}
        </Button>
        <Button
          variant={hasPassed ? "primary" : "secondary"}
          busy={connect.isPending}
          onClick={({ currentTarget }) => currentTarget.form?.reportValidity() && connect.mutate()}
        >
          {hasPassed ? "Connect" : trial ? "Connect anyway" : "Connect without a test"}
        </Button>
      </div>
    </Form>
  );
}
