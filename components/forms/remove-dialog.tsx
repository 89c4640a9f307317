import type { ReactNode } from "react";
import type { NamedSection } from "@/lib/apply/schema";
import { FormDialog } from "./form-dialog";
import { NAME_KEYS, type Read, useSave } from "./use-save";

type Props = {
  section: NamedSection;
  name: string;
  entry: Read;
  onClose: () => void;
  onRemoved?: () => void;
  /** What follows from the removal. */
  children: ReactNode;
};

export function RemoveDialog({ section, name, entry, onClose, onRemoved, children }: Props): ReactNode {
  const { save: remove } = useSave(section, entry, `Removed ${name}.`);
  return (
    <FormDialog
      title={`Remove ${name}?`}
      action="Remove"
      danger
      change={remove}
      onSubmit={() => remove.mutate({ [NAME_KEYS[section]]: name, removed: true }, { onSuccess: onRemoved ?? onClose })}
      onClose={onClose}
    >
      <div className="wrap-anywhere flex flex-col gap-3">{children}</div>
    </FormDialog>
  );
}
