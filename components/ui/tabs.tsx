"use client";

import { Tabs as Primitive } from "radix-ui";
import type { ComponentProps, ReactNode } from "react";
import { cn } from "./cn";
import { formatNumber } from "./format";

export const Tabs = Primitive.Root;

export function TabList({ className, ...props }: ComponentProps<typeof Primitive.List>): ReactNode {
  const look = "flex gap-5 overflow-x-auto shadow-[inset_0_-1px_var(--color-line)]";
  return <Primitive.List className={cn(look, className)} {...props} />;
}

export function Tab({
  count,
  children,
  ...props
}: ComponentProps<typeof Primitive.Trigger> & { count?: number }): ReactNode {
  return (
    <Primitive.Trigger
      className="flex h-9 shrink-0 items-center gap-1.5 border-transparent border-b-2 font-medium text-muted hover:text-ink focus-visible:-outline-offset-2 aria-selected:border-ink aria-selected:text-ink"
      {...props}
    >
      {children}
      {count ? <span className="rounded bg-hover px-1.5 text-xs tabular-nums">{formatNumber(count)}</span> : null}
    </Primitive.Trigger>
  );
}

export function TabPanel({ className, ...props }: ComponentProps<typeof Primitive.Content>): ReactNode {
  return <Primitive.Content tabIndex={-1} className={cn("pt-4 outline-none", className)} {...props} />;
}
