import type { ReactNode } from "react";
import type { NamedSection } from "@/lib/apply/schema";
import { FormDialog } from "./form-dialog";
import { useApplyEntry } from "./use-apply";

type Props = {
  section: NamedSection;
  name: string;
  /** The key that names an entry of this section. */
  nameKey?: string;
  onClose: () => void;
  onRemoved?: () => void;
  /** What follows from the removal. */
  children: ReactNode;
};

export function RemoveDialog({ section, name, nameKey = "name", onClose, onRemoved, children }: Props): ReactNode {
  const remove = useApplyEntry(section, `Removed ${name}.`);
  return (
    <FormDialog
      title={`Remove ${name}?`}
      action="Remove"
      danger
      change={remove}
      onSubmit={() => remove.mutate({ [nameKey]: name, removed: true }, { onSuccess: onRemoved ?? onClose })}
      onClose={onClose}
    >
      <div className="wrap-anywhere flex flex-col gap-3">{children}</div>
    </FormDialog>
  );
}
