import type { ReactNode } from "react";
import { withQuery } from "@/components/api/client";
import { useTenant } from "@/components/api/tenant";
import { useApi } from "@/components/api/use-api";
import { useUrlFilters } from "@/components/api/use-url-filters";
import { FaultSummary, faultsUnder } from "@/components/forms/faults";
import { CustomerInput, MemberInput } from "@/components/forms/name-inputs";
import { SuggestInput } from "@/components/forms/suggest-input";
import { useDraft } from "@/components/forms/use-draft";
import { Button } from "@/components/ui/button";
import { Field, Select } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import type { Manifest } from "@/lib/bindings/manifest";
import { draftOf } from "./manifest-draft";
import { useOperations } from "./use-operations";
import { WhyAnswer } from "./why-answer";

export function WhyPanel({ agent, manifest }: { agent: string; manifest: Manifest }): ReactNode {
  const { api, slug, me } = useTenant();
  const { bindings, tools } = draftOf(manifest, slug);
  const [asked, ask] = useUrlFilters({ principal: "", customer: "", binding: "", operation: "", tool: "" });
  const { draft, bind } = useDraft({
    ...asked,
    principal: asked.principal || me.email,
    binding: asked.binding || (bindings[0]?.name ?? ""),
  });
  const operations = useOperations(bindings.find(({ name }) => name === draft.binding));
  const answer = useApi(api("GET /agents/{agent}/why", { agent, ...asked }), {
    enabled: asked.operation !== "",
  });
  const faultAt = faultsUnder(answer.error, "");

  function submit(): void {
    if (withQuery("", draft) === withQuery("", asked)) void answer.refetch();
    else ask(draft);
  }

  return (
    <Form onSubmit={submit}>
      <p className="text-muted">Shows whether a call would be allowed, and why. Nothing is sent to the App.</p>
      <div className="grid items-start gap-3 sm:grid-cols-2 lg:auto-cols-fr lg:grid-flow-col lg:grid-cols-none">
        <Field label="Acting for" error={faultAt("principal")}>
          <MemberInput required {...bind("principal")} />
        </Field>
        <Field label="Customer" error={faultAt("customer")}>
          <CustomerInput placeholder="None" {...bind("customer")} />
        </Field>
        <Field label="Binding" error={faultAt("binding")}>
          <Select required {...bind("binding")}>
            {bindings.map(({ name }) => (
              <option key={name}>{name}</option>
            ))}
          </Select>
        </Field>
        <Field label="Operation" error={faultAt("operation")}>
          <SuggestInput
            required
            placeholder={operations[0]}
            suggestions={operations.map((value) => ({ value }))}
            {...bind("operation")}
          />
        </Field>
        {tools.length > 0 && (
          <Field label="Through Tool">
            <Select {...bind("tool")}>
              <option value="">None</option>
              {tools.map(({ name }) => (
                <option key={name}>{name}</option>
              ))}
            </Select>
          </Field>
        )}
      </div>
      <Button type="submit" variant="primary" className="self-start" busy={answer.isFetching}>
        Explain
      </Button>
      {answer.error ? (
        <FaultSummary title="This cannot be explained" error={answer.error} />
      ) : (
        answer.data && <WhyAnswer explanation={answer.data} />
      )}
    </Form>
  );
}
