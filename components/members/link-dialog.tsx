import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { FormDialog } from "@/components/forms/form-dialog";
import { ShownOnce } from "@/components/forms/shown-once";
import { useChange } from "@/components/forms/use-apply";
import { CodeBlock } from "@/components/ui/code-block";
import { Dialog } from "@/components/ui/dialog";

const KINDS = {
  invitations: {
    title: "Invite",
    action: "Create invitation",
    purpose:
      "The link lets them choose a password and sign in. It works once, for 7 days, and replaces any earlier one.",
  },
  "password-resets": {
    title: "Reset the password of",
    action: "Create reset link",
    purpose: "The link lets them choose a new password, once. Until then the old one still works.",
  },
};

type Props = { kind: keyof typeof KINDS; email: string; onClose: () => void };

/** Makes a one-time link for a member. */
export function LinkDialog({ kind, email, onClose }: Props): ReactNode {
  const { api } = useTenant();
  const create = useChange(() => api(`POST /${kind}`).send({ email }));
  const { title, action, purpose } = KINDS[kind];
  if (create.data) {
    const { url, mailed } = create.data;
    const description = mailed ? `It has been mailed to ${email}.` : `Send it to ${email}, and to nobody else.`;
    if (url === null)
      return (
        <Dialog open title="The link is on its way" onOpenChange={onClose}>
          <p>{description}</p>
        </Dialog>
      );
    return (
      <ShownOnce title="The link is ready" description={description} onClose={onClose}>
        <CodeBlock code={url} copyLabel="Copy the link" />
      </ShownOnce>
    );
  }
  return (
    <FormDialog title={`${title} ${email}`} action={action} change={create} onSubmit={create.mutate} onClose={onClose}>
      <p>{purpose}</p>
    </FormDialog>
  );
}
