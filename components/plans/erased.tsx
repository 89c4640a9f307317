import type { ReactNode } from "react";
import { Aside } from "@/components/diff/value";
import { formatNumber, formatTime, humanize, plural } from "@/components/ui/format";
import { Notice } from "@/components/ui/notice";
import { visible } from "@/components/ui/visible-text";
import type { Review, StepView } from "@/lib/plans/views/schemas";
import { own } from "@/lib/platform/json";

export function ErasedNotice({ plan: { erased_at, steps } }: { plan: Review }): ReactNode {
  if (!erased_at) return null;
  const { length } = steps.filter((step) => step.values_erased);
  const when = formatTime(erased_at);
  if (length === 0) return <Notice title={`Any reasons and comments were erased on ${when}`} />;
  const isWhole = length === steps.length;
  const whose = isWhole ? "Its values" : `The values of ${formatNumber(length)} of its ${plural(steps.length, "Step")}`;
  return (
    <Notice title={`${whose} have been erased`}>
      Any reasons and comments are gone too. {isWhole ? "It" : "What is erased"} can be neither undone nor proposed
      again. The last erasure was on {when}.
    </Notice>
  );
}

type Props = { step: StepView; labels?: Readonly<Record<string, string>> };

/** The fields that an erased Step was about. */
export function ErasedFields({ step, labels = {} }: Props): ReactNode {
  const namesOf = (lines: readonly { field: string }[]): string =>
    visible(lines.map(({ field }) => own(labels, field) ?? humanize(field)).join(", "));
  return (
    <p className="wrap-anywhere">
      <Aside>
        Values erased{step.changes.length > 0 && `: ${namesOf(step.changes)}`}.
        {step.mismatches.length > 0 && ` The App differed from the diff in: ${namesOf(step.mismatches)}.`}
      </Aside>
    </p>
  );
}
