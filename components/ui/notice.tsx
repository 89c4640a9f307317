import { CircleAlert, CircleCheck, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { ApiError } from "@/components/api/client";
import { TONES, type Tone } from "./badge";
import { cn } from "./cn";

const ICONS = { neutral: Info, accent: Info, success: CircleCheck, warning: TriangleAlert, danger: CircleAlert };

type Props = {
  tone?: Tone;
  title?: ReactNode;
  action?: ReactNode;
  role?: "alert" | "status";
  className?: string;
  children?: ReactNode;
};

/** Something that the reader should know, in the flow of a page or a form. */
export function Notice({ tone = "neutral", title, action, role, className, children }: Props): ReactNode {
  const Icon = ICONS[tone];
  return (
    <div role={role} className={cn("flex flex-wrap items-start gap-2 rounded-md px-3 py-2", TONES[tone], className)}>
      <Icon className="mt-0.5 size-4 shrink-0" />
      <div className="wrap-anywhere min-w-0 flex-1 basis-48">
        {title && <p className="font-medium">{title}</p>}
        {children && <div className="text-ink">{children}</div>}
      </div>
      {action && <div className="self-center">{action}</div>}
    </div>
  );
}

/** Why a form was refused. Nothing while there is no error, and not again what one of its fields shows. */
export function FormError({ error }: { error: Error | null }): ReactNode {
  if (!error) return null;
  const namesFields = error instanceof ApiError && error.issues.length > 0;
  return (
    <Notice tone="danger" role="alert">
      {namesFields && (
        <p className="hidden [form:has([aria-invalid])_&]:block">Correct what is marked, and try again.</p>
      )}
      <p className={cn(namesFields && "[form:has([aria-invalid])_&]:hidden")}>{error.message}</p>
    </Notice>
  );
}
