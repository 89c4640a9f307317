import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { useApi } from "@/components/api/use-api";
import { faultsUnder } from "@/components/forms/faults";
import { FormDialog } from "@/components/forms/form-dialog";
import { CustomerInput, MemberInput } from "@/components/forms/name-inputs";
import { ShownOnce } from "@/components/forms/shown-once";
import { useChange } from "@/components/forms/use-apply";
import { useDraft } from "@/components/forms/use-draft";
import { CodeBlock } from "@/components/ui/code-block";
import { Field } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { visible } from "@/components/ui/visible-text";
import type { AgentView } from "@/lib/admin/views/agents";
import { expiresIn, LifetimeField, USUAL_DAYS } from "./lifetime";
import { McpSettings } from "./mcp-settings";

export function AgentTokenDialog({ agent, onClose }: { agent: AgentView; onClose: () => void }): ReactNode {
  const tenant = useTenant();
  const { draft, bind } = useDraft({
    principal: tenant.me.email,
    customer: tenant.customers[0] ?? "",
    days: USUAL_DAYS,
  });
  const issue = useChange(() =>
    tenant.api("POST /agents/{agent}/tokens", { agent: agent.name }).send({
      principal: draft.principal,
      customer: draft.customer.trim() || null,
      expires_in: expiresIn(draft.days),
    }),
  );
  const listed = useApi(tenant.api("GET /tokens", { agent: agent.name, limit: 5 }), { enabled: issue.isSuccess });
  const troubles = listed.data?.tokens.find(({ id }) => id === issue.data?.id)?.troubles;
  const known = troubles?.length ? "made, but there is more to do" : "ready";
  if (issue.data) {
    return (
      <ShownOnce
        wide
        title={`The token is ${troubles ? known : "made"}`}
        description={`With it, ${agent.name} acts for ${draft.principal}.`}
        onClose={onClose}
      >
        {troubles?.map(({ detail }) => (
          <Notice key={detail} tone="danger">
            {visible(detail)}
          </Notice>
        ))}
        <CodeBlock code={issue.data.token} copyLabel="Copy the token" />
        <McpSettings agent={agent.name} token={issue.data.token} />
      </ShownOnce>
    );
  }
  const faultAt = faultsUnder(issue.error, "");
  const forOthers = tenant.can("tokens.issue_for_others");
  const needsCustomer = agent.per_customer || tenant.customers.length > 0;
  return (
    <FormDialog
      title={`Issue a token for ${agent.name}`}
      description={`The agent gets no more rights than ${forOthers ? "the member for whom it acts" : "you have"}.`}
      action="Issue token"
      change={issue}
      onSubmit={issue.mutate}
      onClose={onClose}
    >
      {forOthers && (
        <Field label="Acts for" error={faultAt("principal")}>
          <MemberInput required {...bind("principal")} />
        </Field>
      )}
      <Field
        label="Customer"
        hint={needsCustomer ? "The key of the customer whom it serves." : "Optional. Ties the token to one customer."}
        error={faultAt("customer")}
      >
        <CustomerInput required={needsCustomer} {...bind("customer")} />
      </Field>
      <LifetimeField {...bind("days")} />
    </FormDialog>
  );
}
