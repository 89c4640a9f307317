import type { ReactNode } from "react";
import { cn } from "@/components/ui/cn";

type Props = { className?: string; children: ReactNode };

export function Removed({ className, children }: Props): ReactNode {
  return (
    <del className={cn("rounded-sm bg-danger-soft box-decoration-clone px-1 py-px no-underline", className)}>
      {children}
    </del>
  );
}

export function Added({ className, children }: Props): ReactNode {
  return (
    <ins className={cn("rounded-sm bg-success-soft box-decoration-clone px-1 py-px no-underline", className)}>
      {children}
    </ins>
  );
}

/** The words that differ. A line through or under them says what the colour says. */
export const REMOVED_WORDS = "rounded-sm bg-danger-mark line-through decoration-danger/60";
export const ADDED_WORDS = "rounded-sm bg-success-mark underline decoration-success/60 underline-offset-2";

export function Arrow(): ReactNode {
  return (
    <span role="img" aria-label="becomes" className="mx-1.5 text-muted">
      →
    </span>
  );
}
