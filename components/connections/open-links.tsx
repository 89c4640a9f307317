import type { ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { usePages } from "@/components/api/use-pages";
import { FormDialog } from "@/components/forms/form-dialog";
import { useChange } from "@/components/forms/use-apply";
import { When } from "@/components/listing/cells";
import { ListCard, WIDE } from "@/components/listing/list-card";
import { Section } from "@/components/listing/section";
import type { OpenDialog } from "@/components/listing/use-dialogs";
import { Button } from "@/components/ui/button";
import { Td, Tr } from "@/components/ui/table";
import type { LinkPage } from "@/lib/connect-links/list-links";

type Link = LinkPage["links"][number];

function purposeOf({ assignment }: Link): string {
  if (!assignment) return "Replaces its credential";
  return `Creates this Connection, and assigns it to ${assignment.owner ?? "the tenant"} under ${assignment.key}`;
}

function RevokeDialog({ link, onClose }: { link: Link; onClose: () => void }): ReactNode {
  const { api } = useTenant();
  const revoke = useChange(() => api("DELETE /connect-links/{id}", { id: link.id }).send(), "Revoked the link.");
  return (
    <FormDialog
      danger
      title={`Revoke the link for ${link.connection}?`}
      action="Revoke"
      change={revoke}
      onSubmit={() => revoke.mutate(undefined, { onSuccess: onClose })}
      onClose={onClose}
    >
      <p>It stops working at once. You can make a new one at any time.</p>
    </FormDialog>
  );
}

/** The connect links that can still be used. Without any, it shows nothing. */
export function OpenLinks({ open }: { open: OpenDialog }): ReactNode {
  const list = usePages(useTenant().api("GET /connect-links"), "links");
  if (!list.data?.length) return null;
  return (
    <Section title="Open connect links" description="Whoever holds one can enter that Connection's credential, once.">
      <ListCard label="Open connect links" columns={["Connection", "~Made by", "Expires", ""]} list={list}>
        {(link) => (
          <Tr key={link.id}>
            <Td className="wrap-anywhere">
              <span className="font-medium">{link.connection}</span>
              <p className="text-muted text-xs">{purposeOf(link)}</p>
            </Td>
            <Td className={WIDE}>{link.created_by}</Td>
            <Td>
              <When time={link.expires_at} />
            </Td>
            <Td>
              <Button
                size="sm"
                variant="ghost"
                aria-label={`Revoke the link for ${link.connection}`}
                onClick={() => open((onClose) => <RevokeDialog link={link} onClose={onClose} />)}
              >
                Revoke
              </Button>
            </Td>
          </Tr>
        )}
      </ListCard>
    </Section>
  );
}
