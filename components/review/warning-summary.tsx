import type { ReactNode } from "react";
import type { StepNotes } from "@/components/plans/use-step-notes";
import { Button } from "@/components/ui/button";
import { plural } from "@/components/ui/format";
import { Notice } from "@/components/ui/notice";

export function WarningSummary({ notes, onShow }: { notes: StepNotes; onShow: () => void }): ReactNode {
  const warnings = [...notes.warnings.values()];
  const counts = {
    "whose record has changed since the first Plan": warnings.filter(({ changed_since }) => changed_since.length > 0)
      .length,
    "whose record has changed since the proposal": warnings.filter(({ drift, gone }) => drift.length > 0 || gone)
      .length,
    "whose record another open Plan also writes to": warnings.filter(({ other_plans }) => other_plans.length > 0)
      .length,
    "whose record could not be checked": warnings.filter(({ unchecked }) => unchecked).length,
  };
  const parts = Object.entries(counts).flatMap(([words, count]) =>
    count > 0 ? `${plural(count, "Step")} ${words}.` : [],
  );
  if (parts.length === 0) return null;
  return (
    <Notice
      tone="warning"
      role="status"
      title={parts.join(" ")}
      action={
        <Button size="sm" className="-my-1" onClick={onShow}>
          Show them
        </Button>
      }
    />
  );
}
