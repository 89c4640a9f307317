import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { FormDialog } from "@/components/forms/form-dialog";
import { useChange } from "@/components/forms/use-apply";
import { When } from "@/components/listing/cells";
import { WIDE } from "@/components/listing/list-card";
import type { OpenDialog } from "@/components/listing/use-dialogs";
import { Button } from "@/components/ui/button";
import { Td } from "@/components/ui/table";
import type { PersonalTokenView } from "@/lib/access/personal-tokens";
import { Expiry } from "./lifetime";

export const TOKEN_COLUMNS = ["~Issued", "~Last used", "Expires", ""];

type Props = { token: Omit<PersonalTokenView, "name">; name: string; consequence: string };

function RevokeDialog({ token, name, consequence, onClose }: Props & { onClose: () => void }): ReactNode {
  const { api } = useTenant();
  const revoke = useChange(() => api("DELETE /tokens/{id}", { id: token.id }).send(), "Revoked the token.");
  return (
    <FormDialog
      danger
      title={`Revoke ${name}?`}
      action="Revoke"
      change={revoke}
      onSubmit={() => revoke.mutate(undefined, { onSuccess: onClose })}
      onClose={onClose}
    >
      <p>{consequence}</p>
    </FormDialog>
  );
}

/** The cells that end the row of any token. */
export function TokenCells({ open, ...props }: Props & { open: OpenDialog }): ReactNode {
  const { token, name } = props;
  return (
    <>
      <Td className={WIDE}>
        <When time={token.created_at} />
      </Td>
      <Td className={WIDE}>
        <When time={token.last_used_at} />
      </Td>
      <Td>
        <Expiry time={token.expires_at} />
      </Td>
      <Td>
        <Button
          size="sm"
          variant="ghost"
          aria-label={`Revoke ${name}`}
          onClick={() => open((onClose) => <RevokeDialog {...props} onClose={onClose} />)}
        >
          Revoke
        </Button>
      </Td>
    </>
  );
}
