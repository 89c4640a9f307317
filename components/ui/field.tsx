"use client";

import { ChevronDown } from "lucide-react";
import { type ComponentProps, createContext, type ReactNode, use, useId } from "react";
import { cn } from "./cn";

type ControlProps = { id?: string; "aria-describedby"?: string; "aria-invalid"?: true };

const ControlContext = createContext<ControlProps>({});

type FieldProps = { label: ReactNode; hint?: ReactNode; error?: string; className?: string; children: ReactNode };

/** Labels the one Input, Textarea or Select inside it, and ties the hint or error to it. */
export function Field({ label, hint, error, className, children }: FieldProps): ReactNode {
  const id = useId();
  const note = error ?? hint;
  const control: ControlProps = {
    id,
    "aria-describedby": note ? `${id}-note` : undefined,
    "aria-invalid": error ? true : undefined,
  };
  return (
    <div className={cn("flex min-w-0 flex-col gap-1.5", className)}>
      <label htmlFor={id} className="font-medium">
        {label}
      </label>
      <ControlContext value={control}>{children}</ControlContext>
      {note && (
        <p id={`${id}-note`} className={cn("text-xs", error ? "text-danger" : "text-muted")}>
          {note}
        </p>
      )}
    </div>
  );
}

// Phones zoom in on a control whose text is smaller than 16 px.
const CONTROL =
  "w-full min-w-0 rounded-md border border-line-strong bg-surface px-2.5 text-ink placeholder:text-muted focus-visible:-outline-offset-1 disabled:opacity-60 aria-invalid:border-danger max-sm:text-[16px]";

export function Input({ className, ...props }: ComponentProps<"input">): ReactNode {
  return <input className={cn(CONTROL, "h-8 max-sm:h-9", className)} {...use(ControlContext)} {...props} />;
}

export function Textarea({ className, ...props }: ComponentProps<"textarea">): ReactNode {
  return <textarea rows={3} className={cn(CONTROL, "py-1.5", className)} {...use(ControlContext)} {...props} />;
}

/** The browser's own select, with `<option>` children. `className` sizes it. */
export function Select({ className, ...props }: ComponentProps<"select">): ReactNode {
  return (
    <span className={cn("relative inline-flex min-w-0", className)}>
      <select className={cn(CONTROL, "h-8 appearance-none pr-7 max-sm:h-9")} {...use(ControlContext)} {...props} />
      <ChevronDown className="pointer-events-none absolute top-1/2 right-2 size-3.5 -translate-y-1/2 text-muted" />
    </span>
  );
}

/** Give it a `label`, or else an `aria-label`. */
export function Checkbox({ label, className, ...props }: ComponentProps<"input"> & { label?: ReactNode }): ReactNode {
  return (
    <label className={cn("inline-flex min-h-6 min-w-6 cursor-pointer items-center gap-2", className)}>
      <input type="checkbox" className="size-4 shrink-0 cursor-pointer accent-primary" {...props} />
      {label}
    </label>
  );
}
