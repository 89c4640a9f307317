import { type ReactNode, useState } from "react";
import { issueAt } from "@/components/api/client";
import { useTenant } from "@/components/api/tenant";
import { usePages } from "@/components/api/use-pages";
import { fullCrn } from "@/components/connections/crn";
import { FormDialog } from "@/components/forms/form-dialog";
import { SuggestInput } from "@/components/forms/suggest-input";
import { useSave } from "@/components/forms/use-save";
import { useMatches } from "@/components/forms/use-suggestions";
import { noteOn } from "@/components/health/health";
import { NameLink, When } from "@/components/listing/cells";
import { ListCard } from "@/components/listing/list-card";
import { RevisionRow } from "@/components/listing/revision-row";
import { Dialog } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { visible } from "@/components/ui/visible-text";
import { identityOf, ownerName, readOf, type Slot } from "./slot";

type Props = { slot: Slot; onClose: () => void };

function titleOf({ column, owner }: Slot): string {
  return `${column.key} for ${visible(ownerName(owner))}`;
}

export function AssignDialog({ slot, onClose }: Props): ReactNode {
  const { api, slug } = useTenant();
  const [name, setName] = useState("");
  const { app, scope } = slot.column;
  const query = { search: name, app, usable_by: scope === "customer" ? slot.owner.owner : undefined };
  const usable = useMatches(api("GET /connections", query), "config.apply")?.connections ?? [];
  const { read, save: assign } = useSave("assignments", readOf(slot), `Assigned ${name}.`);
  return (
    <FormDialog
      title={`Assign ${titleOf(slot)}`}
      description={
        read.connection &&
        `New Runs use the new Connection. Those that have begun keep ${read.connection}, unless you revoke it first.`
      }
      action="Assign"
      change={assign}
      onSubmit={() => assign.mutate({ ...identityOf(slot), crn: fullCrn(name, slug) }, { onSuccess: onClose })}
      onClose={onClose}
    >
      <Field
        label="Connection"
        hint={app && `One of the App ${app}.`}
        error={issueAt(assign.error, "/assignments/0/crn")}
      >
        <SuggestInput
          required
          value={name}
          suggestions={usable.map((each) => ({ value: each.name, label: noteOn(each) }))}
          onChange={({ target }) => setName(target.value.trim())}
        />
      </Field>
    </FormDialog>
  );
}

export function RevokeDialog({ slot, onClose }: Props): ReactNode {
  const { save: revoke } = useSave("assignments", readOf(slot), "Revoked the Assignment.");
  return (
    <FormDialog
      danger
      title={`Revoke ${titleOf(slot)}?`}
      action="Revoke"
      change={revoke}
      onSubmit={() => revoke.mutate({ ...identityOf(slot), revoked: true }, { onSuccess: onClose })}
      onClose={onClose}
    >
      <p>The Runs that use it end for good, and nothing more of their Plans is sent. The Connection stays as it is.</p>
    </FormDialog>
  );
}

export function HistoryDialog({ slot, onClose }: Props): ReactNode {
  const list = usePages(useTenant().api("GET /assignments/history", identityOf(slot)), "revisions");
  return (
    <Dialog open wide title={`History of ${titleOf(slot)}`} onOpenChange={onClose}>
      <ListCard label="Revisions" columns={["Revision", "Connection", "Assigned"]} list={list}>
        {(revision) => (
          <RevisionRow key={revision.revision} number={revision.revision} made={revision}>
            <NameLink to={`/connections/${revision.connection}`}>{revision.connection}</NameLink>
            {revision.revoked_at && (
              <p className="text-danger text-xs">
                Revoked <When time={revision.revoked_at} />
              </p>
            )}
          </RevisionRow>
        )}
      </ListCard>
    </Dialog>
  );
}
