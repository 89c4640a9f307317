import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { FormDialog } from "@/components/forms/form-dialog";
import { ShownOnce } from "@/components/forms/shown-once";
import { useChange } from "@/components/forms/use-apply";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code-block";
import { Dialog, DialogFooter } from "@/components/ui/dialog";
import { MailStatus } from "./mail-status";

const KINDS = {
  invitations: {
    title: "Invite",
    action: "Create invitation",
    purpose:
      "The link lets them join with their password, or choose one. It works once, for 7 days, and replaces any earlier one.",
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
    if (url === null)
      return (
        <Dialog open title={`${title} ${email}`} onOpenChange={onClose}>
          <div className="flex flex-col gap-4">
            <MailStatus email={email} otherwise="The operator can make a link with countersign reset-password." />
            <DialogFooter>
              <Button variant="primary" onClick={onClose}>
                Done
              </Button>
            </DialogFooter>
          </div>
        </Dialog>
      );
    return (
      <ShownOnce title="The link is ready" description={`It is for ${email}, and for nobody else.`} onClose={onClose}>
        <CodeBlock code={url} copyLabel="Copy the link" />
        {mailed && <MailStatus email={email} otherwise="You can send them the link yourself." />}
      </ShownOnce>
    );
  }
  return (
    <FormDialog title={`${title} ${email}`} action={action} change={create} onSubmit={create.mutate} onClose={onClose}>
      <p>{purpose}</p>
    </FormDialog>
  );
}
