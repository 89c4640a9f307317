import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { TenantAnswer } from "@/components/api/routes";
import { useTenant } from "@/components/api/tenant";
import { faultsUnder } from "@/components/forms/faults";
import { FormDialog } from "@/components/forms/form-dialog";
import { useEditing } from "@/components/forms/use-save";
import { Field, Input } from "@/components/ui/field";
import { plural } from "@/components/ui/format";
import { Notice } from "@/components/ui/notice";

type Props = { opened: TenantAnswer<"GET /retention">; onClose: () => void };

export function periodInWords(days: number | null): string {
  if (days === null) return "For ever";
  return days === 0 ? "Until the Plan has ended" : `For ${plural(days, "day")} after the Plan has ended`;
}

export function RetentionDialog({ opened, onClose }: Props): ReactNode {
  const { api, slug } = useTenant();
  const { draft, bind, save } = useEditing(
    "retention",
    opened,
    (read) => ({ days: String(read.plan_values_days ?? "") }),
    () => "Retention is saved.",
  );
  const retention = { plan_values_days: draft.days === "" ? null : Number(draft.days) };
  // What it would erase is shown before it can be saved.
  const trial = useQuery({
    queryKey: ["dry run", slug, retention],
    queryFn: () => api("POST /apply", { dry_run: "true" }).send({ retention }),
    gcTime: 0,
  });
  const warnings = trial.data?.warnings ?? [];
  return (
    <FormDialog
      title="How long Plans keep values"
      action="Save"
      danger={warnings.length > 0}
      change={{ isPending: trial.isPending || save.isPending, error: save.error }}
      onSubmit={() => save.mutate(retention, { onSuccess: onClose })}
      onClose={onClose}
    >
      <Field
        label="Days after a Plan has ended"
        hint="Leave it empty to keep values for ever. A longer time brings back nothing that is erased."
        error={faultsUnder(save.error ?? trial.error, "/retention")("plan_values_days")}
      >
        <Input type="number" min={0} step="any" placeholder="For ever" {...bind("days")} />
      </Field>
      {warnings.map(({ message }) => (
        <Notice key={message} tone="warning">
          {message}
        </Notice>
      ))}
    </FormDialog>
  );
}
