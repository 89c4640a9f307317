import { type UseMutationResult, useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { type TenantBody, tenantPath } from "@/components/api/routes";
import { useTenant } from "@/components/api/tenant";
import { useRefresh } from "@/components/api/use-api";
import { faultsUnder } from "@/components/forms/faults";
import { FormDialog } from "@/components/forms/form-dialog";
import { fromPairs, type Pair, PairsField } from "@/components/forms/pairs-field";
import { useDraft } from "@/components/forms/use-draft";
import { Field, Input } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { VisibleText } from "@/components/ui/visible-text";
import type { ConnectionDetail } from "@/lib/admin/views/connections";
import type { ConnectionTest } from "@/lib/calls/test-connection";
import { CallerFields, callerOf, useTestCaller } from "./caller-fields";

type TestRequest = TenantBody<"POST /connections/{name}/test">;

export function useConnectionTest(name: string): UseMutationResult<ConnectionTest, Error, TestRequest> {
  const { api, slug } = useTenant();
  const refresh = useRefresh();
  return useMutation({
    mutationFn: (request: TestRequest) => api("POST /connections/{name}/test", { name }).send(request),
    // A test can find a credential refused, or taken again, which shows on all that uses it.
    onSuccess: () => void refresh(`${tenantPath(slug)}/`),
  });
}

export function TestResult({ test }: { test: ConnectionTest | undefined }): ReactNode {
  if (!test) return null;
  const { answered, troubles, detail, ms } = test;
  const works = answered && troubles.length === 0;
  const title = works
    ? `It works (${ms} ms)`
    : answered
      ? "The App answered, but there is more to do"
      : "It does not work";
  return (
    <Notice role="status" tone={works ? "success" : answered ? "warning" : "danger"} title={title}>
      {[...new Set([detail, ...troubles.map((each) => each.detail)])].map((sentence) => (
        <p key={sentence}>
          <VisibleText text={sentence} />
        </p>
      ))}
    </Notice>
  );
}

export function TestDialog({ connection, onClose }: { connection: ConnectionDetail; onClose: () => void }): ReactNode {
  const caller = useTestCaller();
  const { draft, change, bind } = useDraft({ resource: "", parent: [] as Pair[] });
  const test = useConnectionTest(connection.name);
  const faultAt = faultsUnder(test.error, "");
  const request = {
    ...callerOf(caller),
    resource: draft.resource.trim() || null,
    parent: fromPairs(draft.parent),
  };
  return (
    <FormDialog
      title={`Test ${connection.name}`}
      description="Makes a real read, as an agent would. It changes nothing and shows no record."
      action="Run test"
      change={test}
      onSubmit={() => test.mutate(request)}
      onClose={onClose}
    >
      <CallerFields connection={connection} caller={caller} error={test.error} />
      <details open={test.data?.operation === null || undefined}>
        <summary className="font-medium text-muted hover:text-ink">Choose what to read</summary>
        <div className="flex flex-col gap-4 pt-4">
          <Field label="Resource" hint="Empty: the first that needs no parent." error={faultAt("resource")}>
            <Input {...bind("resource")} />
          </Field>
          <PairsField
            label="Parents"
            noun="parent"
            error={faultAt("parent")}
            pairs={draft.parent}
            onChange={(parent) => change({ parent })}
          />
        </div>
      </details>
      <TestResult test={test.data} />
    </FormDialog>
  );
}
