import type { UseMutationResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { FormDialog } from "./form-dialog";

type Props = {
  subject: { name: string; disabled: boolean };
  /** Gives the change that lays keys over the subject's entry. */
  useAmend: (name: string, done: string) => UseMutationResult<unknown, Error, object>;
  onClose: () => void;
};

/** Disables a Connection or an agent, or enables it again. */
export function DisableDialog({ subject: { name, disabled }, useAmend, onClose }: Props): ReactNode {
  const verb = disabled ? "Enable" : "Disable";
  const amend = useAmend(name, `${verb}d ${name}.`);
  return (
    <FormDialog
      title={`${verb} ${name}?`}
      action={verb}
      danger={!disabled}
      change={amend}
      onSubmit={() => amend.mutate({ disabled: !disabled }, { onSuccess: onClose })}
      onClose={onClose}
    >
      <p>
        {disabled
          ? "Calls go through again, and the approved Steps that were waiting are sent."
          : "Its calls are refused from now on, and approved Steps wait. Nothing is lost: you can enable it again."}
      </p>
    </FormDialog>
  );
}
