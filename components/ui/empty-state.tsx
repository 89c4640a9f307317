import { Inbox, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

type Props = { icon?: LucideIcon; title: string; action?: ReactNode; children?: ReactNode };

/** `children` says what to do next. */
export function EmptyState({ icon: Icon = Inbox, title, action, children }: Props): ReactNode {
  return (
    <div className="flex flex-col items-center px-6 py-14 text-center">
      <span className="mb-3 grid size-10 place-items-center rounded-lg border bg-subtle text-muted">
        <Icon className="size-5" strokeWidth={1.5} />
      </span>
      <p className="font-semibold">{title}</p>
      {children && <div className="wrap-anywhere mt-1 max-w-sm text-muted">{children}</div>}
      {action && <div className="mt-4 flex gap-2">{action}</div>}
    </div>
  );
}
