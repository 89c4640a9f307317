import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { issueAt } from "@/components/api/client";
import { useTenant } from "@/components/api/tenant";
import { useConnectionTest } from "@/components/connections/connection-test";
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
import { Notice } from "@/components/ui/notice";
import type { Contract } from "@/lib/contract/schema/contract";
import { applyCorrections, mergingPuts } from "@/lib/importer/correction";
import { type Json, own, stringifyJson } from "@/lib/platform/json";
import { grantsOf } from "./access";
import { attributeNames, type ConnectionDraft, connectionOf, correctedBy } from "./connection-draft";
import { TrialResults } from "./trial-results";
import { acceptedCorrections, correctionsAfter, type Done, declining, isDeclined, verdictOf, type Work } from "./work";

type Props = {
  work: Work;
  /** With only the chosen Resources. */
  contract: Contract;
  /** The key of an App that is saved already, with its Connection. */
  saved: string | undefined;
  /** What a reload took, and must be typed again. */
  missing: readonly string[];
  onChange: (part: Partial<Work> | ((now: Work) => Partial<Work>)) => void;
  onBack: () => void;
  onConnected: (done: Done) => void;
};

function requestOf(draft: ConnectionDraft, { imported }: Work) {
  return { ...connectionOf(draft, imported), ids: fromPairs(toPairs(draft.ids).filter(({ value }) => value.trim())) };
}

/** Results say nothing about an address, a credential or a choice of Resources that has been edited since. */
function subjectOf(draft: ConnectionDraft, work: Work): string {
  return JSON.stringify([requestOf(draft, work), [...work.picked.keys()].sort(), [...work.confirmed].sort()]);
}

export function ConnectionStep({ work, contract, saved, missing, onChange, onBack, onConnected }: Props): ReactNode {
  const tenant = useTenant();
  const { imported, draft, tested } = work;
  const { change, bind } = drafting(draft, (draft) => onChange({ draft }));
  const connection = connectionOf(draft, imported);
  const grants = grantsOf(contract, work.picked, imported.readyMade?.withheld);
  const puts = imported.readyMade
    ? []
    : mergingPuts(contract).filter(({ resource }) => grants.writable.includes(resource));
  const isServer = contract.protocol === "mcp";
  const { resources = [] } = contract;
  const unlisted = resources.filter(({ operations }) => isServer && operations?.detail && !operations.list);
  const test = useMutation({
    mutationFn(asked: Work) {
      const request = { ...requestOf(asked.draft, asked), contract_json: stringifyJson(contract as Json) };
      const { contract_json, ids } = request;
      return saved
        ? tenant.api("POST /apps/{key}/setup/test", { key: saved }).send({ contract_json, ids })
        : tenant.api("POST /contracts/test").send(request);
    },
    onSuccess: (trial, asked) =>
      onChange((now) => {
        if (now.imported !== asked.imported) return {};
        const corrected = correctedBy(trial, asked.draft);
        return {
          tested: { of: subjectOf(corrected, asked), trial },
          draft: now.draft.credential === asked.draft.credential ? correctedBy(trial, now.draft) : now.draft,
          // Corrections are for an import's guesses, and a ready-made Contract has none.
          corrections: imported.readyMade ? [] : correctionsAfter(now.corrections, trial),
        };
      }),
    onError: () => onChange({ tested: undefined }),
  });
  const trial = tested?.of === subjectOf(draft, work) ? tested.trial : undefined;
  const verdict = verdictOf(trial);
  const hasPassed = verdict === "passed";
  const retest = useConnectionTest(contract.key);
  const connect = useChange(async () => {
    const edited = applyCorrections(contract, [...acceptedCorrections(work), ...(draft.putMerges ? puts : [])]);
    const agent = draft.agent.trim();
    const access = { ...grants, contract_json: stringifyJson(edited as Json), agent };
    const { changes } = await (saved
      ? tenant.api("POST /apps/{key}/setup/finish", { key: saved }).send(access)
      : tenant.api("POST /connect").send({ ...connection, ...access }));
    // The test was of a draft. Only one of the saved Connection shows a refused credential in its health.
    if (verdict === "failed") retest.mutate({});
    onConnected({ name: contract.name, agent, changes, attributes: attributeNames(draft), verdict });
  });
  const error = connect.submittedAt > test.submittedAt ? connect.error : test.error;

  return (
    <Form onSubmit={() => test.isPending || test.mutate(work)}>
      {missing.length > 0 && (
        <Notice tone="warning">
          Nothing that might be a secret outlasts a reload. Enter again: {missing.join(", ")}.
        </Notice>
      )}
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
        <TrialResults
          trial={trial}
          corrections={work.corrections.filter(({ resource }) => resources.some(({ key }) => key === resource))}
          isDeclined={(correction) => isDeclined(work, correction)}
          onTick={(correction, isWanted) => onChange({ declined: declining(work, correction, isWanted) })}
        />
      </div>
      <FaultSummary error={error} />
      <div className="flex flex-wrap justify-end gap-2">
        <Button className="mr-auto" onClick={onBack}>
          Back
        </Button>
        <Button
          type="submit"
          variant={hasPassed ? "secondary" : "primary"}
          busy={test.isPending}
          disabled={missing.length > 0}
        >
          {trial ? "Test again" : "Test"}
        </Button>
        <Button
          variant={hasPassed ? "primary" : "secondary"}
          busy={connect.isPending}
          disabled={missing.length > 0 || test.isPending}
          onClick={({ currentTarget }) => currentTarget.form?.reportValidity() && connect.mutate()}
        >
          {hasPassed ? "Connect" : trial ? "Connect anyway" : "Connect without a test"}
        </Button>
      </div>
    </Form>
  );
}
