import Link from "next/link";
import type { ComponentProps, ReactNode } from "react";
import { useTenant } from "@/components/api/tenant";
import { ChangeList } from "@/components/diff/change-list";
import { Notice } from "@/components/ui/notice";
import { VisibleText } from "@/components/ui/visible-text";
import type { StepWarning } from "@/lib/plans/views/schemas";

type Props = { warning: StepWarning } & Pick<ComponentProps<typeof ChangeList>, "labels" | "names">;

export function StepWarnings({ warning, ...words }: Props): ReactNode {
  const { base } = useTenant();
  return (
    <>
      {warning.changed_since.length > 0 && (
        <Notice tone="warning" title="The record has changed since the first Plan, which did not make these changes:">
          <ChangeList changes={warning.changed_since} {...words} />
        </Notice>
      )}
      {warning.drift.length > 0 && (
        <Notice
          tone="warning"
          title="The record has changed since the proposal. As it stands, this Step will not be sent."
        >
          <ChangeList changes={warning.drift} {...words} />
        </Notice>
      )}
      {warning.gone && <Notice tone="warning" title="The record is no longer there." />}
      {warning.unchecked && (
        <Notice title="The record could not be checked for changes.">
          <VisibleText text={warning.unchecked} />
        </Notice>
      )}
      {warning.other_plans.length > 0 && (
        <Notice tone="warning" title="Another open Plan also writes to this record.">
          {warning.other_plans.map(({ id, agent }) => (
            <Link key={id} href={`${base}/plans/${id}`} className="link mr-3">
              Plan by {agent}
            </Link>
          ))}
        </Notice>
      )}
    </>
  );
}
