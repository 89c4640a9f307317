import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { issueAt } from "@/components/api/client";
import { RENEWS_SESSION } from "@/components/api/query-provider";
import { serverApi } from "@/components/api/routes";
import { FaultSummary } from "@/components/forms/faults";
import { Button } from "@/components/ui/button";
import { Dialog, DialogFooter } from "@/components/ui/dialog";
import { Field, Input } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { NewPasswordField } from "./new-password-field";
import { signIn } from "./sign-in";

export function ChangePassword({ email, onClose }: { email: string; onClose: () => void }): ReactNode {
  const change = useMutation({
    mutationKey: RENEWS_SESSION,
    async mutationFn(values: FormData) {
      const password = String(values.get("password"));
      await serverApi("POST /api/v1/me/password").send({
        current_password: String(values.get("current_password")),
        password,
      });
      // The change has ended this browser's session with the others.
      await signIn({ email, password }, location.pathname + location.search);
    },
  });
  return (
    <Dialog open onOpenChange={onClose} title="Change password" description="This signs you out of other browsers.">
      <Form onSubmit={change.mutate}>
        <Field label="Current password" error={issueAt(change.error, "/current_password")}>
          <Input name="current_password" type="password" autoComplete="current-password" required />
        </Field>
        <NewPasswordField error={change.error} />
        <FaultSummary error={change.error} />
        <DialogFooter>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" busy={change.isPending || change.isSuccess}>
            Change password
          </Button>
        </DialogFooter>
      </Form>
    </Dialog>
  );
}
