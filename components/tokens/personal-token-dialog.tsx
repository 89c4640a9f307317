import type { ReactNode } from "react";
import { issueAt } from "@/components/api/client";
import { useTenant } from "@/components/api/tenant";
import { FormDialog } from "@/components/forms/form-dialog";
import { ShownOnce } from "@/components/forms/shown-once";
import { useChange } from "@/components/forms/use-apply";
import { useDraft } from "@/components/forms/use-draft";
import { CodeBlock } from "@/components/ui/code-block";
import { Field, Input } from "@/components/ui/field";
import { expiresIn, LifetimeField, USUAL_DAYS } from "./lifetime";

export function PersonalTokenDialog({ onClose }: { onClose: () => void }): ReactNode {
  const { api } = useTenant();
  const { draft, bind } = useDraft({ name: "", days: USUAL_DAYS });
  const issue = useChange(() =>
    api("POST /personal-tokens").send({ name: draft.name, expires_in: expiresIn(draft.days) }),
  );
  if (issue.data) {
    return (
      <ShownOnce title="The token is ready" onClose={onClose}>
        <CodeBlock code={issue.data.token} copyLabel="Copy the token" />
        <p className="text-muted">
          The countersign command reads it from COUNTERSIGN_TOKEN. The API takes it as a bearer token.
        </p>
      </ShownOnce>
    );
  }
  return (
    <FormDialog
      title="New personal token"
      description="It has all your rights in this tenant, approving included. Never give it to an agent."
      action="Create token"
      change={issue}
      onSubmit={issue.mutate}
      onClose={onClose}
    >
      <Field label="Name" hint="What it is for." error={issueAt(issue.error, "/name")}>
        <Input required placeholder="Deployment pipeline" {...bind("name")} />
      </Field>
      <LifetimeField {...bind("days")} />
    </FormDialog>
  );
}
