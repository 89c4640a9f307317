import { ChevronLeft } from "lucide-react";
import Link from "next/link";
import type { ComponentProps, ReactNode } from "react";
import { cn } from "./cn";

/** The column that holds a page's header and sections. */
export function Page({ className, ...props }: ComponentProps<"div">): ReactNode {
  return (
    <div
      className={cn("mx-auto flex w-full max-w-6xl flex-col gap-4 px-4 py-5 md:px-8 md:py-7", className)}
      {...props}
    />
  );
}

type Props = {
  title: ReactNode;
  description?: ReactNode;
  badge?: ReactNode;
  actions?: ReactNode;
  back?: { href: string; label: string };
};

export function PageHeader({ title, description, badge, actions, back }: Props): ReactNode {
  return (
    <header>
      {back && (
        <Link
          href={back.href}
          className="mb-1 -ml-1 inline-flex h-6 items-center gap-0.5 rounded text-muted hover:text-ink"
        >
          <ChevronLeft className="size-4" />
          {back.label}
        </Link>
      )}
      <div className="flex flex-wrap items-start justify-between gap-x-6 gap-y-3">
        <div className="min-w-0 flex-1 basis-64">
          <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
            <h1 className="wrap-anywhere font-semibold text-xl tracking-tight">{title}</h1>
            {badge}
          </div>
          {description && <div className="mt-1 text-muted">{description}</div>}
        </div>
        {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
      </div>
    </header>
  );
}
