import { ChevronRight } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { Aside } from "@/components/diff/value";
import { ErasedFields } from "@/components/plans/erased";
import { Badge } from "@/components/ui/badge";
import { cn } from "@/components/ui/cn";
import { RelativeTime } from "@/components/ui/relative-time";
import { VisibleText } from "@/components/ui/visible-text";
import type { AttentionStep } from "@/lib/plans/views/attention";
import { Attempts } from "./attempts";
import { Comparison } from "./comparison";
import { CONCERNS, titleOf } from "./concerns";
import { StepActions } from "./step-actions";

type Props = { step: AttentionStep; open: boolean; onToggle: (open: boolean) => void };

export function AttentionRow({ step, open, onToggle }: Props): ReactNode {
  const { label, tone, meaning } = CONCERNS[step.concern];
  const button = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (open) button.current?.focus();
  }, [open]);

  return (
    <li className={cn(open && "shadow-[inset_2px_0_var(--color-accent)]")}>
      <button
        ref={button}
        type="button"
        aria-expanded={open}
        className="flex w-full items-center gap-2.5 px-4 py-2.5 text-left hover:bg-subtle focus-visible:-outline-offset-2"
        onClick={() => onToggle(!open)}
      >
        <ChevronRight className={cn("size-3.5 shrink-0 text-muted transition-transform", open && "rotate-90")} />
        <span className="min-w-0 flex-1">
          <span className="wrap-anywhere line-clamp-2 font-medium">
            <VisibleText text={titleOf(step)} />
          </span>
          <span className="block text-muted text-xs leading-5">
            {step.agent} for {step.principal} · {step.app} · {step.ended_at && <RelativeTime time={step.ended_at} />}
          </span>
        </span>
        <Badge tone={tone}>{label}</Badge>
      </button>
      {open && (
        <div className="flex flex-col gap-4 px-4 pt-1 pb-4 sm:pl-10">
          <p className="wrap-anywhere max-w-3xl">
            <VisibleText text={step.error && !step.values_hidden ? step.error.detail : meaning} />
          </p>
          {step.values_erased ? (
            <ErasedFields step={step} labels={step.labels} />
          ) : step.values_hidden ? (
            <Aside>Its values and attempts are shown only with the Resource's read permission.</Aside>
          ) : (
            <>
              <Comparison step={step} />
              <Attempts step={step} />
            </>
          )}
          <StepActions step={step} />
        </div>
      )}
    </li>
  );
}
